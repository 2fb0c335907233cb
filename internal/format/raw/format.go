// Package raw is the raw format: a message, or a line of a file, is the value of the only column.
package raw

import (
	"errors"
	"fmt"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/ianaindex"

	"github.com/runnel-sql/runnel/connector"
	"github.com/runnel-sql/runnel/internal/format/chunked"
	"github.com/runnel-sql/runnel/option"
	"github.com/runnel-sql/runnel/types"
)

var (
	charset    = option.New("charset", "string", parseCharset).Default("UTF-8").Doc("The encoding of text.")
	endianness = option.Enum("endianness", "big-endian", "little-endian").Default("big-endian").
			Doc("The order of a number's bytes.")
)

// Format is the raw format.
var Format = &connector.Format{
	Name:    "raw",
	Doc:     "A message, or a line of a file, as the value of a single column.",
	Options: option.Spec{charset, endianness},
	Check:   check,
	NewDecoder: func(config connector.FormatConfig) (connector.Decoder, error) {
		return newCodec(config), nil
	},
	NewEncoder:     newEncoder,
	NewFileDecoder: newFiles,
	NewFileEncoder: chunked.LineFiles(newEncoder),
}

func newEncoder(config connector.FormatConfig) (connector.Encoder, error) {
	return newCodec(config), nil
}

// parseCharset returns nil for UTF-8, which needs no conversion.
func parseCharset(name string) (encoding.Encoding, error) {
	if strings.EqualFold(strings.ReplaceAll(name, "-", ""), "UTF8") {
		return nil, nil
	}
	found, err := ianaindex.IANA.Encoding(name)
	if err != nil || found == nil {
		return nil, errors.New("expected the name of a character set, such as UTF-8, ISO-8859-1 or windows-1252")
	}
	return found, nil
}

func check(config connector.FormatConfig) error {
	if len(config.Columns) != 1 {
		return fmt.Errorf("the raw format needs exactly one physical column, and the table has %d", len(config.Columns))
	}
	if column := config.Columns[0]; !column.Type.Kind.IsText() && !column.Type.Kind.IsBinary() && widthOf(column.Type.Kind) == 0 {
		return fmt.Errorf("column %s: the raw format cannot hold %s, only text, bytes, BOOLEAN, integers, FLOAT and DOUBLE",
			column.Name, column.Type)
	}
	return nil
}

// widthOf returns the size of a value of a kind, or 0 if it has none.
func widthOf(kind types.Kind) int {
	switch kind {
	case types.Boolean, types.TinyInt:
		return 1
	case types.SmallInt:
		return 2
	case types.Int, types.Float:
		return 4
	case types.BigInt, types.Double:
		return 8
	}
	return 0
}
