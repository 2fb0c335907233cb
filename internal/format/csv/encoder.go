package csv

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/runnel-sql/runnel/connector"
	"github.com/runnel-sql/runnel/internal/format/scalar"
	"github.com/runnel-sql/runnel/types"
	"github.com/runnel-sql/runnel/vector"
)

// longestBare is the length of the longest text that Flink writes without quotes.
const longestBare = 24

var errNeedsQuotes = errors.New("the value cannot be written without quotes; " +
	"remove 'csv.disable-quote-character', or set 'csv.escape-character'")

// encoder writes records, with quotes where Flink puts them and wherever reading them back needs them.
type encoder struct {
	dialect
	names   []string
	printer scalar.Printer
	// wantsQuotes marks the bytes that put a text in quotes.
	wantsQuotes [256]bool
	scratch     []byte
}

func newEncoder(config connector.FormatConfig) (connector.Encoder, error) {
	e := &encoder{dialect: newDialect(config.Options), names: types.Names(config.Columns), printer: scalar.Printer{Separator: ' '}}
	if !scientificDecimals.Get(config.Options) {
		e.printer.Decimals = scalar.Trimmed
	}
	for b := range int(max(e.delimiter[0], e.quote)) + 1 {
		e.wantsQuotes[b] = true
	}
	e.wantsQuotes[e.escape] = true
	e.wantsQuotes['#'] = e.wantsQuotes['#'] || e.comments
	e.wantsQuotes['\r'], e.wantsQuotes['\n'], e.wantsQuotes[' '] = true, true, true
	return e, nil
}

func (e *encoder) Encode(dst []byte, b *vector.Batch, row int) ([]byte, error) {
	line := dst
	for i, name := range e.names {
		if i > 0 {
			line = append(line, e.delimiter...)
		}
		var err error
		if line, err = e.appendField(line, b.Columns[i], row); err != nil {
			return dst, &connector.BadRecord{Field: name, Value: string(e.scratch), Cause: err}
		}
	}
	// A line that would read as empty or as a comment is a row all the same.
	if s := (scanner{dialect: e.dialect, data: line}); s.isEmptyLine(len(dst)) {
		switch {
		case e.quote != 0 && len(line) == len(dst):
			return append(dst, e.quote, e.quote), nil
		case e.escape != 0 && len(line) > len(dst):
			return slices.Insert(line, len(dst), e.escape), nil
		}
		return dst, &connector.BadRecord{Cause: errNeedsQuotes}
	}
	return line, nil
}

func (e *encoder) appendField(dst []byte, v *vector.Vector, row int) ([]byte, error) {
	kind := v.Type.Kind
	if v.IsNull(row) || kind == types.Null {
		return e.appendText(dst, []byte(e.null), false)
	}
	var err error
	if e.scratch, err = e.appendValue(e.scratch[:0], v, row); err != nil {
		return dst, err
	}
	return e.appendText(dst, e.scratch, !kind.IsNumeric() && kind != types.Boolean)
}

func (e *encoder) appendValue(dst []byte, v *vector.Vector, row int) (_ []byte, err error) {
	switch {
	case v.IsNull(row), v.Type.Kind == types.Null:
		return append(dst, e.null...), nil
	case v.Layout == vector.Rows:
		for i := 0; i < len(v.Children) && err == nil; i++ {
			dst, err = e.appendPart(dst, v.Children[i], row, i == 0)
		}
	case v.Type.Kind == types.Array:
		for span, i := v.Spans[row], 0; i < span.Len() && err == nil; i++ {
			dst, err = e.appendPart(dst, v.Children[0], int(span.Start)+i, i == 0)
		}
	default:
		dst = e.printer.Append(dst, v, row)
	}
	return dst, err
}

func (e *encoder) appendPart(dst []byte, v *vector.Vector, row int, first bool) ([]byte, error) {
	if !first {
		dst = append(dst, e.elementDelimiter...)
	}
	start := len(dst)
	dst, err := e.appendValue(dst, v, row)
	if err == nil && bytes.Contains(dst[start:], []byte(e.elementDelimiter)) {
		err = fmt.Errorf("a part of the value holds '%s', and would read back as two; set 'csv.%s' to another character",
			e.elementDelimiter, elementDelimiter.Key())
	}
	return dst, err
}

// appendText writes a field. Unless eager, it has quotes only if it needs them.
func (e *encoder) appendText(dst, text []byte, eager bool) ([]byte, error) {
	if !e.hasAny(text) && (!eager || len(text) <= longestBare || utf8.RuneCount(text) <= longestBare) {
		return append(dst, text...), nil
	}
	breaks := bytes.Contains(text, []byte(e.delimiter)) || bytes.ContainsAny(text, "\r\n")
	quoted := e.quote != 0 && (eager || breaks || text[0] == e.quote)
	if !quoted && breaks && e.escape == 0 {
		return dst, errNeedsQuotes
	}
	if quoted {
		dst = append(dst, e.quote)
	}
	if e.escape == 0 && (!quoted || bytes.IndexByte(text, e.quote) < 0) {
		dst = append(dst, text...)
	} else {
		dst = e.appendEscaped(dst, text, quoted)
	}
	if quoted {
		dst = append(dst, e.quote)
	}
	return dst, nil
}

func (e *encoder) hasAny(text []byte) bool {
	for _, b := range text {
		if e.wantsQuotes[b] {
			return true
		}
	}
	return false
}

func (e *encoder) appendEscaped(dst, text []byte, quoted bool) []byte {
	for _, b := range text {
		switch {
		case quoted && b == e.quote:
			dst = append(dst, b)
		case !quoted && b == '\r':
			dst, b = append(dst, e.escape), 'r'
		case e.escape != 0 && b == e.escape, !quoted && (b == e.delimiter[0] || b == '\n'):
			dst = append(dst, e.escape)
		}
		dst = append(dst, b)
	}
	return dst
}
