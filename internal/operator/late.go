package operator

import (
	"github.com/runnel-sql/runnel/internal/state"
	"github.com/runnel-sql/runnel/vector"
)

// Shift adds a duration to a time or watermark. It stops at StartOfTime and EndOfTime, and leaves them as they are.
func Shift(time, by int64) int64 {
	switch shifted := time + by; {
	case time == StartOfTime || time == EndOfTime:
		return time
	case by > 0 && shifted < time:
		return EndOfTime
	case by < 0 && shifted > time:
		return StartOfTime
	default:
		return shifted
	}
}

// LateFilter takes the late rows out of batches. The zero value is ready for use.
type LateFilter struct {
	late, onTime []int32
	batch        vector.Batch
	keys         state.Keys
}

// Filter reports the rows for which isLate is true, and returns the others, until the next call.
func (f *LateFilter) Filter(ctx *Context, b *vector.Batch, keys *state.Keys, isLate func(row int) bool) (*vector.Batch, *state.Keys, error) {
	f.late, f.onTime = f.late[:0], f.onTime[:0]
	for row := range b.Len {
		if isLate(row) {
			f.late = append(f.late, int32(row))
		} else {
			f.onTime = append(f.onTime, int32(row))
		}
	}
	if len(f.late) == 0 {
		return b, keys, nil
	}
	f.batch.Gather(b, f.onTime)
	f.keys.Gather(keys, f.onTime)
	return &f.batch, &f.keys, ctx.Late(b, f.late)
}
