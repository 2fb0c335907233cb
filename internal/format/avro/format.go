// Package avro is the Avro format: bare records in messages, and container files.
package avro

import (
	"errors"
	"fmt"
	"slices"

	"github.com/twmb/avro"
	"github.com/twmb/franz-go/pkg/sr"

	"github.com/runnel-sql/runnel/connector"
	"github.com/runnel-sql/runnel/internal/format/confluent"
	"github.com/runnel-sql/runnel/option"
	"github.com/runnel-sql/runnel/types"
	"github.com/runnel-sql/runnel/vector"
)

var (
	codecOption = option.Enum("codec", "snappy", "deflate", "zstandard", "null").Default("snappy").Doc("How files are compressed.")
	legacyTimes = option.Bool("timestamp_mapping.legacy").Default("true").
			Doc("Whether TIMESTAMP is written as `timestamp-*`, and not as `local-timestamp-*`.")
	schemaOption = option.String("schema").Alias("schema-registry.schema").
			Doc("The Avro schema, as JSON, to write, to read bare messages with, and to take defaults from. By default it follows from the columns.")
)

// Format is the Avro format.
var Format = &connector.Format{
	Name: "avro",
	Doc:  "Avro: one bare record in a message, or a container file.",
	Options: option.Spec{
		codecOption, legacyTimes, schemaOption,
		option.Enum("encoding", "binary").Default("binary").Doc("Avro's JSON encoding is not supported."),
	},
	Check: check,
	Columns: func(config connector.FormatConfig, sample connector.File) ([]types.Field, error) {
		if _, given := schemaOption.Lookup(config.Options); given || sample == nil {
			return declaredColumns(config)
		}
		return fileColumns(sample)
	},
	NewDecoder: func(config connector.FormatConfig) (connector.Decoder, error) {
		own, err := tableSchema(config)
		if err != nil {
			return nil, err
		}
		return newDecoder(own, own, config.Scan.Columns)
	},
	NewEncoder:     func(config connector.FormatConfig) (connector.Encoder, error) { return newEncoder(config) },
	NewFileDecoder: newFiles,
	NewFileEncoder: newFileEncoder,
}

// ConfluentFormat is Avro in the schema registry's framing.
var ConfluentFormat = &connector.Format{
	Name:    "avro-confluent",
	Doc:     "Avro messages whose schemas are in a schema registry.",
	Options: slices.Concat(confluent.Options, option.Spec{schemaOption, legacyTimes}),
	Check:   check,
	Columns: func(config connector.FormatConfig, _ connector.File) ([]types.Field, error) {
		if _, given := schemaOption.Lookup(config.Options); given {
			return declaredColumns(config)
		}
		return subjectColumns(config)
	},
	NewDecoder: newFramedDecoder,
	NewEncoder: func(config connector.FormatConfig) (connector.Encoder, error) {
		e, err := newEncoder(config)
		if err != nil {
			return nil, err
		}
		registry, err := confluent.Open(config)
		if err == nil {
			e.header, err = registry.Register(sr.Schema{Schema: e.schema.parsed.String()})
		}
		return e, err
	},
}

func check(config connector.FormatConfig) error {
	own, err := tableSchema(config)
	if err == nil {
		_, err = newDecoder(own, own, config.Columns)
	}
	return err
}

func declaredColumns(config connector.FormatConfig) ([]types.Field, error) {
	if _, given := schemaOption.Lookup(config.Options); !given {
		return nil, errors.New("bare Avro messages do not carry their schema: list the columns, or set 'avro.schema'")
	}
	own, err := tableSchema(config)
	if err != nil {
		return nil, err
	}
	return own.columns()
}

func subjectColumns(config connector.FormatConfig) ([]types.Field, error) {
	registry, err := confluent.Open(config)
	if err != nil {
		return nil, err
	}
	latest, err := registry.Latest()
	if err != nil {
		return nil, err
	}
	registered, err := parseRegistered(registry, latest.Schema)
	if err != nil {
		return nil, err
	}
	return registered.columns()
}

func parseRegistered(registry *confluent.Registry, registered sr.Schema) (*schema, error) {
	if registered.Type != sr.TypeAvro {
		return nil, fmt.Errorf("it is %s, not Avro", registered.Type)
	}
	var cache avro.SchemaCache
	err := registry.WalkReferences(registered, map[string]bool{}, func(_ string, referenced sr.Schema) error {
		_, err := cache.Parse(referenced.Schema, laxNames())
		return err
	})
	if err != nil {
		return nil, err
	}
	return newSchema(cache.Parse(registered.Schema, laxNames()))
}

type framedDecoder struct{ schemas confluent.Cache[*decoder] }

func newFramedDecoder(config connector.FormatConfig) (connector.Decoder, error) {
	own, err := tableSchema(config)
	if err != nil {
		return nil, err
	}
	registry, err := confluent.Open(config)
	return &framedDecoder{confluent.Cache[*decoder]{Registry: registry, Compile: func(registered sr.Schema) (*decoder, error) {
		written, err := parseRegistered(registry, registered)
		if err != nil {
			return nil, err
		}
		return newDecoder(written, own, config.Scan.Columns)
	}}}, err
}

func (f *framedDecoder) Decode(message []byte, out *vector.Batch, reject connector.Reject) error {
	d, payload, err := f.schemas.Unframe(message)
	if err == nil {
		return d.decodeMessage(payload, message, out, reject)
	}
	if bad, ok := errors.AsType[*connector.BadRecord](err); ok {
		bad.Raw = message
		return reject(bad)
	}
	return err
}
