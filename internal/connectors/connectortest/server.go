package connectortest

import (
	"net"
	"os"
	"strconv"
	"testing"
)

// Server returns an address of a server that scripts/servers runs, and ends the test if nothing
// listens there. The port is `above` more than the environment variable's, or than the usual one.
func Server(t testing.TB, variable string, usual, above int) string {
	t.Helper()
	port, err := strconv.Atoi(os.Getenv(variable))
	if err != nil {
		port = usual
	}
	address := net.JoinHostPort("127.0.0.1", strconv.Itoa(port+above))
	connection, err := new(net.Dialer).DialContext(t.Context(), "tcp", address)
	if err != nil {
		t.Fatalf("%v; run `scripts/servers start`", err)
	}
	Check(t, connection.Close())
	return address
}
