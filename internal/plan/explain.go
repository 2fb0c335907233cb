package plan

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/runnel-sql/runnel/internal/expr"
)

// Explain prints the plans as trees, each node above its inputs. A node with several consumers is
// numbered and printed once. Secrets are masked.
func Explain(roots ...Node) string {
	var text strings.Builder
	consumers, numbers := Consumers(roots...), map[Node]int{}
	var visit func(n Node, indent string)
	visit = func(n Node, indent string) {
		text.WriteString(indent)
		if number, printed := numbers[n]; printed {
			fmt.Fprintf(&text, "Reuse #%d\n", number)
			return
		}
		if consumers[n] > 1 {
			numbers[n] = len(numbers) + 1
			fmt.Fprintf(&text, "#%d ", numbers[n])
		}
		text.WriteString(Describe(n) + "\n")
		for _, input := range n.Inputs() {
			visit(input, indent+"  ")
		}
	}
	for _, root := range roots {
		visit(root, "")
	}
	return text.String()
}

// Describe returns a node's line in Explain.
func Describe(n Node) string { return describe(n, false) }

// Signature returns a text that is the same for two nodes that do the same to the same inputs,
// whatever their columns are called. It does not tell apart tables that differ only in a secret.
func Signature(n Node) string { return describe(n, true) }

// KindOf returns the name of a node's type.
func KindOf(n Node) string { return reflect.TypeOf(n).Elem().Name() }

func describe(n Node, exact bool) string {
	d := &description{exact: exact, parts: []string{KindOf(n)}}
	for _, input := range n.Inputs() {
		d.inputs = append(d.inputs, input.Columns()...)
	}
	n.describe(d)
	return strings.Join(d.parts, " ")
}

// description collects the attributes of a node.
type description struct {
	// exact prints indexes and keys in place of names and text.
	exact bool
	// inputs are the columns of all the node's inputs.
	inputs []Column
	parts  []string
}

func (d *description) add(format string, args ...any) {
	d.parts = append(d.parts, fmt.Sprintf(format, args...))
}

func (d *description) addIf(condition bool, format string, args ...any) {
	if condition {
		d.add(format, args...)
	}
}

func (d *description) list(label string, items []string) {
	d.addIf(len(items) > 0, "%s=[%s]", label, strings.Join(items, ", "))
}

func (d *description) column(index int) string {
	if d.exact {
		return fmt.Sprint("$", index)
	}
	return d.inputs[index].Name
}

func (d *description) columns(label string, indexes []int) { d.list(label, texts(indexes, d.column)) }

// keep prints the output columns, unless they are all of the first width.
func (d *description) keep(indexes []int, width int) {
	d.addIf(!slices.Equal(indexes, Range(0, width)), "keep=[%s]", strings.Join(texts(indexes, d.column), ", "))
}

func (d *description) expr(e expr.Expr) string {
	if d.exact {
		return expr.Key(e)
	}
	return e.String()
}

func (d *description) order(keys []SortKey) {
	d.list("order", texts(keys, func(key SortKey) string {
		text := d.column(key.Column)
		if key.Descending {
			text += " DESC"
		}
		if key.NullsFirst == key.Descending {
			text += map[bool]string{true: " NULLS FIRST", false: " NULLS LAST"}[key.NullsFirst]
		}
		return text
	}))
}

func (d *description) call(c Call) string {
	args := strings.Join(texts(c.Args, d.column), ", ")
	if c.Distinct {
		args = "DISTINCT " + args
	}
	if c.IgnoreNulls {
		args += " IGNORE NULLS"
	}
	if c.Filter != NoFilter {
		return fmt.Sprintf("%s(%s) FILTER (%s)", c.Name, args, d.column(c.Filter))
	}
	return fmt.Sprintf("%s(%s)", c.Name, args)
}

func texts[T any](all []T, text func(T) string) []string {
	printed := make([]string, len(all))
	for i, each := range all {
		printed[i] = text(each)
	}
	return printed
}
