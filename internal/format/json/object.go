package json

import (
	"errors"
	"slices"

	"github.com/runnel-sql/runnel/internal/format/scalar"
)

var errMissing = errors.New("the key is missing, and the format's 'fail-on-missing-field' is true")

// object reads the object at p into a row of its fields. If the object is an element or a record, it
// may go on to read those that follow into the next rows.
func (d *Decoder) object(o *object, p, row int) int {
	for s := o.enter(nil); p >= 0; {
		var done bool
		if s, p, row, done = d.predicted(s, p, row); done {
			found := d.nextStep(s, p)
			if found == nil {
				return -1
			}
			if found == s.next {
				continue
			}
			s, p = found, p+found.length
		}
		switch owner := s.owner; {
		case s.action >= endObject:
			if p = d.complete(owner, p, row); owner == o {
				return p
			}
			s = owner.entry
		case s.action == readLater:
			owner.later = append(owner.later, laterValue{s.column, p})
			fallthrough
		case s.action == skipValue:
			p = d.skip(s, p)
		default:
			p = d.value(s.column, p, row)
		}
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
	o.later = o.later[:0]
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
