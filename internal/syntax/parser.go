package syntax

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/runnel-sql/runnel/internal/suggest"
)

// These limits let every later pass recurse over a tree without a guard of its own.
const (
	maxNesting = 500  // of parentheses, subqueries and types
	maxHeight  = 3000 // of the tree, which a chain such as a + b + c also raises
)

// Parse parses a script: statements separated by semicolons. Messages cite it as name.
func Parse(name, text string) ([]Statement, error) {
	p := newParser(name, text)
	statements := p.script()
	if p.err != nil {
		return nil, p.err
	}
	return statements, nil
}

// Unfinished reports whether text stops inside a statement, a quote or a comment, so that a shell
// should read another line.
func Unfinished(text string) bool {
	p := newParser("", text)
	if len(p.tokens) == 1 {
		return false
	}
	if p.tokens[len(p.tokens)-2].key != ";" {
		return true
	}
	p.script()
	return p.ranOut
}

// parser is a recursive-descent parser. Its first error skips the rest of the input, which ends
// every loop, so productions need not check for one; the partial tree is thrown away.
type parser struct {
	source *Source
	tokens []token
	next   int
	err    error
	ranOut bool // err is at the end of the input

	tried      []string // keywords that would have matched the next token
	afterAlias int      // the index of the token after the latest alias that had no AS
	inGroupBy  bool
	nesting    int
	height     int // of the tallest tree so far within the current subtree
}

func newParser(name, text string) *parser {
	text = strings.TrimPrefix(text, "\ufeff")
	return &parser{source: &Source{Name: name, Text: text}, tokens: tokenize(text), afterAlias: -1}
}

func (p *parser) peek(ahead int) *token { return &p.tokens[min(p.next+ahead, len(p.tokens)-1)] }
func (p *parser) atEnd() bool           { return p.peek(0).kind == endToken }
func (p *parser) pos() Pos              { return Pos{p.source, p.peek(0).start} }

func (p *parser) advance() *token {
	t := p.peek(0)
	p.next = min(p.next+1, len(p.tokens)-1)
	p.tried = p.tried[:0]
	return t
}

// textFrom returns the source text from start to the end of the last token taken.
func (p *parser) textFrom(start Pos) string {
	if p.err != nil {
		return ""
	}
	return p.source.Text[start.Offset:p.tokens[p.next-1].end]
}

// at reports whether the next tokens spell phrase: keywords or symbols, separated by spaces.
func (p *parser) at(phrase string) bool {
	ahead := 0
	for key := range strings.SplitSeq(phrase, " ") {
		if p.peek(ahead).key != key {
			if ahead == 0 && p.peek(0).kind == wordToken {
				p.tried = append(p.tried, key)
			}
			return false
		}
		ahead++
	}
	return true
}

// accept takes phrase if it is next.
func (p *parser) accept(phrase string) bool {
	if !p.at(phrase) {
		return false
	}
	for range strings.Count(phrase, " ") + 1 {
		p.advance()
	}
	return true
}

// acceptAny takes and returns the first of the phrases that is next, or returns "".
func (p *parser) acceptAny(phrases ...string) string {
	if i := slices.IndexFunc(phrases, p.accept); i >= 0 {
		return phrases[i]
	}
	return ""
}

// acceptClause takes phrase if its first word is next, so that a mistake in the rest is pointed at.
func (p *parser) acceptClause(phrase string) bool {
	first, _, _ := strings.Cut(phrase, " ")
	if !p.at(first) {
		return false
	}
	p.expect(phrase)
	return true
}

func (p *parser) expect(phrase string) {
	for key := range strings.SplitSeq(phrase, " ") {
		if p.accept(key) {
			continue
		}
		if !isWordStart(rune(key[0])) {
			key = strconv.Quote(key)
		}
		p.unexpected(key)
	}
}

func (p *parser) expectAny(phrases ...string) string {
	phrase := p.acceptAny(phrases...)
	if phrase == "" {
		last := len(phrases) - 1
		p.unexpected(strings.Join(phrases[:last], ", ") + " or " + phrases[last])
	}
	return phrase
}

func (p *parser) fail(at Node, format string, args ...any) {
	if p.err == nil {
		p.err = Errorf(at, format, args...)
		p.ranOut = at.Position().Offset == p.tokens[len(p.tokens)-1].start
	}
	p.next = len(p.tokens) - 1
}

