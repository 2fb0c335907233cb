package engine

import (
	"github.com/runnel-sql/runnel/connector"
	"github.com/runnel-sql/runnel/internal/connectors/blackhole"
	"github.com/runnel-sql/runnel/internal/connectors/datagen"
	"github.com/runnel-sql/runnel/internal/connectors/filesystem"
	"github.com/runnel-sql/runnel/internal/connectors/http"
	"github.com/runnel-sql/runnel/internal/connectors/kafka"
	"github.com/runnel-sql/runnel/internal/connectors/mqtt"
	"github.com/runnel-sql/runnel/internal/connectors/print"
	"github.com/runnel-sql/runnel/internal/format/avro"
	"github.com/runnel-sql/runnel/internal/format/cdc"
	"github.com/runnel-sql/runnel/internal/format/csv"
	"github.com/runnel-sql/runnel/internal/format/json"
	"github.com/runnel-sql/runnel/internal/format/parquet"
	"github.com/runnel-sql/runnel/internal/format/protobuf"
	"github.com/runnel-sql/runnel/internal/format/raw"
)

// Builtins returns the connectors and formats that come with runnel.
func Builtins() connector.Registry {
	return connector.Registry{
		Connectors: []*connector.Connector{
			blackhole.Connector,
			datagen.Connector,
			filesystem.Connector,
			http.Connector,
			kafka.Connector,
			kafka.UpsertConnector,
			mqtt.Connector,
			print.Connector,
		},
		Formats: []*connector.Format{
			cdc.Canal,
			cdc.Debezium,
			cdc.Maxwell,
			avro.Format,
			avro.ConfluentFormat,
			csv.Format,
			json.Format,
			parquet.Format,
			protobuf.Format,
			protobuf.ConfluentFormat,
			raw.Format,
		},
	}
}
