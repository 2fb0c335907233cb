package sqljson

import (
	"errors"
	"math"
	"slices"
	"strconv"

	"github.com/runnel-sql/runnel/internal/display"
)

// ErrNoValue says that a path leads nowhere in a document.
var ErrNoValue = errors.New("the path leads to no value")

// Path is a path in the dialect of Jayway's JsonPath, which Flink uses. It belongs to one goroutine.
type Path struct {
	// Lax says that a value that is missing makes the result empty, and is no error.
	Lax   bool
	steps []step
	// singular counts the first steps, which lead to at most one value.
	singular int

	root     *Value
	found    []Value
	broken   bool
	result   Value
	matchErr *error
}

type stepKind uint8

const (
	byKeys stepKind = iota
	byIndexes
	bySlice
	everyItem
	everyDescendant
	byFilter
	byFunction
)

type step struct {
	kind stepKind
	keys []string
	// indexes has the two ends of a slice, too.
	indexes  []int
	filter   filter
	function func(*Value) (Value, bool)
}

func newPath(steps []step) *Path {
	p := &Path{steps: steps}
	for at, s := range steps {
		if s.kind != byFunction && (s.kind != byKeys || len(s.keys) > 1 && at < len(steps)-1) && (s.kind != byIndexes || len(s.indexes) > 1) {
			break
		}
		p.singular++
	}
	return p
}

// Find returns what the path leads to, which is an array of all matches if it can have several.
// If there is nothing, or null, a lax path gives nil and a strict one ErrNoValue. The result is
// valid until the next call.
func (p *Path) Find(document *Value) (*Value, error) {
	if document.Kind == Null {
		return nil, ErrNoValue
	}
	*p.matchErr = nil
	switch v := p.from(document, document); {
	case *p.matchErr != nil:
		return nil, *p.matchErr
	case v != nil && v.Kind != Null:
		return v, nil
	case p.Lax:
		return nil, nil
	}
	return nil, ErrNoValue
}

func (p *Path) from(v, root *Value) *Value {
	p.root, p.found, p.broken = root, p.found[:0], false
	p.walk(v, 0)
	switch {
	case p.singular < len(p.steps) && (p.Lax || !p.broken):
		p.result = Value{Kind: Array, Items: p.found}
		return &p.result
	case len(p.found) == 1:
		return &p.found[0]
	}
	return nil
}

func (p *Path) walk(v *Value, at int) {
	if at == len(p.steps) {
		p.found = append(p.found, *v)
		return
	}
	if !p.take(&p.steps[at], v, at+1) && at <= p.singular {
		p.broken = true
	}
}

// take follows a step from v, and reports whether it applies there.
func (p *Path) take(s *step, v *Value, next int) bool {
	switch s.kind {
	case byKeys:
		return v.Kind == Object && p.takeKeys(s.keys, v, next)
	case byIndexes, bySlice:
		if v.Kind == Array {
			p.takeElements(s, v.Items, next)
		}
		return v.Kind == Array
	case everyItem:
		p.walkAll(v.Items, next)
	case everyDescendant:
		if v.Kind == Object || v.Kind == Array && p.steps[next].kind != byFilter {
			p.walk(v, next)
		}
		p.walkAll(v.Items, next-1)
	case byFilter:
		p.takeFiltered(s.filter, v, next)
		return !v.IsScalar()
	case byFunction:
		result, ok := s.function(v)
		if ok {
			p.walk(&result, next)
		}
	}
	return true
}

func (p *Path) walkAll(values []Value, at int) {
	for i := range values {
		p.walk(&values[i], at)
	}
}

// takeKeys makes an object of several members at the end of a path.
func (p *Path) takeKeys(keys []string, object *Value, next int) bool {
	merges := len(keys) > 1 && next == len(p.steps)
	var merged []Value
	for _, key := range keys {
		switch member := object.member(key); {
		case member == nil:
			if len(keys) == 1 {
				return false
			}
		case merges:
			merged = append(merged, *member)
		default:
			p.walk(member, next)
		}
	}
	if merges {
		p.found = append(p.found, Value{Kind: Object, Items: merged})
	}
	return true
}

