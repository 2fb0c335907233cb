package job

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/runnel-sql/runnel/connector"
	"github.com/runnel-sql/runnel/internal/config"
	"github.com/runnel-sql/runnel/option"
)

// watchedRestarts is how often, by default, to restart a job that someone is likely to be waiting
// for: one that is bounded, or has not yet reached its sources and sinks. Others restart for ever.
const watchedRestarts = 3

func (s *Script) runWithRestarts(ctx context.Context, j *Job, f *folder) error {
	strategy := restartStrategy{settings: j.Settings, watched: true}
	for {
		stored, _ := f.insert(j.Insert)
		var err error
		if stored.Finished {
			err = s.finishCommit(ctx, j, f, stored)
		} else {
			a := s.newAttempt(ctx, j, f, stored)
			err = a.run()
			strategy.watched = strategy.watched && (j.bounded() || !a.opened && stored.Snapshot == nil)
		}
		if !connector.IsTransient(err) || ctx.Err() != nil || s.isStopped() {
			return err
		}
		delay, again := strategy.after(time.Now())
		if !again {
			return err
		}
		s.Notify(fmt.Sprintf("%v; restarting in %s", err, delay.Round(time.Millisecond)))
		j.note(func(p *Progress) { p.Restarts, p.Fault = p.Restarts+1, err.Error() })
		select {
		case <-time.After(delay):
		case <-s.stopped.Done():
			return ErrStopped
		case <-ctx.Done():
			return err
		}
	}
}

// restartStrategy follows Flink's strategies of the same names.
type restartStrategy struct {
	settings option.Values
	watched  bool
	// count is the failures that the strategy holds against the job; recent has their times.
	count  int64
	recent []time.Time
}

// after says whether, and how soon, to restart after a failure.
func (r *restartStrategy) after(now time.Time) (delay time.Duration, again bool) {
	r.count++
	switch strings.ReplaceAll(config.RestartStrategy.Get(r.settings), "-", "") {
	case "fixeddelay":
		return config.FixedDelay.Get(r.settings), r.count <= config.FixedDelayAttempts.Get(r.settings)
	case "failurerate":
		interval := config.FailureRateInterval.Get(r.settings)
		r.recent = append(slices.DeleteFunc(r.recent, func(t time.Time) bool { return now.Sub(t) > interval }), now)
		return config.FailureRateDelay.Get(r.settings), int64(len(r.recent)) <= config.FailureRateMax.Get(r.settings)
	case "exponentialdelay":
		return r.backOff(now)
	}
	return 0, false
}

func (r *restartStrategy) backOff(now time.Time) (time.Duration, bool) {
	if len(r.recent) > 0 && now.Sub(r.recent[0]) > config.BackoffReset.Get(r.settings) {
		r.count = 1
	}
	r.recent = []time.Time{now}
	attempts, limited := config.BackoffAttempts.Lookup(r.settings)
	if _, chosen := config.RestartStrategy.Lookup(r.settings); !limited && !chosen && r.watched {
		attempts, limited = watchedRestarts, true
	}
	first, longest := float64(config.BackoffInitial.Get(r.settings)), float64(config.BackoffMax.Get(r.settings))
	delay := min(first*math.Pow(config.BackoffMultiplier.Get(r.settings), float64(min(r.count-1, 100))), longest)
	delay *= 1 + config.BackoffJitter.Get(r.settings)*(2*rand.Float64()-1)
	return time.Duration(min(max(delay, first), longest)), !limited || r.count <= attempts
}
