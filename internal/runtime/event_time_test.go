package runtime

import (
	"slices"
	"testing"
	"time"

	"github.com/runnel-sql/runnel/connector"
	"github.com/runnel-sql/runnel/internal/operator"
)

func TestOnEventHoldsAcrossChunksForAnOperatorThatTakesAnyOrder(t *testing.T) {
	p := probe{unordered: true}
	var chunks [][]int64
	var want []int64
	for at := int64(30); at < 3000; at += 30 {
		chunks, want = append(chunks, []int64{at}, []int64{at - 5}), append(want, at-5)
	}
	err := p.open(t, Watermark{OnEvent: true}, nil, partitions{chunks: [][][]int64{chunks}}).Run()
	if err != nil || !slices.Equal(p.late, want) {
		t.Errorf("late rows %v, want %v; error %v", p.late, want, err)
	}
}

func TestAlignedSplitsGoOnFromACheckpoint(t *testing.T) {
	splits := map[string]SplitState{"p0": {Watermarks: map[string]int64{"timed": 99}}}
	p := probe{from: &Snapshot{Nodes: map[string]NodeState{"source": {Splits: splits}}}}
	e := p.open(t, Watermark{AlignmentGroup: "g", MaxDrift: time.Second}, nil, partitions{[][][]int64{rising(100, 5)}, true})
	runUntil(t, e, func() bool { return p.seen() == 10 })
}

func TestAQuietOperatorKeepsItsOutputWatermarkThroughARestart(t *testing.T) {
	var first probe
	e := first.open(t, Watermark{}, nil, partitions{[][][]int64{{{100}}}, true})
	runUntil(t, e, func() bool { return first.watermark.Load() == 99 })
	snapshot, err := e.Barrier(Barrier{Number: 1})
	if err != nil {
		t.Fatal(err)
	}
	second := probe{from: snapshot}
	for _, s := range second.open(t, Watermark{}, nil, partitions{}).stages {
		if got := s.clock.time.Load(); got != 99 {
			t.Errorf("the output watermark is %d", got)
		}
	}
}

func TestASourceWithNoSplitsIsIdleOnlyAfterItsTimeout(t *testing.T) {
	for timeout, want := range map[time.Duration]bool{0: false, time.Hour: false, time.Minute: true} {
		s := new(probe).open(t, Watermark{IdleTimeout: timeout}, nil, partitions{}).sources[0]
		clock := s.eventTimes[0]
		if s.combineSplits(clock); clock.clock.idle.Load() {
			t.Errorf("timeout %s: idle at once", timeout)
		}
		clock.emptySince = clock.emptySince.Add(-2 * time.Minute)
		if s.combineSplits(clock); clock.clock.idle.Load() != want {
			t.Errorf("timeout %s: idle after two minutes is not %v", timeout, want)
		}
	}
}

func TestADeletedKeyNeedsNoEventTime(t *testing.T) {
	p := probe{changes: connector.Upsert}
	err := p.open(t, Watermark{}, nil, partitions{chunks: [][][]int64{{{1}, {deletion}, {2}}}}).Run()
	if err != nil || len(p.rows) != 3 || p.watermark.Load() != operator.EndOfTime {
		t.Errorf("got %v; error %v", p.rows, err)
	}
}

func TestTheFilesOfAChangelogAreReadInOrder(t *testing.T) {
	p := probe{changes: connector.Retract}
	err := p.open(t, Watermark{}, nil, partitions{chunks: [][][]int64{rising(0, 50), rising(100, 50), rising(200, 50)}}).Run()
	if err != nil || len(p.rows) != 300 || !slices.IsSorted(p.rows) {
		t.Errorf("got %v; error %v", p.rows, err)
	}
}
