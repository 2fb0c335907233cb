//go:build !integration

package mqtt

import "testing"

func testBroker(t *testing.T) string { return newFakeBroker(t).Addr().String() }
