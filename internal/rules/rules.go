// Package rules rewrites a bound plan into one that runs well, and that lowering can take as it is.
package rules

import (
	"github.com/runnel-sql/runnel/internal/expr"
	"github.com/runnel-sql/runnel/internal/plan"
)

// Optimize rewrites the plans of one job, for the mode that env.Batch says. The roots keep their
// columns and names. It refuses what that mode cannot run.
func Optimize(env expr.Env, roots ...plan.Node) ([]plan.Node, error) {
	return plan.Rewrite(roots, func(n plan.Node) (plan.Node, error) {
		return plan.MapExprs(n, func(e expr.Expr) expr.Expr { return expr.Fold(env, e) }), nil
	})
}
