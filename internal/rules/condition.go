package rules

import (
	"slices"

	"github.com/runnel-sql/runnel/internal/expr"
	"github.com/runnel-sql/runnel/internal/plan"
)

// factorConditions takes out of ORs what can become a join's key, or move on its own.
func factorConditions(env expr.Env, roots []plan.Node) []plan.Node {
	return transform(roots, func(n plan.Node) plan.Node {
		switch n.(type) {
		case *plan.Filter, *plan.Join:
		default:
			return n
		}
		return plan.MapExprs(n, func(condition expr.Expr) expr.Expr {
			c := &plan.Composer{Env: env}
			var factors []expr.Expr
			for _, conjunct := range expr.Conjuncts(condition) {
				factors = append(factors, factorOr(c, conjunct)...)
			}
			if c.Err != nil || slices.Equal(factors, expr.Conjuncts(condition)) {
				return condition
			}
			return expr.And(factors...)
		})
	})
}

// factorOr returns conjuncts that pass the rows that e does: (a AND b) OR (a AND c) is a AND (b OR c).
func factorOr(c *plan.Composer, e expr.Expr) []expr.Expr {
	or := expr.AsCall(e, "OR")
	if or == nil {
		return []expr.Expr{e}
	}
	if equal := spelledOutNotDistinct(or); equal != nil {
		return []expr.Expr{c.Call(notDistinct, equal.Args...)}
	}
	common := slices.DeleteFunc(expr.Conjuncts(or.Args[0]), func(factor expr.Expr) bool {
		return expr.CanFail(factor) || !expr.Deterministic(factor) ||
			slices.ContainsFunc(or.Args[1:], func(branch expr.Expr) bool { return !contains(expr.Conjuncts(branch), factor) })
	})
	if len(common) == 0 {
		return []expr.Expr{e}
	}
	branches := make([]expr.Expr, len(or.Args))
	for i, branch := range or.Args {
		rest := slices.DeleteFunc(expr.Conjuncts(branch), func(factor expr.Expr) bool { return contains(common, factor) })
		if branches[i] = expr.And(rest...); branches[i] == nil {
			return common
		}
	}
	return append(common, c.Call("OR", branches...))
}

func contains(exprs []expr.Expr, e expr.Expr) bool {
	return slices.ContainsFunc(exprs, func(other expr.Expr) bool { return expr.Equal(other, e) })
}

// spelledOutNotDistinct returns the equality in `a = b OR a IS NULL AND b IS NULL`, or nil.
func spelledOutNotDistinct(or *expr.Call) *expr.Call {
	for i := 0; len(or.Args) == 2 && i < 2; i++ {
		equal, tests := expr.AsCall(or.Args[i], "="), expr.Conjuncts(or.Args[1-i])
		if equal == nil || len(tests) != 2 || equal.Args[0].Type().Kind.IsNested() || !expr.Deterministic(equal) {
			continue
		}
		first, second := expr.AsCall(tests[0], "IS NULL"), expr.AsCall(tests[1], "IS NULL")
		if first == nil || second == nil {
			continue
		}
		tested, compared := []expr.Expr{uncast(first.Args[0]), uncast(second.Args[0])}, []expr.Expr{uncast(equal.Args[0]), uncast(equal.Args[1])}
		if contains(tested, compared[0]) && contains(tested, compared[1]) && !expr.Equal(compared[0], compared[1]) {
			return equal
		}
	}
	return nil
}

// uncast returns the operand of a CAST, which is NULL exactly where the CAST is, or else e.
func uncast(e expr.Expr) expr.Expr {
	if cast := expr.AsCall(e, "CAST"); cast != nil {
		return cast.Args[0]
	}
	return e
}
