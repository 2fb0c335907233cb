// Package inbox makes a source that can be replayed out of one that cannot: messages are written to
// a local log before they are acknowledged, and stay there until a checkpoint has covered them.
package inbox

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/runnel-sql/runnel/connector"
	"github.com/runnel-sql/runnel/internal/connectors/message"
	"github.com/runnel-sql/runnel/internal/disk"
	"github.com/runnel-sql/runnel/internal/stored"
)

const (
	positionVersion = 1
	chunkBytes      = 256 << 10
	// backlogBytes is how much may wait to be read before Add waits too.
	backlogBytes = 32 << 20
	// entryOverheadBytes counts a waiting entry's own memory.
	entryOverheadBytes = 48
)

// ErrClosed is what Add returns once the job has stopped reading.
var ErrClosed = errors.New("the job is stopping")

// Feed starts giving messages to an inbox, and returns what stops it.
type Feed func(in *Inbox) (stop func(), err error)

// Inbox is a connector.Reading with one endless split.
type Inbox struct {
	id       string
	scan     connector.Scan
	decoders *message.Pool[connector.Decoder]
	feed     Feed
	stop     func()
	// log is nil if the job cannot resume.
	log *log

	// position is the number of the next entry to read. Those below replayEnd are from earlier runs,
	// and come from the disk.
	position, replayEnd int64
	replay              cursor

	mu      sync.Mutex // guards the rest
	changed sync.Cond
	// open gathers the messages that come while another group is being written.
	open    *group
	writing bool
	queue   [][]byte
	// backlog is the size of all that has been added and not read.
	backlog int
	err     error
}

// group is entries that share one write and sync.
type group struct {
	frames  []byte
	entries [][]byte
	done    bool
}

// Open returns a reading whose split, called id, runs the feed.
func Open(ctx context.Context, id string, scan connector.Scan, decoders *message.Pool[connector.Decoder], feed Feed) (*Inbox, error) {
	in := &Inbox{id: id, scan: scan, decoders: decoders, feed: feed, open: &group{}}
	in.changed.L = &in.mu
	if scan.Dir == "" {
		return in, nil
	}
	var err error
	in.log, err = openLog(disk.From(ctx), scan.Dir, scan.Notify)
	return in, err
}

// Add returns nil once the messages are safe to acknowledge. While the job is far behind it waits, until ctx ends.
func (in *Inbox) Add(ctx context.Context, messages ...Message) error {
	defer context.AfterFunc(ctx, func() { in.Fail(nil) })()
	in.mu.Lock()
	defer in.mu.Unlock()
	for in.backlog >= backlogBytes && in.err == nil {
		if err := ctx.Err(); err != nil {
			return err
		}
		in.changed.Wait()
	}
	g := in.open
	for _, m := range messages {
		frame := m.frame()
		g.frames, g.entries = append(g.frames, frame...), append(g.entries, frame[stored.FrameHeaderBytes:])
		in.backlog += len(frame) - stored.FrameHeaderBytes + entryOverheadBytes
	}
	for !g.done && in.err == nil {
		if in.writing {
			in.changed.Wait()
		} else {
			in.write()
		}
	}
	if g.done {
		return nil
	}
	return in.err
}

// write is called with the lock held, and gives it up meanwhile.
func (in *Inbox) write() {
	g := in.open
	in.open, in.writing = &group{}, true
	in.mu.Unlock()
	var err error
	if in.log != nil {
		err = in.log.append(g.frames, len(g.entries))
	}
	in.mu.Lock()
	if g.done = err == nil; g.done {
		in.queue = append(in.queue, g.entries...)
	} else {
		in.err = cmp.Or(in.err, fmt.Errorf("keeping received messages: %w", err))
	}
	in.writing = false
	in.changed.Broadcast()
	in.mu.Unlock()
	in.scan.Wake()
	in.mu.Lock()
}

// Fail makes the job's next read, and every Add, return err, unless that is nil or another came first.
func (in *Inbox) Fail(err error) {
	in.mu.Lock()
	in.err = cmp.Or(in.err, err)
	in.changed.Broadcast()
	in.mu.Unlock()
	in.scan.Wake()
}

// Splits implements connector.Reading.
func (in *Inbox) Splits(context.Context) ([]connector.Split, error) {
	return []connector.Split{{ID: in.id, Endless: true, Open: in.openSplit}}, nil
}

func (in *Inbox) openSplit(_ context.Context, position []byte) (_ connector.SplitReader, err error) {
	if position != nil {
		if err := stored.Decode(position, positionVersion, &in.position); err != nil {
			return nil, fmt.Errorf("the position of %s: %w", in.id, err)
		}
	}
	if in.log != nil {
		if position == nil && len(in.log.starts) > 0 {
			in.position = in.log.starts[0]
		}
		if in.log.next < in.position {
			in.scan.Notify(fmt.Sprintf("the log of %s ends before the checkpoint does; any messages received after the checkpoint are lost", in.id))
			in.log.next = in.position
		}
		in.replay.log, in.replayEnd = in.log, in.log.next
	}
	if in.stop, err = in.feed(in); err != nil {
		return nil, err
	}
	return reader{in}, nil
}

// Acknowledge implements connector.Acknowledging.
func (in *Inbox) Acknowledge(_ context.Context, positions map[string][]byte) error {
	var position int64
	if in.log == nil || positions[in.id] == nil {
		return nil
	}
	if err := stored.Decode(positions[in.id], positionVersion, &position); err != nil {
		return err
	}
	return in.log.trim(position)
}

// Close implements connector.Reading.
func (in *Inbox) Close() error {
	in.mu.Lock()
	in.err = ErrClosed
	for in.changed.Broadcast(); in.writing; {
		in.changed.Wait()
	}
	in.mu.Unlock()
	if in.stop != nil {
		in.stop()
	}
	if in.replay.close(); in.log == nil {
		return nil
	}
	return in.log.close()
}

type reader struct{ *Inbox }

func (r reader) Position() []byte { return stored.Encode(positionVersion, r.position) }
func (r reader) Close() error     { return nil }

func (r reader) Read(context.Context) (connector.Chunk, error) {
	take := r.takeQueued
	if r.position < r.replayEnd {
		take = r.takeLogged
	}
	entries, err := take()
	if err != nil {
		return nil, err
	}
	c := &chunk{decoders: r.decoders, scan: &r.scan, entries: entries, number: r.position}
	r.position += int64(len(entries))
	return c, nil
}

func (r reader) takeLogged() (entries [][]byte, err error) {
	for number, size := r.position, 0; number < r.replayEnd && size < chunkBytes; number++ {
		entry, err := r.replay.read(number)
		if err != nil {
			return nil, err
		}
		entries, size = append(entries, entry), size+len(entry)+entryOverheadBytes
	}
	return entries, nil
}

// takeQueued gives what has been acknowledged before any failure, as it may be in no log.
func (r reader) takeQueued() ([][]byte, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	switch {
	case len(r.queue) > 0:
	case r.backlog > 0 && r.err == nil:
		return nil, connector.ErrFetching
	default:
		return nil, cmp.Or(r.err, connector.ErrCaughtUp)
	}
	taken, size := 0, 0
	for ; taken < len(r.queue) && size < chunkBytes; taken++ {
		size += len(r.queue[taken]) + entryOverheadBytes
	}
	entries := r.queue[:taken:taken]
	r.queue, r.backlog = r.queue[taken:], r.backlog-size
	r.changed.Broadcast()
	return entries, nil
}
