package csv

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/runnel-sql/runnel/connector"
	"github.com/runnel-sql/runnel/internal/format/chunked"
	"github.com/runnel-sql/runnel/internal/format/scalar"
	"github.com/runnel-sql/runnel/internal/format/swar"
	"github.com/runnel-sql/runnel/types"
	"github.com/runnel-sql/runnel/vector"
)

// decoder reads records straight into columns.
type decoder struct {
	scanner
	text swar.Text
	// chunk holds the data, unless that is a message.
	chunk   *chunked.Chunk
	message []byte

	// slots has an entry for each field of a record.
	slots                   []slot
	hasHeader, ignoreErrors bool
	// delimiters, newlines and quotes are those characters in every byte of a word.
	delimiters, newlines, quotes uint64

	// fault is the first thing wrong with the record, and refused says that no row can be made of it.
	fault   *connector.BadRecord
	refused bool
}

// slot is a place in a record.
type slot struct {
	// column is nil for a field that the query does not use, and index is its place in the batch.
	*column
	index    int
	shortcut scalar.Shortcut
	// The field is expected to end in the enderLength bytes of ender that enderMask covers.
	ender, enderMask uint64
	enderLength      int
}

// unused is the shortcut of a field that has no column.
const unused = scalar.Timestamp + 1

func newDecoder(config connector.FormatConfig, l layout) *decoder {
	d := &decoder{
		scanner:   scanner{dialect: l.dialect},
		slots:     make([]slot, len(l.names)),
		hasHeader: l.hasHeader, ignoreErrors: ignoreParseErrors.Get(config.Options),
		delimiters: swar.Repeat(l.delimiter[0]), newlines: swar.Repeat(l.newline), quotes: swar.Repeat(l.quote),
	}
	used, declared := types.RowOf(config.Scan.Columns...), types.RowOf(config.Columns...)
	for i, name := range l.names {
		s, ender := &d.slots[i], l.delimiter
		if i == len(l.names)-1 {
			ender = l.lineEnd
		}
		s.enderLength, s.enderMask = len(ender), 1<<(8*len(ender))-1
		s.ender = swar.Load([]byte(ender+"        ")) & s.enderMask
		s.shortcut = unused
		if s.index = used.FieldIndex(name); s.index >= 0 {
			s.column = newColumn(used.Fields[s.index], declared.Fields[declared.FieldIndex(name)].Type, config.Zone)
			s.shortcut = s.parser.Shortcut
		}
		if !l.allows(s.shortcut) {
			s.shortcut = scalar.None
		}
	}
	return d
}

// allows reports whether a shortcut reads what the scanner would in this dialect.
func (d dialect) allows(shortcut scalar.Shortcut) bool {
	if shortcut == scalar.Text || shortcut == unused {
		return d.escape == 0 && d.quote != 0 && len(d.delimiter) == 1
	}
	plainCharacters := "0123456789-.truefals"
	if shortcut == scalar.Timestamp {
		plainCharacters += ": TZ"
	}
	return !strings.ContainsAny(string([]byte{d.delimiter[0], d.quote, d.escape}), plainCharacters) &&
		!strings.ContainsAny(d.null, "0123456789") && d.null != "true" && d.null != "false"
}

// Decode implements connector.Decoder. A message holds any number of records, and no header.
func (d *decoder) Decode(message []byte, out *vector.Batch, reject connector.Reject) error {
	d.message, d.text = swar.Copy(d.message, bytes.TrimPrefix(message, []byte("\xef\xbb\xbf")))
	d.data = d.message
	_, err := d.records(0, math.MaxInt, out, reject)
	return err
}

