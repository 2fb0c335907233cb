package bind

import (
	"slices"

	"github.com/runnel-sql/runnel/internal/expr"
	"github.com/runnel-sql/runnel/internal/plan"
	"github.com/runnel-sql/runnel/internal/syntax"
)

// conjunct is one operand of the ANDs that make up a condition.
type conjunct struct {
	// value is nil if test is set.
	value    expr.Expr
	deferred bool
	// test is a subquery that filters by a semi join, or by an anti join if negated.
	test    *subqueryTest
	negated bool
}

func (c conjunct) hasSubquery() bool { return c.test != nil || c.deferred }

// conditions binds the condition of a clause, which may be nil.
func (c clause) conditions(e syntax.Expr) ([]conjunct, error) {
	if e == nil {
		return nil, nil
	}
	call, _ := e.(*syntax.Call)
	if call != nil && call.Name == "AND" {
		parts, err := mapAll(call.Args, c.conditions)
		return slices.Concat(parts...), err
	}
	negated := false
	for ; call != nil && call.Name == "NOT"; negated = !negated {
		call, _ = call.Args[0].(*syntax.Call)
	}
	if call != nil && isSubqueryTest(call) && c.from.columnFor(call) == nil {
		test, err := c.bindTest(call)
		return []conjunct{{test: test, negated: negated}}, err
	}
	before := c.subqueries
	value, err := c.condition(e)
	return []conjunct{{value: value, deferred: c.subqueries > before}}, err
}

// filter keeps the rows that meet the conjuncts. Those without subqueries go first, unless they
// can fail and so may be guarded by what comes before them.
func (b *block) filter(conjuncts []conjunct) error {
	var plain []expr.Expr
	var later []conjunct
	for _, c := range conjuncts {
		if c.hasSubquery() || len(later) > 0 && expr.CanFail(c.value) {
			later = append(later, c)
			continue
		}
		placed, err := b.place(c.value)
		if err != nil {
			return err
		}
		plain = append(plain, placed)
	}
	b.node = plan.Where(b.node, plain...)
	for _, c := range later {
		if c.test != nil {
			if err := b.filterBy(c.test, c.negated); err != nil {
				return err
			}
			continue
		}
		placed, err := b.place(c.value)
		if err != nil {
			return err
		}
		b.node = plan.Where(b.node, placed)
	}
	return nil
}
