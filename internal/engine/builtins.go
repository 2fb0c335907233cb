package engine

import (
	"github.com/runnel-sql/runnel/connector"
	"github.com/runnel-sql/runnel/internal/format/csv"
	"github.com/runnel-sql/runnel/internal/format/json"
)

// Builtins returns the connectors and formats that come with runnel.
func Builtins() connector.Registry {
	return connector.Registry{
		Connectors: []*connector.Connector{
		},
		Formats: []*connector.Format{
			csv.Format,
			json.Format,
		},
	}
}
