//go:build !integration

package kafka

import "testing"

// testBrokers returns the address of a listener that does or does not ask for a login.
func testBrokers(t *testing.T, login bool) string {
	if login {
		return fakeCluster(t, fakeLogins()...).ListenAddrs()[0]
	}
	return fakeCluster(t).ListenAddrs()[0]
}