// records decodes from p on, until out has limit rows, and returns where it stopped.
func (d *decoder) records(p, limit int, out *vector.Batch, reject connector.Reject) (int, error) {
	for _, s := range d.slots {
		if s.column != nil {
			s.vector = out.Columns[s.index]
		}
	}
	for p < len(d.data) && out.Len < limit {
		if d.text.Byte(p) <= '#' && d.isEmptyLine(p) {
			p = d.recordStart(p)
			continue
		}
		start := p
		if p = d.record(p); d.fault == nil {
			out.EndRow(vector.Insert)
		} else if err := reject(d.settle(start, p, out)); err != nil {
			return p, err
		}
	}
	return p, nil
}

// record appends the fields of the record at p, and returns the position after it. Each case reads
// only the plainest field; anything else is read again by the scanner.
func (d *decoder) record(p int) int {
	t, slots := d.text, d.slots
	for i := range slots {
		s := &slots[i]
		switch s.shortcut {
		case scalar.Int:
			if n, end := scalar.ReadInt(t, p); end >= 0 && s.endsAt(t, end) && s.parser.Fits(n) {
				s.vector.Ints, p = append(s.vector.Ints, n), end+s.enderLength
				continue
			}
		case scalar.Double:
			if f, end := scalar.ReadDouble(t, p); end >= 0 && s.endsAt(t, end) {
				s.vector.Floats, p = append(s.vector.Floats, f), end+s.enderLength
				continue
			}
		case scalar.Text:
			if end := d.plainText(s, p); end >= 0 {
				p = end + s.enderLength
				continue
			}
		case unused:
			if end := d.skip(s, p); end >= 0 {
				p = end + s.enderLength
				continue
			}
		}
		end := d.anyField(s, p)
		if d.endsRecord(end) || i == len(slots)-1 {
			return min(d.checkCount(i+1, end)+1, len(d.data))
		}
		p = end + len(d.delimiter)
	}
	return p
}

func (s *slot) endsAt(t swar.Text, p int) bool { return t.Word(p)&s.enderMask == s.ender }

// plainText appends a text field that has no quotes within, and returns where its ender is, or -1.
func (d *decoder) plainText(s *slot, p int) int {
	t, v := d.text, s.vector
	start := len(v.Data)
	// The choice is made without a branch, as quoted and bare fields often alternate at random.
	stop, otherStop, quoted := d.delimiters, d.newlines, 0
	if t.Byte(p) == d.quote {
		quoted = 1
	}
	if quoted != 0 {
		stop = d.quotes
	}
	end := scalar.CopyText(v, t, p+quoted, len(d.data), stop, otherStop)
	if end < 0 {
		return -1
	}
	if t.Byte(end-min(end, 1)) == '\r' && t.Byte(end) == '\n' && end > p {
		v.Data, end = v.Data[:len(v.Data)-1], end-1
	}
	if !d.isPlainEnd(s, end, quoted) || d.hasNull && string(v.Data[start:]) == d.null {
		v.Data = v.Data[:start]
		return -1
	}
	v.EndBytes(start)
	return end + quoted
}

// isPlainEnd reports whether a field's text is followed by its closing quote, if it is quoted, and its ender.
func (d *decoder) isPlainEnd(s *slot, end, quoted int) bool {
	return s.endsAt(d.text, end+quoted) && d.text.Byte(end-min(end, 1)) != '\r' && d.text.Byte(end)*byte(quoted) == d.quote*byte(quoted)
}

// skip passes over a field that has no quotes within, and returns where its ender is, or -1.
func (d *decoder) skip(s *slot, p int) int {
	t := d.text
	stop, quoted := d.delimiters, 0
	if t.Byte(p) == d.quote {
		stop, quoted = d.quotes, 1
	}
	for end := p + quoted; end < len(d.data); end += 8 {
		w := t.Word(end)
		if marks := swar.Equal(w, stop) | swar.Equal(w, d.newlines); marks != 0 {
			if end += swar.First(marks); end > p && t.Byte(end) == '\n' && t.Byte(end-1) == '\r' {
				end--
			}
			if !d.isPlainEnd(s, end, quoted) {
				break
			}
			return end + quoted
		}
	}
	return -1
}

