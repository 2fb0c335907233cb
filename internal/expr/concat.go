package expr

import (
	"bytes"
	"slices"
	"unicode/utf8"

	"github.com/runnel-sql/runnel/types"
	"github.com/runnel-sql/runnel/vector"
)

func concatFunctions() []*Function {
	padding := func(left bool) []Overload {
		return []Overload{{Params: "text STRING, length INTEGER, pad STRING", Nulls: MayBeNull, CanFail: true, Returns: returns(stringType), Build: always(textRows, pad(left))}}
	}
	return []*Function{{
		Name: "||", Syntax: "a || b", Doc: "One string after the other.", Example: "'run' || 'nel'", Gives: "runnel",
		Overloads: []Overload{{Params: "a STRING, b STRING", Returns: concatenatedType, Build: always(textRows, concat)}},
	}, {
		Name: "CONCAT", Doc: "One string after the other; NULL if any is.", Example: "CONCAT('a', 'b', 'c')", Gives: "abc",
		Overloads: []Overload{{Params: "texts STRING...", Returns: returns(stringType), Build: always(textRows, concat)}},
	}, {
		Name: "CONCAT_WS", Doc: "Joins the strings that are not NULL with a separator.",
		Example: "CONCAT_WS('-', 'a', NULL, 'c')", Gives: "a-c",
		Overloads: []Overload{{Params: "separator STRING [, texts STRING...]", Nulls: OwnNulls, Returns: separatedType, Build: always(textRows, concatSeparated)}},
	}, {
		Name: "REPEAT", Doc: "A string so many times over, up to 64 MiB.", Example: "REPEAT('ab', 2)", Gives: "abab",
		Overloads: []Overload{{Params: "text STRING, times INTEGER", CanFail: true, Returns: returns(stringType), Build: always(textRows, repeatText)}},
	}, {
		Name: "LPAD", Doc: "Pads a string on the left, or cuts its end, to a length. A negative length or an empty pad gives NULL.",
		Example: "LPAD('7', 3, '0')", Gives: "007", Overloads: padding(true),
	}, {
		Name: "RPAD", Doc: "Pads a string on the right, or cuts its end, to a length. A negative length or an empty pad gives NULL.",
		Example: "RPAD('a', 4, '.-')", Gives: "a.-.", Overloads: padding(false),
	}, {
		Name: "ELT", Doc: "The value at an index that counts from 1, or NULL.", Example: "ELT(2, 'a', 'b')", Gives: "b",
		Overloads: []Overload{{Params: "index INTEGER, values STRING|BYTES...", Nulls: OwnNulls, Returns: chosenType, Build: always(appendRows, choose)}},
	}}
}

func rewriteFunctions() []*Function {
	return []*Function{{
		Name: "REPLACE", Doc: "Replaces every occurrence of a part.", Example: "REPLACE('a-b-c', '-', '+')", Gives: "a+b+c",
		Overloads: []Overload{{Params: "text STRING, part STRING, replacement STRING", CanFail: true, Returns: returns(stringType), Build: always(textRows, replace)}},
	}, {
		Name: "OVERLAY", Syntax: "OVERLAY(text PLACING replacement FROM start [FOR length])",
		Doc:     "Replaces characters, by default as many as the replacement has. A length below 1 replaces all the rest.",
		Example: "OVERLAY('runnel' PLACING 'fl' FROM 1 FOR 1)", Gives: "flunnel",
		Overloads: []Overload{{Params: "text STRING, replacement STRING, start INTEGER [, length INTEGER]", Returns: overlaidType, Build: always(textRows, overlay)}},
	}, {
		Name: "TRANSLATE", Aliases: []string{"TRANSLATE3"},
		Doc:     "Replaces each character of from by the one at its position in to, or removes it if there is none.",
		Example: "TRANSLATE('a-b_c', '-_', '.')", Gives: "a.bc",
		Overloads: []Overload{{Params: "text STRING, from STRING, to STRING", Nulls: OwnNulls, Returns: separatedType, Build: always(textRows, translate)}},
	}, {
		Name: "REVERSE", Doc: "The characters in reverse order.", Example: "REVERSE('añb')", Gives: "bña",
		Overloads: []Overload{{Params: "text STRING", Nulls: MayBeNull, Returns: returns(stringType), Build: always(textRows, reverse)}},
	}}
}

func concatenatedType(s *Site) (types.Type, error) {
	a, b := s.Type(0), s.Type(1)
	return types.Sized(max(a.Kind, b.Kind), min(a.Precision+b.Precision, types.MaxLength)), nil
}

func overlaidType(s *Site) (types.Type, error) {
	t, err := concatenatedType(s)
	return types.Sized(types.Varchar, t.Precision), err
}

// separatedType is STRING, and NULL only where the first argument is.
func separatedType(s *Site) (types.Type, error) {
	t := stringType
	t.NotNull = s.Type(0).NotNull
	return t, nil
}

