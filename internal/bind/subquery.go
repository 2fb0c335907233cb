package bind

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/runnel-sql/runnel/internal/expr"
	"github.com/runnel-sql/runnel/internal/plan"
	"github.com/runnel-sql/runnel/internal/syntax"
	"github.com/runnel-sql/runnel/types"
)

// subqueryTest is EXISTS (query), or operands compared with SOME (query). IN is = SOME, and
// ALL is the negation of SOME with the opposite comparison.
type subqueryTest struct {
	at       syntax.Node
	query    plan.Node
	operands []expr.Expr
	operator string
	negated  bool
}

var oppositeComparisons = map[string]string{"=": "<>", "<>": "=", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}

func isSubqueryTest(call *syntax.Call) bool {
	if len(call.Args) == 0 {
		return false
	}
	_, onQuery := call.Args[len(call.Args)-1].(*syntax.Subquery)
	return onQuery && slices.Contains([]string{"EXISTS", "IN QUERY", "SOME", "ALL"}, call.Name)
}

func (c clause) innerQuery(q *syntax.Subquery) (plan.Node, error) {
	if err := c.require(withSubqueries, q, "a subquery"); err != nil {
		return nil, err
	}
	c.subqueries++
	return c.subquery(q.Query)
}

func (c clause) bindTest(call *syntax.Call) (*subqueryTest, error) {
	query, err := c.innerQuery(call.Args[len(call.Args)-1].(*syntax.Subquery))
	t := &subqueryTest{at: call, query: query, operator: "="}
	if err != nil || call.Name == "EXISTS" {
		return t, err
	}
	if word, ok := call.Args[1].(*syntax.Keyword); ok {
		if t.operator, t.negated = word.Word, call.Name == "ALL"; t.negated {
			t.operator = oppositeComparisons[t.operator]
		}
	}
	written := call.Args[:1]
	if row, ok := call.Args[0].(*syntax.Call); ok && row.Name == "ROW" && plan.Width(query) > 1 && t.operator == "=" {
		written = row.Args
	}
	if len(written) != plan.Width(query) {
		return nil, syntax.Errorf(call, "the subquery must have a column for each value before it: %d, not %d", len(written), plan.Width(query))
	}
	t.operands, err = c.exprs(written)
	return t, err
}

// subqueryTest binds EXISTS, IN, SOME or ALL as a value.
func (c clause) subqueryTest(call *syntax.Call) (expr.Expr, error) {
	t, err := c.bindTest(call)
	if err != nil {
		return nil, err
	}
	result := types.Type{Kind: types.Boolean, NotNull: len(t.operands) == 0}
	return c.postpone(call.Name, result, &deferred{build: func() (expr.Expr, error) { return c.testValue(t) }}), nil
}

func (c clause) scalarSubquery(q *syntax.Subquery) (expr.Expr, error) {
	query, err := c.innerQuery(q)
	if err != nil {
		return nil, err
	}
	if plan.Width(query) != 1 {
		return nil, fmt.Errorf("a subquery that stands for a value must have one column, not %d", plan.Width(query))
	}
	column := query.Columns()[0]
	if !hasAtMostOneRow(query) {
		query = summary(query, callOf("SINGLE_VALUE", column.Type.Nullable(), 0))
	}
	return c.postpone(column.Name, column.Type.Nullable(), &deferred{build: func() (expr.Expr, error) {
		placed, err := c.placeQuery(query)
		if err != nil {
			return nil, located(q, err)
		}
		values, err := c.attach(q, placed)
		if err != nil {
			return nil, err
		}
		return values[0], nil
	}}), nil
}

func hasAtMostOneRow(n plan.Node) bool {
	switch n := n.(type) {
	case *plan.Project, *plan.Filter:
		return hasAtMostOneRow(n.Inputs()[0])
	case *plan.Sort:
		return n.Limit == 1
	case *plan.Values:
		return len(n.Rows) == 1
	}
	return isSummary(n)
}

// summary returns the aggregate of all of a query's rows.
func summary(query plan.Node, calls ...plan.Call) plan.Node {
	return plan.New(&plan.Aggregate{Base: plan.At(query), Input: query, Calls: calls})
}

func isSummary(n plan.Node) bool {
	a, ok := n.(*plan.Aggregate)
	return ok && len(a.Keys) == 0
}

