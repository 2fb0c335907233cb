package raw

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"
	"unicode/utf8"

	"golang.org/x/text/encoding"

	"github.com/runnel-sql/runnel/connector"
	"github.com/runnel-sql/runnel/internal/format/scalar"
	"github.com/runnel-sql/runnel/types"
	"github.com/runnel-sql/runnel/vector"
)

var errEncoding = errors.New("the text is not UTF-8; set 'raw.charset', or declare the column BYTES")

// codec reads and writes messages. It has no state.
type codec struct {
	column types.Field
	// used is false when a query only counts the rows.
	used, littleEndian bool
	// width is the size of a number, or 0 for text and bytes.
	width int
	// charset is nil for UTF-8, and for what is not text.
	charset encoding.Encoding
}

func newCodec(config connector.FormatConfig) *codec {
	c := &codec{
		column:       config.Columns[0],
		used:         len(config.Scan.Columns) > 0,
		littleEndian: endianness.Get(config.Options) == "little-endian",
		width:        widthOf(config.Columns[0].Type.Kind),
	}
	if c.column.Type.Kind.IsText() {
		c.charset = charset.Get(config.Options)
	}
	return c
}

// Decode implements connector.Decoder. A nil message is NULL.
func (c *codec) Decode(message []byte, out *vector.Batch, reject connector.Reject) error {
	if c.used {
		if err := c.appendValue(out.Columns[0], message); err != nil {
			return reject(&connector.BadRecord{Field: c.column.Name, Value: string(message), Cause: err, Raw: message})
		}
	}
	out.EndRow(vector.Insert)
	return nil
}

func (c *codec) appendValue(v *vector.Vector, value []byte) (err error) {
	switch {
	case value == nil && c.column.Type.NotNull:
		return scalar.ErrNull
	case value == nil:
		v.AppendNull()
		return nil
	case c.width > 0:
		return c.appendNumber(v, value)
	case c.charset != nil:
		value, err = c.charset.NewDecoder().Bytes(value)
	case c.column.Type.Kind.IsText() && !utf8.Valid(value):
		err = errEncoding
	}
	if err == nil {
		v.AppendBytes(value)
	}
	return err
}

func (c *codec) appendNumber(v *vector.Vector, value []byte) error {
	if len(value) != c.width {
		return fmt.Errorf("it has %d byte(s), and a raw %s has %d", len(value), v.Type.Kind, c.width)
	}
	var word [8]byte
	if copy(word[:], value); c.littleEndian {
		slices.Reverse(word[:c.width])
	}
	switch n := int64(binary.BigEndian.Uint64(word[:])) >> (64 - 8*c.width); v.Type.Kind {
	case types.Boolean:
		v.Bools = append(v.Bools, n != 0)
	case types.Float:
		v.Floats = append(v.Floats, float64(math.Float32frombits(uint32(n))))
	case types.Double:
		v.Floats = append(v.Floats, math.Float64frombits(uint64(n)))
	default:
		v.Ints = append(v.Ints, n)
	}
	return nil
}

// Encode implements connector.Encoder. NULL adds nothing.
func (c *codec) Encode(dst []byte, b *vector.Batch, row int) ([]byte, error) {
	v := b.Columns[0]
	switch {
	case v.IsNull(row):
		return dst, nil
	case c.width > 0:
		start := len(dst)
		if dst = binary.LittleEndian.AppendUint64(dst, bitsOf(v, row))[:start+c.width]; !c.littleEndian {
			slices.Reverse(dst[start:])
		}
		return dst, nil
	case c.charset == nil:
		return append(dst, v.Bytes(row)...), nil
	}
	text, err := c.charset.NewEncoder().Bytes(v.Bytes(row))
	if err != nil {
		return dst, &connector.BadRecord{Field: c.column.Name, Value: string(v.Bytes(row)),
			Cause: errors.New("the text has a character that 'raw.charset' lacks")}
	}
	return append(dst, text...), nil
}

func bitsOf(v *vector.Vector, row int) uint64 {
	switch v.Type.Kind {
	case types.Boolean:
		if v.Bools[row] {
			return 1
		}
		return 0
	case types.Float:
		return uint64(math.Float32bits(float32(v.Floats[row])))
	case types.Double:
		return math.Float64bits(v.Floats[row])
	}
	return uint64(v.Ints[row])
}
