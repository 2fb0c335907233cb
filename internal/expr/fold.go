package expr

import (
	"slices"

	"github.com/runnel-sql/runnel/vector"
)

// Fold replaces the constant parts of e by their values. A constant that fails is left as it is,
// since no row may ever reach it.
func Fold(env Env, e Expr) Expr {
	return Rewrite(e, func(e Expr) Expr {
		if !foldable(e) {
			return dropDecided(e)
		}
		if l, err := evaluateFolded(env, e); err == nil {
			return l
		}
		return e
	})
}

// Evaluate computes an expression that reads no column.
func Evaluate(env Env, e Expr) (*Literal, error) {
	if e = Fold(env, e); readsColumns(e) {
		return nil, errNotConstant
	}
	return evaluateFolded(env, e)
}

func foldable(e Expr) bool {
	switch e.(type) {
	case *Call, *Field:
		return Deterministic(e) && !slices.ContainsFunc(Children(e), func(child Expr) bool {
			_, constant := child.(*Literal)
			return !constant && isValue(child)
		})
	}
	return false
}

func evaluateFolded(env Env, e Expr) (*Literal, error) {
	s := newScope(env, nil)
	result, err := s.compile(e)
	if err != nil {
		return nil, err
	}
	if err := s.run(1); err != nil {
		return nil, err
	}
	t := e.Type()
	t.NotNull = t.NotNull && !result.value.IsNull(0)
	value := vector.New(t)
	value.AppendRow(result.value, 0)
	return &Literal{value}, nil
}

// dropDecided simplifies an AND or OR with a constant operand.
func dropDecided(e Expr) Expr {
	c, ok := e.(*Call)
	if !ok || c.Name != "AND" && c.Name != "OR" {
		return e
	}
	var open []Expr
	for _, arg := range c.Args {
		switch {
		case IsBool(arg, c.Name == "OR"):
			return arg
		case !IsBool(arg, c.Name == "AND"):
			open = append(open, arg)
		}
	}
	switch len(open) {
	case len(c.Args):
		return e
	case 1:
		return open[0]
	}
	return newCall(c.Name, c.overload, open, c.typ, false)
}

// IsBool reports whether e is the constant TRUE or FALSE that value says.
func IsBool(e Expr, value bool) bool {
	l, ok := e.(*Literal)
	return ok && l.Value.Layout == vector.Bools && !l.IsNull() && l.Value.Bools[0] == value
}
