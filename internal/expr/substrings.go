package expr

import (
	"bytes"
	"errors"
	"math"
	"slices"

	"github.com/runnel-sql/runnel/types"
	"github.com/runnel-sql/runnel/vector"
)

func stringFunctions() []*Function {
	return slices.Concat(substringFunctions(), positionFunctions(), concatFunctions(), rewriteFunctions(),
		letterFunctions(), splitFunctions(), urlFunctions(), printfFunctions())
}

func substringFunctions() []*Function {
	trimming := func(side string) []Overload {
		return []Overload{{Params: "text STRING [, characters STRING]", Expand: func(s *Site) (Expr, error) {
			return Resolve(s.Env, "TRIM", &Symbol{side}, append(s.Args, String(" "))[1], s.Args[0])
		}}}
	}
	return []*Function{{
		Name: "SUBSTRING", Aliases: []string{"SUBSTR"}, Syntax: "SUBSTRING(text FROM start [FOR length])",
		Doc:     "The characters from a position that counts from 1, or back from -1. A negative length gives NULL.",
		Example: "SUBSTRING('runnel' FROM 2 FOR 3)", Gives: "unn",
		Overloads: []Overload{{Params: "text STRING, start INTEGER [, length INTEGER]", Nulls: MayBeNull, Returns: partOf(0), Build: slicing(0, substring)}},
	}, {
		Name: "LEFT", Doc: "The first characters.", Example: "LEFT('runnel', 3)", Gives: "run",
		Overloads: []Overload{{Params: "text STRING, length INTEGER", Nulls: MayBeNull, Returns: partOf(0), Build: slicing(0, leftPart)}},
	}, {
		Name: "RIGHT", Doc: "The last characters.", Example: "RIGHT('runnel', 3)", Gives: "nel",
		Overloads: []Overload{{Params: "text STRING, length INTEGER", Nulls: MayBeNull, Returns: partOf(0), Build: slicing(0, rightPart)}},
	}, {
		Name: "TRIM", Syntax: "TRIM([BOTH | LEADING | TRAILING] [characters] FROM text)",
		Doc:     "Removes any of the characters, by default spaces, from the ends.",
		Example: "TRIM(LEADING '0' FROM '0070')", Gives: "70",
		Overloads: []Overload{{Params: "side KEYWORD, characters STRING, text STRING", Returns: partOf(2), Build: trim}},
	}, {
		Name: "LTRIM", Doc: "Removes any of the characters, by default spaces, from the start.",
		Example: "LTRIM('xyaxy', 'yx')", Gives: "axy", Overloads: trimming("LEADING"),
	}, {
		Name: "RTRIM", Doc: "Removes any of the characters, by default spaces, from the end.",
		Example: "RTRIM('xyaxy', 'yx')", Gives: "xya", Overloads: trimming("TRAILING"),
	}, {
		Name: "BTRIM", Doc: "Removes any of the characters, by default spaces, from both ends.",
		Example: "BTRIM('  a b ')", Gives: "a b", Overloads: trimming("BOTH"),
	}}
}

func positionFunctions() []*Function {
	affix := func(has func(text, affix []byte) bool) []Overload {
		return []Overload{
			{Params: "text STRING, part STRING", Returns: returns(booleanType), Build: always(pure2, has)},
			{Params: "bytes BYTES, part BYTES", Returns: returns(booleanType), Build: always(pure2, has)},
		}
	}
	return []*Function{{
		Name: "CHAR_LENGTH", Aliases: []string{"CHARACTER_LENGTH"}, Doc: "The number of characters.",
		Example: "CHAR_LENGTH('größe')", Gives: "5",
		Overloads: []Overload{{Params: "text STRING", Returns: returns(intType), Build: always(pure1, charCount)}},
	}, {
		Name: "POSITION", Aliases: []string{"LOCATE"}, Syntax: "POSITION(part IN text [FROM start])",
		Doc:     "The position of a part's first occurrence, from 1, or 0 if it is absent.",
		Example: "POSITION('n' IN 'runnel')", Gives: "3",
		Overloads: []Overload{{Params: "part STRING, text STRING [, start INTEGER]", Returns: returns(intType), Build: always(mapRows, position)}},
	}, {
		Name: "INSTR", Doc: "The position of a part's nth occurrence, or 0. A negative start counts from the end and searches backwards.",
		Example: "INSTR('a.b.c', '.', -1)", Gives: "4",
		Overloads: []Overload{{Params: "text STRING, part STRING [, start INTEGER, nth INTEGER]", CanFail: true, Returns: returns(intType), Build: always(mapRows, instr)}},
	}, {
		Name: "STARTSWITH", Doc: "Whether a string starts with a part.",
		Example: "STARTSWITH('runnel', 'run')", Gives: "TRUE", Overloads: affix(bytes.HasPrefix),
	}, {
		Name: "ENDSWITH", Doc: "Whether a string ends with a part.",
		Example: "ENDSWITH('runnel', 'run')", Gives: "FALSE", Overloads: affix(bytes.HasSuffix),
	}}
}

