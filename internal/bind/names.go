package bind

import (
	"slices"
	"strconv"

	"github.com/runnel-sql/runnel/internal/expr"
	"github.com/runnel-sql/runnel/internal/suggest"
	"github.com/runnel-sql/runnel/internal/syntax"
	"github.com/runnel-sql/runnel/types"
)

// column resolves a dotted name. The innermost query that knows its start decides.
func (s *scope) column(name *syntax.Name) (expr.Expr, error) {
	var known []string
	for at := s; at != nil && at.from != nil; at = at.outer {
		switch e, err := at.from.find(name.Parts); {
		case err != nil:
			return nil, err
		case e != nil && at == s:
			return e, nil
		case e != nil:
			return outerRef(e, at.depth), nil
		}
		known = append(known, at.from.suggestions(len(name.Parts) > 1)...)
	}
	what := "column"
	if len(name.Parts) > 1 {
		what = "table or column"
	}
	first := name.Parts[0].Name
	return nil, syntax.Errorf(name, "no %s %q%s", what, first, suggest.Hint(first, known))
}

// find resolves a dotted name, or returns nil if its first part means nothing here.
func (r *relation) find(parts []syntax.Ident) (expr.Expr, error) {
	var missing error
	for n := len(parts) - 1; n > 0; n-- {
		item := r.item(parts[:n])
		if item == nil {
			continue
		}
		if found := nearest(r.refs(item.columns), parts[n].Name); len(found) > 0 {
			return descend(found, parts[n:])
		}
		missing = syntax.Errorf(parts[n], "no column %q in %s%s", parts[n].Name, parts[n-1].Name,
			suggest.Hint(parts[n].Name, reachableNames(r.refs(item.columns))))
	}
	found := r.unqualified(parts[0].Name)
	if len(found) == 0 {
		return nil, missing
	}
	return descend(found, parts)
}

// unqualified returns what a name could mean: in each item, the nearest column or field.
func (r *relation) unqualified(name string) []expr.Expr {
	merged := slices.DeleteFunc(slices.Clone(r.merged), func(c namedColumn) bool { return c.name != name })
	found := r.refs(merged)
	for _, item := range r.items {
		columns := item.columns
		if len(merged) > 0 {
			columns = slices.DeleteFunc(slices.Clone(columns), func(c namedColumn) bool {
				return c.name == name && (slices.Contains(merged, c) || !slices.Contains(r.star, c))
			})
		}
		found = append(found, nearest(r.refs(columns), name)...)
	}
	return found
}

// nearest returns the values, or else the fields nested least deeply in them, that have the name.
func nearest(values []expr.Expr, name string) []expr.Expr {
	for ; len(values) > 0; values = fieldsOf(values...) {
		if found := slices.DeleteFunc(slices.Clone(values), func(e expr.Expr) bool { return lastName(e) != name }); len(found) > 0 {
			return found
		}
	}
	return nil
}

// descend takes what the first part could mean, and follows the other parts into it.
func descend(found []expr.Expr, parts []syntax.Ident) (expr.Expr, error) {
	switch {
	case len(found) > 1:
		return nil, syntax.Errorf(parts[0], "the name %q is ambiguous; put its table or row before it", parts[0].Name)
	case len(parts) == 1:
		return found[0], nil
	}
	if fields := nearest(fieldsOf(found[0]), parts[1].Name); len(fields) > 0 {
		return descend(fields, parts[1:])
	}
	_, err := expr.NewField(found[0], parts[1].Name)
	return nil, located(parts[1], err)
}

// fieldsOf returns the fields of those values that are ROWs.
func fieldsOf(values ...expr.Expr) []expr.Expr {
	var fields []expr.Expr
	for _, e := range values {
		if t := e.Type(); t.Kind == types.Row {
			for i := range t.Fields {
				fields = append(fields, expr.FieldAt(e, i))
			}
		}
	}
	return fields
}

// lastName returns the name of a column or a field.
func lastName(e expr.Expr) string {
	if f, ok := e.(*expr.Field); ok {
		return f.Name
	}
	return e.String()
}

func reachableNames(values []expr.Expr) []string {
	var names []string
	for ; len(values) > 0; values = fieldsOf(values...) {
		for _, e := range values {
			names = append(names, lastName(e))
		}
	}
	return names
}

func (r *relation) suggestions(withTables bool) []string {
	var names []string
	for _, item := range r.items {
		if withTables && len(item.path) > 0 {
			names = append(names, item.path[len(item.path)-1])
		}
	}
	return append(names, reachableNames(r.refs(r.star))...)
}

// star returns the columns of * or table.*, or the fields of row.*.
func (s *scope) star(star *syntax.Star) ([]expr.Expr, error) {
	if len(star.Qualifier) == 0 {
		if len(s.from.star) == 0 {
			return nil, syntax.Errorf(star, "* needs a FROM")
		}
		return s.from.refs(s.from.star), nil
	}
	if item := s.from.item(star.Qualifier); item != nil {
		return s.from.refs(item.columns), nil
	}
	row, err := s.column(&syntax.Name{Pos: star.Pos, Parts: star.Qualifier})
	if err != nil {
		return nil, err
	}
	if row.Type().Kind != types.Row {
		return nil, syntax.Errorf(star, "%s is %s, not a table or ROW, so it has no .*", row, row.Type().Nullable())
	}
	return fieldsOf(row), nil
}

// uniqueNames appends a number to each name that repeats an earlier one: a, a0, a1.
func uniqueNames(names []string) []string {
	unique, taken, tried := slices.Clone(names), map[string]bool{}, map[string]int{}
	for i, name := range names {
		for taken[unique[i]] {
			unique[i] = name + strconv.Itoa(tried[name])
			tried[name]++
		}
		taken[unique[i]] = true
	}
	return unique
}

// positionalName names a column that has no name of its own.
func positionalName(position int) string { return "EXPR$" + strconv.Itoa(position) }
