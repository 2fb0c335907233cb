package operator

import (
	"github.com/runnel-sql/runnel/internal/display"
	"github.com/runnel-sql/runnel/vector"
)

// RowText shows a row as `+I[1, a]`. It stands in for the bytes of a bad record that has none any more.
func RowText(b *vector.Batch, row int) []byte {
	text := append([]byte(b.Kind(row).String()), '[')
	for c, column := range b.Columns {
		if c > 0 {
			text = append(text, ", "...)
		}
		text = display.Append(text, column, row, nil)
	}
	return append(text, ']')
}