// partOf is the rule of a function whose result is no longer than argument i.
func partOf(i int) TypeRule {
	return func(s *Site) (types.Type, error) { return types.Sized(types.Varchar, max(1, s.Type(i).Precision)), nil }
}

func substring(args []*vector.Vector, i int) (start, end int) {
	text, from, length := args[0].Bytes(i), args[1].Ints[i], optionalInt(args, 2, i, math.MaxInt64)
	switch {
	case length < 0:
		return -1, -1
	case from > 0:
		start = charOffset(text, from-1)
	case from < 0:
		if start = charOffsetFromEnd(text, -max(from, -math.MaxInt64)); start < 0 {
			return 0, 0
		}
	}
	return start, start + charOffset(text[start:], length)
}

func leftPart(args []*vector.Vector, i int) (start, end int) {
	return 0, charOffset(args[0].Bytes(i), args[1].Ints[i])
}

func rightPart(args []*vector.Vector, i int) (start, end int) {
	text := args[0].Bytes(i)
	return max(0, charOffsetFromEnd(text, args[1].Ints[i])), len(text)
}

func trim(s *Site) (Kernel, error) {
	leading, trailing := s.Word(0) != "TRAILING", s.Word(0) != "LEADING"
	return slicing(2, func(args []*vector.Vector, i int) (start, end int) {
		text, characters := args[2].Bytes(i), string(args[1].Bytes(i))
		if trailing {
			text = bytes.TrimRight(text, characters)
		}
		if leading {
			start = len(text) - len(bytes.TrimLeft(text, characters))
		}
		return start, len(text)
	})(s)
}

func position(args []*vector.Vector, i int) (int64, error) {
	return nthPosition(args[1].Bytes(i), args[0].Bytes(i), max(1, optionalInt(args, 2, i, 1)), 1), nil
}

func instr(args []*vector.Vector, i int) (int64, error) {
	text, part := args[0].Bytes(i), args[1].Bytes(i)
	from, nth := optionalInt(args, 2, i, 1), optionalInt(args, 3, i, 1)
	switch {
	case nth < 1:
		return 0, errors.New("occurrences count from 1")
	case from == 0:
		return 0, nil
	case from > 0:
		return nthPosition(text, part, from, nth), nil
	}
	return nthPositionBackwards(text, part, -(from + 1), nth), nil
}

func nthPosition(text, part []byte, from, nth int64) int64 {
	if len(part) == 0 {
		return 1
	}
	for at := charOffset(text, from-1); ; at++ {
		skipped := bytes.Index(text[at:], part)
		if skipped < 0 {
			return 0
		}
		at += skipped
		if nth--; nth == 0 {
			return charCount(text[:at]) + 1
		}
	}
}

func nthPositionBackwards(text, part []byte, skip, nth int64) int64 {
	if len(part) == 0 {
		return charCount(text) + 1
	}
	for end := max(0, charOffsetFromEnd(text, skip)); ; {
		at := bytes.LastIndex(text[:end], part)
		if at < 0 {
			return 0
		}
		if nth--; nth == 0 {
			return charCount(text[:at]) + 1
		}
		end = at + len(part) - 1
	}
}
