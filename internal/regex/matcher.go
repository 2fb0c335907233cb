// Package regex searches text for regular expressions that have Java's syntax and meaning.
//
// A pattern is translated into a form without flags or named classes, which three engines share.
// A small compiled matcher goes first; if it backtracks too much, package regexp takes over, in
// linear time. Only what those two cannot express, such as lookaround, goes to a backtracking
// library, under a time limit.
package regex

import (
	"errors"
	"regexp/syntax"
	"unicode/utf8"
)

// ErrUnsupported marks a pattern that Java may accept, but this package does not.
var ErrUnsupported = errors.New("is not supported")

// Matcher finds the matches of one pattern, one text at a time. It belongs to one goroutine.
type Matcher struct {
	pattern translation
	// quick and linear are nil if the pattern is beyond them.
	quick  *program
	linear *linearEngine
	full   *fullEngine

	text    []byte
	from    int
	useFull bool
	// bounds holds the start and end of each group, or -1.
	bounds []int
}

// Compile prepares a pattern.
func Compile(pattern string) (*Matcher, error) {
	t, err := translate(pattern)
	if err != nil {
		return nil, err
	}
	m := &Matcher{pattern: t, full: &fullEngine{source: t.full}, bounds: make([]int, 2*(t.groups+1))}
	tree, err := syntax.Parse(t.regular, syntax.Perl)
	if err != nil || t.irregular {
		return m, m.full.compile()
	}
	m.linear, m.quick = &linearEngine{source: t.regular}, newProgram(tree, m.bounds)
	return m, nil
}

// Groups returns the number of capturing groups.
func (m *Matcher) Groups() int { return m.pattern.groups }

// Reset starts a search of text.
func (m *Matcher) Reset(text []byte) {
	m.text, m.from = text, 0
	if m.useFull = m.linear == nil || !m.pattern.regularSuffices(text); m.useFull {
		m.full.reset(text)
	} else if m.quick != nil {
		m.quick.reset(text)
	}
}

// Next moves to the next match. As in Java, an empty match may directly follow another match.
func (m *Matcher) Next() (bool, error) {
	if m.from > len(m.text) {
		return false, nil
	}
	found, err := m.find()
	if !found {
		m.from = len(m.text) + 1
		return false, err
	}
	if m.from = m.bounds[1]; m.bounds[0] == m.from {
		_, width := utf8.DecodeRune(m.text[m.from:])
		m.from += max(width, 1)
	}
	return true, nil
}

// Find moves to the first match in text.
func (m *Matcher) Find(text []byte) (bool, error) {
	m.Reset(text)
	return m.Next()
}

// Group returns the byte offsets of a group in the current match, or -1 if it took no part.
// Group 0 is the whole match.
func (m *Matcher) Group(group int) (start, end int) { return m.bounds[2*group], m.bounds[2*group+1] }

func (m *Matcher) find() (bool, error) {
	if m.useFull {
		return m.full.find(m.from, m.bounds)
	}
	if m.quick != nil {
		if found := m.quick.find(m.from); !m.quick.exhausted() {
			return found, nil
		}
	}
	return m.linear.find(m.text, m.from, m.bounds)
}
