package runtime

import (
	"context"

	"github.com/runnel-sql/runnel/connector"
	"github.com/runnel-sql/runnel/internal/operator"
	"github.com/runnel-sql/runnel/internal/state"
	"github.com/runnel-sql/runnel/vector"
)

// sinkWriter lets a writer stand in a partition like any operator.
type sinkWriter struct {
	ctx    context.Context
	writer connector.Writer
	reject connector.Reject
}

func (w *sinkWriter) Process(_ int, b *vector.Batch, _ *state.Keys) error {
	return w.writer.Write(w.ctx, b, w.reject)
}

func (s *stage) openSink() (err error) {
	e := s.e
	load := e.LoadOf(s.node, e.graph.Batch, e.From)
	load.Writers = len(s.partitions)
	if s.writing, err = s.node.Sink.Sink.Open(e.ctx, load); err != nil {
		s.writing = nil
		return err
	}
	for i, p := range s.partitions {
		writer, err := s.writing.NewWriter(i)
		if err != nil {
			return err
		}
		p.operator = &sinkWriter{e.ctx, writer, e.rejectFor(s.node)}
	}
	return nil
}

// LoadOf describes what a sink is to write, going on from a snapshot or from nil.
func (o *Options) LoadOf(node *Node, batch bool, from *Snapshot) connector.Load {
	load := connector.Load{
		Metadata: node.Sink.Metadata, Changes: node.Inputs[0].From.Changes, Batch: batch, Writers: 1,
		Pending: from.of(node).Pending, Stdout: o.Stdout, Notify: o.Notify,
	}
	load.ID, load.Dir = o.Place(node)
	if from != nil {
		load.Checkpoint = from.Number
	}
	return load
}

func (s *stage) prepare(checkpoint int64, last bool) ([][]byte, error) {
	inputs := s.combineInputs()
	watermark := inputs.time()
	if s.clock.ended.Load() {
		watermark = operator.EndOfTime
	}
	prepared := make([][]byte, len(s.partitions))
	err := s.e.inParallel(len(prepared), len(prepared), func(i int) (err error) {
		writer := s.partitions[i].operator.(*sinkWriter).writer
		if timed, ok := writer.(connector.Timed); ok {
			timed.Advance(watermark)
		}
		prepared[i], err = writer.Prepare(s.e.ctx, checkpoint, last)
		return err
	})
	var pending [][]byte
	for _, each := range prepared {
		if each != nil {
			pending = append(pending, each)
		}
	}
	return pending, err
}
