// Package json is the json format: a message or a file of JSON objects, whose keys name columns.
package json

import (
	"fmt"

	"github.com/runnel-sql/runnel/connector"
	"github.com/runnel-sql/runnel/internal/format/chunked"
	"github.com/runnel-sql/runnel/option"
	"github.com/runnel-sql/runnel/types"
)

var (
	failOnMissingField = option.Bool("fail-on-missing-field").Default("false").
				Doc("Makes it a bad record when an object lacks the key of a column that the query uses.")
	// IgnoreParseErrors is shared with the formats that build on this one.
	IgnoreParseErrors = option.Bool("ignore-parse-errors").Default("false").
				Doc("Skips records that are not JSON, and reads values that do not fit as NULL. Both are kept as dead letters.")
	timestampStandard = option.Enum("timestamp-format.standard", "SQL", "ISO-8601").Default("SQL").
				Doc("Whether timestamps are written with a space or a T. Both are always read.")
	nullKeyMode = option.Enum("map-null-key.mode", "FAIL", "DROP", "LITERAL").Default("FAIL").
			Doc("What to write for a map's NULL key: an error, nothing, or the literal.")
	nullKeyLiteral = option.String("map-null-key.literal").Default("null").
			Doc("The key that is written for NULL in the mode LITERAL.")
	plainDecimals = option.Bool("encode.decimal-as-plain-number").Default("false").
			Doc("Writes decimals with all their fraction digits and never with an exponent.")
	ignoreNullFields = option.Bool("encode.ignore-null-fields").Default("false").
				Doc("Leaves out the fields that are NULL.")
	parserEnabled = option.Bool("decode.json-parser.enabled").Default("true").
			Doc("Chooses between Flink's two decoders. It has no effect here.")
)

// SharedOptions are the options that the formats that build on this one take too.
var SharedOptions = option.Spec{
	IgnoreParseErrors, timestampStandard, nullKeyMode, nullKeyLiteral, plainDecimals, ignoreNullFields,
}

// Format is the json format.
var Format = &connector.Format{
	Name:    "json",
	Doc:     "JSON objects whose keys name the columns. A file may be JSON Lines, a pretty-printed sequence or an array.",
	Options: append(option.Spec{failOnMissingField, parserEnabled}, SharedOptions...),
	Check:   check,
	NewDecoder: func(config connector.FormatConfig) (connector.Decoder, error) {
		return NewDecoder(config), nil
	},
	NewEncoder: newEncoder,
	NewFileDecoder: func(config connector.FormatConfig) (connector.FileDecoder, error) {
		return newFiles(config, func() *Decoder { return NewDecoder(config) }), nil
	},
	NewFileEncoder: chunked.LineFiles(newEncoder),
}

func check(config connector.FormatConfig) error {
	if failOnMissingField.Get(config.Options) && IgnoreParseErrors.Get(config.Options) {
		return fmt.Errorf("the options '%s' and '%s' cannot both be true", failOnMissingField.Key(), IgnoreParseErrors.Key())
	}
	for _, column := range config.Columns {
		if err := checkKeys(column.Type); err != nil {
			return fmt.Errorf("column %s: %w", column.Name, err)
		}
	}
	return nil
}

func checkKeys(t types.Type) error {
	if (t.Kind == types.Map || t.Kind == types.Multiset) && !t.Element().Kind.IsText() {
		return fmt.Errorf("JSON has only strings for keys, so it cannot hold %s", t)
	}
	for _, field := range t.Fields {
		if err := checkKeys(field.Type); err != nil {
			return err
		}
	}
	return nil
}
