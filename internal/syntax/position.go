// Package syntax parses Flink SQL into a tree with a position on every node.
package syntax

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// Source is the text of a script and the name under which messages cite it.
type Source struct {
	Name string
	Text string
}

// Pos is a place in a script. The zero Pos is nowhere.
type Pos struct {
	Source *Source
	Offset int // in bytes
}

// Node is any part of the tree. Every node embeds the Pos that a message about it should point at.
type Node interface{ Position() Pos }

// Position returns p, which makes a Pos, and whatever embeds one, a Node.
func (p Pos) Position() Pos { return p }

// Place returns file:line:column. Columns count characters from 1.
func (p Pos) Place() string {
	before, _ := p.line()
	line := strings.Count(p.Source.Text[:p.Offset], "\n") + 1
	return fmt.Sprintf("%s:%d:%d", p.Source.Name, line, utf8.RuneCountInString(before)+1)
}

// line returns the parts of p's line that lie before and from p.
func (p Pos) line() (before, rest string) {
	text := p.Source.Text
	before = text[strings.LastIndexByte(text[:p.Offset], '\n')+1 : p.Offset]
	rest, _, _ = strings.Cut(text[p.Offset:], "\n")
	return before, strings.TrimSuffix(rest, "\r")
}
