package expr

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/runnel-sql/runnel/internal/regex"
	"github.com/runnel-sql/runnel/types"
	"github.com/runnel-sql/runnel/vector"
)

func patternFunctions() []*Function {
	return slices.Concat([]*Function{{
		Name: "LIKE", Syntax: "text [NOT] LIKE pattern [ESCAPE character]",
		Doc:     "Whether a string fits a pattern, in which `%` is any text and `_` any character but a line break. Without ESCAPE, only `\\_` is an escape.",
		Example: "'runnel' LIKE 'r_n%'", Gives: "TRUE", Overloads: wildcardTest(compileLike),
	}, {
		Name: "SIMILAR TO", Syntax: "text [NOT] SIMILAR TO pattern [ESCAPE character]",
		Doc:     "Whether a string fits an SQL regular expression: LIKE's wildcards, with `|`, repeats, groups and classes.",
		Example: "'ab12' SIMILAR TO '(ab|cd)[0-9]+'", Gives: "TRUE", Overloads: wildcardTest(compileSimilar),
	}}, regexpFunctions())
}

// textMatcher tells whether a whole string fits a pattern.
type textMatcher func(text []byte) (bool, error)

const noEscape = -1

func wildcardTest(compile func(pattern []rune, escape rune) (textMatcher, error)) []Overload {
	typeRule := func(s *Site) (types.Type, error) {
		s.CanFail = s.Constant(1) == nil
		return booleanType, nil
	}
	build := func(s *Site) (Kernel, error) {
		escape, err := escapeCharacter(s)
		if err != nil {
			return nil, err
		}
		patterns, err := prepare(s, 1, func(pattern string) (textMatcher, error) { return compile([]rune(pattern), escape) })
		return mapRows(func(args []*vector.Vector, i int) (bool, error) {
			matches, err := patterns.get(args[1].Bytes(i))
			if err != nil {
				return false, err
			}
			return matches(args[0].Bytes(i))
		}), err
	}
	return []Overload{{Params: "text STRING, pattern STRING [, escape STRING]", Returns: typeRule, Build: build}}
}

func escapeCharacter(s *Site) (rune, error) {
	if len(s.Args) < 3 {
		return noEscape, nil
	}
	escape, err := Evaluate(s.Env, s.Args[2])
	switch {
	case err == nil && escape.IsNull():
		return noEscape, nil
	case err != nil || charCount(escape.Value.Bytes(0)) != 1:
		return 0, errors.New("ESCAPE takes a constant of one character")
	}
	r, _ := utf8.DecodeRune(escape.Value.Bytes(0))
	return r, nil
}

// escapedAt returns the character that the escape at a position protects.
func escapedAt(pattern []rune, at int, special string) (rune, error) {
	if at+1 == len(pattern) || pattern[at+1] != pattern[at] && !strings.ContainsRune(special, pattern[at+1]) {
		return 0, fmt.Errorf("in the pattern %q, the escape %c must be followed by itself or one of %s", string(pattern), pattern[at], special)
	}
	return pattern[at+1], nil
}

func compileLike(pattern []rune, escape rune) (_ textMatcher, err error) {
	var expression strings.Builder
	parts, hasSingles := [][]byte{nil}, false
	for at := 0; at < len(pattern); at++ {
		r := pattern[at]
		switch {
		case r == escape, escape == noEscape && r == '\\' && at+1 < len(pattern) && pattern[at+1] == '_':
			if r, err = escapedAt(pattern, at, "%_"); err != nil {
				return nil, err
			}
			at++
		case r == '%':
			parts = append(parts, nil)
			expression.WriteString("(?s:.*)")
			continue
		case r == '_':
			hasSingles = true
			expression.WriteByte('.')
			continue
		}
		parts[len(parts)-1] = utf8.AppendRune(parts[len(parts)-1], r)
		expression.WriteString(regex.Quote(string(r)))
	}
	if hasSingles {
		return wholeMatcher(expression.String())
	}
	return func(text []byte) (bool, error) { return hasParts(text, parts), nil }, nil
}

// hasParts reports whether text is the parts in order, with anything between them.
func hasParts(text []byte, parts [][]byte) bool {
	text, ok := bytes.CutPrefix(text, parts[0])
	if len(parts) == 1 || !ok {
		return ok && len(text) == 0
	}
	for _, part := range parts[1 : len(parts)-1] {
		if _, text, ok = bytes.Cut(text, part); !ok {
			return false
		}
	}
	return bytes.HasSuffix(text, parts[len(parts)-1])
}

func wholeMatcher(expression string) (textMatcher, error) {
	m, err := regex.Compile(`\A(?:` + expression + `)\z`)
	if err != nil {
		return nil, fmt.Errorf("the pattern is not valid: %w", err)
	}
	return m.Find, nil
}

func compileSimilar(pattern []rune, escape rune) (textMatcher, error) {
	var expression strings.Builder
	inClass := false
	for at := 0; at < len(pattern); at++ {
		r := pattern[at]
		next := string(r)
		switch named, length := namedClass(pattern[at:]); {
		case r == escape:
			protected, err := escapedAt(pattern, at, "[]()|^-+*_%?{}")
			if err != nil {
				return nil, err
			}
			next, at = regex.Quote(string(protected)), at+1
		case inClass && length > 0:
			next, at = named, at+length-1
		case inClass && strings.ContainsRune("[()|+*_%?{}", r):
			return nil, fmt.Errorf("in the pattern %q, a %c within [] must be escaped", string(pattern), r)
		case r == '[' || r == ']':
			inClass = r == '['
		case r == '%':
			next = "(?s:.*)"
		case r == '_':
			next = "."
		case r == '\\' || r == '$':
			next = regex.Quote(next)
		}
		expression.WriteString(next)
	}
	return wholeMatcher(expression.String())
}

// namedClass translates the class such as [:DIGIT:] that a pattern starts with, if any.
func namedClass(pattern []rune) (class string, length int) {
	for _, named := range [][2]string{
		{"[:ALPHA:]", `\p{Alpha}`}, {"[:UPPER:]", `\p{Upper}`}, {"[:LOWER:]", `\p{Lower}`}, {"[:DIGIT:]", `\d`},
		{"[:SPACE:]", " "}, {"[:WHITESPACE:]", `\s`}, {"[:ALNUM:]", `\p{Alnum}`},
	} {
		if length = len(named[0]); length <= len(pattern) && strings.EqualFold(string(pattern[:length]), named[0]) {
			return named[1], length
		}
	}
	return "", 0
}
