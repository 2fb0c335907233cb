package bind

import (
	"cmp"
	"slices"

	"github.com/runnel-sql/runnel/internal/expr"
	"github.com/runnel-sql/runnel/internal/plan"
	"github.com/runnel-sql/runnel/internal/syntax"
)

// mostJoinedItems bounds a FROM, each of whose joins has the columns of all before it.
const mostJoinedItems = 256

func joinKind(j *syntax.Join) plan.JoinKind {
	return [...]plan.JoinKind{
		syntax.InnerJoin: plan.Inner, syntax.CrossJoin: plan.Inner,
		syntax.LeftJoin: plan.Left, syntax.RightJoin: plan.Right, syntax.FullJoin: plan.Full,
	}[j.Kind]
}

func (s *scope) join(j *syntax.Join) (*relation, error) {
	left, err := s.tableExpr(j.Left)
	if err != nil {
		return nil, err
	}
	rightScope := s
	switch table, alias := unaliased(j.Right); t := table.(type) {
	case *syntax.Table:
		if t.AsOf != nil {
			return s.temporalJoin(j, left, t, alias)
		}
	case *syntax.Unnest:
		if kind := joinKind(j); kind == plan.Inner || kind == plan.Left && isAlways(j) {
			return s.joinUnnest(j, left, t, alias)
		}
		rightScope = s.over(left)
	case *syntax.Derived:
		if t.Lateral {
			rightScope = s.over(left)
		}
	}
	right, err := rightScope.tableExpr(j.Right)
	if err != nil {
		return nil, err
	}
	if joinKind(j) != plan.Inner && rightScope == s {
		if err := s.placeOnSides(j.On, left, right); err != nil {
			return nil, err
		}
	}
	return s.joinOn(j, left, right, func(condition expr.Expr) (plan.Node, error) {
		if rightScope == s || len(outerColumns(right.node, rightScope.depth)) == 0 {
			return plan.NewJoin(j, joinKind(j), left.node, right.node, condition), nil
		}
		return rightScope.joinLateral(j, joinKind(j), right.node, condition)
	})
}

// placeOnSides computes each subquery in the ON of an outer join as a column of the side that it refers to.
func (s *scope) placeOnSides(on syntax.Expr, left, right *relation) error {
	for _, subquery := range subqueriesIn(on) {
		var failure error
		placed := slices.ContainsFunc([]*relation{left, right}, func(side *relation) bool {
			b := s.over(side).block()
			e, err := b.clause("ON", withSubqueries).expr(subquery)
			var columns []int
			if err == nil {
				columns, err = b.placeAsColumns(e)
			}
			if failure = err; err == nil {
				side.node, side.computed = b.node, append(side.computed, computedColumn{subquery, columns[0]})
			}
			return err == nil
		})
		if !placed {
			return syntax.Errorf(subquery, "a subquery in the ON of an outer join must refer to one side only: %w", failure)
		}
	}
	return nil
}

// subqueriesIn returns the outermost scalar subqueries and subquery tests in e, which may be nil.
func subqueriesIn(e syntax.Expr) (found []syntax.Expr) {
	var parts []syntax.Expr
	switch e := e.(type) {
	case *syntax.Subquery:
		return []syntax.Expr{e}
	case *syntax.Field:
		parts = append(parts, e.Of)
	case *syntax.Case:
		parts = append(parts, e.Operand, e.Else)
		for _, branch := range e.Whens {
			parts = append(parts, branch.When, branch.Then)
		}
	case *syntax.Call:
		if parts = e.Args; isSubqueryTest(e) {
			return []syntax.Expr{e}
		}
	}
	for _, part := range parts {
		found = append(found, subqueriesIn(part)...)
	}
	return found
}

// isAlways reports whether a join is written ON TRUE.
func isAlways(j *syntax.Join) bool {
	l, ok := j.On.(*syntax.Literal)
	return ok && l.Kind == syntax.BooleanLiteral && l.Value == "TRUE"
}

// joinLateral joins the columns of s to a query that refers to them. condition is over both, or nil.
func (s *scope) joinLateral(at syntax.Node, kind plan.JoinKind, right plan.Node, condition expr.Expr) (plan.Node, error) {
	if kind.PadsLeft() {
		return nil, syntax.Errorf(at, "a %s JOIN cannot refer to its left side from its right", kind)
	}
	var both []expr.Expr
	for _, column := range plan.Refs(s.from.node) {
		both = append(both, outerRef(column, s.depth))
	}
	right = plan.Where(right, expr.Conjuncts(plan.Inline(condition, append(both, plan.Refs(right)...)))...)
	return s.apply(at, kind, s.from.node, right)
}

