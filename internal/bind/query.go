package bind

import (
	"fmt"
	"slices"
	"strings"

	"github.com/runnel-sql/runnel/internal/expr"
	"github.com/runnel-sql/runnel/internal/plan"
	"github.com/runnel-sql/runnel/internal/syntax"
	"github.com/runnel-sql/runnel/types"
)

// query binds a query within s. Its plan has just the query's columns.
func (s *scope) query(q *syntax.Query) (plan.Node, error) {
	for _, entry := range q.With {
		node, err := s.namedQuery(entry.Query, entry.Columns)
		if err != nil {
			return nil, err
		}
		next := *s
		next.with = &commonTable{entry.Name.Name, node, s.with}
		s = &next
	}
	if sel, ok := q.Body.(*syntax.Select); ok {
		return s.selectQuery(sel, q)
	}
	body, err := s.body(q.Body)
	if err != nil || len(q.OrderBy) == 0 && q.Limit == nil && q.Offset == nil {
		return body, err
	}
	return s.over(relationOf(body)).block().finish(&syntax.Select{Pos: q.Pos, Items: []syntax.SelectItem{{Expr: &syntax.Star{Pos: q.Pos}}}}, q)
}

// subquery binds a query whose order means nothing.
func (s *scope) subquery(q *syntax.Query) (plan.Node, error) {
	node, err := s.query(q)
	if err != nil || len(q.OrderBy) == 0 || q.Limit != nil || q.Offset != nil {
		return node, err
	}
	return withoutSort(node), nil
}

// withoutSort removes the Sort that ends a query.
func withoutSort(n plan.Node) plan.Node {
	if project, ok := n.(*plan.Project); ok {
		return plan.WithInputs(project, withoutSort(project.Input))
	}
	return n.Inputs()[0]
}

// namedQuery binds a view or an entry of WITH, which may rename its columns.
func (s *scope) namedQuery(q *syntax.Query, columns []syntax.Ident) (plan.Node, error) {
	node, err := s.subquery(q)
	if err != nil {
		return nil, err
	}
	names, err := renamed(plan.Names(node), columns)
	if err != nil {
		return nil, err
	}
	return plan.Select(node, plan.Refs(node), names), nil
}

// renamed returns the names of a column list, if there is one.
func renamed(names []string, list []syntax.Ident) ([]string, error) {
	switch {
	case len(list) == 0:
		return names, nil
	case len(list) != len(names):
		return nil, syntax.Errorf(list[0], "%d names are given for %d columns (%s)", len(list), len(names), strings.Join(names, ", "))
	}
	return syntax.Names(list), checkDistinct("column", list)
}

func (s *scope) body(body syntax.QueryBody) (plan.Node, error) {
	switch body := body.(type) {
	case *syntax.Select:
		return s.selectQuery(body, &syntax.Query{})
	case *syntax.SetOp:
		return s.setOperation(body)
	case *syntax.Values:
		return s.values(body)
	}
	return s.subquery(body.(*syntax.Query))
}

// oneRow returns a table of one row and no columns.
func oneRow(at syntax.Node) plan.Node {
	return plan.New(&plan.Values{Base: plan.At(at), Rows: [][]expr.Expr{nil}})
}

func (s *scope) values(v *syntax.Values) (plan.Node, error) {
	b := s.over(relationOf(oneRow(v))).block()
	rows, err := mapAll(v.Rows, func(row []syntax.Expr) ([]expr.Expr, error) {
		if len(row) != len(v.Rows[0]) {
			return nil, syntax.Errorf(row[0], "this row has %d values, and the first has %d", len(row), len(v.Rows[0]))
		}
		bound, err := b.clause("VALUES", withSubqueries).exprs(row)
		if err != nil {
			return nil, err
		}
		return mapAll(bound, b.place)
	})
	if err != nil {
		return nil, err
	}
	fields, err := s.unify(rows)
	if err != nil {
		return nil, located(v, err)
	}
	if len(plan.ColumnsIn(slices.Concat(rows...)...)) == 0 {
		return plan.New(&plan.Values{Base: plan.At(v), Fields: fields, Rows: rows}), nil
	}
	union := &plan.UnionAll{Base: plan.At(v)}
	for _, row := range rows {
		union.Branches = append(union.Branches, plan.Select(b.node, row, types.Names(fields)))
	}
	return plan.New(union), nil
}

// unify casts the values in each column of rows to their common type.
func (s *scope) unify(rows [][]expr.Expr) ([]types.Field, error) {
	fields, compose := make([]types.Field, len(rows[0])), s.composer()
	for column := range fields {
		all := make([]types.Type, len(rows))
		for i, row := range rows {
			all[i] = row[column].Type()
		}
		common, err := expr.CommonType(all...)
		if err != nil {
			return nil, fmt.Errorf("in column %d, %w", column+1, err)
		}
		fields[column] = types.Field{Name: positionalName(column), Type: common}
		for _, row := range rows {
			row[column] = compose.Coerce(row[column], common)
		}
	}
	return fields, compose.Err
}
