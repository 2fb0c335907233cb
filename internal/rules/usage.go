package rules

import (
	"cmp"
	"maps"
	"slices"

	"github.com/runnel-sql/runnel/internal/expr"
	"github.com/runnel-sql/runnel/internal/plan"
	"github.com/runnel-sql/runnel/types"
)

// usage says what is read of a value. nil means nothing at all. A usage is never changed.
type usage struct {
	whole bool
	// shell is true if it matters whether the value is NULL, or how many elements it has.
	shell bool
	// parts are by the names in the type's Fields.
	parts map[string]*usage
}

var (
	wholeValue = &usage{whole: true}
	shellOnly  = &usage{shell: true}
)

// inside returns the usage of a value of which one part is read.
func inside(name string, part *usage) *usage { return &usage{parts: map[string]*usage{name: part}} }

func (u *usage) with(other *usage) *usage {
	switch {
	case u == nil || other != nil && other.whole:
		return other
	case other == nil || u.whole:
		return u
	}
	merged := &usage{shell: u.shell || other.shell, parts: map[string]*usage{}}
	maps.Copy(merged.parts, u.parts)
	for name, part := range other.parts {
		merged.parts[name] = merged.parts[name].with(part)
	}
	return merged
}

// narrowed returns t without the fields of ROWs that are not read. A ROW keeps at least one.
func (u *usage) narrowed(t types.Type) types.Type {
	if u.whole || t.Kind == types.Multiset {
		return t
	}
	var fields []types.Field
	for i, f := range t.Fields {
		part := u.parts[f.Name]
		switch {
		case t.Kind == types.Map && i == 0:
			part = wholeValue
		case t.Kind != types.Row, i == 0 && len(u.parts) == 0:
			part = cmp.Or(part, shellOnly)
		}
		if part != nil {
			fields = append(fields, types.Field{Name: f.Name, Type: part.narrowed(f.Type)})
		}
	}
	t.Fields = fields
	return t
}

// needs holds the usage of each column of a node.
type needs []*usage

func (n needs) add(column int, u *usage) { n[column] = n[column].with(u) }

func (n needs) addWhole(columns ...int) {
	for _, column := range columns {
		n[column] = wholeValue
	}
}

// addExpr adds what e reads, given what is read of e. e may be nil.
func (n needs) addExpr(e expr.Expr, u *usage) {
	seen := map[expr.Expr]bool{}
	var add func(e expr.Expr, u *usage)
	add = func(e expr.Expr, u *usage) {
		switch e := e.(type) {
		case *expr.Column:
			n.add(e.Index, u)
		case *expr.Field:
			add(e.Of, inside(e.Name, u))
		case *expr.Call:
			if seen[e] {
				return
			}
			seen[e] = u.whole
			for i, arg := range e.Args {
				add(arg, argumentUsage(e, i, u))
			}
		}
	}
	if u != nil {
		add(e, u)
	}
}

// argumentUsage returns what a call reads of an argument, given what is read of its result.
func argumentUsage(call *expr.Call, argument int, result *usage) *usage {
	switch t := call.Args[argument].Type(); {
	case argument > 0:
	case call.Name == "CARDINALITY", call.Name == "IS NULL", call.Name == "IS NOT NULL":
		return shellOnly
	case call.Name == "ITEM" && (t.Kind == types.Array || t.Kind == types.Map):
		return inside(t.Fields[len(t.Fields)-1].Name, result)
	}
	return wholeValue
}

// inputNeeds returns what a node reads of its inputs, laid side by side, given what is read of it.
func inputNeeds(n plan.Node, out needs) needs {
	in := make(needs, len(plan.Refs(n.Inputs()...)))
	pass := func(columns []int) {
		for i, column := range columns {
			in.add(column, out[i])
		}
	}
	switch n := n.(type) {
	case *plan.Project:
		for i, e := range n.Exprs {
			in.addExpr(e, out[i])
		}
		return in
	case *plan.UnionAll:
		for i := range in {
			if out[i%len(out)] != nil {
				in.addWhole(i)
			}
		}
	case *plan.Filter:
		pass(n.Keep)
	case *plan.Join:
		pass(n.Keep)
	case *plan.TemporalJoin:
		pass(n.Keep)
	case *plan.Unnest:
		pass(n.Keep)
		in.add(n.Collection, collectionUsage(n, out[len(n.Keep):]))
	case *plan.Watermark, *plan.Sort, *plan.Rank, *plan.Over, *plan.WindowTable, *plan.Expand:
		pass(plan.Range(0, len(in)))
	case *plan.Sink, *plan.Match:
		in.addWhole(plan.Range(0, len(in))...)
	}
	for _, e := range plan.Exprs(n) {
		in.addExpr(e, wholeValue)
	}
	in.addWhole(plan.KeyColumns(n)...)
	return in
}

// collectionUsage returns what an Unnest reads of its collection, given what is read of its parts.
func collectionUsage(n *plan.Unnest, parts needs) *usage {
	t, u := n.Input.Columns()[n.Collection].Type, shellOnly
	for i, path := range n.Parts {
		if part := parts[i]; part != nil {
			for _, name := range slices.Backward(namesAlong(t, path)) {
				part = inside(name, part)
			}
			u = u.with(part)
		}
	}
	return u
}

func namesAlong(t types.Type, path []int) []string {
	names := make([]string, len(path))
	for i, step := range path {
		names[i], t = t.Fields[step].Name, t.Fields[step].Type
	}
	return names
}