func (p *Path) takeElements(s *step, elements []Value, next int) {
	place := func(index int) int {
		if index < 0 {
			return index + len(elements)
		}
		return index
	}
	if s.kind == bySlice {
		end := max(0, min(place(s.indexes[1]), len(elements)))
		p.walkAll(elements[max(0, min(place(s.indexes[0]), end)):end], next)
		return
	}
	for _, index := range s.indexes {
		if at := place(index); 0 <= at && at < len(elements) {
			p.walk(&elements[at], next)
		}
	}
}

func (p *Path) takeFiltered(passes filter, v *Value, next int) {
	if v.Kind == Object {
		if passes(v, p.root) {
			p.walk(v, next)
		}
		return
	}
	for i := range v.Items {
		if passes(&v.Items[i], p.root) {
			p.walk(&v.Items[i], next)
		}
	}
}

// pathFunction returns the function of that name, or nil.
func pathFunction(name string) func(*Value) (Value, bool) {
	switch name {
	case "length", "size":
		return func(v *Value) (Value, bool) {
			return Value{Kind: Number, Text: strconv.AppendInt(nil, int64(len(v.Items)), 10)}, !v.IsScalar()
		}
	case "keys":
		return keysOf
	case "first":
		return func(v *Value) (Value, bool) { return elementOf(v, 0) }
	case "last":
		return func(v *Value) (Value, bool) { return elementOf(v, len(v.Items)-1) }
	case "min":
		return statistic(slices.Min)
	case "max":
		return statistic(slices.Max)
	case "sum":
		return statistic(func(numbers []float64) float64 { return powerSum(numbers, 1) })
	case "avg":
		return statistic(func(numbers []float64) float64 { return powerSum(numbers, 1) / float64(len(numbers)) })
	case "stddev":
		return statistic(func(numbers []float64) float64 {
			n, sum := float64(len(numbers)), powerSum(numbers, 1)
			return math.Sqrt(max(0, powerSum(numbers, 2)/n-sum*sum/n/n))
		})
	}
	return nil
}

func keysOf(object *Value) (Value, bool) {
	keys := Value{Kind: Array}
	for _, member := range object.Items {
		keys.Items = append(keys.Items, Value{Kind: String, Text: member.Key})
	}
	return keys, object.Kind == Object
}

func elementOf(array *Value, at int) (Value, bool) {
	if array.Kind != Array || len(array.Items) == 0 {
		return Value{}, false
	}
	return array.Items[at], true
}

func powerSum(numbers []float64, power float64) (sum float64) {
	for _, x := range numbers {
		sum += math.Pow(x, power)
	}
	return sum
}

// statistic applies f to the numbers in an array, if it has any.
func statistic(f func([]float64) float64) func(*Value) (Value, bool) {
	return func(array *Value) (Value, bool) {
		var numbers []float64
		for i := range array.Items {
			if array.Items[i].Kind == Number {
				numbers = append(numbers, array.Items[i].Float())
			}
		}
		if array.Kind != Array || len(numbers) == 0 {
			return Value{}, false
		}
		return FloatValue(nil, f(numbers)), true
	}
}

// Float returns the double that is nearest to a number.
func (v *Value) Float() float64 {
	f, _ := strconv.ParseFloat(string(v.Text), 64)
	return f
}

// FloatValue makes a number, or a string of one that is not finite, in the memory of buffer.
func FloatValue(buffer []byte, f float64) Value {
	v := Value{Kind: Number, Text: display.AppendFloat(buffer[:0], f, 64)}
	if math.IsNaN(f) || math.IsInf(f, 0) {
		v.Kind = String
	}
	return v
}
