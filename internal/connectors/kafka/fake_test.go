//go:build !integration

package kafka

import (
	"testing"

	"github.com/twmb/franz-go/pkg/kfake"
)

// testBrokers returns the address of a listener that does or does not ask for a login.
func testBrokers(t *testing.T, login bool) string {
	if login {
		return fakeCluster(t, kfake.EnableSASL(),
			kfake.Superuser("PLAIN", "test", "test-secret"), kfake.Superuser("SCRAM-SHA-256", "test", "test-secret")).ListenAddrs()[0]
	}
	return fakeCluster(t).ListenAddrs()[0]
}
