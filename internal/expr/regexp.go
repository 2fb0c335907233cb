package expr

import (
	"errors"
	"unicode/utf16"

	"github.com/runnel-sql/runnel/internal/regex"
	"github.com/runnel-sql/runnel/types"
	"github.com/runnel-sql/runnel/vector"
)

func regexpFunctions() []*Function {
	const params = "text STRING, pattern STRING"
	return []*Function{{
		Name: "REGEXP", Doc: "Whether a Java regular expression matches some part of a string. An empty or invalid one gives FALSE.",
		Example: `REGEXP('took 15ms', '\d+(?=ms)')`, Gives: "TRUE",
		Overloads: []Overload{regexpOverload(params, booleanType, Strict, func(p patterns) Kernel { return mapRows(p.contains) })},
	}, {
		Name: "REGEXP_COUNT", Doc: "The number of matches. In this and the next functions, an invalid pattern gives NULL.",
		Example: `REGEXP_COUNT('a1b22', '\d+')`, Gives: "2",
		Overloads: []Overload{regexpOverload(params, intType, MayBeNull, func(p patterns) Kernel { return mapRows(p.count) })},
	}, {
		Name: "REGEXP_INSTR", Doc: "The position of the first match, from 1 and in UTF-16 units, or 0.",
		Example: `REGEXP_INSTR('ab1', '\d')`, Gives: "3",
		Overloads: []Overload{regexpOverload(params, intType, MayBeNull, func(p patterns) Kernel { return mapRows(p.position) })},
	}, {
		Name: "REGEXP_SUBSTR", Doc: "The first match, or NULL.", Example: `REGEXP_SUBSTR('a12b3', '\d+')`, Gives: "12",
		Overloads: []Overload{regexpOverload(params, stringType, MayBeNull, func(p patterns) Kernel { return p.extract })},
	}, {
		Name: "REGEXP_EXTRACT", Doc: "A group of the first match, by default the whole match, or NULL.",
		Example: "REGEXP_EXTRACT('a=1&b=2', 'b=([^&]*)', 1)", Gives: "2",
		Overloads: []Overload{regexpOverload(params+" [, group INTEGER]", stringType, MayBeNull, func(p patterns) Kernel { return p.extract })},
	}, {
		Name: "REGEXP_EXTRACT_ALL", Doc: "A group of each match, by default group 1.",
		Example: `REGEXP_EXTRACT_ALL('a=1&b=2', '(\w)=')`, Gives: "[a, b]",
		Overloads: []Overload{regexpOverload(params+" [, group INTEGER]", types.ArrayOf(stringType), MayBeNull, func(p patterns) Kernel { return appendRows(p.extractAll) })},
	}, {
		Name: "REGEXP_REPLACE", Doc: "Replaces every match. The replacement is plain text: `$1` names no group.",
		Example: `REGEXP_REPLACE('a1b22', '\d+', '#')`, Gives: "a#b#",
		Overloads: []Overload{regexpOverload(params+", replacement STRING", stringType, MayBeNull, func(p patterns) Kernel { return textRows(p.replace) })},
	}}
}

// patterns has the compiled values of a call's second argument. An invalid one gives errNull.
type patterns struct{ *prepared[*regex.Matcher] }

func regexpOverload(params string, result types.Type, nulls NullRule, kernel func(patterns) Kernel) Overload {
	compile := func(pattern string) (*regex.Matcher, error) {
		m, err := regex.Compile(pattern)
		if err != nil && !errors.Is(err, regex.ErrUnsupported) {
			err = errNull
		}
		return m, err
	}
	build := func(s *Site) (Kernel, error) {
		compiled, err := prepare(s, 1, compile)
		if err != nil && !errors.Is(err, errNull) {
			return nil, err
		}
		return kernel(patterns{compiled}), nil
	}
	return Overload{Params: params, Returns: returns(result), Nulls: nulls, CanFail: true, Build: build}
}

// first returns a matcher at the first match in row i, or nil if there is none.
func (p patterns) first(args []*vector.Vector, i int) (*regex.Matcher, error) {
	m, err := p.get(args[1].Bytes(i))
	if err != nil {
		return nil, err
	}
	if found, err := m.Find(args[0].Bytes(i)); !found {
		return nil, err
	}
	return m, nil
}

// each visits a group of every match in row i, as long as visit returns true. A group that the
// pattern lacks gives errNull.
func (p patterns) each(args []*vector.Vector, i int, group int64, visit func(start, end int) bool) error {
	m, err := p.get(args[1].Bytes(i))
	if err != nil {
		return err
	}
	if group < 0 || group > int64(m.Groups()) {
		return errNull
	}
	for m.Reset(args[0].Bytes(i)); ; {
		if found, err := m.Next(); !found || !visit(m.Group(int(group))) {
			return err
		}
	}
}

func (p patterns) contains(args []*vector.Vector, i int) (bool, error) {
	m, err := p.first(args, i)
	if err != nil && !errors.Is(err, errNull) {
		return false, err
	}
	return m != nil && args[1].Spans[i].Len() > 0, nil
}

func (p patterns) count(args []*vector.Vector, i int) (matches int64, err error) {
	err = p.each(args, i, 0, func(int, int) bool {
		matches++
		return true
	})
	return matches, err
}

func (p patterns) position(args []*vector.Vector, i int) (int64, error) {
	m, err := p.first(args, i)
	if m == nil {
		return 0, err
	}
	start, _ := m.Group(0)
	units := 1
	for _, r := range string(args[0].Bytes(i)[:start]) {
		units += utf16.RuneLen(r)
	}
	return int64(units), nil
}

func (p patterns) extract(args []*vector.Vector, out *vector.Vector, n int) error {
	out.Spans = vector.Resized(out.Spans, n)
	out.Borrow(args[0])
	for i, whole := range args[0].Spans[:n] {
		m, err := p.first(args, i)
		if err != nil && !errors.Is(err, errNull) {
			return failAt(i, err)
		}
		start, end := -1, -1
		if group := optionalInt(args, 2, i, 0); m != nil && 0 <= group && group <= int64(m.Groups()) {
			start, end = m.Group(int(group))
		}
		setPart(out, i, whole, start, end)
	}
	return nil
}

func (p patterns) extractAll(out *vector.Vector, args []*vector.Vector, i int) error {
	groups := out.Children[0]
	first := groups.Len()
	err := p.each(args, i, optionalInt(args, 2, i, 1), func(start, end int) bool {
		if start < 0 {
			groups.AppendNull()
		} else {
			groups.AppendBytes(args[0].Bytes(i)[start:end])
		}
		return true
	})
	if err == nil {
		out.EndList(first)
	}
	return err
}

func (p patterns) replace(dst []byte, args []*vector.Vector, i int) ([]byte, error) {
	text, copied := args[0].Bytes(i), 0
	limit := len(dst) + max(len(text), maxValueBytes)
	err := p.each(args, i, 0, func(start, end int) bool {
		dst, copied = append(append(dst, text[copied:start]...), args[2].Bytes(i)...), end
		return len(dst) <= limit
	})
	if len(dst) > limit {
		return nil, errValueTooLarge
	}
	return append(dst, text[copied:]...), err
}