// placeQuery makes a subquery's references to the block's columns refer to those of its node.
func (b *block) placeQuery(query plan.Node) (plan.Node, error) {
	if b.grouping == nil {
		return query, nil
	}
	placed, err := plan.Rewrite([]plan.Node{query}, func(n plan.Node) (_ plan.Node, failure error) {
		return plan.MapExprs(n, func(e expr.Expr) expr.Expr {
			return replaceOuter(e, b.depth, func(c *expr.Column) expr.Expr {
				key, err := b.place(c)
				if failure = cmp.Or(failure, err); err != nil {
					key = c
				}
				return outerRef(key, b.depth)
			})
		}), failure
	})
	if err != nil {
		return nil, err
	}
	return placed[0], nil
}

// attach adds to the block's node the columns of a placed query of at most one row, and returns them.
func (b *block) attach(at syntax.Node, query plan.Node) ([]expr.Expr, error) {
	node, err := b.apply(at, plan.Left, b.node, query)
	if err != nil {
		return nil, err
	}
	values := plan.Refs(node)[plan.Width(b.node):]
	b.node = node
	return values, nil
}

// placeTest returns a test's query and operands over the block's node, and the comparisons of the
// operands with a row of the query.
func (b *block) placeTest(t *subqueryTest) (query plan.Node, operands, comparisons []expr.Expr, err error) {
	if operands, err = mapAll(t.operands, b.place); err != nil {
		return nil, nil, nil, err
	}
	if query, err = b.placeQuery(t.query); err != nil {
		return nil, nil, nil, located(t.at, err)
	}
	compose := b.composer()
	for i, operand := range operands {
		comparisons = append(comparisons, compose.Call(t.operator, outerRef(operand, b.depth), plan.Ref(query, i)))
	}
	return query, operands, comparisons, located(t.at, compose.Err)
}

// filterBy keeps the rows for which a test, or its negation, is TRUE.
func (b *block) filterBy(t *subqueryTest, negated bool) error {
	kind := plan.Semi
	if negated != t.negated {
		kind = plan.Anti
	}
	query, _, comparisons, err := b.placeTest(t)
	if err != nil {
		return err
	}
	for i, comparison := range comparisons {
		if kind == plan.Anti && !comparison.Type().NotNull {
			if comparisons[i], err = expr.Resolve(b.Env, "IS NOT FALSE", comparison); err != nil {
				return located(t.at, err)
			}
		}
	}
	b.node, err = b.apply(t.at, kind, b.node, plan.Where(query, comparisons...))
	return err
}

// testValue computes a test for each row: TRUE if some comparison is, else NULL if some is, else FALSE.
func (b *block) testValue(t *subqueryTest) (expr.Expr, error) {
	query, operands, comparisons, err := b.placeTest(t)
	if err != nil {
		return nil, err
	}
	c := b.composer()
	value := b.exists(c, t.at, plan.Where(query, comparisons...))
	switch all := expr.And(comparisons...); {
	case all == nil, all.Type().NotNull:
	case len(operands) == 1 && !operands[0].Type().Kind.IsNested():
		counts := b.attachOrFail(c, t.at, summary(query, countOf(), countOf(0)))
		unknown := c.Call("OR", c.Call("AND", c.Call("IS NULL", operands[0]), c.Call(">", counts[0], bigint(0))), c.Call(">", counts[0], counts[1]))
		value = orUnknown(c, value, unknown)
	default:
		value = orUnknown(c, value, b.exists(c, t.at, plan.Where(query, c.Call("IS NULL", all))))
	}
	if t.negated {
		value = c.Call("NOT", value)
	}
	return value, located(t.at, c.Err)
}

func orUnknown(c *plan.Composer, value, unknown expr.Expr) expr.Expr {
	return c.Call("OR", value, c.Call("AND", unknown, expr.Null(types.Of(types.Boolean))))
}

func (b *block) exists(c *plan.Composer, at syntax.Node, query plan.Node) expr.Expr {
	return c.Call("IS TRUE", c.Call(">", b.attachOrFail(c, at, summary(query, countOf()))[0], bigint(0)))
}

// attachOrFail is attach that leaves its error with the composer.
func (b *block) attachOrFail(c *plan.Composer, at syntax.Node, query plan.Node) []expr.Expr {
	values, err := b.attach(at, query)
	if c.Err = cmp.Or(c.Err, err); err != nil {
		return plan.Refs(query)
	}
	return values
}
