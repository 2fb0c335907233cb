package plan

import (
	"slices"

	"github.com/runnel-sql/runnel/internal/expr"
	"github.com/runnel-sql/runnel/types"
)

// Filter passes the rows for which Condition is TRUE. Its columns are the input's at Keep.
type Filter struct {
	Base
	Input     Node
	Condition expr.Expr
	Keep      []int
}

// Project has a column for each expression. One that only names an input column stays a time
// attribute or the bound of a window.
type Project struct {
	Base
	Input Node
	Exprs []expr.Expr
	Names []string
}

// Unnest gives a row for each element of the ARRAY, MAP or MULTISET in the input column Collection.
// A MULTISET repeats each element by its count.
//
// Its columns are the input's at Keep, then one for each of Parts, then with Ordinality the
// element's position as an INT, from 1.
type Unnest struct {
	Base
	Input      Node
	Collection int
	Keep       []int
	// Parts are paths into the Children of the collection's vector: {0} is an element or a map's key,
	// {1} a map's value, and {0, 2} the third field of an element that is a ROW.
	Parts      [][]int
	Ordinality bool
	// Outer gives a row of NULLs for a collection that is empty or NULL.
	Outer bool
}

// Expand gives each row once for each grouping set. Its columns are the input's, then a copy of
// each of Keys that is NULL where the set leaves it out, then the index of the set as an INT.
type Expand struct {
	Base
	Input Node
	Keys  []int
	// Sets says for each set which of Keys it holds.
	Sets [][]bool
}

// UnionAll has the rows of all its inputs, whose types agree but for nullability and field names.
type UnionAll struct {
	Base
	Branches []Node
}

// Inputs returns Input.
func (n *Filter) Inputs() []Node { return []Node{n.Input} }

// Inputs returns Input.
func (n *Project) Inputs() []Node { return []Node{n.Input} }

// Inputs returns Input.
func (n *Unnest) Inputs() []Node { return []Node{n.Input} }

// Inputs returns Input.
func (n *Expand) Inputs() []Node { return []Node{n.Input} }

// Inputs returns Branches.
func (n *UnionAll) Inputs() []Node { return n.Branches }

func (n *Filter) withInputs(in []Node) Node   { c := *n; c.Input = in[0]; return &c }
func (n *Project) withInputs(in []Node) Node  { c := *n; c.Input = in[0]; return &c }
func (n *Unnest) withInputs(in []Node) Node   { c := *n; c.Input = in[0]; return &c }
func (n *Expand) withInputs(in []Node) Node   { c := *n; c.Input = in[0]; return &c }
func (n *UnionAll) withInputs(in []Node) Node { c := *n; c.Branches = in; return &c }

func (n *Filter) derive() []Column { return Pick(n.Input.Columns(), n.Keep) }

func (n *Project) derive() []Column {
	columns := make([]Column, len(n.Exprs))
	for i, e := range n.Exprs {
		if index, ok := ColumnIndex(e); ok && index >= 0 {
			columns[i] = n.Input.Columns()[index]
		} else if expr.AsCall(e, "PROCTIME") != nil {
			columns[i].Time = ProcessingTime
		}
		columns[i].Name, columns[i].Type = n.Names[i], e.Type()
	}
	return columns
}

func (n *Unnest) derive() []Column {
	columns := Pick(n.Input.Columns(), n.Keep)
	for _, path := range n.Parts {
		part, required := types.Field{Type: n.Input.Columns()[n.Collection].Type}, !n.Outer
		for _, step := range path {
			part = part.Type.Fields[step]
			required = required && part.Type.NotNull
		}
		part.Type.NotNull = required
		columns = append(columns, Column{Name: part.Name, Type: part.Type})
	}
	if n.Ordinality {
		columns = append(columns, Column{Name: "ordinality", Type: types.Type{Kind: types.Int, NotNull: !n.Outer}})
	}
	return columns
}

func (n *Expand) derive() []Column {
	columns := slices.Clone(n.Input.Columns())
	for _, key := range n.Keys {
		columns = append(columns, Column{Name: columns[key].Name, Type: columns[key].Type.Nullable()})
	}
	return append(columns, Column{Name: "$set", Type: types.Of(types.Int).Required()})
}

func (n *UnionAll) derive() []Column {
	columns := slices.Clone(n.Branches[0].Columns())
	for _, branch := range n.Branches[1:] {
		for i, other := range branch.Columns() {
			c := &columns[i]
			c.Type.NotNull = c.Type.NotNull && other.Type.NotNull
			if c.Time != other.Time {
				c.Time = NotTime
			}
			if c.Edge != other.Edge || c.Window != other.Window {
				c.Edge, c.Window = NoEdge, Window{}
			}
		}
	}
	return columns
}