// anyField reads the field at p, and returns its end as the scanner does.
func (d *decoder) anyField(s *slot, p int) int {
	if s.shortcut > scalar.Text && s.shortcut != unused {
		if end := d.plainValue(s, p); end >= 0 {
			return end
		}
	}
	value, end, err := d.field(p)
	switch {
	case err != nil:
		d.refuse(s.column, value, err)
	case s.column != nil:
		d.appendValue(s.column, s.vector, value)
	}
	return end
}

// plainValue appends a value that is spelled in the plainest way, in quotes or not, if there is one.
func (d *decoder) plainValue(s *slot, p int) int {
	quoted := 0
	if d.quote != 0 && d.text.Byte(p) == d.quote {
		quoted = 1
	}
	end := s.parser.AppendPlain(s.vector, d.text, p+quoted)
	switch {
	case end < 0:
		return -1
	case !d.isPlainEnd(s, end, quoted):
		s.vector.Resize(s.vector.Len() - 1)
		return -1
	case d.text.Byte(end+quoted) == '\r':
		return end + quoted + s.enderLength - 1
	}
	return end + quoted
}

// checkCount notes a record with too few or too many fields, given how many end by end. Empty fields
// at its end are not too many. It returns the record's end.
func (d *decoder) checkCount(count, end int) int {
	surplus := false
	for ; !d.endsRecord(end); count++ {
		var value []byte
		value, end, _ = d.field(end + len(d.delimiter))
		surplus = surplus || len(value) > 0
	}
	if count >= len(d.slots) && !surplus {
		return end
	}
	// The count explains the record better than the values that it has put in the wrong columns.
	if d.fault == nil || !errors.Is(d.fault.Cause, errUnclosedQuote) {
		d.fault = &connector.BadRecord{Cause: &countError{count, len(d.slots), d.hasHeader, ""}}
	}
	d.refused = d.refused || surplus
	for _, s := range d.slots[min(count, len(d.slots)):] {
		if s.column != nil {
			d.appendNull(s.column, s.vector)
		}
	}
	return end
}

// settle ends or drops the row of a record with a fault, and describes it.
func (d *decoder) settle(start, end int, out *vector.Batch) *connector.BadRecord {
	if d.ignoreErrors && !d.refused {
		out.EndRow(vector.Insert)
	} else {
		for _, s := range d.slots {
			if s.column != nil {
				s.vector.Resize(out.Len)
			}
		}
	}
	bad := d.fault
	d.fault, d.refused = nil, false
	bad.Raw, bad.Tolerated = bytes.TrimRight(d.data[start:end], "\r\n"), d.ignoreErrors
	if miscount, ok := errors.AsType[*countError](bad.Cause); ok {
		bad.Value, miscount.likelyDelimiter = string(bad.Raw), d.likelyDelimiter(bad.Raw)
	}
	if d.chunk != nil {
		bad.Place = d.chunk.Place(start)
	}
	return bad
}

// likelyDelimiter returns another delimiter that would give a record the right number of fields, or "".
func (d *decoder) likelyDelimiter(record []byte) string {
	i := slices.IndexFunc(usualDelimiters, func(delimiter string) bool {
		return delimiter != d.delimiter && len(d.slots) > 1 && bytes.Count(record, []byte(delimiter)) == len(d.slots)-1
	})
	if i < 0 {
		return ""
	}
	return usualDelimiters[i]
}

// countError is a record with the wrong number of fields.
type countError struct {
	found, wanted   int
	hasHeader       bool
	likelyDelimiter string
}

func (e *countError) Error() string {
	owner := "table"
	if e.hasHeader {
		owner = "header"
	}
	message := fmt.Sprintf("the line has %d field(s), and the %s has %d column(s)", e.found, owner, e.wanted)
	if e.likelyDelimiter != "" {
		message += fmt.Sprintf("; set 'csv.field-delimiter' = '%s' if that is the file's", strings.ReplaceAll(e.likelyDelimiter, "\t", `\t`))
	}
	return message
}
