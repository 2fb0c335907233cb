// Package formattest drives formats in tests.
package formattest

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/runnel-sql/runnel/connector"
	"github.com/runnel-sql/runnel/internal/display"
	"github.com/runnel-sql/runnel/internal/format/chunked"
	"github.com/runnel-sql/runnel/internal/syntax"
	"github.com/runnel-sql/runnel/option"
	"github.com/runnel-sql/runnel/types"
	"github.com/runnel-sql/runnel/vector"
)

// File is a connector.File in memory, whose name is f.
type File struct{ *bytes.Reader }

// NewFile returns a file that holds text.
func NewFile(text string) File { return File{bytes.NewReader([]byte(text))} }

// Name implements connector.File.
func (File) Name() string { return "f" }

// Table is a format with its configuration.
type Table struct {
	Format *connector.Format
	Config connector.FormatConfig
}

// Columns parses a list of columns, such as `id INT, name STRING`.
func Columns(tb testing.TB, list string) []types.Field {
	tb.Helper()
	if list == "" {
		return nil
	}
	row, err := syntax.ParseType("columns", "ROW<"+list+">")
	if err != nil {
		tb.Fatal(err)
	}
	return row.Fields
}

// NewTable returns a table that reads all its columns. options are keys and values in turn.
func NewTable(tb testing.TB, format *connector.Format, list string, options ...string) *Table {
	tb.Helper()
	columns := Columns(tb, list)
	config := connector.FormatConfig{Options: option.Values{}, Columns: columns, Scan: connector.Scan{Columns: columns, Resumable: true}}
	for i := 0; i+1 < len(options); i += 2 {
		config.Options[options[i]] = options[i+1]
	}
	if err := errors.Join(format.Options.Check(config.Options), connector.BoundFormat{Format: format}.CheckConfig(config)); err != nil {
		tb.Fatal(err)
	}
	return &Table{format, config}
}

// Using makes the table read only the given columns.
func (t *Table) Using(tb testing.TB, list string) *Table {
	tb.Helper()
	t.Config.Scan.Columns = Columns(tb, list)
	return t
}

// Result is what a reading gave.
type Result struct {
	Rows *vector.Batch
	// Bad has the message of each bad record, and Raw its bytes.
	Bad, Raw []string
	// Stops has an entry after each chunk.
	Stops []Stop
	Err   error
}

// Stop is a position, with how many rows came before it.
type Stop struct {
	Position []byte
	Rows     int
}

func (t *Table) newBatch() *vector.Batch {
	return vector.NewBatch(types.TypesOf(slices.Concat(t.Config.Scan.Columns, t.Config.Scan.Metadata)))
}

func (r *Result) reject(bad *connector.BadRecord) error {
	r.Bad, r.Raw = append(r.Bad, bad.Error()), append(r.Raw, string(bad.Raw))
	return nil
}

// Decode reads messages into one batch.
func (t *Table) Decode(messages ...string) *Result {
	r := &Result{Rows: t.newBatch()}
	var decoder connector.Decoder
	decoder, r.Err = t.Format.NewDecoder(t.Config)
	for i := 0; i < len(messages) && r.Err == nil; i++ {
		r.Err = decoder.Decode([]byte(messages[i]), r.Rows, r.reject)
	}
	return r
}

// Read reads a file from a position, in chunks of about chunkBytes, or of the usual size if that is 0.
func (t *Table) Read(tb testing.TB, file connector.File, chunkBytes int, position []byte) *Result {
	tb.Helper()
	r := &Result{Rows: t.newBatch()}
	r.Err = t.Each(tb, file, chunkBytes, position, r.reject, func(b *vector.Batch, next []byte) {
		for _, column := range b.Columns {
			if column.Len() != b.Len {
				tb.Fatalf("a column of %d rows is in a batch of %d", column.Len(), b.Len)
			}
		}
		if r.Rows.AppendRange(b, 0, b.Len); next != nil {
			r.Stops = append(r.Stops, Stop{next, r.Rows.Len})
		}
	})
	return r
}

// Each passes every batch of a file to emit, with the next position if the batch ends a chunk.
func (t *Table) Each(tb testing.TB, file connector.File, chunkBytes int, position []byte, reject connector.Reject,
	emit func(b *vector.Batch, next []byte),
) error {
	tb.Helper()
	files, err := t.Format.NewFileDecoder(t.Config)
	if err != nil {
		return err
	}
	if cut, ok := files.(*chunked.Files); ok {
		cut.ChunkBytes = chunkBytes
	}
	reader, err := files.Open(file, position)
	for batch := t.newBatch(); err == nil; {
		var chunk connector.Chunk
		chunk, err = reader.Read(tb.Context())
		for more := true; more && err == nil; {
			batch.Reset()
			if more, err = chunk.Decode(batch, reject); more {
				emit(batch, nil)
				continue
			}
			emit(batch, reader.Position())
			chunk.Release()
		}
	}
	if err == io.EOF { //nolint:errorlint // An error that wraps it is a failure.
		return reader.Close()
	}
	return err
}

// ReadEveryWay reads text as a file, and fails the test unless small chunks give the same result,
// and resuming after any of them gives the rest of the rows.
func (t *Table) ReadEveryWay(tb testing.TB, text string) *Result {
	tb.Helper()
	whole := t.Read(tb, NewFile(text), 0, nil)
	for _, size := range []int{1, 7, 1 + len(text)/3} {
		cut := t.Read(tb, NewFile(text), size, nil)
		if got, want := cut.String(), whole.String(); got != want {
			tb.Fatalf("%q in chunks of %d gave\n%s\nand at once\n%s", text, size, got, want)
		}
		for i := 0; i < len(cut.Stops); i += 1 + len(cut.Stops)/8 {
			rest := t.Read(tb, NewFile(text), 0, cut.Stops[i].Position)
			if got, want := Show(rest.Rows, 0), Show(whole.Rows, cut.Stops[i].Rows); got != want || rest.Err != nil {
				tb.Fatalf("%q resumed after %d rows gave %s and error %v, want %s", text, cut.Stops[i].Rows, got, rest.Err, want)
			}
		}
	}
	return whole
}

// Write returns the file that holds the rows of b, and the messages of those that it cannot.
func (t *Table) Write(tb testing.TB, b *vector.Batch) (text string, bad []string) {
	tb.Helper()
	var file strings.Builder
	var r Result
	encoder, err := t.Format.NewFileEncoder(t.Config, &file)
	if err == nil {
		err = errors.Join(encoder.Write(b, r.reject), encoder.Close())
	}
	if err != nil {
		tb.Fatal(err)
	}
	return file.String(), r.Bad
}

// String shows the rows, then each bad record and any error after ` ! `.
func (r *Result) String() string {
	parts := append([]string{Show(r.Rows, 0)}, r.Bad...)
	if r.Err != nil {
		parts = append(parts, r.Err.Error())
	}
	return strings.Join(parts, " ! ")
}

// Show writes the rows of b from start on, as `1|a / 2|NULL`, with any kind but Insert before its row.
func Show(b *vector.Batch, start int) string {
	var text []byte
	for row := start; row < b.Len; row++ {
		if row > start {
			text = append(text, " / "...)
		}
		if kind := b.Kind(row); kind != vector.Insert {
			text = append(text, kind.String()+" "...)
		}
		for i, column := range b.Columns {
			if i > 0 {
				text = append(text, '|')
			}
			text = display.Append(text, column, row, nil)
		}
	}
	return string(text)
}
