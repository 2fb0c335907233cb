package output

import (
	"io"
	"slices"
	"strings"

	"github.com/runnel-sql/runnel/connector"
	"github.com/runnel-sql/runnel/internal/calendar"
	"github.com/runnel-sql/runnel/internal/config"
	"github.com/runnel-sql/runnel/internal/display"
	"github.com/runnel-sql/runnel/internal/engine"
	"github.com/runnel-sql/runnel/internal/format/csv"
	"github.com/runnel-sql/runnel/internal/format/json"
	"github.com/runnel-sql/runnel/option"
	"github.com/runnel-sql/runnel/types"
	"github.com/runnel-sql/runnel/vector"
)

const kindKey = "$op"

// JSONLines prints an object for each row.
func JSONLines(w io.Writer, result engine.Result) (engine.Printer, error) {
	return withRowKinds(result, kindKey, func(result engine.Result) (engine.Printer, error) {
		return newRecords(w, json.Format, result, option.Values{
			"encode.decimal-as-plain-number": "true", "map-null-key.mode": "LITERAL",
		})
	})
}

// records prints a line for each row, and whole lines at a time.
type records struct {
	w       io.Writer
	encoder connector.Encoder
	lines   []byte
}

func newRecords(w io.Writer, format *connector.Format, result engine.Result, options option.Values) (*records, error) {
	encoder, err := format.NewEncoder(connector.FormatConfig{
		Options: options, Columns: result.Columns, Zone: config.Zone.Get(result.Settings),
	})
	return &records{w: w, encoder: encoder}, err
}

func (r *records) Print(b *vector.Batch) (err error) {
	r.lines = r.lines[:0]
	for i := range b.Len {
		if r.lines, err = r.encoder.Encode(r.lines, b, i); err != nil {
			return err
		}
		r.lines = append(r.lines, '\n')
	}
	_, err = r.w.Write(r.lines)
	return err
}

func (*records) Close(bool) error { return nil }

// CSV prints a header and a line for each row. Text that a spreadsheet would run as a formula gets
// a leading apostrophe, and nested values are spelt as CAST spells them.
func CSV(w io.Writer, result engine.Result) (engine.Printer, error) {
	return withRowKinds(result, kindKey, func(result engine.Result) (engine.Printer, error) {
		header := types.Names(result.Columns)
		s := &sheet{zone: calendar.NewZone(config.Zone.Get(result.Settings)), texts: make([]*vector.Vector, len(header))}
		result.Columns = slices.Clone(result.Columns)
		for i, column := range result.Columns {
			if i == 0 && result.Updating {
				continue // row kinds stay as they are: they hold no one's data
			}
			if kind := column.Type.Kind; kind.IsText() || kind.IsNested() || kind.IsInterval() {
				result.Columns[i].Type = types.Of(types.Varchar)
				s.texts[i] = vector.New(result.Columns[i].Type)
			}
		}
		err := printHeader(w, header)
		if err == nil {
			s.records, err = newRecords(w, csv.Format, result, nil)
		}
		return s, err
	})
}

func printHeader(w io.Writer, names []string) error {
	columns := make([]types.Field, len(names))
	for i, name := range names {
		columns[i] = types.Field{Name: name, Type: types.Of(types.Varchar)}
	}
	header := vector.NewBatch(types.TypesOf(columns))
	for i, name := range names {
		header.Columns[i].AppendString(name)
		defuseLast(header.Columns[i])
	}
	header.EndRow(vector.Insert)
	r, err := newRecords(w, csv.Format, engine.Result{Columns: columns}, nil)
	if err != nil {
		return err
	}
	return r.Print(header)
}

type sheet struct {
	*records
	zone  *calendar.Zone
	texts []*vector.Vector // for each column that is printed as text, else nil
	rows  vector.Batch
}

func (s *sheet) Print(b *vector.Batch) error {
	s.rows.Columns, s.rows.Len = append(s.rows.Columns[:0], b.Columns...), b.Len
	for c, text := range s.texts {
		if text == nil {
			continue
		}
		text.Reset()
		for i := range b.Len {
			if b.Columns[c].IsNull(i) {
				text.AppendNull()
				continue
			}
			start := len(text.Data)
			text.Data = display.Append(text.Data, b.Columns[c], i, s.zone)
			text.EndBytes(start)
			defuseLast(text)
		}
		s.rows.Columns[c] = text
	}
	return s.records.Print(&s.rows)
}

// defuseLast puts an apostrophe before the last value of text, if that starts like a formula.
func defuseLast(text *vector.Vector) {
	span := &text.Spans[len(text.Spans)-1]
	if span.Len() > 0 && strings.IndexByte("=+-@\t\r", text.Data[span.Start]) >= 0 {
		text.Data = slices.Insert(text.Data, int(span.Start), '\'')
		span.End++
	}
}
