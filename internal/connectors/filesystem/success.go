package filesystem

import (
	"cmp"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/runnel-sql/runnel/internal/calendar"
	"github.com/runnel-sql/runnel/internal/disk"
	"github.com/runnel-sql/runnel/option"
)

var (
	successPolicy = option.Enum("sink.partition-commit.policy.kind", "success-file").
			Doc("Set it to write an empty file into each partition that is complete.")
	successName = option.String("sink.partition-commit.success-file.name").Default("_SUCCESS").
			Doc("The name of that file.")
	successTrigger = option.Enum("sink.partition-commit.trigger", "process-time", "partition-time").Default("process-time").
			Doc("Whether the delay runs on the clock from a partition's first commit, or on the watermark from its time.")
	successDelay = option.Duration("sink.partition-commit.delay").Default("0 s").
			Doc("How long after that a partition is complete.")
	successZone = option.New("sink.partition-commit.watermark-time-zone", "time zone", calendar.LoadZone).Default("UTC").
			Doc("The zone of partition times. Set it if the watermark is on a TIMESTAMP_LTZ column.")
	timePattern = option.String("partition.time-extractor.timestamp-pattern").
			Doc("A partition's time, with $key for each key's value, as in '$day $hour:00:00'. By default, the first key.")
	timeFormatter = option.String("partition.time-extractor.timestamp-formatter").
			Doc("The layout of that time, in yyyy, MM, dd, HH, mm and ss. By default 'yyyy-MM-dd', perhaps with ' HH:mm:ss'.")
)

// successRule decides when a partition is complete.
type successRule struct {
	name        string
	delay       int64
	onWatermark bool
	zone        *time.Location
	pattern     string
	layouts     []string
	// keys has the longest first, so that $day is not taken for the start of $day_part.
	keys []string
}

func newSuccessRule(l location) (*successRule, error) {
	if _, given := successPolicy.Lookup(l.Options); !given {
		return nil, nil
	}
	rule := &successRule{
		name:        successName.Get(l.Options),
		delay:       successDelay.Get(l.Options).Microseconds(),
		onWatermark: successTrigger.Get(l.Options) == "partition-time" && len(l.PartitionKeys) > 0,
		zone:        successZone.Get(l.Options),
		layouts:     []string{"2006-1-2 15:4:5", "2006-1-2"},
		keys:        slices.SortedFunc(slices.Values(l.PartitionKeys), func(a, b string) int { return len(b) - len(a) }),
	}
	if !filepath.IsLocal(rule.name) || rule.name != filepath.Base(rule.name) || rule.name == "." {
		return nil, successName.Errorf("expected a file name without slashes")
	}
	if rule.onWatermark {
		rule.pattern = cmp.Or(timePattern.Get(l.Options), "$"+l.PartitionKeys[0])
	}
	if formatter, given := timeFormatter.Lookup(l.Options); given {
		layout := strings.NewReplacer("yyyy", "2006", "MM", "01", "dd", "02", "HH", "15", "mm", "04", "ss", "05", "'T'", "T").Replace(formatter)
		if strings.Trim(layout, "0123456-/:._ T") != "" {
			return nil, timeFormatter.Errorf("only yyyy, MM, dd, HH, mm, ss, 'T' and separators are supported")
		}
		rule.layouts = []string{layout}
	}
	return rule, nil
}

// timeOf returns the time that a partition's values spell.
func (r *successRule) timeOf(folder string) (int64, error) {
	var replacements []string
	for _, key := range r.keys {
		value, _ := escapedValue(folder, key)
		replacements = append(replacements, "$"+key, unescape(value))
	}
	text := strings.NewReplacer(replacements...).Replace(r.pattern)
	for _, layout := range r.layouts {
		if t, err := time.ParseInLocation(layout, text, r.zone); err == nil {
			return t.UnixMicro(), nil
		}
	}
	return 0, fmt.Errorf("the partition's time '%s' is not a timestamp; see the options '%s' and '%s'",
		text, timePattern.Key(), timeFormatter.Key())
}

// markSuccess adds the partitions just written to those that wait, writes the success files that
// are due, and reports whether there were any.
func (w *writing) markSuccess(written []string, watermark int64) (marked bool, err error) {
	rule := w.success
	if rule == nil {
		return false, nil
	}
	now := time.Now().UnixMicro()
	for _, folder := range written {
		if rule.onWatermark {
			w.ledger.Waiting[folder], _ = rule.timeOf(folder) // The writer has checked it.
		} else if _, waiting := w.ledger.Waiting[folder]; !waiting {
			w.ledger.Waiting[folder] = now - 1
		}
	}
	if rule.onWatermark || watermark == math.MaxInt64 {
		now = watermark
	}
	for folder, since := range w.ledger.Waiting {
		if since+rule.delay >= now {
			continue
		}
		if err := disk.IgnoreMissing(disk.WriteFile(w.disk, filepath.Join(w.path, folder, rule.name), nil)); err != nil {
			return false, err
		}
		delete(w.ledger.Waiting, folder)
		marked = true
	}
	return marked, nil
}
