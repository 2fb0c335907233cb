package match

import (
	"errors"
	"fmt"

	"github.com/runnel-sql/runnel/connector"
	"github.com/runnel-sql/runnel/internal/calendar"
	"github.com/runnel-sql/runnel/internal/expr"
	"github.com/runnel-sql/runnel/internal/operator"
	"github.com/runnel-sql/runnel/internal/syntax"
	"github.com/runnel-sql/runnel/vector"
)

// search moves the attempts of one partition through some of its rows.
type search struct {
	spec       *Spec
	ctx        *operator.Context
	conditions []*condition
	output     *output
	// lastRequired is the last variable that must have a row.
	lastRequired int

	rows       *vector.Batch
	open, next attempts

	// reached is the variable that each attempt offers the row to next, and takes says for each
	// attempt and variable whether it takes the row.
	reached, tested []int
	passed, takes   []bool
}

func newSearch(spec *Spec, ctx *operator.Context) (s *search, err error) {
	s = &search{spec: spec, ctx: ctx, open: newAttempts(len(spec.Pattern)), next: newAttempts(len(spec.Pattern))}
	for at, v := range spec.Pattern {
		c, err := newCondition(spec, ctx.State, at)
		if err != nil {
			return nil, err
		}
		if s.conditions = append(s.conditions, c); v.Min > 0 {
			s.lastRequired = at
		}
	}
	s.output, err = newOutput(spec, ctx)
	return s, err
}

// resume takes up encoded attempts, whose positions are in rows.
func (s *search) resume(rows *vector.Batch, encoded []byte) {
	s.rows = rows
	s.open.decode(encoded)
	s.output.operands.forgetRows()
	for _, c := range s.conditions {
		if c.operands != nil {
			c.operands.forgetRows()
		}
	}
}

// timeAt returns the time of a row. A NULL, which only batch mode lets through, comes first.
func timeAt(spec *Spec, b *vector.Batch, row int) int64 {
	times := b.Columns[spec.OrderBy[0].Column]
	if times.IsNull(row) {
		return operator.StartOfTime
	}
	micros, _ := calendar.At(times, row)
	return micros
}

// expiry returns the time from which no row can join an attempt.
func (s *search) expiry(a attempt) int64 {
	if s.spec.Within == 0 {
		return operator.EndOfTime
	}
	return operator.Shift(timeAt(s.spec, s.rows, a.start()), s.spec.Within)
}

// expire gives up the attempts that can take no row from now on, and releases the matches that
// waited for them. Their time is no earlier than earliest.
func (s *search) expire(now, earliest int64) error {
	for s.open.len() > 0 {
		first := s.open.at(0)
		expiry := s.expiry(first)
		if expiry > now {
			break
		}
		if expiry == operator.EndOfTime {
			expiry = timeAt(s.spec, s.rows, first.end()-1)
		}
		s.open.dropFirst(s.countBefore(first.start() + 1))
		if err := s.release(max(expiry, earliest)); err != nil {
			return err
		}
	}
	return nil
}

// countBefore returns the number of attempts that start before a row.
func (s *search) countBefore(row int) int {
	n := 0
	for n < s.open.len() && s.open.at(n).start() < row {
		n++
	}
	return n
}

// step offers a row to every open attempt, and to a new one.
func (s *search) step(row int) error {
	now := timeAt(s.spec, s.rows, row)
	if err := s.expire(now, operator.StartOfTime); err != nil {
		return err
	}
	s.open.begin(row)
	n := s.open.len()
	s.reached, s.takes = vector.Resized(s.reached, n), vector.Resized(s.takes, n*len(s.conditions))
	clear(s.takes)
	for i := range s.reached {
		s.reached[i] = s.open.at(i).variable()
	}
	for variable := range s.conditions {
		if err := s.offer(row, variable); err != nil {
			return err
		}
	}
	s.branch()
	return s.release(now)
}

