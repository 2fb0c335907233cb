//go:build integration

package kafka

import (
	"testing"

	ct "github.com/runnel-sql/runnel/internal/connectors/connectortest"
)

// testBrokers returns the address of a listener that does or does not ask for a login.
func testBrokers(t *testing.T, login bool) string {
	if login {
		return ct.Server(t, "RUNNEL_KAFKA_PORT", 19092, 2)
	}
	return ct.Server(t, "RUNNEL_KAFKA_PORT", 19092, 0)
}
