package bind

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"github.com/runnel-sql/runnel/internal/expr"
	"github.com/runnel-sql/runnel/internal/plan"
	"github.com/runnel-sql/runnel/internal/syntax"
	"github.com/runnel-sql/runnel/types"
)

// selectList is the bound items of a SELECT.
type selectList struct {
	exprs []expr.Expr
	names []string
}

// find returns the item that has the name, or nil. The list may be nil.
func (l *selectList) find(name *syntax.Name) expr.Expr {
	if l == nil || len(name.Parts) > 1 {
		return nil
	}
	if i := slices.Index(l.names, name.String()); i >= 0 {
		return l.exprs[i]
	}
	return nil
}

// selectQuery binds a SELECT with the ORDER BY and LIMIT of q.
func (s *scope) selectQuery(sel *syntax.Select, q *syntax.Query) (plan.Node, error) {
	from := relationOf(oneRow(sel))
	if sel.From != nil {
		var err error
		if from, err = s.tableExpr(sel.From); err != nil {
			return nil, err
		}
	}
	b := s.over(from).block()
	b.named, b.alwaysGrouped = sel.Windows, hasPlainKey(sel.GroupBy)
	if sel.Where != nil {
		conditions, err := b.clause("WHERE", withSubqueries).conditions(sel.Where)
		if err != nil {
			return nil, err
		}
		if err := b.filter(conditions); err != nil {
			return nil, err
		}
	}
	node, err := b.finish(sel, q)
	return node, located(sel, err)
}

// finish binds what follows WHERE.
func (b *block) finish(sel *syntax.Select, q *syntax.Query) (plan.Node, error) {
	list, err := b.selectItems(sel.Items)
	if err != nil {
		return nil, err
	}
	having, err := b.clause("HAVING", withSubqueries|withAggregates).conditions(sel.Having)
	if err != nil {
		return nil, err
	}
	qualify, err := b.afterSelect("QUALIFY", list).conditions(sel.Qualify)
	if err != nil {
		return nil, err
	}
	order, err := mapAll(q.OrderBy, b.afterSelect("ORDER BY", list).sortValue)
	if err != nil {
		return nil, err
	}
	if len(sel.GroupBy) > 0 || sel.Having != nil || len(b.aggregates) > 0 {
		if err := b.group(sel); err != nil {
			return nil, err
		}
	}
	if err := b.filter(having); err != nil {
		return nil, err
	}
	if sel.Qualify != nil && len(b.windows) == 0 {
		return nil, syntax.Errorf(sel.Qualify, "QUALIFY needs a window function; use WHERE or HAVING")
	}
	if err := b.placeWindows(); err != nil {
		return nil, err
	}
	if err := b.filter(qualify); err != nil {
		return nil, err
	}
	return b.output(sel, q, list, order)
}

func (b *block) afterSelect(name string, list *selectList) clause {
	return clause{block: b, name: name, allows: withEverything, aliases: list, aliasesFirst: true}
}

func (b *block) selectItems(items []syntax.SelectItem) (*selectList, error) {
	list := &selectList{}
	for _, item := range items {
		if star, ok := item.Expr.(*syntax.Star); ok {
			columns, err := b.star(star)
			if err != nil {
				return nil, err
			}
			for _, e := range columns {
				b.note(e, star)
				list.exprs, list.names = append(list.exprs, e), append(list.names, lastName(e))
			}
			// Only * renames what it repeats. A name that is written twice is ambiguous to an outer query.
			first := len(list.names) - len(columns)
			copy(list.names[first:], uniqueNames(list.names)[first:])
			continue
		}
		e, err := b.clause("SELECT", withEverything).expr(item.Expr)
		if err != nil {
			return nil, err
		}
		name := positionalName(len(list.exprs))
		if path, ok := item.Expr.(*syntax.Name); ok {
			name = path.Parts[len(path.Parts)-1].Name
		}
		list.exprs, list.names = append(list.exprs, e), append(list.names, cmp.Or(item.Alias.Name, name))
	}
	return list, nil
}

// sortValue binds a key of a query's ORDER BY, which may be the position of a select item.
func (c clause) sortValue(item syntax.OrderItem) (expr.Expr, error) {
	l, ok := item.Expr.(*syntax.Literal)
	if !ok || l.Kind != syntax.IntegerLiteral {
		return c.expr(item.Expr)
	}
	position, err := strconv.Atoi(l.Value)
	if err != nil || position < 1 || position > len(c.aliases.exprs) {
		return nil, syntax.Errorf(l, "ORDER BY %s is out of range: the last column is number %d", l.Value, len(c.aliases.exprs))
	}
	return c.aliases.exprs[position-1], nil
}

// sortKeys pairs the items of an ORDER BY with their columns. By default NULL is the least value.
func sortKeys(items []syntax.OrderItem, input plan.Node, columns []int) ([]plan.SortKey, error) {
	keys := make([]plan.SortKey, len(items))
	for i, item := range items {
		if t := input.Columns()[columns[i]].Type; t.Kind == types.Map || t.Kind == types.Multiset {
			return nil, syntax.Errorf(item.Expr, "values of %s have no order", t.Nullable())
		}
		first := item.Nulls == syntax.NullsFirst || item.Nulls == syntax.NullsDefault && !item.Desc
		keys[i] = plan.SortKey{Column: columns[i], Descending: item.Desc, NullsFirst: first}
	}
	return keys, nil
}

// output computes the select items, and applies DISTINCT, ORDER BY and LIMIT.
func (b *block) output(sel *syntax.Select, q *syntax.Query, list *selectList, order []expr.Expr) (plan.Node, error) {
	placed, err := mapAll(slices.Concat(list.exprs, order), b.place)
	if err != nil {
		return nil, err
	}
	width := len(list.exprs)
	exprs, names, sortColumns := placed[:width:width], slices.Clone(list.names), make([]int, len(order))
	for i, e := range placed[width:] {
		if sortColumns[i] = slices.IndexFunc(exprs, func(item expr.Expr) bool { return expr.Equal(item, e) }); sortColumns[i] >= 0 {
			continue
		}
		if sel.Distinct {
			return nil, syntax.Errorf(q.OrderBy[i].Expr, "with SELECT DISTINCT, ORDER BY can use only what is selected")
		}
		sortColumns[i], exprs, names = len(exprs), append(exprs, e), append(names, plan.NameOf(e))
	}
	node := plan.Select(b.node, exprs, names)
	if sel.Distinct {
		node = distinct(sel, node)
	}
	if node, err = b.sort(q, node, sortColumns); err != nil {
		return nil, err
	}
	return plan.SelectColumns(node, plan.Range(0, width)), nil
}

func (s *scope) sort(q *syntax.Query, input plan.Node, columns []int) (_ plan.Node, err error) {
	if len(q.OrderBy) == 0 && q.Limit == nil && q.Offset == nil {
		return input, nil
	}
	sort := &plan.Sort{Base: plan.At(q), Input: input, Limit: plan.NoLimit}
	if len(q.OrderBy) > 0 {
		sort.Base = plan.At(q.OrderBy[0].Expr)
	}
	if sort.OrderBy, err = sortKeys(q.OrderBy, input, columns); err != nil {
		return nil, err
	}
	if q.Limit != nil {
		if sort.Limit, err = s.count(q.Limit, "LIMIT"); err != nil {
			return nil, err
		}
	}
	if q.Offset != nil {
		if sort.Offset, err = s.count(q.Offset, "OFFSET"); err != nil {
			return nil, err
		}
	}
	sort.Limit = min(sort.Limit, math.MaxInt64-sort.Offset)
	return plan.New(sort), nil
}
