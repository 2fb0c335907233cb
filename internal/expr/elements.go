package expr

import (
	"cmp"
	"slices"

	"github.com/runnel-sql/runnel/types"
	"github.com/runnel-sql/runnel/vector"
)

// element is a value that stays where it is.
type element struct {
	of  *vector.Vector
	row int
}

func (e element) compare(other element) int { return vector.Compare(e.of, e.row, other.of, other.row) }

// elements is the work space in which one array or map is put together.
type elements struct {
	items              []element
	order, first, last []int
}

// withElements is the builder of a kernel like appendRows, whose function gets an empty work space.
func withElements(f func(e *elements, out *vector.Vector, args []*vector.Vector, i int) error) Builder {
	return func(*Site) (Kernel, error) {
		e := new(elements)
		return appendRows(func(out *vector.Vector, args []*vector.Vector, i int) error {
			e.items = e.items[:0]
			return f(e, out, args, i)
		}), nil
	}
}

// add lists the elements of an array, or the keys of a map.
func (e *elements) add(list *vector.Vector, i int) {
	for row := list.Spans[i].Start; row < list.Spans[i].End; row++ {
		e.items = append(e.items, element{list.Children[0], int(row)})
	}
}

// link finds for each item the first that equals it, and for each such first item the last.
func (e *elements) link() {
	n := len(e.items)
	e.order, e.first, e.last = vector.Resized(e.order, n), vector.Resized(e.first, n), vector.Resized(e.last, n)
	for i := range e.order {
		e.order[i] = i
	}
	slices.SortFunc(e.order, func(a, b int) int { return cmp.Or(e.items[a].compare(e.items[b]), a-b) })
	first := 0
	for place, i := range e.order {
		if place == 0 || e.items[i].compare(e.items[first]) != 0 {
			first = i
		}
		e.first[i], e.last[first] = first, i
	}
}

// emit appends an array of the items that keep picks, or of all if it is nil.
func (e *elements) emit(out *vector.Vector, keep func(item int) bool) {
	start := out.Children[0].Len()
	for i, item := range e.items {
		if keep == nil || keep(i) {
			out.Children[0].AppendRow(item.of, item.row)
		}
	}
	out.EndList(start)
}

// emitDistinct is emit for only the first of equal items.
func (e *elements) emitDistinct(out *vector.Vector, keep func(item int) bool) {
	e.link()
	e.emit(out, func(i int) bool { return e.first[i] == i && (keep == nil || keep(i)) })
}

// emitEntries appends a map whose keys are the items. A repeated key has its last value.
func (e *elements) emitEntries(out *vector.Vector, valueOf func(item int) element) {
	e.emitDistinct(out, func(i int) bool {
		value := valueOf(e.last[i])
		out.Children[1].AppendRow(value.of, value.row)
		return true
	})
}

// locate returns the first child row in row i of list that equals row i of wanted, or -1.
func locate(list, wanted *vector.Vector, i int) int {
	return findValue(list.Children[0], list.Spans[i], wanted, i)
}

// unifyElement casts an array's elements or a map's keys, and the second argument, to their
// common type. It returns the type that the collection then has.
func unifyElement(s *Site) (types.Type, error) {
	list := s.Type(0)
	common, err := CommonType(list.Element(), s.Type(1))
	if err != nil {
		return list, err
	}
	list.Fields = slices.Clone(list.Fields)
	list.Fields[0].Type = common
	if err := s.Coerce(0, list); err != nil {
		return list, err
	}
	return list, s.Coerce(1, common)
}
