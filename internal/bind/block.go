package bind

import (
	"fmt"

	"github.com/runnel-sql/runnel/internal/expr"
	"github.com/runnel-sql/runnel/internal/plan"
	"github.com/runnel-sql/runnel/internal/syntax"
	"github.com/runnel-sql/runnel/types"
)

// block is one SELECT as it is being built.
//
// Expressions are first bound over the columns of FROM. What no row of FROM can give (an aggregate,
// a window function, a subquery) is deferred: it stands in the expression as a column with an index
// from firstDeferred on. Then place turns the expression into one over node, and extends node
// with whatever computes the deferred values. Except by grouping, node only ever gains columns.
type block struct {
	*scope
	node     plan.Node
	deferred []*deferred
	// written is where each column reference stands, for messages.
	written map[*expr.Column]syntax.Node
	// grouping is nil until node has been aggregated.
	grouping   *grouping
	aggregates []*pendingCall
	windows    []*pendingWindow
	named      []syntax.NamedWindow
	// alwaysGrouped is true if every group has rows.
	alwaysGrouped bool
	// subqueries counts those that have been bound.
	subqueries int
	// pattern is set in the DEFINE and MEASURES of a MATCH_RECOGNIZE.
	pattern *pattern
}

const firstDeferred = columnsPerDepth

// deferred is a value that becomes known when it is first placed, or before.
type deferred struct {
	value expr.Expr
	build func() (expr.Expr, error)
}

func (s *scope) block() *block {
	return &block{scope: s, node: s.from.node, written: map[*expr.Column]syntax.Node{}}
}

// postpone returns the column that stands for a deferred value.
func (b *block) postpone(name string, t types.Type, d *deferred) expr.Expr {
	b.deferred = append(b.deferred, d)
	return expr.NewColumn(firstDeferred+len(b.deferred)-1, name, t)
}

// place returns a bound expression as one over node.
func (b *block) place(e expr.Expr) (expr.Expr, error) {
	done := map[expr.Expr]expr.Expr{}
	var place func(e expr.Expr) (expr.Expr, error)
	place = func(e expr.Expr) (expr.Expr, error) {
		if key := b.grouping.key(e); key != nil {
			return key, nil
		}
		if c, ok := e.(*expr.Column); ok {
			return b.placeColumn(c)
		}
		if done[e] == nil {
			children, err := mapAll(expr.Children(e), place)
			if err != nil {
				return nil, err
			}
			done[e] = expr.WithChildren(e, children)
		}
		return done[e], nil
	}
	return place(e)
}

func (b *block) placeColumn(c *expr.Column) (_ expr.Expr, err error) {
	switch {
	case c.Index >= firstDeferred:
		d := b.deferred[c.Index-firstDeferred]
		if d.value == nil {
			d.value, err = d.build()
		}
		return d.value, err
	case c.Index < 0 || b.grouping == nil:
		return c, nil
	}
	err = fmt.Errorf("the column %q is not grouped; add it to GROUP BY, or put it in an aggregate such as MAX(%s)", c.Name, c.Name)
	if at := b.written[c]; at != nil {
		err = located(at, err)
	}
	return nil, err
}

// placeAsColumns places the expressions, and makes each a column of node.
func (b *block) placeAsColumns(exprs ...expr.Expr) (columns []int, err error) {
	if exprs, err = mapAll(exprs, b.place); err == nil {
		b.node, columns = plan.Extend(b.node, exprs...)
	}
	return columns, err
}

// note records where the columns in e were written.
func (b *block) note(e expr.Expr, at syntax.Node) {
	expr.Walk(e, func(e expr.Expr) bool {
		if c, ok := e.(*expr.Column); ok {
			b.written[c] = at
		}
		return true
	})
}

// clause binds the expressions of one clause of a block.
type clause struct {
	*block
	// name ends the sentence "... is not allowed in".
	name   string
	allows features
	// aliases are the select items, where they may be named. They hide columns if aliasesFirst.
	aliases      *selectList
	aliasesFirst bool
}

// features are what only some clauses may hold.
type features uint8

const (
	withSubqueries features = 1 << iota
	withAggregates
	withWindows
	withEverything = withSubqueries | withAggregates | withWindows
)

func (b *block) clause(name string, allows features) clause {
	return clause{block: b, name: name, allows: allows}
}

// plainClause returns a clause whose expressions need no placing.
func (s *scope) plainClause(name string) clause { return s.block().clause(name, 0) }

// within returns the clause for the arguments of an aggregate or window function.
func (c clause) within(name string, allows features) clause {
	c.name, c.allows, c.aliasesFirst = name, c.allows&allows, false
	return c
}

func (c clause) require(feature features, at syntax.Node, what string) error {
	if c.allows&feature == 0 {
		return syntax.Errorf(at, "%s is not allowed in %s", what, c.name)
	}
	return nil
}
