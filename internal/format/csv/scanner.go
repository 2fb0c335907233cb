package csv

import (
	"bytes"
	"errors"
	"strings"

	"github.com/runnel-sql/runnel/internal/format/swar"
	"github.com/runnel-sql/runnel/option"
)

var (
	errUnclosedQuote = errors.New("the quote that starts this field is never closed")
	errAfterQuote    = errors.New("text follows the field's closing quote; a quote within quotes is written twice, " +
		"unless 'csv.escape-character' or 'csv.disable-quote-character' says otherwise")
)

// dialect is the punctuation of a file or message.
type dialect struct {
	delimiter string
	// quote and escape are 0 when there is none.
	quote, escape byte
	// newline ends a line. Carriage returns before it are dropped.
	newline  byte
	comments bool
	// spaced says that spaces after a delimiter are not part of the field.
	spaced bool

	elementDelimiter string
	null             string
	hasNull          bool
}

func newDialect(options option.Values) dialect {
	d := dialect{
		delimiter:        fieldDelimiter.Get(options),
		escape:           escapeCharacter.Get(options),
		newline:          '\n',
		comments:         allowComments.Get(options),
		elementDelimiter: elementDelimiter.Get(options),
	}
	if !disableQuotes.Get(options) {
		d.quote = quoteCharacter.Get(options)
	}
	if d.escape == d.quote {
		d.escape = 0 // Doubled quotes are always read.
	}
	d.null, d.hasNull = nullLiteral.Lookup(options)
	return d
}

// scanner defines the grammar: the decoder's shortcuts and the cutting of chunks must agree with it.
// A quote is special only at the start of a field.
type scanner struct {
	dialect
	data    []byte
	scratch []byte
}

// recordStart passes over empty lines and comments.
func (s *scanner) recordStart(p int) int {
	for p < len(s.data) && s.isEmptyLine(p) {
		p = min(s.lineEnd(p)+1, len(s.data))
	}
	return p
}

// isEmptyLine reports whether the line at p is blank or a comment.
func (s *scanner) isEmptyLine(p int) bool {
	for !s.endsRecord(p) && s.isBlank(s.data[p]) {
		p++
	}
	return s.endsRecord(p) || s.comments && s.data[p] == '#'
}

func (s *scanner) isBlank(b byte) bool {
	return b == '\r' || (b == ' ' || b == '\t') && b != s.delimiter[0]
}

// lineEnd returns the position of the first newline from p on, or the end of the data.
func (s *scanner) lineEnd(p int) int {
	if n := bytes.IndexByte(s.data[p:], s.newline); n >= 0 {
		return p + n
	}
	return len(s.data)
}

// field reads the field at p. Its value is valid until the next call. end is the position of the
// delimiter or newline after it, or the end of the data.
func (s *scanner) field(p int) (value []byte, end int, err error) {
	for s.spaced && p < len(s.data) && s.data[p] == ' ' {
		p++
	}
	if p < len(s.data) && s.data[p] == s.quote && s.quote != 0 {
		return s.quoted(p + 1)
	}
	end = s.fieldEnd(p)
	stop := end
	for s.endsRecord(end) && stop > p && s.data[stop-1] == '\r' {
		stop--
	}
	return s.unescaped(s.data[p:stop], 0), end, nil
}

// endsRecord reports whether the end of a field is the end of its record.
func (s *scanner) endsRecord(end int) bool { return end == len(s.data) || s.data[end] == s.newline }

// fieldEnd returns the end of a field that is not within quotes at p.
func (s *scanner) fieldEnd(p int) int {
	data, first := s.data, s.delimiter[0]
	for ; p < len(data); p++ {
		for s.escape == 0 && p+8 < len(data) {
			w := swar.Load(data[p:])
			n := swar.First(swar.Equal(w, swar.Repeat(first)) | swar.Equal(w, swar.Repeat(s.newline)))
			if p += n; n < 8 {
				break
			}
		}
		switch b := data[p]; {
		case b == s.newline, b == first && (len(s.delimiter) == 1 || bytes.HasPrefix(data[p:], []byte(s.delimiter))):
			return p
		case b == s.escape && b != 0:
			p++
		}
	}
	return len(data)
}

// quoted is field for a position within quotes.
func (s *scanner) quoted(p int) (value []byte, end int, err error) {
	closing := s.closingQuote(p)
	if closing < 0 {
		return s.data[p:s.lineEnd(p)], len(s.data), errUnclosedQuote
	}
	end = s.fieldEnd(closing + 1)
	for _, b := range s.data[closing+1 : end] {
		if !s.isBlank(b) {
			return s.data[max(p-1, 0):end], end, errAfterQuote
		}
	}
	return s.unescaped(s.data[p:closing], s.quote), end, nil
}

func (s *scanner) closingQuote(p int) int {
	for ; p < len(s.data); p++ {
		if s.escape == 0 {
			n := bytes.IndexByte(s.data[p:], s.quote)
			if n < 0 {
				break
			}
			p += n
		}
		switch b := s.data[p]; {
		case b == s.escape, b == s.quote && p+1 < len(s.data) && s.data[p+1] == s.quote:
			p++
		case b == s.quote:
			return p
		}
	}
	return -1
}

// unescaped resolves escapes, and the doubling of quote unless that is 0.
func (s *scanner) unescaped(text []byte, quote byte) []byte {
	if (quote == 0 || bytes.IndexByte(text, quote) < 0) && (s.escape == 0 || bytes.IndexByte(text, s.escape) < 0) {
		return text
	}
	s.scratch = s.scratch[:0]
	for i := 0; i < len(text); i++ {
		b := text[i]
		if b != 0 && (b == quote || b == s.escape) && i+1 < len(text) {
			i++
			b = text[i]
			if letter := strings.IndexByte("0nrt", b); letter >= 0 {
				b = "\x00\n\r\t"[letter]
			}
		}
		s.scratch = append(s.scratch, b)
	}
	return s.scratch
}

// recordEnd returns the end of the record that has a field ending at end.
func (s *scanner) recordEnd(end int) int {
	for !s.endsRecord(end) {
		_, end, _ = s.field(end + len(s.delimiter))
	}
	return end
}

// split returns the fields of the record at p, and its end.
func (s *scanner) split(p int) (fields []string, end int) {
	for {
		value, end, _ := s.field(p)
		if fields = append(fields, string(value)); s.endsRecord(end) {
			return fields, end
		}
		p = end + len(s.delimiter)
	}
}
