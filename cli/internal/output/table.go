package output

import (
	"fmt"
	"io"
	"strconv"
	"strings"
	"sync"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/mattn/go-runewidth"

	"github.com/runnel-sql/runnel/internal/calendar"
	"github.com/runnel-sql/runnel/internal/config"
	"github.com/runnel-sql/runnel/internal/display"
	"github.com/runnel-sql/runnel/internal/engine"
	"github.com/runnel-sql/runnel/vector"
)

// A table's first rows are held back to measure its columns: this many, or in an endless result
// those that arrive in this time.
const (
	measuredRows = 1000
	measuredTime = 200 * time.Millisecond
)

// endlessWidth is the least width of a column of an endless result, whose first rows say little of the rest.
const endlessWidth = 11

// Table prints aligned columns. With shorten it cuts long text short, as suits a terminal.
func Table(w io.Writer, result engine.Result, shorten bool) (engine.Printer, error) {
	if result.Prose {
		return prose{w}, nil
	}
	return withRowKinds(result, "op", func(result engine.Result) (engine.Printer, error) {
		t := &table{
			w: w, result: result, shorten: shorten, zone: calendar.NewZone(config.Zone.Get(result.Settings)),
			maxWidth: int(config.MaxColumnWidth.Get(result.Settings)), widths: make([]int, len(result.Columns)),
		}
		for c, column := range result.Columns {
			t.header = append(t.header, printable(column.Name))
			if isKind := result.Updating && c == 0; result.Endless && !isKind {
				t.widths[c] = endlessWidth
			}
		}
		return t, nil
	})
}

type prose struct{ w io.Writer }

func (p prose) Print(b *vector.Batch) error {
	_, err := fmt.Fprintln(p.w, strings.TrimRight(string(b.Columns[0].Bytes(0)), "\n"))
	return err
}

func (prose) Close(bool) error { return nil }

type table struct {
	w        io.Writer
	result   engine.Result
	zone     *calendar.Zone
	header   []string
	shorten  bool
	maxWidth int

	mu      sync.Mutex // guards the rest against timer
	timer   *time.Timer
	held    [][]string
	widths  []int
	started bool
	err     error
}

func (t *table) Print(b *vector.Batch) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	for i := range b.Len {
		cells := make([]string, len(b.Columns))
		for c, column := range b.Columns {
			cells[c] = t.cell(column, i)
		}
		t.held = append(t.held, cells)
	}
	if t.started || len(t.held) >= measuredRows {
		t.flush()
	} else if t.result.Endless && t.timer == nil {
		t.timer = time.AfterFunc(measuredTime, func() {
			t.mu.Lock()
			defer t.mu.Unlock()
			t.flush()
		})
	}
	return t.err
}

func (t *table) Close(complete bool) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.timer != nil {
		t.timer.Stop()
	}
	if complete || len(t.held) > 0 {
		t.flush()
	}
	if t.started {
		t.write(t.border())
	}
	return t.err
}

func (t *table) cell(column *vector.Vector, i int) string {
	var text string
	if column.Type.Kind.IsBinary() && !column.IsNull(i) {
		text = fmt.Sprintf("x'%x'", column.Bytes(i))
	} else {
		text = printable(string(display.Append(nil, column, i, t.zone)))
	}
	if t.shorten && (column.Layout == vector.Strings || column.Type.Kind.IsNested()) {
		return runewidth.Truncate(text, t.maxWidth, "...")
	}
	return text
}

// printable escapes what would break a line or command the terminal.
func printable(text string) string {
	if utf8.ValidString(text) && !strings.ContainsFunc(text, unicode.IsControl) {
		return text
	}
	var escaped strings.Builder
	for _, r := range text {
		if unicode.IsControl(r) {
			escaped.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		} else {
			escaped.WriteRune(r)
		}
	}
	return escaped.String()
}

// flush prints the held rows. A column widens for good when a later value needs more room.
func (t *table) flush() {
	t.measure(t.header)
	for _, cells := range t.held {
		t.measure(cells)
	}
	var text strings.Builder
	if !t.started {
		text.WriteString(t.border())
		t.line(&text, t.header)
		if len(t.held) > 0 {
			text.WriteString(t.border())
		}
	}
	for _, cells := range t.held {
		t.line(&text, cells)
	}
	t.started, t.held = true, t.held[:0]
	t.write(text.String())
}

// measure leaves out what exceeds maxWidth, so that one huge value does not pad every other row.
func (t *table) measure(cells []string) {
	for c, cell := range cells {
		t.widths[c] = max(t.widths[c], min(runewidth.StringWidth(cell), t.maxWidth))
	}
}

func (t *table) line(text *strings.Builder, cells []string) {
	for c, cell := range cells {
		pad := runewidth.FillRight
		if t.result.Columns[c].Type.Kind.IsNumeric() {
			pad = runewidth.FillLeft
		}
		text.WriteString("| " + pad(cell, t.widths[c]) + " ")
	}
	text.WriteString("|\n")
}

func (t *table) border() string {
	var text strings.Builder
	for _, width := range t.widths {
		text.WriteString("+" + strings.Repeat("-", width+2))
	}
	return text.String() + "+\n"
}

func (t *table) write(text string) {
	if t.err == nil {
		_, t.err = io.WriteString(t.w, text)
	}
}
