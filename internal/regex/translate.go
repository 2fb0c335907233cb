package regex

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// translation is a Java pattern in the syntax of the engines.
type translation struct {
	// full means just what the pattern means. regular is for package regexp, whose anchors know
	// only \n and ASCII words; if irregular is set, it cannot be used at all.
	full, regular string
	irregular     bool
	groups        int
	// The kinds of anchor that the pattern has.
	finalLine, lines, words bool
}

// regularSuffices reports whether the two kinds of anchors agree on text.
func (t *translation) regularSuffices(text []byte) bool {
	if t.finalLine {
		if last, _ := utf8.DecodeLastRune(text); strings.ContainsRune(lineEnds, last) {
			return false
		}
	}
	if t.lines && (len(text) == 0 || bytes.ContainsAny(text, lineEnds[1:])) {
		return false
	}
	return !t.words || !slices.ContainsFunc(text, func(b byte) bool { return b >= utf8.RuneSelf })
}

const (
	lineEnds     = "\n\r\u0085\u2028\u2029"
	flagLetters  = "idmsuxU"
	deepestGroup = 200
	endOfPattern = -1
)

// translator reads a pattern by recursive descent. After the first error it sees only the end.
type translator struct {
	translation
	source []rune
	at     int
	err    error
	// flags has the letters of the flags that are set.
	flags string
	depth int
	names map[string]int
}

// piece is part of a pattern in the two syntaxes of a translation.
type piece struct{ full, regular string }

func shared(text string) piece { return piece{text, text} }

func (p piece) within(before, after string) piece {
	return piece{before + p.full + after, before + p.regular + after}
}

func translate(pattern string) (translation, error) {
	t := &translator{source: unquote(pattern), names: map[string]int{}}
	whole := t.alternatives()
	if t.peek() != endOfPattern {
		t.fail("a ) closes no group")
	}
	t.full, t.regular = whole.full, whole.regular
	return t.translation, t.err
}

