package expr

import (
	"github.com/runnel-sql/runnel/types"
	"github.com/runnel-sql/runnel/vector"
)

// Function declares a function or operator once: for the type checker, the compiler, error
// messages and the manual. Two families may declare one name; their overloads add up.
type Function struct {
	Name    string
	Aliases []string
	// Syntax shows special syntax in the manual, such as "a BETWEEN low AND high".
	Syntax string
	Doc    string
	// Example is a SQL expression, and Gives its value cast to STRING. A test runs it.
	Example, Gives string
	Overloads      []Overload
}

// Overload is one signature of a function. The first one that fits the arguments is taken.
type Overload struct {
	// Params lists "name CLASS" pairs. Brackets start the optional ones, and "..." repeats the
	// last: "text STRING, from INTEGER [, length INTEGER]", "values ANY...". See classes.
	Params string
	// Returns works out the result's type. It may check and cast the arguments.
	Returns TypeRule
	Nulls   NullRule
	// Build makes a kernel, once for each worker, so a kernel may keep buffers. It is also called
	// when the call is resolved, so that it can refuse a bad constant.
	Build Builder
	// Expand, in place of Returns and Build, defines the call by other expressions.
	Expand func(s *Site) (Expr, error)
	// CanFail says that the kernel may return an error.
	CanFail bool
	// Volatile says that equal arguments may give different results.
	Volatile bool

	// compile, in place of Build, is for forms that do not evaluate all arguments on all rows.
	compile func(s *scope, c *Call) (*node, error)
}

// TypeRule gives the type of a call.
type TypeRule func(s *Site) (types.Type, error)

// Builder makes the kernel of a call.
type Builder func(s *Site) (Kernel, error)

// NullRule says how a function treats NULL.
type NullRule uint8

const (
	// Strict gives NULL exactly when an argument is NULL. The kernel ignores NULL altogether.
	Strict NullRule = iota
	// MayBeNull is Strict, but the kernel may make further rows NULL.
	MayBeNull
	// OwnNulls leaves NULL arguments to the kernel, and nullability to the type rule.
	OwnNulls
)

// Kernel computes n rows into out, which is empty. Every argument has n rows, constants too;
// keywords and types are nil. A failure is reported with failAt.
type Kernel func(args []*vector.Vector, out *vector.Vector, n int) error

// Site is a call that is being checked or compiled.
type Site struct {
	Env  Env
	Name string
	Args []Expr
	// Result is set once the type rule has run.
	Result types.Type
	// CanFail starts as the overload's. A type rule that knows better may change it.
	CanFail bool
}

// Type returns the type of argument i.
func (s *Site) Type(i int) types.Type { return s.Args[i].Type() }

// Constant returns the one-row value of argument i, or nil if it is absent, NULL or not constant.
func (s *Site) Constant(i int) *vector.Vector {
	if i >= len(s.Args) || readsColumns(s.Args[i]) {
		return nil
	}
	if l, ok := Fold(s.Env, s.Args[i]).(*Literal); ok && !l.IsNull() {
		return l.Value
	}
	return nil
}

// Word returns the keyword that argument i is.
func (s *Site) Word(i int) string { return s.Args[i].String() }

// Coerce casts argument i to t.
func (s *Site) Coerce(i int, t types.Type) (err error) {
	s.Args[i], err = Coerce(s.Env, s.Args[i], t)
	return err
}

// Unify casts the given arguments, or all if none is given, to their common type, and returns it.
func (s *Site) Unify(positions ...int) (types.Type, error) { return s.unify(positions, false) }

// unifyInOrder is Unify for SQL's own operators, where Flink takes FLOAT and DOUBLE as equally
// wide, so that the first of them wins.
func (s *Site) unifyInOrder(positions ...int) (types.Type, error) { return s.unify(positions, true) }

func (s *Site) unify(positions []int, inOrder bool) (types.Type, error) {
	if len(positions) == 0 {
		for i := range s.Args {
			positions = append(positions, i)
		}
	}
	all, single := make([]types.Type, len(positions)), false
	for i, at := range positions {
		if all[i] = s.Type(at); single && all[i].Kind == types.Double {
			all[i].Kind = types.Float
		}
		single = single || inOrder && all[i].Kind == types.Float
	}
	common, err := CommonType(all...)
	for _, at := range positions {
		if err == nil {
			err = s.Coerce(at, common)
		}
	}
	return common, err
}

var (
	booleanType = types.Type{Kind: types.Boolean}
	intType     = types.Type{Kind: types.Int}
	bigintType  = types.Type{Kind: types.BigInt}
	doubleType  = types.Type{Kind: types.Double}
	stringType  = types.Type{Kind: types.Varchar, Precision: types.MaxLength}
	bytesType   = types.Type{Kind: types.Varbinary, Precision: types.MaxLength}
	dateType    = types.Type{Kind: types.Date}
)

// returns is the rule of a function with one result type.
func returns(t types.Type) TypeRule {
	return func(*Site) (types.Type, error) { return t, nil }
}

// returnsArg is the rule of a function whose result has the type of argument i.
func returnsArg(i int) TypeRule {
	return func(s *Site) (types.Type, error) { return s.Type(i), nil }
}
