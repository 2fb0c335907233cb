package expr

import "github.com/runnel-sql/runnel/types"

// builder composes the expansion of a function. It keeps the first error, and builds nothing after it.
type builder struct {
	env Env
	err error
}

func (b *builder) call(name string, args ...Expr) (e Expr) {
	if b.err == nil {
		e, b.err = Resolve(b.env, name, args...)
	}
	return e
}

func (b *builder) cast(arg Expr, to types.Type) (e Expr) {
	if b.err == nil {
		e, b.err = Coerce(b.env, arg, to)
	}
	return e
}

// join connects one or more conditions by AND or OR.
func (b *builder) join(connective string, conditions []Expr) Expr {
	if len(conditions) == 1 {
		return conditions[0]
	}
	return b.call(connective, conditions...)
}

func (b *builder) result(e Expr) (Expr, error) { return e, b.err }
