package json

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/runnel-sql/runnel/internal/format/scalar"
	"github.com/runnel-sql/runnel/internal/jsontext"
	"github.com/runnel-sql/runnel/types"
	"github.com/runnel-sql/runnel/vector"
)

// value reads any value at p into a row of a column. One that does not fit becomes NULL, and is noted.
func (d *Decoder) value(c *column, p, row int) int {
	if c.vector.Len() != row {
		c.seek(row)
	}
	p = d.space(p)
	if end := d.shortcut(c, p); end >= 0 {
		return end
	}
	switch b, kind := d.text.Byte(p), c.typ.Kind; {
	case b == '"' && kind.IsText():
		return d.string(c, p)
	case b == '{' && kind == types.Row:
		c.vector.RowCount++
		return d.object(c.object, p, row)
	case b == '[' && kind == types.Array:
		return d.array(c, p)
	case b == '{' && (kind == types.Map || kind == types.Multiset):
		return d.entries(c, p)
	case string(d.text.Block(p)[:4]) == "null":
		c.seek(row + 1)
		return p + 4
	}
	end := d.skip(&d.anywhere, p)
	if end >= 0 {
		d.convert(c, d.data[p:end], row)
	}
	return end
}

// shortcut appends a value that is spelled in the plainest way, in quotes or not, if there is one.
func (d *Decoder) shortcut(c *column, p int) int {
	t, v := d.text, c.vector
	if c.action == readText || c.action == readRow || c.action == readOther {
		return -1
	}
	quoted := t.Byte(p) == '"'
	if quoted {
		p++
	} else if c.action >= readDate {
		return -1
	}
	switch end := c.parser.AppendPlain(v, t, p); {
	case end < 0:
	case quoted && t.Byte(end) == '"':
		return end + 1
	case !quoted && endsValue(t.Byte(end)):
		return end
	default:
		v.Resize(v.Len() - 1)
	}
	return -1
}

// convert appends a well-formed value that is not of the sort that its column expects.
func (d *Decoder) convert(c *column, value []byte, row int) {
	var err error
	switch nested := value[0] == '{' || value[0] == '['; {
	case nested && c.typ.Kind.IsText():
		if !d.Verbatim {
			value, err = d.compact(value)
		}
	case nested, c.typ.Kind.IsNested():
		err = fmt.Errorf("%s does not fit %s", describe(value[0]), c.typ.Nullable())
	case value[0] == '"':
		value, err = d.unescaped(value[1 : len(value)-1])
	}
	if err == nil {
		err = c.parser.Append(c.vector, value)
	}
	if err != nil {
		d.misfit(c, value, err)
		c.seek(row + 1)
	}
}

func describe(first byte) string {
	switch first {
	case '{':
		return "an object"
	case '[':
		return "an array"
	case '"':
		return "a string"
	}
	return "a single value"
}

// string appends the string at p to a text column.
func (d *Decoder) string(c *column, p int) int {
	v := c.vector
	start := len(v.Data)
	end := scalar.CopyText(v, d.text, p+1, len(d.data), quotes, backslashes)
	for end >= 0 && d.text.Byte(end) == '\\' {
		var size int
		if v.Data, size = jsontext.AppendEscape(v.Data, d.data[end:]); size == 0 {
			break
		}
		end = scalar.CopyText(v, d.text, end+size, len(d.data), quotes, backslashes)
	}
	if end >= 0 && d.text.Byte(end) == '"' {
		v.EndBytes(start)
		return end + 1
	}
	v.Data = v.Data[:start]
	if end = d.skipString(p); end >= 0 {
		d.convert(c, d.data[p:end], len(v.Spans))
	}
	return end
}

func (d *Decoder) array(c *column, p int) int {
	element := c.children[0]
	start := element.vector.Len()
	p, more := d.firstElement(p)
	for more {
		row := element.vector.Len()
		if p = d.value(element, p, row); element.typ.NotNull {
			d.require(element, row)
		}
		p, more = d.nextElement(p)
	}
	c.vector.EndList(start)
	return p
}

func (d *Decoder) entries(c *column, p int) int {
	keys, values := c.children[0], c.children[1]
	start := keys.vector.Len()
	for row := start; p >= 0; row++ {
		var key []byte
		if key, p = d.member(p, row == start); key == nil {
			break
		}
		key, err := d.unescaped(key)
		if err == nil {
			err = keys.parser.Append(keys.vector, key)
		}
		if err != nil {
			d.refuse(c, key, err)
			keys.seek(row + 1)
		}
		if p = d.value(values, p, row); values.typ.NotNull {
			d.require(values, row)
		}
	}
	if p >= 0 && d.repeats(keys.vector, start) {
		start = keepLast(c, start)
	}
	c.vector.EndList(start)
	return p
}

// repeats reports whether two of the keys from start on are the same.
func (d *Decoder) repeats(keys *vector.Vector, start int) bool {
	d.order = append(d.order[:0], keys.Spans[start:]...)
	compare := func(a, b vector.Span) int { return bytes.Compare(keys.Data[a.Start:a.End], keys.Data[b.Start:b.End]) }
	slices.SortFunc(d.order, compare)
	return len(slices.CompactFunc(d.order, func(a, b vector.Span) bool { return compare(a, b) == 0 })) < len(d.order)
}

// keepLast appends the entries of a map again, with only the last of each key, and returns where they start.
func keepLast(c *column, start int) int {
	keys, values := c.children[0].vector, c.children[1].vector
	end := keys.Len()
	c.children[1].finish(end)
	last := map[string]int{}
	for i := start; i < end; i++ {
		last[string(keys.Bytes(i))] = i
	}
	for i := start; i < end; i++ {
		if last[string(keys.Bytes(i))] == i {
			keys.AppendRow(keys, i)
			values.AppendRow(values, i)
		}
	}
	return end
}
