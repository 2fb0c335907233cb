//go:build integration

package mqtt

import (
	"testing"

	ct "github.com/runnel-sql/runnel/internal/connectors/connectortest"
)

func testBroker(t *testing.T) string { return ct.Server(t, "RUNNEL_MQTT_PORT", 11883, 0) }
