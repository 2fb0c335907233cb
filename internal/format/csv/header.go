package csv

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/runnel-sql/runnel/connector"
	"github.com/runnel-sql/runnel/internal/format/chunked"
	"github.com/runnel-sql/runnel/internal/format/scalar"
	"github.com/runnel-sql/runnel/internal/suggest"
	"github.com/runnel-sql/runnel/types"
	"github.com/runnel-sql/runnel/vector"
)

// mostTitleLines is how many lines may stand above a header, not counting empty ones.
const mostTitleLines = 10

// usualDelimiters are those that a header can show.
var usualDelimiters = []string{",", ";", "\t", "|"}

// layout is how the records of one file are written.
type layout struct {
	dialect
	// names has the column of each field of a record, or "" for a field that has none.
	names []string
	// lineEnd is how lines are expected to end. It changes only the speed.
	lineEnd   string
	hasHeader bool
}

func plainLayout(config connector.FormatConfig) layout {
	return layout{dialect: newDialect(config.Options), names: types.Names(config.Columns), lineEnd: "\n"}
}

// header is a line, read as the names of columns.
type header struct {
	layout
	fields  []string
	missing []string
	// line is its number, and end the position of its newline.
	line, end int
}

// findLayout looks for a header, and returns the layout of the records and where they start.
func findLayout(config connector.FormatConfig, head chunked.Head) (_ layout, start int, err error) {
	plain := plainLayout(config)
	plain.newline, plain.lineEnd = head.Newline, string(head.Newline)
	if at := bytes.IndexByte(head.Data, '\n'); at > 0 && head.Data[at-1] == '\r' {
		plain.lineEnd = "\r\n"
	}
	s := &scanner{dialect: plain.dialect, data: head.Data}
	var titles []int
	var partial *header
	for p := s.recordStart(0); p < len(s.data) && len(titles) <= mostTitleLines; p = s.recordStart(s.lineEnd(p)) {
		h := bestHeader(config, plain, head.Data, p)
		if h.end == len(head.Data) && !head.Whole {
			break
		}
		if len(h.missing) == 0 {
			if slices.ContainsFunc(titles, func(at int) bool { return readsAsData(config, h.layout, head.Data, at) }) {
				break
			}
			report(config, head, titles, h)
			return h.layout, min(h.end+1, len(head.Data)), h.checkRepeats(head.Name)
		}
		isData := readsAsData(config, plain, head.Data, p)
		if partial == nil && h.namesMost(config.Columns, isData) {
			partial = h
		}
		if titles = append(titles, p); isData {
			break
		}
	}
	if partial != nil {
		return plain, 0, partial.missingError(head.Name)
	}
	return plain, 0, nil
}

// bestHeader reads the line at p with the delimiter that makes it name the most columns.
func bestHeader(config connector.FormatConfig, plain layout, data []byte, p int) (best *header) {
	delimiters := usualDelimiters
	if _, given := fieldDelimiter.Lookup(config.Options); given {
		delimiters = []string{plain.delimiter}
	}
	for _, delimiter := range delimiters {
		h := &header{layout: plain, line: 1 + bytes.Count(data[:p], []byte{plain.newline})}
		h.delimiter, h.hasHeader = delimiter, true
		h.fields, h.end = (&scanner{dialect: h.dialect, data: data}).split(p)
		h.spaced = len(h.fields) > 1 && !slices.ContainsFunc(h.fields[1:], func(name string) bool { return !strings.HasPrefix(name, " ") })
		if h.match(plain.names); best == nil || len(h.missing) < len(best.missing) {
			best = h
		}
	}
	return best
}

// match gives each column the field that spells its name, exactly if there is one, or else in any case.
func (h *header) match(columns []string) {
	for i, field := range h.fields {
		h.fields[i] = strings.Trim(field, " \t\u00a0\ufeff"+string(h.quote))
	}
	for len(h.fields) > 1 && h.fields[len(h.fields)-1] == "" {
		h.fields = h.fields[:len(h.fields)-1]
	}
	h.names = make([]string, len(h.fields))
	h.missing = slices.Clone(columns)
	for _, same := range []func(a, b string) bool{func(a, b string) bool { return a == b }, strings.EqualFold} {
		h.missing = slices.DeleteFunc(h.missing, func(column string) bool {
			for i, field := range h.fields {
				if h.names[i] == "" && same(field, column) {
					h.names[i] = column
					return true
				}
			}
			return false
		})
	}
}

// namesMost reports whether a line that lacks some of the columns' names is still surely a header.
func (h *header) namesMost(columns []types.Field, isData bool) bool {
	named := len(columns) - len(h.missing)
	if !isData {
		return named >= 2 || 2*named >= len(columns)
	}
	allText := !slices.ContainsFunc(columns, func(c types.Field) bool { return !c.Type.Kind.IsText() })
	return allText && named >= 2 && named > len(h.missing)
}

func (h *header) missingError(file string) error {
	var others []string
	for i, field := range h.fields {
		if h.names[i] == "" {
			others = append(others, field)
		}
	}
	line := strings.Join(h.fields, ", ")
	if !utf8.ValidString(line) {
		return fmt.Errorf("%s:%d: %w", file, h.line, scalar.ErrEncoding)
	}
	return fmt.Errorf("%s:%d: the header has no column %s; it has %.400s. Give the table's columns the header's names%s",
		file, h.line, strings.Join(h.missing, ", "), line, suggest.Hint(h.missing[0], others))
}

func (h *header) checkRepeats(file string) error {
	for i, name := range h.names {
		if name != "" && slices.Contains(h.fields[i+1:], h.fields[i]) {
			return fmt.Errorf("%s:%d: the header has the column %s twice; rename one of them", file, h.line, name)
		}
	}
	return nil
}

func report(config connector.FormatConfig, head chunked.Head, titles []int, h *header) {
	if len(titles) == 0 || head.Resumed || config.Scan.Notify == nil {
		return
	}
	first, _, _ := bytes.Cut(head.Data[titles[0]:], []byte{head.Newline})
	config.Scan.Notify(fmt.Sprintf("%s: passed over %d title line(s) above the header on line %d, starting with %.60q",
		head.Name, len(titles), h.line, bytes.TrimSpace(first)))
}

// readsAsData reports whether the record at p makes a row. A title that a spreadsheet has padded
// with delimiters does not.
func readsAsData(config connector.FormatConfig, l layout, data []byte, p int) bool {
	fields, end := (&scanner{dialect: l.dialect, data: data}).split(p)
	if len(fields) > 1 && strings.Join(fields[1:], "") == "" {
		return false
	}
	config.Scan.Columns = config.Columns
	rows := vector.NewBatch(types.TypesOf(config.Columns))
	return newDecoder(config, l).Decode(data[p:end], rows, func(bad *connector.BadRecord) error { return bad }) == nil
}