// offer finds out which of the attempts that have reached a variable can give it the row, and
// moves on those that may leave the variable.
func (s *search) offer(row, variable int) error {
	v := &s.spec.Pattern[variable]
	s.tested = s.tested[:0]
	for i, reached := range s.reached {
		switch {
		case reached != variable:
		case v.Greedy || s.open.at(i).count(variable) != v.Max:
			s.tested = append(s.tested, i)
		default:
			s.reached[i]++
		}
	}
	if len(s.tested) == 0 {
		return nil
	}
	s.passed = vector.Resized(s.passed, len(s.tested))
	if err := s.reject(s.conditions[variable].test(s.rows, row, &s.open, s.tested, s.passed), row); err != nil {
		return err
	}
	for at, i := range s.tested {
		count := s.open.at(i).count(variable)
		s.takes[i*len(s.conditions)+variable] = s.passed[at] && count != v.Max
		if count >= v.Min && (!v.Greedy || !s.passed[at]) {
			s.reached[i]++
		}
	}
	return nil
}

// reject passes the failure of an expression on as that of a row.
func (s *search) reject(err error, row int) error {
	if _, ok := errors.AsType[*expr.RowError](err); !ok {
		return err
	}
	return s.ctx.Reject(&connector.BadRecord{Cause: err, Raw: operator.RowText(s.rows, row)})
}

// branch replaces each open attempt by one for each variable that takes the row.
func (s *search) branch() {
	s.next.truncate(0)
	completed := -1
	for i := range s.reached {
		a := s.open.at(i)
		if a.isComplete() {
			s.next.add(a)
			continue
		}
		for variable := a.variable(); variable < len(s.conditions) && a.start() != completed; variable++ {
			if s.takes[i*len(s.conditions)+variable] && s.extend(a, variable) {
				completed = a.start()
			}
		}
	}
	s.open, s.next = s.next, s.open
}

// extend adds to next an attempt with one more row. If that completes it, it displaces the others
// from its start.
func (s *search) extend(a attempt, variable int) (completes bool) {
	completes = variable >= s.lastRequired && a.count(variable)+1 >= s.spec.Pattern[variable].Min
	for n := s.next.len() - 1; completes && n >= 0 && s.next.at(n).start() == a.start(); n-- {
		s.next.truncate(n)
	}
	extended := s.next.add(a)
	if extended.take(variable); completes {
		extended[0] = complete
	}
	return completes
}

// release emits the matches that no open attempt precedes.
func (s *search) release(now int64) error {
	for s.open.len() > 0 && s.open.at(0).isComplete() {
		found := s.open.at(0)
		resumeAt, err := s.skipTarget(found)
		if err != nil {
			return err
		}
		if err := s.reject(s.output.operands.add(s.rows, found, now), found.end()-1); err != nil {
			return err
		}
		s.open.dropFirst(s.countBefore(resumeAt))
		if s.output.operands.batch.Len >= s.ctx.BatchRows {
			if err := s.output.flush(); err != nil {
				return err
			}
		}
	}
	return nil
}

// skipTarget returns the first row at which the next match may start.
func (s *search) skipTarget(found attempt) (int, error) {
	switch s.spec.Skip {
	case syntax.SkipToNextRow:
		return found.start() + 1, nil
	case syntax.SkipPastLastRow:
		return found.end(), nil
	}
	target, end := found.rows(s.spec.SkipTo)
	problem := "no row"
	if target < end {
		if s.spec.Skip == syntax.SkipToLast {
			target = end - 1
		}
		if target > found.start() {
			return target, nil
		}
		problem = "the match's own first row"
	}
	return 0, fmt.Errorf("MATCH_RECOGNIZE cannot skip to %s, which is %s in the match that starts with %s; use SKIP TO NEXT ROW or SKIP PAST LAST ROW",
		s.spec.Pattern[s.spec.SkipTo].Name, problem, operator.RowText(s.rows, found.start()))
}
