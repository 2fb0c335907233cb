package json

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"unicode/utf8"

	"github.com/runnel-sql/runnel/connector"
	"github.com/runnel-sql/runnel/internal/format/chunked"
	"github.com/runnel-sql/runnel/internal/format/swar"
	"github.com/runnel-sql/runnel/types"
	"github.com/runnel-sql/runnel/vector"
)

// Decoder reads JSON straight into columns.
//
// Its methods take the position of something in the text and return the position after it, or a
// negative one after a syntax error. A value that does not fit its column does not stop them.
type Decoder struct {
	// Verbatim leaves an object or array that is read as STRING as it was written.
	Verbatim bool

	root                        *column
	ignoreErrors, failOnMissing bool
	// handler, if set, is given the text of each record in place of the columns.
	handler connector.Decoder

	data []byte
	text swar.Text
	// chunk holds data, unless that is a message.
	chunk *chunked.Chunk
	depth int
	// start and row are the position and row of the record being read. Up to lastRow, one record may
	// lead straight to the next.
	start, row, lastRow int

	// The syntax error of the record is that wanted is not at wantedAt.
	wanted   string
	wantedAt int
	// fault is the record's first value that does not fit, and refused says that no row can be made of it.
	fault   *connector.BadRecord
	refused bool

	// anywhere is the step of values that follow no key.
	anywhere   step
	unusedKeys int
	lastUnused *object

	message, scratch, compacted []byte
	order                       []vector.Span
}

// NewDecoder returns a decoder for the columns of config.Scan.
func NewDecoder(config connector.FormatConfig) *Decoder {
	d := &Decoder{
		root:          newColumn(types.RowOf(config.Scan.Columns...), types.RowOf(config.Columns...), "", config.Zone),
		ignoreErrors:  IgnoreParseErrors.Get(config.Options),
		failOnMissing: failOnMissingField.Get(config.Options),
	}
	d.root.object.end = endRecord
	return d
}

// Decode implements connector.Decoder. A message holds any number of objects, or arrays of them.
func (d *Decoder) Decode(message []byte, out *vector.Batch, reject connector.Reject) error {
	d.message, d.text = swar.Copy(d.message, bytes.TrimPrefix(message, []byte("\xef\xbb\xbf")))
	d.data, d.chunk = d.message, nil
	return d.records(&cursor{}, math.MaxInt, out, reject)
}

// records decodes from the cursor on, until out has limit rows.
func (d *Decoder) records(at *cursor, limit int, out *vector.Batch, reject connector.Reject) (err error) {
	for i, c := range d.root.children {
		c.bind(out.Columns[i])
	}
	for err == nil && out.Len < limit && d.nextRecord(at) {
		d.start, d.row, d.lastRow = at.p, out.Len, 0
		if !at.inArray && d.handler == nil && len(out.Kinds) == 0 {
			d.lastRow = limit - 1
		}
		at.p = d.record(d.start, d.row)
		if out.Len = d.row; at.p < 0 {
			d.root.dropFields(out.Len)
			err = reject(d.syntaxError(at, d.start))
		} else {
			err = d.accept(d.start, at.p, out, reject)
		}
		if err == nil && !d.followsWell(*at) {
			err = reject(d.unclosedArray(at))
		}
	}
	if err == nil && at.p == len(d.data) && at.inArray && (d.chunk == nil || d.chunk.Last) {
		err = reject(d.unclosedArray(at))
	}
	for _, c := range d.root.children {
		c.finish(out.Len)
	}
	return err
}

// record reads the record at p into a row that it does not end.
func (d *Decoder) record(p, row int) int {
	if d.text.Byte(p) != '{' {
		return d.expected(p, "an object")
	}
	return d.object(d.root.object, p, row)
}

// accept ends the row of a well-formed record, or rejects it, or both.
func (d *Decoder) accept(start, end int, out *vector.Batch, reject connector.Reject) error {
	if d.handler != nil {
		return d.handler.Decode(d.data[start:end], out, func(bad *connector.BadRecord) error {
			return reject(d.placed(bad, start))
		})
	}
	bad := d.fault
	if bad == nil {
		out.EndRow(vector.Insert)
		return nil
	}
	if d.ignoreErrors && !d.refused {
		out.EndRow(vector.Insert)
	} else {
		d.root.dropFields(out.Len)
	}
	d.fault, d.refused = nil, false
	bad.Raw, bad.Tolerated = d.data[start:end], d.ignoreErrors
	return reject(d.placed(bad, start))
}

func (d *Decoder) placed(bad *connector.BadRecord, at int) *connector.BadRecord {
	if d.chunk != nil {
		bad.Place = d.chunk.Place(at)
	}
	return bad
}

// misfit notes a value that does not fit its column.
func (d *Decoder) misfit(c *column, value []byte, cause error) {
	if d.fault == nil {
		d.fault = &connector.BadRecord{Field: c.path, Value: string(value), Cause: cause}
		d.lastRow = 0
	}
}

// refuse notes a fault that a NULL cannot stand in for.
func (d *Decoder) refuse(c *column, value []byte, cause error) {
	d.misfit(c, value, cause)
	d.refused = true
}

// expected notes a syntax error, and returns a negative position.
func (d *Decoder) expected(p int, wanted string) int {
	d.wanted, d.wantedAt = wanted, p
	return -1
}

// syntaxError moves the cursor past the malformed record at start, and describes it.
func (d *Decoder) syntaxError(at *cursor, start int) *connector.BadRecord {
	d.root.forget()
	d.fault, d.refused = nil, false
	*at = cursor{p: len(d.data)}
	if d.chunk != nil {
		at.p = d.recovery(start)
	}
	raw := bytes.TrimRight(d.data[start:at.p], " \t\r\n")
	bad := &connector.BadRecord{Raw: raw, Tolerated: d.ignoreErrors}
	if d.wantedAt >= start+len(raw) {
		bad.Value, bad.Cause = shown(raw), errors.New("not valid JSON: the record ends before its last bracket")
		return d.placed(bad, start)
	}
	bad.Value, bad.Cause = shown(raw[d.wantedAt-start:]), fmt.Errorf("not valid JSON: expected %s here", d.wanted)
	if bytes.HasPrefix(raw[min(1, len(raw)):], []byte{0}) {
		bad.Cause = errors.New("not valid JSON: it may be UTF-16 with no byte-order mark; save or convert it as UTF-8")
	}
	return d.placed(bad, d.wantedAt)
}

// unclosedArray describes an array of records that neither goes on nor ends at the cursor.
func (d *Decoder) unclosedArray(at *cursor) *connector.BadRecord {
	at.inArray = false
	return d.placed(&connector.BadRecord{Tolerated: d.ignoreErrors, Cause: errors.New(
		"not valid JSON: an array of records stops here with no ',' or ']'; it may have been cut short")}, at.p)
}

// shown returns enough of the first line of text to find it by.
func shown(text []byte) string {
	const enough = 60
	text, _, _ = bytes.Cut(text, []byte("\n"))
	n := min(len(text), enough)
	for n < len(text) && n > enough-utf8.UTFMax && !utf8.RuneStart(text[n]) {
		n--
	}
	return string(bytes.TrimSpace(text[:n]))
}
