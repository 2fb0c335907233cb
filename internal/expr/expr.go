// Package expr holds typed scalar expressions, the functions that they call, and the compiler
// that turns them into loops over columns.
//
// Resolve and Cast build checked trees; Fold, Walk and Rewrite serve the optimiser; Compile and
// CompilePredicate make them run.
package expr

import (
	"fmt"
	"time"

	"github.com/runnel-sql/runnel/internal/suggest"
	"github.com/runnel-sql/runnel/types"
	"github.com/runnel-sql/runnel/vector"
)

// Env is what an expression's value depends on besides its row. The zero Env streams in UTC.
type Env struct {
	Zone *time.Location
	// Start is when the query began. In batch mode CURRENT_TIMESTAMP and its kin stand still there.
	Start time.Time
	Batch bool
	// Watermark, if not nil, returns the watermark of the rows at hand, or math.MinInt64 if there is none.
	Watermark func() int64
}

// Expr is an immutable, typed tree: *Column, *Literal, *Field or *Call, or, only as the
// argument of a Call, *Symbol or *TypeArg.
type Expr interface {
	Type() types.Type
	// String spells the expression much as SQL does.
	String() string
}

// Column is a column of the input. Name is only for display.
type Column struct {
	Index int
	Name  string
	typ   types.Type
}

// NewColumn refers to the input's column at index.
func NewColumn(index int, name string, t types.Type) *Column {
	return &Column{Index: index, Name: name, typ: t}
}

// Type returns the column's type.
func (c *Column) Type() types.Type { return c.typ }

// Literal is a constant, held as a vector of one row.
type Literal struct{ Value *vector.Vector }

// Type returns the constant's type.
func (l *Literal) Type() types.Type { return l.Value.Type }

// IsNull reports whether the constant is NULL.
func (l *Literal) IsNull() bool { return l.Value.IsNull(0) }

// Symbol is a keyword argument in upper case, such as a time unit.
type Symbol struct{ Word string }

// Type returns the NULL type: a keyword has no value.
func (*Symbol) Type() types.Type { return types.Type{} }

// TypeArg is a type that is an argument, as in CAST or JSON_VALUE.
type TypeArg struct{ Of types.Type }

// Type returns the type that is named.
func (t *TypeArg) Type() types.Type { return t.Of }

// Field is a field of a ROW.
type Field struct {
	Of    Expr
	Index int
	Name  string
}

// NewField selects the field of row that has exactly that name.
func NewField(row Expr, name string) (*Field, error) {
	t := row.Type()
	if t.Kind != types.Row {
		return nil, fmt.Errorf("%s is %s, not a ROW, so it has no field %q", row, t.Nullable(), name)
	}
	index := t.FieldIndex(name)
	if index < 0 {
		return nil, fmt.Errorf("%s has no field %q%s", row, name, suggest.Hint(name, types.Names(t.Fields)))
	}
	return FieldAt(row, index), nil
}

// FieldAt selects a field of row by its position.
func FieldAt(row Expr, index int) *Field {
	return &Field{Of: row, Index: index, Name: row.Type().Fields[index].Name}
}

// Type returns the field's type, which is nullable if the row is.
func (f *Field) Type() types.Type {
	row := f.Of.Type()
	t := row.Fields[f.Index].Type
	t.NotNull = t.NotNull && row.NotNull
	return t
}

// Call applies a function or operator. Only this package makes one. The names are those of
// syntax.Call, but for these:
//
//	"CAST" "TRY_CAST"  have one argument; the target is the call's type
//	"CASE"             condition, value, ..., else
//	"BETWEEN"          does not occur: it is resolved to ">=" AND "<="
type Call struct {
	Name string
	Args []Expr

	typ      types.Type
	overload *Overload
	// fails is about this call alone; the rest sum up the whole tree.
	fails    bool
	anyFails bool
	volatile bool
	variable bool
	key      string
}

func newCall(name string, overload *Overload, args []Expr, t types.Type, fails bool) *Call {
	c := &Call{Name: name, Args: args, typ: t, overload: overload, fails: fails}
	c.anyFails, c.volatile = fails, overload.Volatile
	for _, arg := range args {
		c.anyFails = c.anyFails || CanFail(arg)
		c.volatile = c.volatile || !Deterministic(arg)
		c.variable = c.variable || readsColumns(arg)
	}
	c.key = callKey(c)
	return c
}

// Type returns the result's type.
func (c *Call) Type() types.Type { return c.typ }

// AsCall returns e as a call of the named function, or nil.
func AsCall(e Expr, name string) *Call {
	if c, ok := e.(*Call); ok && c.Name == name {
		return c
	}
	return nil
}

// Deterministic reports whether e always has the same value for the same row.
func Deterministic(e Expr) bool {
	c := outermostCall(e)
	return c == nil || !c.volatile
}

// CanFail reports whether some row could make e raise an error. Such an expression must not be
// moved ahead of a filter or join that guards it.
func CanFail(e Expr) bool {
	c := outermostCall(e)
	return c != nil && c.anyFails
}

func readsColumns(e Expr) bool {
	switch e := e.(type) {
	case *Column:
		return true
	case *Field:
		return readsColumns(e.Of)
	case *Call:
		return e.variable
	}
	return false
}

func outermostCall(e Expr) *Call {
	switch e := e.(type) {
	case *Field:
		return outermostCall(e.Of)
	case *Call:
		return e
	}
	return nil
}

// Types returns the expressions' types.
func Types(exprs []Expr) []types.Type {
	all := make([]types.Type, len(exprs))
	for i, e := range exprs {
		all[i] = e.Type()
	}
	return all
}
