package window

import (
	"github.com/runnel-sql/runnel/internal/operator"
	"github.com/runnel-sql/runnel/internal/state"
	"github.com/runnel-sql/runnel/vector"
)

// The words of a session.
const (
	startWord = iota
	endWord
	idWord
	sessionWords
)

// sessions keeps the open sessions of each key.
//
// A session's id, which is also its subkey, is the time of the row that began it. That lies within the
// session however it grows, so ids are in the order of time. A key's timer is at or before the end
// of its first session: it is not moved each time that grows, but only when it has come due.
type sessions struct {
	clock
	gap    int64
	time   TimeColumn
	owners *state.Table
	open   *state.Tree
	// join, if set, is told that the session with the id from has become part of into.
	join func(owner state.Slot, into, from int64)
	// ordered says that from must be the later of the two.
	ordered bool

	late   operator.LateFilter
	slots  []state.Slot
	ids    []int64
	isLate []bool
	joined bool
	subkey []byte
}

func (s *sessions) init(ctx *operator.Context, w Window, time TimeColumn, owner state.Layout) {
	s.clock, s.gap, s.time = newClock(ctx, w), w.Size, time
	owner.Timer = true
	s.owners = ctx.State.Table("keys", owner)
	s.open = s.owners.Tree("sessions", state.Layout{Words: sessionWords})
}

// place adds rows to sessions, and returns those that are not late, with their keys and times.
// It leaves the entry of each one's key in s.slots, and the id of its session in s.ids.
func (s *sessions) place(b *vector.Batch, keys *state.Keys) (*vector.Batch, *state.Keys, []int64, error) {
	b, keys, times, err := s.read(b, keys, s.time)
	if err != nil {
		return nil, nil, nil, err
	}
	s.slots, s.ids, s.joined = s.owners.Upsert(keys, s.slots), s.ids[:0], false
	if s.addAll(times); len(s.ids) < b.Len {
		s.forgetEmptyKeys()
		b, keys, err = s.late.Filter(s.ctx, b, keys, func(row int) bool { return s.isLate[row] })
		s.slots, times = s.owners.Find(keys, s.slots), s.wallTimes(b.Columns[s.time.Index])
	}
	for i := 0; s.joined && i < b.Len; i++ {
		s.ids[i] = s.id(s.around(s.slots[i], times[i]))
	}
	return b, keys, times, err
}

func (s *sessions) addAll(times []int64) {
	s.isLate = vector.Resized(s.isLate, len(times))
	clear(s.isLate)
	for row, t := range times {
		// Most rows fall within the last session of their key.
		if last := s.open.Last(s.slots[row]); last != state.None {
			if words := (*[sessionWords]uint64)(s.open.Words(last)); int64(words[startWord]) <= t && t <= int64(words[endWord]) {
				words[endWord] = uint64(max(int64(words[endWord]), t+s.gap))
				s.ids = append(s.ids, int64(words[idWord]))
				s.open.Touch(last)
				continue
			}
		}
		s.isLate[row] = !s.add(s.slots[row], t)
	}
}

// forgetEmptyKeys has the keys that only late rows had deleted, when the next windows close.
func (s *sessions) forgetEmptyKeys() {
	for _, owner := range s.slots {
		if s.open.Count(owner) == 0 {
			s.owners.SetTimer(owner, s.closed)
		}
	}
}

func (s *sessions) id(session state.Slot) int64 { return int64(s.open.Words(session)[idWord]) }

func (s *sessions) bounds(session state.Slot) (start, end int64) {
	words := s.open.Words(session)
	return int64(words[startWord]), int64(words[endWord])
}

// around returns the earliest session that a row at time t would touch, or None.
func (s *sessions) around(owner state.Slot, t int64) state.Slot {
	session := s.open.Last(owner)
	if session == state.None {
		return state.None
	}
	if start, _ := s.bounds(session); t < start {
		s.subkey = state.AppendOrderedInt(s.subkey[:0], t)
		if session = s.open.Floor(owner, s.subkey); session == state.None {
			session = s.open.First(owner)
		} else if _, end := s.bounds(session); end < t {
			session = s.open.Next(session)
		}
	}
	if start, end := s.bounds(session); t > end || t+s.gap < start {
		return state.None
	}
	return session
}

// add makes the sessions cover a row at time t, unless it is late: its own session would have closed,
// and it touches no open one.
func (s *sessions) add(owner state.Slot, t int64) bool {
	start, end := t, t+s.gap
	session := s.around(owner, t)
	switch {
	case session != state.None:
		oldStart, oldEnd := s.bounds(session)
		if start, end = min(start, oldStart), max(end, oldEnd); end > oldEnd {
			session, end = s.joinNext(owner, session, end)
		}
		s.open.Touch(session)
	case end <= s.closed:
		return false
	default:
		s.subkey = state.AppendOrderedInt(s.subkey[:0], t)
		session, _ = s.open.Upsert(owner, s.subkey)
		s.open.Words(session)[idWord] = uint64(t)
		s.owners.SetTimerBy(owner, end)
	}
	words := s.open.Words(session)
	words[startWord], words[endWord] = uint64(start), uint64(end)
	s.ids = append(s.ids, s.id(session))
	return true
}

// joinNext makes one of a session and the next, if by growing to end it reaches that. It returns the
// session that is left, and its end.
func (s *sessions) joinNext(owner, session state.Slot, end int64) (state.Slot, int64) {
	next := s.open.Next(session)
	if next == state.None {
		return session, end
	}
	nextStart, nextEnd := s.bounds(next)
	if end < nextStart {
		return session, end
	}
	// Moving the shorter into the longer keeps a large session from being moved again and again.
	if start, _ := s.bounds(session); !s.ordered && nextEnd-nextStart > end-start {
		session, next = next, session
	}
	if s.join != nil {
		s.join(owner, s.id(session), s.id(next))
		s.joined = true
	}
	s.open.Delete(next)
	return session, nextEnd
}

// closeEach removes the sessions that end at or before upTo, and first shows each to closing.
func (s *sessions) closeEach(upTo int64, closing func(owner, session state.Slot) error) error {
	for {
		// With one key at a time, each closing only its first session, sessions come in the order of their ends.
		due, found := s.owners.NextTimer()
		if !found || due > upTo {
			return nil
		}
		owner := s.owners.FirstDueAt(due)
		if first := s.open.First(owner); first != state.None && int64(s.open.Words(first)[endWord]) <= due {
			if err := closing(owner, first); err != nil {
				return err
			}
			s.open.Delete(first)
		}
		if first := s.open.First(owner); first != state.None {
			s.owners.SetTimer(owner, int64(s.open.Words(first)[endWord]))
		} else {
			s.owners.Delete(owner)
		}
	}
}
