// Package csv is the csv format: lines of separated values, with or without a header.
package csv

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/runnel-sql/runnel/connector"
	"github.com/runnel-sql/runnel/internal/format/chunked"
	"github.com/runnel-sql/runnel/option"
	"github.com/runnel-sql/runnel/types"
)

var (
	fieldDelimiter = option.New("field-delimiter", "character", parseDelimiter).Default(",").
			Doc(`The character between fields; '\t' is a tab. Unless it is set, a header shows it.`)
	disableQuotes = option.Bool("disable-quote-character").Default("false").
			Doc("Reads and writes quotes as ordinary characters.")
	quoteCharacter = option.New("quote-character", "character", parseASCII).Default(`"`).
			Doc("The character around a field that holds delimiters or line ends.")
	escapeCharacter = option.New("escape-character", "character", parseASCII).
			Doc("A character that takes the special meaning from the next one.")
	allowComments = option.Bool("allow-comments").Default("false").
			Doc("Passes over lines that start with #.")
	ignoreParseErrors = option.Bool("ignore-parse-errors").Default("false").
				Doc("Skips malformed lines, and reads values that are missing or do not fit as NULL. Both are kept as dead letters.")
	elementDelimiter = option.New("array-element-delimiter", "character", parseCharacter).Default(";").
				Doc("The character between the elements of an ARRAY or the fields of a ROW.")
	nullLiteral = option.String("null-literal").
			Doc("The text that stands for NULL.")
	scientificDecimals = option.Bool("write-bigdecimal-in-scientific-notation").Default("true").
				Doc("Writes the decimal 100000 as 1E+5.")
)

// Format is the csv format.
var Format = &connector.Format{
	Name: "csv",
	Doc:  "Lines of separated values. A header line in a file maps its fields to the columns.",
	Options: option.Spec{
		fieldDelimiter, disableQuotes, quoteCharacter, escapeCharacter, allowComments,
		ignoreParseErrors, elementDelimiter, nullLiteral, scientificDecimals,
	},
	Check: check,
	NewDecoder: func(config connector.FormatConfig) (connector.Decoder, error) {
		return newDecoder(config, plainLayout(config)), nil
	},
	NewEncoder: newEncoder,
	NewFileDecoder: func(config connector.FormatConfig) (connector.FileDecoder, error) {
		return newFiles(config), nil
	},
	NewFileEncoder: chunked.LineFiles(newEncoder),
}

// parseDelimiter takes a character, or one of Java's escapes for it.
func parseDelimiter(text string) (string, error) {
	if unescaped, err := strconv.Unquote(`"` + text + `"`); err == nil {
		text = unescaped
	}
	return parseCharacter(text)
}

func parseCharacter(text string) (string, error) {
	if utf8.RuneCountInString(text) != 1 || !utf8.ValidString(text) || strings.ContainsAny(text, "\x00\r\n") {
		return "", errors.New("expected a single character that is not a line end or NUL")
	}
	return text, nil
}

func parseASCII(text string) (byte, error) {
	if _, err := parseCharacter(text); err != nil || len(text) > 1 {
		return 0, errors.New("expected a single ASCII character that is not a line end or NUL")
	}
	return text[0], nil
}

func check(config connector.FormatConfig) error {
	if _, given := quoteCharacter.Lookup(config.Options); given && disableQuotes.Get(config.Options) {
		return fmt.Errorf("the option '%s' cannot be set when '%s' is true", quoteCharacter.Key(), disableQuotes.Key())
	}
	if d := newDialect(config.Options); d.delimiter[0] == d.quote || d.delimiter[0] == d.escape {
		return fmt.Errorf("the option '%s' must differ from the quote and escape characters", fieldDelimiter.Key())
	}
	for _, column := range config.Columns {
		if !fitsAField(column.Type) {
			return fmt.Errorf("column %s: the csv format cannot hold %s, only single values and an ARRAY or ROW of them",
				column.Name, column.Type)
		}
	}
	return nil
}

func fitsAField(t types.Type) bool {
	for _, field := range t.Fields {
		if field.Type.Kind.IsNested() {
			return false
		}
	}
	return t.Kind != types.Map && t.Kind != types.Multiset
}
