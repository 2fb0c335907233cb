package json

import (
	"bytes"
	"errors"
	"strconv"
	"unicode/utf8"

	"github.com/runnel-sql/runnel/internal/display"
	"github.com/runnel-sql/runnel/internal/format/scalar"
	"github.com/runnel-sql/runnel/internal/format/swar"
	"github.com/runnel-sql/runnel/internal/jsontext"
)

var errEscape = errors.New(`a backslash starts no escape that JSON has; a backslash itself is written \\`)

// unescaped returns the text that stands between two quotes. It is valid until the next call.
func (d *Decoder) unescaped(written []byte) ([]byte, error) {
	if bytes.IndexByte(written, '\\') < 0 {
		return written, nil
	}
	var ok bool
	if d.scratch, ok = jsontext.AppendUnescaped(d.scratch[:0], written); !ok {
		return written, errEscape
	}
	return d.scratch, nil
}

// compact rewrites a well-formed object or array as Flink does when it reads one as STRING: with no
// spaces, the fewest escapes, and fractions as Java writes a double.
func (d *Decoder) compact(value []byte) ([]byte, error) {
	if !utf8.Valid(value) {
		return value, scalar.ErrEncoding
	}
	out := d.compacted[:0]
	start := cap(d.data) - cap(value)
	for p := start; p < start+len(value); {
		end := p + 1
		switch b := d.text.Byte(p); {
		case b == '"':
			end = d.skipString(p)
			text, err := d.unescaped(d.data[p+1 : end-1])
			if err != nil {
				return value, err
			}
			out = jsontext.AppendString(out, text)
		case b == '-', b-'0' <= 9:
			end = d.skipNumber(p)
			out = appendNumber(out, d.data[p:end])
		case !isSpace(b):
			out = append(out, b)
		}
		p = end
	}
	d.compacted = out
	return out, nil
}

func appendNumber(dst, number []byte) []byte {
	if bytes.ContainsAny(number, ".eE") {
		if f, err := strconv.ParseFloat(swar.String(number), 64); err == nil {
			return display.AppendFloat(dst, f, 64)
		}
	}
	if string(number) == "-0" {
		number = number[1:]
	}
	return append(dst, number...)
}
