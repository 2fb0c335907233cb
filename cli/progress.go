package cli

import (
	"fmt"
	"strconv"
	"time"

	"github.com/runnel-sql/runnel/internal/job"
)

func progressText(title string, p job.Progress, elapsed time.Duration) string {
	if p.Fault != "" {
		return title + ": waiting to restart"
	}
	text := fmt.Sprintf("%s: read %s, %s", title, rows(p.RowsRead), rate(p.RowsRead, elapsed))
	if p.Done >= 0 {
		text += fmt.Sprintf(", %d%%", int(100*p.Done))
	}
	return text
}

func summary(title string, p job.Progress, elapsed time.Duration, stopped bool) string {
	if stopped {
		title += " (stopped)"
	}
	text := fmt.Sprintf("%s: %s from %s read, in %.2f s", title, rows(p.RowsWritten), grouped(p.RowsRead), elapsed.Seconds())
	if elapsed >= progressInterval {
		text += " (" + rate(p.RowsRead, elapsed) + ")"
	}
	return text
}

func rate(count int64, elapsed time.Duration) string {
	return grouped(int64(float64(count)/max(elapsed, time.Millisecond).Seconds())) + " rows/s"
}

func rows(count int64) string {
	if count == 1 {
		return "1 row"
	}
	return grouped(count) + " rows"
}

// grouped writes a count with commas between thousands.
func grouped(count int64) string {
	if count < 1000 {
		return strconv.FormatInt(count, 10)
	}
	return fmt.Sprintf("%s,%03d", grouped(count/1000), count%1000)
}