// refuse fails if phrase, which starts something that Flink has and runnel lacks, is next.
func (p *parser) refuse(phrases ...string) {
	for _, phrase := range phrases {
		if p.at(phrase) {
			p.fail(p.pos(), "%s is not supported", phrase)
		}
	}
}

// unexpected fails at the next token, or at a misspelt keyword before it that was taken for an alias.
func (p *parser) unexpected(expected string) {
	if p.err != nil {
		return
	}
	t := p.peek(0)
	if t.kind == illegalToken || t.kind == unclosedToken {
		p.fail(p.pos(), "%s", t.text)
		return
	}
	if p.afterAlias == p.next {
		alias := p.tokens[p.next-1]
		if hint := suggest.Hint(alias.key, clauseWords); hint != "" && len(alias.key) > 3 {
			p.fail(Pos{p.source, alias.start}, "unexpected %q%s", alias.text, hint)
			return
		}
	}
	hint := ""
	if t.kind == wordToken && !isReserved(t.key) {
		hint = suggest.Hint(t.key, p.tried)
	}
	p.fail(p.pos(), "expected %s, found %s%s", expected, t.describe(), hint)
}

func (t *token) describe() string {
	switch t.kind {
	case endToken:
		return "the end of the input"
	case stringToken:
		return "text in quotes" // which may be a password
	default:
		return fmt.Sprintf("%.60q", t.text)
	}
}

// enter starts a subtree, which leave ends: defer p.leave(p.enter()).
func (p *parser) enter() (outerHeight int) {
	if p.nesting++; p.nesting > maxNesting {
		p.fail(p.pos(), "this is nested more than %d levels deep", maxNesting)
	}
	outerHeight, p.height = p.height, 0
	return outerHeight
}

func (p *parser) leave(outerHeight int) {
	p.nesting--
	p.height = max(outerHeight, p.height+1)
}

// grow records that the current subtree has become the operand of a new node.
func (p *parser) grow() {
	if p.height++; p.height > maxHeight {
		p.fail(p.pos(), "more than %d operations are chained here; group them with parentheses", maxHeight)
	}
}

// list parses one or more items separated by commas.
func list[T any](p *parser, item func() T) []T {
	items := []T{item()}
	for p.accept(",") {
		items = append(items, item())
	}
	return items
}

func parenthesized[T any](p *parser, inner func() T) T {
	p.expect("(")
	result := inner()
	p.expect(")")
	return result
}

func parenthesizedList[T any](p *parser, item func() T) []T {
	p.expect("(")
	items := list(p, item)
	if !p.accept(")") {
		p.unexpected(`"," or ")"`)
	}
	return items
}

func (p *parser) atIdent() bool {
	t := p.peek(0)
	return t.kind == quotedToken || t.kind == wordToken && !isReserved(t.key)
}

func (p *parser) ident() Ident {
	if t := p.peek(0); t.kind == wordToken && isReserved(t.key) {
		p.fail(p.pos(), "expected a name, found the keyword %s; to use it as a name, write %s", t.key, QuoteName(t.text))
	}
	return p.anyIdent()
}

// anyIdent takes a name where even a reserved word can be nothing else, such as after a dot.
func (p *parser) anyIdent() Ident {
	if t := p.peek(0); t.kind != wordToken && t.kind != quotedToken {
		p.unexpected("a name")
	} else if t.text == "" {
		p.fail(p.pos(), "a name cannot be empty")
	}
	pos := p.pos()
	return Ident{pos, p.advance().text}
}

func (p *parser) idents() []Ident { return parenthesizedList(p, p.ident) }

func (p *parser) name() *Name {
	n := &Name{Pos: p.pos()}
	n.Parts = []Ident{p.ident()}
	for p.at(".") && p.peek(1).key != "*" {
		p.advance()
		n.Parts = append(n.Parts, p.anyIdent())
	}
	return n
}

func (p *parser) text() string {
	if p.peek(0).kind != stringToken {
		p.unexpected("text in single quotes")
	}
	return p.advance().text
}

// integer takes a whole number from least to most; what names it in a message.
func (p *parser) integer(what string, least, most int) int {
	if p.peek(0).kind != numberToken {
		p.unexpected("a number")
	}
	pos := p.pos()
	n, err := strconv.Atoi(p.advance().text)
	if err != nil || n < least || n > most {
		p.fail(pos, "%s must be a whole number from %d to %d", what, least, most)
	}
	return n
}
