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
	// onEmptyRow is called for each line of delimiters that is passed over.
	onEmptyRow func()

	// slots has an entry for each field of a record.
	slots                   []slot
	hasHeader, ignoreErrors bool
	// delimiters and quotes are those characters in every byte of a word.
	delimiters, quotes uint64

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
		delimiters: swar.Repeat(l.delimiter[0]), quotes: swar.Repeat(l.quote),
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
		if d.text.Byte(p) == d.delimiter[0] && d.isEmptyRow(p) {
			d.onEmptyRow()
			p = d.lineEnd(p)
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

// isEmptyRow reports whether the line at p is how a spreadsheet saves an empty row. With no header it
// is a row of NULLs, as that is how one is written.
func (d *decoder) isEmptyRow(p int) bool {
	return d.hasHeader && d.chunk != nil && len(bytes.TrimLeft(d.data[p:d.lineEnd(p)], d.delimiter+" \r")) == 0
}

// record appends the fields of the record at p, and returns the position after it.
func (d *decoder) record(p int) int {
	for i := 0; ; i++ {
		if i, p = d.plainFields(i, p); i == len(d.slots) {
			return p
		}
		end := d.anyField(&d.slots[i], p)
		if d.endsRecord(end) || i == len(d.slots)-1 {
			return min(d.checkCount(i+1, end)+1, len(d.data))
		}
		p = end + len(d.delimiter)
	}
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