func concat(dst []byte, args []*vector.Vector, i int) ([]byte, error) {
	for _, arg := range args {
		dst = append(dst, arg.Bytes(i)...)
	}
	return dst, nil
}

func concatSeparated(dst []byte, args []*vector.Vector, i int) ([]byte, error) {
	if args[0].IsNull(i) {
		return nil, errNull
	}
	var separator []byte
	for _, arg := range args[1:] {
		if !arg.IsNull(i) {
			dst, separator = append(append(dst, separator...), arg.Bytes(i)...), args[0].Bytes(i)
		}
	}
	return dst, nil
}

func repeatText(dst []byte, args []*vector.Vector, i int) ([]byte, error) {
	return appendRepeated(dst, args[0].Bytes(i), args[1].Ints[i])
}

func appendRepeated(dst, text []byte, times int64) ([]byte, error) {
	if len(text) == 0 || times <= 0 {
		return dst, nil
	}
	if times > int64(maxValueBytes/len(text)) {
		return nil, errValueTooLarge
	}
	start, size := len(dst), len(text)*int(times)
	for dst = append(slices.Grow(dst, size), text...); len(dst) < start+size; {
		dst = append(dst, dst[start:min(len(dst), 2*start+size-len(dst))]...)
	}
	return dst, nil
}

func pad(left bool) func(dst []byte, args []*vector.Vector, i int) ([]byte, error) {
	return func(dst []byte, args []*vector.Vector, i int) ([]byte, error) {
		text, length, filler := args[0].Bytes(i), args[1].Ints[i], args[2].Bytes(i)
		if length < 0 || len(filler) == 0 {
			return nil, errNull
		}
		text = text[:charOffset(text, length)]
		missing, cycle := length-charCount(text), charCount(filler)
		if !left {
			dst, text = append(dst, text...), nil
		}
		dst, err := appendRepeated(dst, filler, missing/cycle)
		return append(append(dst, filler[:charOffset(filler, missing%cycle)]...), text...), err
	}
}

func chosenType(s *Site) (types.Type, error) {
	t, err := CommonType(Types(s.Args[1:])...)
	return t.Nullable(), err
}

func choose(out *vector.Vector, args []*vector.Vector, i int) error {
	index := args[0].Ints[i]
	if args[0].IsNull(i) || index < 1 || index >= int64(len(args)) {
		return errNull
	}
	out.AppendRow(args[index], i)
	return nil
}

func replace(dst []byte, args []*vector.Vector, i int) ([]byte, error) {
	text, part, replacement := args[0].Bytes(i), args[1].Bytes(i), args[2].Bytes(i)
	limit := len(dst) + max(len(text), maxValueBytes)
	if len(part) == 0 {
		dst = append(dst, replacement...)
	}
	for len(text) > 0 && len(dst) <= limit {
		at := bytes.Index(text, part)
		if len(part) == 0 {
			at = len(firstChar(text))
		} else if at < 0 {
			break
		}
		dst, text = append(append(dst, text[:at]...), replacement...), text[at+len(part):]
	}
	if len(dst) > limit {
		return nil, errValueTooLarge
	}
	return append(dst, text...), nil
}

func overlay(dst []byte, args []*vector.Vector, i int) ([]byte, error) {
	text, replacement, from := args[0].Bytes(i), args[1].Bytes(i), args[2].Ints[i]
	start := charOffset(text, from-1)
	if from < 1 || start == len(text) {
		return append(dst, text...), nil
	}
	dst = append(append(dst, text[:start]...), replacement...)
	if length := optionalInt(args, 3, i, charCount(replacement)); length > 0 {
		dst = append(dst, text[start+charOffset(text[start:], length):]...)
	}
	return dst, nil
}

func translate(dst []byte, args []*vector.Vector, i int) ([]byte, error) {
	if args[0].IsNull(i) {
		return nil, errNull
	}
	from, to := bytesOrEmpty(args[1], i), bytesOrEmpty(args[2], i)
	for text := args[0].Bytes(i); len(text) > 0; {
		char := firstChar(text)
		text = text[len(char):]
		if at := bytes.Index(from, char); at >= 0 {
			char = firstChar(to[charOffset(to, charCount(from[:at])):])
		}
		dst = append(dst, char...)
	}
	return dst, nil
}

func bytesOrEmpty(v *vector.Vector, i int) []byte {
	if v.IsNull(i) {
		return nil
	}
	return v.Bytes(i)
}

func reverse(dst []byte, args []*vector.Vector, i int) ([]byte, error) {
	for text := args[0].Bytes(i); len(text) > 0; {
		_, width := utf8.DecodeLastRune(text)
		dst, text = append(dst, text[len(text)-width:]...), text[:len(text)-width]
	}
	return dst, nil
}
