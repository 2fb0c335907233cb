package parquet

import (
	"bytes"
	"errors"
	"io"

	"github.com/parquet-go/parquet-go"

	"github.com/runnel-sql/runnel/internal/format/physical"
	"github.com/runnel-sql/runnel/types"
	"github.com/runnel-sql/runnel/vector"
)

var errInconsistent = errors.New("the columns of a row group do not agree on its rows")

// level is a ROW or list above a leaf.
type level struct {
	*shape
	// child is the index, in the level's vector, of the next one down.
	child int
	// builds is true for the one leaf whose levels make this vector.
	builds bool
	vector *vector.Vector
}

// leaf reads one column chunk into its vector, and those above it that it builds.
type leaf struct {
	source *parquet.Column
	name   string
	column int
	levels []level
	// convert is nil if only the levels are wanted.
	convert converter
	t       types.Type

	pages         parquet.Pages
	page          parquet.Page
	repeats, defs []byte
	// at of count entries have been read from the page, and taken of its values.
	at, count, taken   int
	dictionary, values values
}

// nextPage reports whether there is one.
func (l *leaf) nextPage() (bool, error) {
	l.releasePage()
	page, err := l.pages.ReadPage()
	if errors.Is(err, io.EOF) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	l.page, l.repeats, l.defs = page, page.RepetitionLevels(), page.DefinitionLevels()
	l.at, l.count, l.taken = 0, int(page.NumValues()), 0
	if l.convert != nil {
		l.convertPage(page, l.count-int(page.NumNulls()))
	}
	return true, nil
}

func (l *leaf) convertPage(page parquet.Page, present int) {
	if l.values.Vector == nil {
		l.values.Vector = vector.New(l.t)
	}
	l.values.Reset()
	clear(l.values.faults)
	if present == 0 {
		return
	}
	dictionary, data := page.Dictionary(), page.Data()
	if dictionary == nil {
		l.convert(&l.values, data, present)
		return
	}
	if l.dictionary.Vector == nil {
		l.dictionary.Vector = vector.New(l.t)
		l.convert(&l.dictionary, dictionary.Page().Data(), dictionary.Len())
	}
	indexes := data.Int32()[:present]
	if l.values.Gather(l.dictionary.Vector, indexes); len(l.dictionary.faults) == 0 {
		return
	}
	l.values.faults = map[int]error{}
	for i, index := range indexes {
		if fault := l.dictionary.faults[int(index)]; fault != nil {
			l.values.faults[i] = fault
		}
	}
}

func (l *leaf) releasePage() {
	if l.page != nil {
		parquet.Release(l.page)
		l.page = nil
	}
}

// read appends the next rows, and notes in faults those with a value that does not fit.
func (l *leaf) read(out *vector.Batch, rows int, faults map[int]error) error {
	v := out.Columns[l.column]
	for i := range l.levels {
		if l.levels[i].vector = v; l.levels[i].child >= 0 {
			v = v.Children[l.levels[i].child]
		}
	}
	// A row ends only where the next begins, which may be in a later page.
	for begun := 0; ; {
		if l.at == l.count {
			if more, err := l.nextPage(); err != nil || !more && begun == rows {
				return err
			} else if !more {
				return errInconsistent
			}
		}
		if len(l.levels) == 0 && len(l.values.faults) == 0 {
			n := min(rows-begun, l.count-l.at)
			if l.readFlat(v, n); begun+n == rows {
				return nil
			}
			begun += n
		} else if begun = l.readNested(v, begun, rows, faults); l.at < l.count {
			return nil
		}
	}
}

func (l *leaf) readFlat(v *vector.Vector, n int) {
	for end := l.at + n; l.at < end; {
		run := end - l.at
		if len(l.defs) > 0 {
			if null := bytes.IndexByte(l.defs[l.at:end], 0); null >= 0 {
				run = null
			}
		}
		v.AppendRange(l.values.Vector, l.taken, l.taken+run)
		for l.at, l.taken = l.at+run, l.taken+run; l.at < end && l.defs[l.at] == 0; l.at++ {
			v.AppendNull()
		}
	}
}

// readNested reads to the page's end or the start of one row too many, and returns the rows begun.
func (l *leaf) readNested(v *vector.Vector, begun, rows int, faults map[int]error) int {
	present := byte(l.source.MaxDefinitionLevel())
	for ; l.at < l.count; l.at++ {
		var repeat, def byte
		if len(l.repeats) > 0 {
			repeat = l.repeats[l.at]
		}
		if len(l.defs) > 0 {
			def = l.defs[l.at]
		}
		if repeat == 0 {
			if begun == rows {
				break
			}
			begun++
		}
		switch {
		case !l.buildLevels(repeat, def) || l.convert == nil:
		case def < present:
			v.AppendNull()
		default:
			if len(l.values.faults) > 0 && l.values.faults[l.taken] != nil {
				faults[begun-1] = physical.Within(l.name, l.values.faults[l.taken])
			}
			v.AppendRow(l.values.Vector, l.taken)
			l.taken++
		}
	}
	return begun
}

// buildLevels applies one entry to the vectors above the leaf, and reports whether it reaches the leaf.
func (l *leaf) buildLevels(repeat, def byte) bool {
	// An entry makes a new value at each level below the list that it repeats.
	starts := repeat == 0
	for i := range l.levels {
		level := &l.levels[i]
		if starts && level.builds {
			level.begin(def < level.defined)
		}
		if level.kind == types.Row {
			continue
		}
		if def <= level.defined {
			return false
		}
		if starts = starts || repeat == level.repeated; starts && level.builds {
			level.vector.Spans[len(level.vector.Spans)-1].End++
		}
	}
	return true
}

// begin adds a row or an empty list. The leaves below add what it holds.
func (l *level) begin(null bool) {
	v := l.vector
	if null {
		v.Nulls = append(append(v.Nulls, make([]bool, v.Len()-len(v.Nulls))...), true)
	}
	if l.kind == types.Row {
		v.RowCount++
		return
	}
	end := elements(v)
	v.Spans = append(v.Spans, vector.Span{Start: end, End: end})
}

func elements(list *vector.Vector) uint32 {
	if len(list.Spans) == 0 {
		return 0
	}
	return list.Spans[len(list.Spans)-1].End
}

// complete fills the fields that the file lacks with NULLs, and checks that v has n rows throughout.
func complete(v *vector.Vector, n int) error {
	if v.Len() == 0 {
		for range n {
			v.AppendNull()
		}
	}
	if v.Len() != n {
		return errInconsistent
	}
	if v.Layout == vector.Lists {
		n = int(elements(v))
	}
	for _, child := range v.Children {
		if err := complete(child, n); err != nil {
			return err
		}
	}
	return nil
}
