// Package aggregate declares the aggregate functions, and computes them over entries of a state table.
package aggregate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/runnel-sql/runnel/types"
)

// Function is an aggregate function.
type Function struct {
	Name string
	// Signature, Doc and Example are for the manual and for messages.
	Signature, Doc, Example string
	// EncodesJSON says that the last argument must be passed through JSON_STRING before Resolve.
	EncodesJSON bool
	// Ordered is true if the result depends on the order of the rows.
	Ordered bool

	minArgs, maxArgs int
	// typeOf gives the result's type, and may change args to the types that they must be cast to.
	typeOf func(args []types.Type) (t types.Type, ok bool)
	nulls  nullRule
	skips  skipRule
	// distinct is true if every call is DISTINCT.
	distinct bool
	// compute adds what the call needs to the feed of its rows.
	compute func(f *feed, call Call) result
}

// skipRule says which rows a function passes over.
type skipRule uint8

const (
	firstNull skipRule = iota
	anyNull
	// lastNullIfAsked passes over a NULL in the last argument if the call has IgnoreNulls.
	lastNullIfAsked
)

// nullRule says when a function's result can be NULL.
type nullRule uint8

const (
	nullWithoutValues nullRule = iota
	neverNull
	maybeNull
)

// Lookup returns the function of that name, in any case, or nil.
func Lookup(name string) *Function {
	if i := slices.IndexFunc(functions, func(f *Function) bool { return strings.EqualFold(f.Name, name) }); i >= 0 {
		return functions[i]
	}
	return nil
}

// Functions returns every aggregate function.
func Functions() []*Function { return slices.Clone(functions) }

// Names returns the name of every aggregate function.
func Names() []string {
	names := make([]string, len(functions))
	for i, f := range functions {
		names[i] = f.Name
	}
	return names
}

// Resolve checks the types of a call's arguments, of which COUNT(*) has none. It returns the types
// that they must be cast to, and that of the result. mayBeEmpty says that the call can see no rows:
// it has a FILTER, no GROUP BY, or a frame without the current row.
func (f *Function) Resolve(args []types.Type, mayBeEmpty bool) (casts []types.Type, result types.Type, err error) {
	casts, ok := slices.Clone(args), f.minArgs <= len(args) && len(args) <= f.maxArgs
	if ok {
		result, ok = f.typeOf(casts)
	}
	if !ok {
		given := make([]string, len(args))
		for i, arg := range args {
			given[i] = arg.Nullable().String()
		}
		return nil, result, fmt.Errorf("%s cannot take (%s); it is called as %s", f.Name, strings.Join(given, ", "), f.Signature)
	}
	result.NotNull = f.nulls == neverNull || f.nulls == nullWithoutValues && args[0].NotNull && !mayBeEmpty
	return casts, result, nil
}
