package inbox

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/runnel-sql/runnel/connector"
	ct "github.com/runnel-sql/runnel/internal/connectors/connectortest"
	"github.com/runnel-sql/runnel/internal/connectors/message"
	"github.com/runnel-sql/runnel/internal/disk"
	"github.com/runnel-sql/runnel/option"
	"github.com/runnel-sql/runnel/types"
)

// fed is a source that tests add messages to.
type fed struct {
	connector.Source
	table *connector.Table
	disk  disk.FS
}

func (s fed) Open(ctx context.Context, scan connector.Scan) (connector.Reading, error) {
	decoders, err := message.NewPool(func() (connector.Decoder, error) {
		return message.NewCodec(s.table, "format", s.table.Columns).Decoder(scan, scan.Columns)
	})
	if err != nil {
		return nil, err
	}
	return Open(disk.With(ctx, s.disk), "fed", scan, decoders, func(*Inbox) (func(), error) { return func() {}, nil })
}

func open(t *testing.T, fsys disk.FS, dir string, positions map[string][]byte) (*Inbox, *ct.Reader, error) {
	c := &connector.Connector{
		Name: "fed", Options: option.Spec{option.String("format")}, FormatKeys: []string{"format"},
		Source: func(table *connector.Table) (connector.Source, error) { return fed{table: table, disk: fsys}, nil },
	}
	table := ct.Table(t, c, []types.Field{ct.Field("id", types.Int)}, "format", "json")
	r, err := ct.Read(t, c, table, connector.Scan{Dir: dir}, positions)
	if err != nil {
		return nil, nil, err
	}
	return r.Reading.(*Inbox), r, nil
}

func mustOpen(t *testing.T, dir string, positions map[string][]byte) (*Inbox, *ct.Reader) {
	in, r, err := open(t, &disk.Faulty{}, dir, positions)
	ct.Check(t, err)
	return in, r
}

func numbered(id, padding int) Message {
	return Message{"here", fmt.Appendf(nil, `{"id":%d}%s`, id, strings.Repeat(" ", padding))}
}

func wantRest(t *testing.T, r *ct.Reader, want ...string) {
	t.Helper()
	rows, err := r.CatchUp()
	ct.Check(t, err)
	ct.WantRows(t, rows, want...)
}

func TestConcurrentMessagesAreReadAndReplayedOnce(t *testing.T) {
	dir := t.TempDir()
	in, r := mustOpen(t, dir, nil)
	var want []string
	var adding sync.WaitGroup
	for id := range 300 {
		want = append(want, fmt.Sprint(id))
		adding.Go(func() {
			if err := in.Add(t.Context(), numbered(id, 2000)); err != nil {
				t.Error(err)
			}
		})
	}
	adding.Wait()
	first, err := r.Take(1)
	ct.Check(t, errors.Join(err, r.Close()))
	_, r = mustOpen(t, dir, r.Positions)
	rest, err := r.CatchUp()
	ct.Check(t, err)
	ct.WantRows(t, append(first, rest...), want...)
}

func TestAcknowledgedMessagesSurviveACrashAtEveryDiskOperation(t *testing.T) {
	for n, failed := int64(1), true; failed; n++ {
		dir, faulty := filepath.Join(t.TempDir(), "log"), &disk.Faulty{FailAt: n, Lasting: true}
		in, r, err := open(t, faulty, dir, nil)
		var want []string
		// A sender repeats what was not acknowledged, so that may come twice.
		for id := 0; err == nil && id < 3; id++ {
			if err = in.Add(t.Context(), numbered(id, 0)); err == nil {
				want = append(want, fmt.Sprint(id))
			} else if _, readErr := r.CatchUp(); !errors.Is(readErr, syscall.ENOSPC) {
				t.Errorf("fault %d: the job got %v", n, readErr)
			}
		}
		failed = faulty.Failed()
		in, _ = mustOpen(t, dir, nil)
		ct.Check(t, errors.Join(in.Add(t.Context(), numbered(9, 0)), in.Close()))
		_, r = mustOpen(t, dir, nil)
		rows, err := r.CatchUp()
		ct.Check(t, err)
		if extra := len(rows) - len(want); extra != 1 && extra != 2 || rows[len(rows)-1] != "9" {
			t.Fatalf("fault %d: got %q after acknowledging %q", n, rows, want)
		}
		ct.WantRows(t, rows[:len(want)], want...)
	}
}

func TestBacklogIsBoundedAndCheckpointsFreeTheDisk(t *testing.T) {
	dir := t.TempDir()
	in, r := mustOpen(t, dir, nil)
	ct.Check(t, errors.Join(in.Add(t.Context(), numbered(1, segmentBytes)), in.Add(t.Context(), numbered(2, backlogBytes-segmentBytes))))
	impatient, cancel := context.WithCancel(t.Context())
	go cancel()
	if err := in.Add(impatient, numbered(3, 0)); !errors.Is(err, context.Canceled) {
		t.Errorf("a full inbox gave %v", err)
	}
	wantRest(t, r, "1", "2")
	ct.Check(t, errors.Join(in.Add(t.Context(), numbered(4, 0)), in.Acknowledge(t.Context(), r.Positions), r.Close()))
	if segments, _ := os.ReadDir(dir); len(segments) != 1 {
		t.Errorf("the log has %v", segments)
	}
	_, r = mustOpen(t, dir, r.Positions)
	wantRest(t, r, "4")
}

func TestDamagedEarlierSegmentIsAnError(t *testing.T) {
	dir := t.TempDir()
	for id := range 2 {
		in, r := mustOpen(t, dir, nil)
		ct.Check(t, errors.Join(in.Add(t.Context(), numbered(id, 0)), r.Close()))
	}
	in, r := mustOpen(t, dir, nil)
	ct.Check(t, os.Truncate(in.log.path(0), 20))
	_, err := r.CatchUp()
	ct.WantError(t, err, "cut short or damaged")
}
