package expr

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strconv"

	"github.com/runnel-sql/runnel/vector"
)

// Children returns the operands of e. The caller must not change the slice.
func Children(e Expr) []Expr {
	switch e := e.(type) {
	case *Field:
		return []Expr{e.Of}
	case *Call:
		return e.Args
	}
	return nil
}

// WithChildren returns e with other operands. They must have the types of the old ones, except
// for nullability, and except that the ROWs under a Field, ITEM, CARDINALITY or IS [NOT] NULL
// may have lost fields that are not read.
func WithChildren(e Expr, children []Expr) Expr {
	if slices.Equal(Children(e), children) {
		return e
	}
	if f, ok := e.(*Field); ok {
		return FieldAt(children[0], children[0].Type().FieldIndex(f.Name))
	}
	c := e.(*Call)
	t := c.typ
	if c.Name == "ITEM" {
		t = itemType(children[0].Type())
	}
	for i, child := range children {
		if c.Args[i].Type().NotNull && !child.Type().NotNull {
			t.NotNull = false
		}
	}
	return newCall(c.Name, c.overload, children, t, c.fails)
}

// Walk visits e and then, if visit returns true, its operands.
func Walk(e Expr, visit func(Expr) bool) {
	if visit(e) {
		for _, child := range Children(e) {
			Walk(child, visit)
		}
	}
}

// Rewrite rebuilds e from the leaves up, putting change(node) in the place of each node.
// A subtree that occurs twice is rewritten once.
func Rewrite(e Expr, change func(Expr) Expr) Expr {
	done := map[Expr]Expr{}
	var rewrite func(Expr) Expr
	rewrite = func(e Expr) Expr {
		if done[e] == nil {
			children := slices.Clone(Children(e))
			for i, child := range children {
				children[i] = rewrite(child)
			}
			done[e] = change(WithChildren(e, children))
		}
		return done[e]
	}
	return rewrite(e)
}

// Equal reports whether two expressions have the same structure. Column names do not count.
func Equal(a, b Expr) bool { return Key(a) == Key(b) }

// Key returns a short string that is the same exactly for Equal expressions.
func Key(e Expr) string {
	switch e := e.(type) {
	case *Column:
		return "$" + strconv.Itoa(e.Index)
	case *Field:
		return Key(e.Of) + "." + strconv.Itoa(e.Index)
	case *Call:
		return e.key
	case *Literal:
		return string(appendValueKey([]byte(e.Type().Nullable().String()), e.Value, 0))
	}
	return e.String()
}

// callKey is a digest, so that keys stay short however deep the tree is.
func callKey(c *Call) string {
	text := []byte(c.Name + " " + c.typ.Nullable().String())
	for _, arg := range c.Args {
		// AppendQuote grows its buffer by only what it needs, which is quadratic for a long list.
		text = append(text, strconv.Quote(Key(arg))...)
	}
	digest := sha256.Sum256(text)
	return fmt.Sprintf("#%x", digest[:16])
}

func appendValueKey(key []byte, v *vector.Vector, row int) []byte {
	if v.IsNull(row) {
		return append(key, " null"...)
	}
	start, end := row, row+1
	switch v.Layout {
	case vector.Bools:
		return fmt.Append(key, " ", v.Bools[row])
	case vector.Ints:
		return fmt.Append(key, " ", v.Ints[row])
	case vector.Floats:
		return fmt.Append(key, " ", v.Floats[row])
	case vector.Wides:
		return fmt.Append(key, " ", v.Wides[row])
	case vector.Strings:
		return append(key, strconv.Quote(string(v.Bytes(row)))...)
	case vector.Lists:
		start, end = int(v.Spans[row].Start), int(v.Spans[row].End)
	}
	key = append(key, '(')
	for i := start; i < end; i++ {
		for _, child := range v.Children {
			key = appendValueKey(key, child, i)
		}
	}
	return append(key, ')')
}

// Conjuncts returns the operands of nested ANDs in order, e alone if it is no AND, or none for nil.
func Conjuncts(e Expr) []Expr {
	if e == nil {
		return nil
	}
	and := AsCall(e, "AND")
	if and == nil {
		return []Expr{e}
	}
	var all []Expr
	for _, arg := range and.Args {
		all = append(all, Conjuncts(arg)...)
	}
	return all
}

// And joins BOOLEAN expressions. It returns nil for none.
func And(conditions ...Expr) Expr {
	switch len(conditions) {
	case 0:
		return nil
	case 1:
		return conditions[0]
	}
	t := booleanType
	t.NotNull = allNotNull(conditions)
	return newCall("AND", &lookup("AND")[0].Overloads[0], slices.Clone(conditions), t, false)
}

func allNotNull(args []Expr) bool {
	return !slices.ContainsFunc(args, func(e Expr) bool { return isValue(e) && !e.Type().NotNull })
}

// isValue tells values from keywords and types.
func isValue(e Expr) bool {
	switch e.(type) {
	case *Symbol, *TypeArg:
		return false
	}
	return true
}
