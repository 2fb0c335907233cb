package expr

import (
	"fmt"
	"strings"

	"github.com/runnel-sql/runnel/internal/suggest"
)

// Resolve checks a call of the named function or operator, casts its arguments as needed, and
// returns it, or an expression that means the same. Names and arguments are as syntax.Call
// describes them, with *Symbol for keywords and *TypeArg for types. "CASE" takes conditions and
// values in turn, and then, optionally, the ELSE value.
func Resolve(env Env, name string, args ...Expr) (Expr, error) {
	functions := lookup(name)
	if len(functions) == 0 {
		return nil, fmt.Errorf("no function %s%s", name, suggest.Hint(name, FunctionNames()))
	}
	var supported []string
	for _, f := range functions {
		for i := range f.Overloads {
			overload := &f.Overloads[i]
			if matched, ok := parseSignature(overload.Params).match(env, args); ok {
				e, err := overload.bind(&Site{Env: env, Name: f.Name, Args: matched, CanFail: overload.CanFail})
				if err != nil && !strings.HasSuffix(name, "CAST") {
					err = fmt.Errorf("%s: %w", describeCall(name, args), err)
				}
				return e, err
			}
			supported = append(supported, describeOverload(name, overload.Params))
		}
	}
	return nil, fmt.Errorf("cannot apply %s; supported: %s", describeCall(name, args), strings.Join(supported, ", "))
}

func (o *Overload) bind(s *Site) (Expr, error) {
	if o.Expand != nil {
		return o.Expand(s)
	}
	var err error
	if s.Result, err = o.Returns(s); err != nil {
		return nil, err
	}
	if o.Nulls != OwnNulls {
		s.Result.NotNull = o.Nulls == Strict && allNotNull(s.Args)
	}
	if o.Build != nil {
		if _, err := o.Build(s); err != nil {
			return nil, err
		}
	}
	return newCall(s.Name, o, s.Args, s.Result, s.CanFail), nil
}

func describeOverload(name, params string) string {
	if classes := classWords(params); len(classes) == 2 && isOperator(name) {
		return classes[0] + " " + name + " " + classes[1]
	}
	return name + "(" + params + ")"
}

func isOperator(name string) bool { return precedence(&Call{Name: name}) > 0 }

// describeCall names a call by its arguments' types.
func describeCall(name string, args []Expr) string {
	const shown = 8
	var parts []string
	for _, arg := range args[:min(len(args), shown)] {
		if isValue(arg) {
			parts = append(parts, arg.Type().Nullable().String())
		} else {
			parts = append(parts, arg.String())
		}
	}
	if len(args) > shown {
		parts = append(parts, "...")
	}
	if len(parts) == 2 && isOperator(name) {
		return parts[0] + " " + name + " " + parts[1]
	}
	return name + "(" + strings.Join(parts, ", ") + ")"
}
