package bind

import (
	"slices"

	"github.com/runnel-sql/runnel/internal/plan"
	"github.com/runnel-sql/runnel/internal/syntax"
	"github.com/runnel-sql/runnel/types"
)

// tableExpr binds a part of FROM.
func (s *scope) tableExpr(t syntax.TableExpr) (*relation, error) {
	var node plan.Node
	var err error
	switch t := t.(type) {
	case *syntax.Table:
		if t.AsOf != nil {
			return nil, syntax.Errorf(t.AsOf, "FOR SYSTEM_TIME AS OF is supported only on the right side of a join")
		}
		return s.table(t)
	case *syntax.Join:
		return s.join(t)
	case *syntax.Aliased:
		inner, err := s.tableExpr(t.Table)
		if err != nil {
			return nil, err
		}
		return inner.aliased(t)
	case *syntax.Unnest:
		return s.unnestAlone(t)
	case *syntax.Derived:
		node, err = s.subquery(t.Query)
	case *syntax.TableFunction:
		return s.tableFunction(t.Call)
	case *syntax.MatchRecognize:
		node, err = s.matchRecognize(t)
	}
	if err != nil {
		return nil, err
	}
	return relationOf(node), nil
}

// aliased returns the relation as one item with an alias. A nil alias changes nothing.
func (r *relation) aliased(a *syntax.Aliased) (*relation, error) {
	if a == nil {
		return r, nil
	}
	names := namesOf(r.star)
	if takesAlias(a.Table) && slices.Equal(names, []string{positionalName(0)}) {
		names[0] = a.Alias.Name
	}
	names, err := renamed(names, a.Columns)
	if err != nil {
		return nil, err
	}
	columns := slices.Clone(r.star)
	for i := range columns {
		columns[i].name = names[i]
	}
	return &relation{node: r.node, items: []fromItem{{[]string{a.Alias.Name}, columns}}, star: columns}, nil
}

// takesAlias reports whether a table's alias also names its column, if it has just one.
func takesAlias(t syntax.TableExpr) bool {
	if derived, ok := t.(*syntax.Derived); ok {
		_, values := derived.Query.Body.(*syntax.Values)
		return values
	}
	_, unnest := t.(*syntax.Unnest)
	return unnest
}

// unaliased returns a table without its alias, and that or nil.
func unaliased(t syntax.TableExpr) (syntax.TableExpr, *syntax.Aliased) {
	if a, ok := t.(*syntax.Aliased); ok {
		return a.Table, a
	}
	return t, nil
}

// closed returns a plan with just the relation's columns, under names that are unique.
func (r *relation) closed() plan.Node {
	return plan.Select(r.node, r.refs(r.star), uniqueNames(namesOf(r.star)))
}

func (s *scope) unnestAlone(u *syntax.Unnest) (*relation, error) {
	node, names, err := s.unnest(u, relationOf(oneRow(u)), false)
	if err != nil {
		return nil, err
	}
	return relationOf(plan.Select(node, plan.Refs(node)[plan.Width(node)-len(names):], names)), nil
}

// unnest returns a node whose columns start with those of left and end with the named ones of the UNNEST.
func (s *scope) unnest(u *syntax.Unnest, left *relation, outer bool) (plan.Node, []string, error) {
	if len(u.Args) != 1 {
		return nil, nil, syntax.Errorf(u, "UNNEST takes one collection; write an UNNEST for each")
	}
	b := s.over(left).block()
	collection, err := b.clause("UNNEST", withSubqueries).expr(u.Args[0])
	if err != nil {
		return nil, nil, err
	}
	t := collection.Type()
	parts, names := [][]int{{0}}, []string{positionalName(0)}
	switch {
	case !t.Kind.IsNested() || t.Kind == types.Row:
		return nil, nil, syntax.Errorf(u.Args[0], "UNNEST needs an ARRAY, MAP or MULTISET, not %s", t.Nullable())
	case t.Kind == types.Map:
		parts, names = [][]int{{0}, {1}}, []string{"KEY", "VALUE"}
	case t.Element().Kind == types.Row:
		parts, names = nil, types.Names(t.Element().Fields)
		for i := range names {
			parts = append(parts, []int{0, i})
		}
	}
	if u.Ordinality {
		names = append(names, "ORDINALITY")
	}
	columns, err := b.placeAsColumns(collection)
	if err != nil {
		return nil, nil, err
	}
	return plan.New(&plan.Unnest{
		Base: plan.At(u), Input: b.node, Collection: columns[0], Keep: plan.Range(0, plan.Width(left.node)),
		Parts: parts, Ordinality: u.Ordinality, Outer: outer,
	}), names, nil
}
