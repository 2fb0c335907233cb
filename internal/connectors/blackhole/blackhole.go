// Package blackhole is a sink that discards its rows.
package blackhole

import (
	"context"

	"github.com/runnel-sql/runnel/connector"
	"github.com/runnel-sql/runnel/internal/connectors/direct"
	"github.com/runnel-sql/runnel/vector"
)

// Connector is the `blackhole` connector.
var Connector = &connector.Connector{
	Name: "blackhole",
	Doc:  "Takes every row, computed in full, and discards it.",
	Sink: func(*connector.Table) (connector.Sink, error) { return sink{}, nil },
}

type sink struct{}

func (sink) Accepts() connector.Changes                   { return connector.Retract }
func (sink) ExactlyOnce() bool                            { return true }
func (s sink) Overwrite(map[string]string) connector.Sink { return s }

func (sink) Open(context.Context, connector.Load) (connector.Writing, error) {
	discard := func(context.Context, *vector.Batch, connector.Reject) error { return nil }
	return direct.Writing(func(int) (connector.Writer, error) { return direct.Writer(discard), nil }), nil
}
