package operator

import (
	"github.com/runnel-sql/runnel/internal/display"
	"github.com/runnel-sql/runnel/vector"
)

// RowText shows a row as `+I[1, a]`. It stands in for the bytes of a bad record that has none any more.
func RowText(b *vector.Batch, row int) []byte { return display.AppendRow(nil, b, row, nil) }
