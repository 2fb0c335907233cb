package sqljson

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/runnel-sql/runnel/internal/regex"
)

// filter is the condition in [?(...)], where @ is current and $ is root.
type filter func(current, root *Value) bool

// operand gives a value of a filter, or nil if it is missing.
type operand func(current, root *Value) *Value

const operandStops = ".[ ()]<>=!~&|,"

func (r *pathReader) disjunction() filter {
	left := r.conjunction()
	if !r.accept("||") {
		return left
	}
	right := r.disjunction()
	return func(current, root *Value) bool { return left(current, root) || right(current, root) }
}

func (r *pathReader) conjunction() filter {
	left := r.condition()
	if !r.accept("&&") {
		return left
	}
	right := r.conjunction()
	return func(current, root *Value) bool { return left(current, root) && right(current, root) }
}

func (r *pathReader) condition() filter {
	if r.accept("!") {
		inner := r.condition()
		return func(current, root *Value) bool { return !inner(current, root) }
	}
	if r.accept("(") {
		inner := r.disjunction()
		r.expect(")")
		return inner
	}
	left := r.operand()
	if r.accept("=~") {
		return r.matching(left)
	}
	related := r.relation()
	if related == nil {
		return func(current, root *Value) bool { return left(current, root) != nil }
	}
	right := r.operand()
	return func(current, root *Value) bool {
		return related(cmp.Or(left(current, root), missing), cmp.Or(right(current, root), missing))
	}
}

// missing stands for an operand that has no value. It equals nothing.
var missing = &Value{Kind: Object}

// relation reads an operator, or returns nil if none comes next.
func (r *pathReader) relation() func(a, b *Value) bool {
	for _, operator := range []string{"==", "!=", "<=", ">=", "<", ">"} {
		if r.accept(operator) {
			return func(a, b *Value) bool { return holds(operator, a, b) }
		}
	}
	r.accept("")
	switch word := strings.ToLower(r.until(operandStops)); word {
	case "":
		return nil
	case "in", "nin":
		return func(a, b *Value) bool {
			return slices.ContainsFunc(b.Items, func(item Value) bool { return holds("==", a, &item) }) == (word == "in")
		}
	default:
		r.fail(fmt.Errorf("the operator %q %w", word, ErrUnsupported))
		return nil
	}
}

func holds(operator string, a, b *Value) bool {
	order, comparable := bytes.Compare(a.Text, b.Text), a.Kind == b.Kind && a.IsScalar()
	if a.Kind == Number && isNumeral(b) || b.Kind == Number && isNumeral(a) {
		order, comparable = cmp.Compare(a.Float(), b.Float()), a.Kind == b.Kind || operator == "==" || operator == "!="
	}
	if operator == "!=" {
		return !comparable || order != 0
	}
	return comparable && strings.IndexByte(operator, "<=>"[order+1]) >= 0
}

func isNumeral(v *Value) bool {
	_, err := strconv.ParseFloat(string(v.Text), 64)
	return err == nil
}

func (r *pathReader) matching(left operand) filter {
	r.expect("/")
	pattern := r.delimited("/")
	m, err := regex.Compile(`\A(?` + r.until(operandStops) + ":" + pattern + `)\z`)
	if err != nil {
		r.fail(err)
	}
	return func(current, root *Value) bool {
		v := left(current, root)
		if v == nil || v.Kind == Null || !v.IsScalar() {
			return false
		}
		found, err := m.Find(v.Text)
		r.matchErr = cmp.Or(r.matchErr, err)
		return found
	}
}

func (r *pathReader) operand() operand {
	if r.accept("@") {
		p := r.path(operandStops)
		return p.from
	}
	if r.accept("$") {
		p := r.path(operandStops)
		return func(_, root *Value) *Value { return p.from(root, root) }
	}
	v := r.literal()
	return func(_, _ *Value) *Value { return &v }
}

func (r *pathReader) literal() Value {
	if text, ok := r.quoted(); ok {
		return Value{Kind: String, Text: []byte(text)}
	}
	if r.accept("[") {
		list := Value{Kind: Array}
		for r.err == nil && !r.accept("]") {
			list.Items = append(list.Items, r.literal())
			r.accept(",")
		}
		return list
	}
	r.accept("")
	v, err := new(Parser).Parse([]byte(r.until(operandStops[1:])))
	if err != nil {
		r.unexpected()
		return Value{}
	}
	return *v
}