// unquote replaces each \Q...\E by escaped characters.
func unquote(pattern string) []rune {
	var plain strings.Builder
	for {
		before, after, found := strings.Cut(pattern, `\`)
		plain.WriteString(before)
		switch {
		case !found:
			return []rune(plain.String())
		case strings.HasPrefix(after, "Q"):
			var quoted string
			quoted, pattern, _ = strings.Cut(after[1:], `\E`)
			plain.WriteString(Quote(quoted))
		default:
			kept := min(1, len(after))
			plain.WriteString(`\` + after[:kept])
			pattern = after[kept:]
		}
	}
}

// Quote returns a pattern that matches just the given text, in a class too.
func Quote(text string) string {
	var pattern strings.Builder
	for _, r := range text {
		fmt.Fprintf(&pattern, `\x{%x}`, r)
	}
	return pattern.String()
}

func (t *translator) fail(format string, args ...any) {
	if t.err == nil {
		t.err = fmt.Errorf(format, args...)
	}
	t.at = len(t.source)
}

func (t *translator) flag(letter rune) bool { return strings.ContainsRune(t.flags, letter) }

// peek returns the next character, past any white space and comments that (?x) allows.
func (t *translator) peek() rune {
	for inComment := false; t.at < len(t.source); t.at++ {
		r := t.source[t.at]
		inComment = r == '#' || inComment && r != '\n'
		if !t.flag('x') || !inComment && !strings.ContainsRune(" \t\n\v\f\r", r) {
			return r
		}
	}
	return endOfPattern
}

// take returns the very next character and moves past it.
func (t *translator) take() rune {
	if t.at == len(t.source) {
		t.fail("the pattern ends too soon")
		return endOfPattern
	}
	t.at++
	return t.source[t.at-1]
}

func (t *translator) accept(text string) bool {
	if t.peek(); string(t.source[t.at:min(t.at+len(text), len(t.source))]) != text {
		return false
	}
	t.at += len(text)
	return true
}

// until returns the text before the next closer, and moves past both.
func (t *translator) until(closer rune) string {
	length := slices.Index(t.source[t.at:], closer)
	if length < 0 {
		t.fail("a %c is missing", closer)
		return ""
	}
	t.at += length + 1
	return string(t.source[t.at-length-1 : t.at-1])
}

func (t *translator) alternatives() piece {
	var full, regular strings.Builder
	for t.peek() != endOfPattern && t.peek() != ')' {
		next := shared("|")
		if !t.accept("|") {
			next = t.repeated(t.atom())
		}
		full.WriteString(next.full)
		regular.WriteString(next.regular)
	}
	return piece{full.String(), regular.String()}
}

func (t *translator) atom() piece {
	switch r := t.take(); r {
	case '(':
		return t.group()
	case '[':
		return shared(t.class().String())
	case '.':
		return shared(t.dot().String())
	case '^', '$':
		return t.lineAnchor(r)
	case '\\':
		return t.escapedAtom()
	case '*', '+', '?', '{':
		t.fail("%c has nothing to repeat", r)
		return piece{}
	default:
		return shared(t.cased(between(r, r)).String())
	}
}

func (t *translator) terminators() charset {
	if t.flag('d') {
		return listed("\n\n")
	}
	return listed("\n\n\r\r\u0085\u0085\u2028\u2029")
}

func (t *translator) dot() charset {
	if t.flag('s') {
		return between(0, unicode.MaxRune)
	}
	return t.terminators().complement()
}

func (t *translator) repeated(atom piece) piece {
	var count string
	switch r := t.peek(); r {
	case '*', '+', '?':
		count = string(t.take())
	case '{':
		t.take()
		count = t.bounds(t.until('}'))
	default:
		return atom
	}
	atom = atom.within("(?:", ")"+count)
	switch {
	case t.accept("?"):
		atom = atom.within("", "?")
	case t.accept("+"):
		atom, t.irregular = atom.within("(?>", ")"), true
	}
	return atom
}

func (t *translator) bounds(text string) string {
	low, high, ranged := strings.Cut(text, ",")
	least, err := strconv.ParseUint(low, 10, 31)
	if err == nil && ranged && high == "" {
		return fmt.Sprintf("{%d,}", least)
	}
	most := least
	if err == nil && ranged {
		most, err = strconv.ParseUint(high, 10, 31)
	}
	if err != nil || most < least {
		t.fail("{%s} is not a count", text)
	}
	return fmt.Sprintf("{%d,%d}", least, most)
}

func (t *translator) group() piece {
	outer := t.flags
	opener := t.groupOpener()
	if opener == "" {
		return piece{}
	}
	t.descend()
	inner := t.alternatives()
	if !t.accept(")") {
		t.fail("a ) is missing")
	}
	t.flags, t.depth = outer, t.depth-1
	return inner.within(opener, ")")
}

func (t *translator) descend() {
	if t.depth++; t.depth > deepestGroup {
		t.fail("nesting deeper than %d %w", deepestGroup, ErrUnsupported)
	}
}

// groupOpener reads what follows a (. It returns "" if that only sets flags.
func (t *translator) groupOpener() string {
	for _, opener := range []string{"?=", "?!", "?<=", "?<!", "?>"} {
		if t.accept(opener) {
			t.irregular = true
			return "(" + opener
		}
	}
	if t.accept("?<") {
		name := t.until('>')
		if name == "" || t.names[name] > 0 {
			t.fail("the group name %q is empty or used twice", name)
		}
		t.names[name] = t.groups + 1
	} else if t.accept("?") {
		return t.setFlags()
	}
	t.groups++
	return "("
}

func (t *translator) setFlags() string {
	for on := true; ; {
		switch r := t.take(); {
		case r == ')':
			return ""
		case r == ':':
			return "(?:"
		case r == '-':
			on = false
		case !strings.ContainsRune(flagLetters, r):
			t.fail("there is no flag %q", r)
			return ""
		default:
			if t.flags = strings.ReplaceAll(t.flags, string(r), ""); on {
				t.flags += string(r)
			}
		}
	}
}

func (t *translator) lineAnchor(r rune) piece {
	if !t.flag('m') && r == '^' {
		return shared(`\A`)
	}
	if !t.flag('m') {
		return t.finalAnchor()
	}
	t.lines = true
	if r == '^' {
		t.finalLine = true
		return piece{`(?!\z)(?:\A|(?<=` + t.terminators().String() + `)` + t.notInCRLF() + `)`, `(?m:^)`}
	}
	return piece{`(?=\z|` + t.terminators().String() + `)` + t.notInCRLF(), `(?m:$)`}
}

// finalAnchor matches at the end, or before a line ending that is the last thing in the text.
func (t *translator) finalAnchor() piece {
	t.finalLine = true
	ending := t.terminators().String()
	if !t.flag('d') {
		ending += `|\r\n`
	}
	return piece{`(?=(?:` + ending + `)?\z)` + t.notInCRLF(), `\z`}
}

func (t *translator) notInCRLF() string {
	if t.flag('d') {
		return ""
	}
	return `(?!(?<=\r)\n)`
}
