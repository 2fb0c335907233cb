package aggregate

import (
	"errors"
	"fmt"
	"slices"

	"github.com/runnel-sql/runnel/internal/jsontext"
	"github.com/runnel-sql/runnel/internal/state"
	"github.com/runnel-sql/runnel/vector"
)

var (
	errSeveralRows = errors.New("more than one row where a single value is expected; aggregate the subquery, or narrow it to one row")
	errNullKey     = errors.New("a key is NULL; leave such rows out with FILTER or WHERE")
)

func singleValue(f *feed, _ Call) result {
	count := f.counter()
	var only result
	if f.owner.spec.Retracts {
		only = f.sequence().end(false)
	} else {
		only = f.holder("single", func([]byte, *vector.Vector, int) bool { return false }).emit
	}
	return func(slots []state.Slot, out *vector.Vector) error {
		if slices.ContainsFunc(slots, func(slot state.Slot) bool { return count.at(slot) > 1 }) {
			return errSeveralRows
		}
		return only(slots, out)
	}
}

func arrayAgg(f *feed, _ Call) result {
	all := f.sequence()
	return func(slots []state.Slot, out *vector.Vector) error {
		for _, slot := range slots {
			if all.Count(slot) == 0 {
				out.AppendNull()
				continue
			}
			start := out.Children[0].Len()
			all.unpack(slot, out.Children)
			out.EndList(start)
		}
		return nil
	}
}

func collect(f *feed, _ Call) result {
	return f.tally().each(func(columns []*vector.Vector, counts []int64, out *vector.Vector) error {
		start := out.Children[0].Len()
		out.Children[0].AppendRange(columns[0], 0, len(counts))
		out.Children[1].Ints = append(out.Children[1].Ints, counts...)
		out.EndList(start)
		return nil
	})
}

func listAgg(f *feed, _ Call) result {
	return f.sequence().each(func(columns []*vector.Vector, out *vector.Vector) {
		texts, start := columns[0], len(out.Data)
		if texts.Len() == 0 {
			out.AppendNull()
			return
		}
		for i := range texts.Len() {
			switch {
			case i > 0 && len(columns) == 1:
				out.Data = append(out.Data, ',')
			case i > 0:
				out.Data = append(out.Data, columns[1].Bytes(i)...)
			}
			out.Data = append(out.Data, texts.Bytes(i)...)
		}
		out.EndBytes(start)
	})
}

func jsonArrayAgg(f *feed, _ Call) result {
	return f.sequence().each(func(columns []*vector.Vector, out *vector.Vector) {
		start := len(out.Data)
		out.Data = append(out.Data, '[')
		for i := range columns[0].Len() {
			if i > 0 {
				out.Data = append(out.Data, ',')
			}
			out.Data = appendJSON(out.Data, columns[0], i)
		}
		out.Data = append(out.Data, ']')
		out.EndBytes(start)
	})
}

func jsonObjectAgg(f *feed, _ Call) result {
	return f.tally().each(func(columns []*vector.Vector, counts []int64, out *vector.Vector) error {
		keys, start := columns[0], len(out.Data)
		out.Data = append(out.Data, '{')
		for i, count := range counts {
			switch {
			case keys.IsNull(i):
				return errNullKey
			case count > 1, i > 0 && vector.Compare(keys, i-1, keys, i) == 0:
				return fmt.Errorf("the key %q comes twice; group the rows by it first", keys.Bytes(i))
			case i > 0:
				out.Data = append(out.Data, ',')
			}
			out.Data = append(jsontext.AppendString(out.Data, keys.Bytes(i)), ':')
			out.Data = appendJSON(out.Data, columns[1], i)
		}
		out.Data = append(out.Data, '}')
		out.EndBytes(start)
		return nil
	})
}

// appendJSON appends a result of JSON_STRING.
func appendJSON(dst []byte, encoded *vector.Vector, i int) []byte {
	if encoded.IsNull(i) {
		return append(dst, "null"...)
	}
	return append(dst, encoded.Bytes(i)...)
}
