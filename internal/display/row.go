package display

import (
	"github.com/runnel-sql/runnel/internal/calendar"
	"github.com/runnel-sql/runnel/vector"
)

// AppendRow writes a row of b as Flink prints it: `+I[1, a]`.
func AppendRow(dst []byte, b *vector.Batch, row int, zone *calendar.Zone) []byte {
	dst = append(append(dst, b.Kind(row).String()...), '[')
	for c, column := range b.Columns {
		if c > 0 {
			dst = append(dst, ", "...)
		}
		dst = Append(dst, column, row, zone)
	}
	return append(dst, ']')
}
