package syntax

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

type tokenKind uint8

const (
	endToken      tokenKind = iota
	wordToken               // a keyword or an unquoted identifier
	quotedToken             // an identifier in backticks
	stringToken             // text in single quotes
	numberToken             // unsigned
	symbolToken             // an operator or punctuation
	illegalToken            // text says what is wrong
	unclosedToken           // a quote or comment that runs to the end; text says which
)

type token struct {
	kind       tokenKind
	start, end int
	text       string // without quotes
	// key is what the grammar matches: a word in upper case, or a symbol. It is "" for other kinds.
	key string
	// closer is, for an opening parenthesis, the index of the token that closes it, or 0.
	closer int
}

type lexer struct {
	text   string
	offset int
	inHint bool
}

// tokenize splits text into tokens, of which the last is an endToken.
func tokenize(text string) []token {
	l := lexer{text: text}
	var tokens []token
	var open []int
	for {
		t := l.next()
		switch {
		case t.key == "(":
			open = append(open, len(tokens))
		case t.key == ")" && len(open) > 0:
			tokens[open[len(open)-1]].closer = len(tokens)
			open = open[:len(open)-1]
		}
		tokens = append(tokens, t)
		if t.kind == endToken {
			return tokens
		}
	}
}

// OneLine returns text with one space in place of each run of white space and comments.
func OneLine(text string) string {
	var line strings.Builder
	end := 0
	for _, t := range tokenize(text) {
		if t.start > end && end > 0 {
			line.WriteByte(' ')
		}
		line.WriteString(text[t.start:t.end])
		end = t.end
	}
	return line.String()
}

func (l *lexer) next() token {
	end := l.offset
	l.skipBlanks()
	rest := l.text[l.offset:]
	first, size := utf8.DecodeRuneInString(rest)
	switch {
	case rest == "":
		// A message about a missing end points right after the last token.
		return token{kind: endToken, start: end, end: end}
	case first == utf8.RuneError && size == 1:
		return l.take(illegalToken, size, "this is not UTF-8 text; save the script as UTF-8")
	case isWordStart(first):
		n := len(rest) - len(strings.TrimLeftFunc(rest, isWordPart))
		return l.take(wordToken, n, rest[:n])
	case isDigit(first), first == '.' && len(rest) > 1 && isDigit(rune(rest[1])):
		n := numberLength(rest)
		return l.take(numberToken, n, rest[:n])
	case first == '\'':
		return l.quoted(stringToken, "'")
	case first == '`':
		return l.quoted(quotedToken, "`")
	case strings.ContainsRune(`"“”‘’`, first):
		return l.take(illegalToken, size, "write text in 'single quotes' and names in `backticks`")
	}
	return l.symbol(rest, size)
}

func (l *lexer) take(kind tokenKind, length int, text string) token {
	t := token{kind: kind, start: l.offset, end: l.offset + length, text: text}
	if kind == wordToken || kind == symbolToken {
		t.key = strings.ToUpper(text)
	}
	l.offset = t.end
	return t
}

// skipBlanks passes white space and comments. It stops at a hint and at a comment with no end.
func (l *lexer) skipBlanks() {
	for {
		rest := strings.TrimLeftFunc(l.text[l.offset:], unicode.IsSpace)
		l.offset = len(l.text) - len(rest)
		switch {
		case strings.HasPrefix(rest, "--"), strings.HasPrefix(rest, "//"):
			length := strings.IndexAny(rest, "\r\n")
			if length < 0 {
				length = len(rest)
			}
			l.offset += length
		case strings.HasPrefix(rest, "/*") && !strings.HasPrefix(rest, "/*+"):
			length := strings.Index(rest[2:], "*/")
			if length < 0 {
				return
			}
			l.offset += length + len("/**/")
		default:
			return
		}
	}
}

func (l *lexer) symbol(rest string, size int) token {
	switch {
	case strings.HasPrefix(rest, "/*+"):
		l.inHint, size = true, 3
	case strings.HasPrefix(rest, "/*"):
		return l.take(unclosedToken, len(rest), "this comment has no closing */")
	case strings.HasPrefix(rest, "*/") && l.inHint:
		l.inHint, size = false, 2
	case len(rest) > 1:
		switch rest[:2] {
		case "<=", ">=", "<>", "!=", "||", "=>", "->":
			size = 2
		}
	}
	return l.take(symbolToken, size, rest[:size])
}

// quoted reads up to the closing quote. A doubled quote stands for itself.
func (l *lexer) quoted(kind tokenKind, quote string) token {
	rest := l.text[l.offset:]
	for end := 1; ; end++ {
		n := strings.Index(rest[end:], quote)
		if n < 0 {
			return l.take(unclosedToken, len(rest), "this "+quote+" is never closed")
		}
		end += n + 1
		if strings.HasPrefix(rest[end:], quote) {
			continue
		}
		if !utf8.ValidString(rest[:end]) {
			return l.take(illegalToken, end, "this is not UTF-8 text; save the script as UTF-8")
		}
		return l.take(kind, end, strings.ReplaceAll(rest[1:end-1], quote+quote, quote))
	}
}

func numberLength(text string) int {
	rest := strings.TrimLeftFunc(text, isDigit)
	if fraction, ok := strings.CutPrefix(rest, "."); ok {
		rest = strings.TrimLeftFunc(fraction, isDigit)
	}
	if rest != "" && (rest[0] == 'e' || rest[0] == 'E') {
		exponent := rest[1:]
		if exponent != "" && (exponent[0] == '+' || exponent[0] == '-') {
			exponent = exponent[1:]
		}
		if after := strings.TrimLeftFunc(exponent, isDigit); len(after) < len(exponent) {
			rest = after
		}
	}
	return len(text) - len(rest)
}

func isDigit(r rune) bool     { return '0' <= r && r <= '9' }
func isWordStart(r rune) bool { return r == '_' || r == '$' || unicode.IsLetter(r) }
func isWordPart(r rune) bool  { return isWordStart(r) || unicode.IsDigit(r) || unicode.IsMark(r) }
