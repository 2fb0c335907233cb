package json

import (
	"errors"
	"slices"

	"github.com/runnel-sql/runnel/internal/format/scalar"
	"github.com/runnel-sql/runnel/internal/format/swar"
)

var errMissing = errors.New("the key is missing, and the format's 'fail-on-missing-field' is true")

// object reads the object at p into a row of its fields. This loop is most of the time that a job
// takes, so the commonest values are dealt with in it, and the rest are left to value and skip.
func (d *Decoder) object(o *object, p, row int) int {
	t := d.text
	for s := &o.start; p >= 0; {
		if next := s.next; !next.differs(t.Block(p)) && (next.length <= 8*stepWords || d.matches(next, p)) {
			s = next
		} else if s = d.nextStep(o, s, p); s == nil {
			return -1
		}
		p += s.length
		c := s.column
		switch s.action {
		case skipValue:
			w := t.Word(p)
			if n := swar.First(swar.Outside(w, '-', '9')); n > 0 && endsValue(t.Byte(p+n)) {
				p += n
			} else if byte(w) == '"' {
				p = d.skipString(p)
			} else {
				p = d.skip(s, p)
			}
			continue
		case endObject:
			if len(o.later)+len(o.required) > 0 || d.failOnMissing {
				return d.complete(o, p, row)
			}
			return p
		case readInt:
			if n, end := scalar.ReadInt(t, p); end >= 0 && endsValue(t.Byte(end)) && c.parser.Fits(n) {
				if len(c.vector.Ints) != row {
					c.seek(row)
				}
				c.vector.Ints, p = append(c.vector.Ints, n), end
				continue
			}
		case readDouble:
			if f, end := scalar.ReadDouble(t, p); end >= 0 && endsValue(t.Byte(end)) {
				if len(c.vector.Floats) != row {
					c.seek(row)
				}
				c.vector.Floats, p = append(c.vector.Floats, f), end
				continue
			}
		case readText:
			if t.Byte(p) == '"' && len(c.vector.Spans) == row {
				p = d.string(c, p)
				continue
			}
		case readRow:
			if t.Byte(p) == '{' && c.vector.RowCount == row {
				c.vector.RowCount++
				p = d.object(c.object, p, row)
				continue
			}
		case readLater:
			o.later = append(o.later, laterValue{c, p})
			p = d.skip(s, p)
			continue
		}
		p = d.value(c, p, row)
	}
	return -1
}

// endsValue reports whether a byte may follow a number or a word.
func endsValue(b byte) bool { return valueEnds[b] }

var valueEnds = [256]bool{',': true, '}': true, ']': true, ' ': true, '\t': true, '\r': true, '\n': true}

// complete ends an object: it reads the values whose keys have found no exact rival, and checks for
// missing ones.
func (d *Decoder) complete(o *object, end, row int) int {
	later := o.later
	o.later = later[:0]
	for _, value := range slices.Backward(later) {
		if !value.column.has(row) && d.value(value.column, value.at, row) < 0 {
			return -1
		}
	}
	if d.failOnMissing {
		for _, field := range o.fields {
			if !field.has(row) {
				d.refuse(field, nil, errMissing)
			}
		}
	}
	for _, field := range o.required {
		d.require(field, row)
	}
	return end
}

// require refuses the record if a NOT NULL column has no value in it.
func (d *Decoder) require(c *column, row int) {
	if !c.has(row) || c.vector.IsNull(row) {
		d.refuse(c, nil, scalar.ErrNull)
	}
}
