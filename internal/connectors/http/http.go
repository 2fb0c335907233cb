// Package http takes rows that clients post to it, and posts rows to a webhook.
package http

import (
	"context"
	"slices"
	"strings"

	"github.com/runnel-sql/runnel/connector"
	"github.com/runnel-sql/runnel/internal/connectors/message"
	"github.com/runnel-sql/runnel/internal/connectors/tlsfiles"
	"github.com/runnel-sql/runnel/option"
	"github.com/runnel-sql/runnel/types"
)

var (
	format  = option.String("format").Required().Doc("The format of the requests' bodies.")
	token   = option.New("token", "string", parseHeaderValue).Secret().Doc("The bearer token that the source asks for, or that the sink sends.")
	timeout = option.Duration("timeout").Default("30 s").Doc("How long a request may take.")
)

// Connector is the `http` connector.
var Connector = &connector.Connector{
	Name: "http",
	Doc:  "Takes rows that clients post to it, and posts rows to a webhook, at least once.",
	Options: slices.Concat(option.Spec{
		format, token, timeout, listen, pathOption, authentication, maxBody, target, method, headers, batchRows, maxRetries,
	}, tlsfiles.Options),
	FormatKeys: []string{format.Key()},
	Columns: func(_ context.Context, table *connector.Table) ([]types.Field, error) {
		return message.Columns(table, format.Key())
	},
	Source: newSource,
	Sink:   newSink,
}

func newCodec(table *connector.Table, reading bool) (message.Codec, error) {
	codec := message.NewCodec(table, format.Key(), table.Columns)
	if timeout.Get(table.Options) <= 0 {
		return codec, timeout.Errorf("expected a duration above zero")
	}
	return codec, codec.Check(reading)
}

// hasLines reports whether a body in the format can hold several records, as a file's lines do.
func hasLines(codec message.Codec) bool {
	return codec.Name == "csv" || strings.HasSuffix(codec.Name, "json")
}