// joinOn binds the condition of a join, and has build make its node: one with the columns of both sides.
func (s *scope) joinOn(j *syntax.Join, left, right *relation, build func(condition expr.Expr) (plan.Node, error)) (*relation, error) {
	if len(left.items)+len(right.items) > mostJoinedItems {
		return nil, syntax.Errorf(j, "FROM joins more than %d tables; join some of them in a subquery", mostJoinedItems)
	}
	for _, item := range right.items {
		if slices.ContainsFunc(left.items, func(other fromItem) bool { return len(item.path) > 0 && slices.Equal(item.path, other.path) }) {
			return nil, syntax.Errorf(j.Right, "%q stands twice in FROM; give one an alias", item.path[len(item.path)-1])
		}
	}
	both := beside(plan.NewJoin(j, plan.Inner, left.node, right.node, nil), left, right)
	pairs, err := commonColumns(j, left, right)
	if err != nil {
		return nil, err
	}
	b := s.over(both).block()
	conditions, err := b.clause("ON", withSubqueries).conditions(j.On)
	if err != nil {
		return nil, err
	}
	var plain []expr.Expr
	for _, pair := range pairs {
		equal, err := expr.Resolve(s.Env, "=", both.ref(pair[0]), both.ref(pair[1]))
		if err != nil {
			return nil, located(j, err)
		}
		plain = append(plain, equal)
	}
	for len(conditions) > 0 && !conditions[0].hasSubquery() {
		plain, conditions = append(plain, conditions[0].value), conditions[1:]
	}
	if len(conditions) > 0 && joinKind(j) != plan.Inner {
		return nil, syntax.Errorf(j.On, "a subquery is not supported in the ON of an outer join that is lateral or temporal")
	}
	if b.node, err = build(expr.And(plain...)); err != nil {
		return nil, err
	}
	if err := b.filter(conditions); err != nil {
		return nil, err
	}
	both.node = b.node
	return both, located(j, s.mergeColumns(both, joinKind(j), pairs))
}

// commonColumns returns the pairs of columns that USING or NATURAL equate, as the join numbers them.
func commonColumns(j *syntax.Join, left, right *relation) ([][2]namedColumn, error) {
	names := j.Using
	if j.Natural {
		for _, c := range left.star {
			if slices.Contains(namesOf(right.star), c.name) {
				names = append(names, syntax.Ident{Pos: j.Pos, Name: c.name})
			}
		}
	}
	pairs, err := mapAll(names, func(name syntax.Ident) (pair [2]namedColumn, err error) {
		for i, side := range []*relation{left, right} {
			where, all := [...]string{"the left side", "the right side"}[i], namesOf(side.star)
			index, err := indexOf(name, all, where)
			if err != nil {
				return pair, err
			}
			if slices.Contains(all[index+1:], name.Name) {
				return pair, syntax.Errorf(name, "%s has two columns %q; join with ON", where, name.Name)
			}
			pair[i] = side.star[index]
		}
		pair[1].index += plan.Width(left.node)
		return pair, nil
	})
	return pairs, cmp.Or(err, checkDistinct("column", names))
}

// mergeColumns makes one column of each pair, and puts it first.
func (s *scope) mergeColumns(r *relation, kind plan.JoinKind, pairs [][2]namedColumn) error {
	compose := s.composer()
	var merged []namedColumn
	for _, pair := range pairs {
		left, right := r.ref(pair[0]), r.ref(pair[1])
		value := compose.Call("COALESCE", left, right)
		if !kind.PadsLeft() {
			value = compose.Coerce(left, value.Type())
		}
		var column []int
		r.node, column = plan.Extend(r.node, value)
		merged = append(merged, namedColumn{pair[0].name, column[0]})
		hidden := func(c namedColumn) bool { return c == pair[0] || c == pair[1] }
		r.star, r.merged = slices.DeleteFunc(r.star, hidden), slices.DeleteFunc(r.merged, hidden)
	}
	r.star, r.merged = slices.Concat(merged, r.star), append(r.merged, merged...)
	return compose.Err
}

func (s *scope) joinUnnest(j *syntax.Join, left *relation, u *syntax.Unnest, alias *syntax.Aliased) (*relation, error) {
	node, names, err := s.unnest(u, left, joinKind(j) == plan.Left)
	if err != nil {
		return nil, err
	}
	right, err := relationOf(plan.Select(node, plan.Refs(node)[plan.Width(left.node):], names)).aliased(alias)
	if err != nil {
		return nil, err
	}
	return s.joinOn(j, left, right, func(condition expr.Expr) (plan.Node, error) {
		return plan.Where(node, expr.Conjuncts(condition)...), nil
	})
}

// temporalJoin binds a join with FOR SYSTEM_TIME AS OF. The rules find the versions' key and time.
func (s *scope) temporalJoin(j *syntax.Join, left *relation, t *syntax.Table, alias *syntax.Aliased) (*relation, error) {
	if joinKind(j).PadsLeft() {
		return nil, syntax.Errorf(j, "FOR SYSTEM_TIME AS OF needs an INNER or LEFT JOIN")
	}
	right, err := s.table(t)
	if err != nil {
		return nil, err
	}
	if right, err = right.aliased(alias); err != nil {
		return nil, err
	}
	asOf, err := s.over(left).plainClause("FOR SYSTEM_TIME AS OF").expr(t.AsOf)
	if err != nil {
		return nil, err
	}
	timed := *left
	var column []int
	timed.node, column = plan.Extend(left.node, asOf)
	return s.joinOn(j, &timed, right, func(condition expr.Expr) (plan.Node, error) {
		return plan.New(&plan.TemporalJoin{
			Base: plan.At(t.AsOf), Pairing: plan.NewJoin(j, plan.Inner, timed.node, right.node, condition).Pairing,
			Outer: joinKind(j) == plan.Left, LeftTime: column[0], RightTime: -1,
		}), nil
	})
}
