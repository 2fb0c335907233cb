package json

import (
	"time"

	"github.com/runnel-sql/runnel/internal/format/scalar"
	"github.com/runnel-sql/runnel/types"
	"github.com/runnel-sql/runnel/vector"
)

// column is where the values of one field go, at any depth.
//
// A missing key costs nothing when it is missed: its vector is left short, and is filled with NULLs
// when the next value comes, or at the end of the batch.
type column struct {
	vector *vector.Vector
	parser scalar.Parser
	action action
	// children are a row's fields, an array's element, or a map's key and value.
	children []*column
	// object reads a row.
	object     *object
	name, path string
	typ        types.Type
}

// newColumn returns the column of a pruned type. whole is the type as the table declares it.
func newColumn(t, whole types.Type, path string, zone *time.Location) *column {
	c := &column{typ: t, path: path}
	if !t.Kind.IsNested() {
		c.parser = scalar.NewParser(t, zone)
		c.action = action(c.parser.Shortcut)
		return c
	}
	for i, field := range t.Fields {
		declared := field.Type
		if t.Kind == types.Row {
			i = whole.FieldIndex(field.Name)
		}
		if i >= 0 {
			declared = whole.Fields[i].Type
		}
		child := newColumn(field.Type, declared, fieldPath(t, path, field.Name), zone)
		child.name = field.Name
		switch {
		case child.object == nil:
		case t.Kind == types.Row:
			child.object.end = endField
		case t.Kind == types.Array:
			child.object.end = endElement
		}
		c.children = append(c.children, child)
	}
	if t.Kind == types.Row {
		c.action, c.object = readRow, newObject(c, whole.Fields)
	}
	return c
}

func (c *column) bind(v *vector.Vector) {
	c.vector = v
	for i, child := range c.children {
		child.bind(v.Children[i])
	}
}

// seek gives the vector the length row: it adds the NULLs of missing keys, or drops the value of a
// repeated key or a bad record.
func (c *column) seek(row int) {
	v := c.vector
	n := v.Len()
	if n < row {
		marked := len(v.Nulls)
		v.Nulls = vector.Resized(v.Nulls, row)
		clear(v.Nulls[marked:n])
		fillTrue(v.Nulls[n:])
	}
	if v.Layout != vector.Rows {
		v.Resize(row)
		return
	}
	if v.RowCount = row; n > row {
		v.Nulls = v.Nulls[:min(row, len(v.Nulls))]
		c.dropFields(row)
	}
}

// dropFields drops the values of a row's fields from row on.
func (c *column) dropFields(row int) {
	for _, field := range c.children {
		if field.vector.Len() > row {
			field.seek(row)
		}
	}
}

func fillTrue(marks []bool) {
	marks[0] = true
	for done := 1; done < len(marks); done *= 2 {
		copy(marks[done:], marks[:done])
	}
}

// finish brings the column to its full length, and everything in it.
func (c *column) finish(rows int) {
	if c.vector.Len() != rows {
		c.seek(rows)
	}
	if c.vector.Layout == vector.Lists {
		rows = c.children[0].vector.Len()
	}
	for _, child := range c.children {
		child.finish(rows)
	}
}

// has reports whether the record has given the column a value, which may be NULL.
func (c *column) has(row int) bool { return c.vector.Len() > row }

// forget drops the keys that were waiting for the end of an object that turned out malformed.
func (c *column) forget() {
	if c.object != nil {
		c.object.later = c.object.later[:0]
	}
	for _, child := range c.children {
		child.forget()
	}
}
