package runtime

import (
	"fmt"

	"github.com/runnel-sql/runnel/connector"
	"github.com/runnel-sql/runnel/internal/operator"
	"github.com/runnel-sql/runnel/vector"
)

// lane is where a chain of plain calls starts: a worker of a source, or a partition of a stage.
// It has its own instances of the stateless nodes up to the next stages.
type lane struct {
	// route picks the writer of a sink that has no keys, or is anyRoute.
	route int
	// worker is nil in the lane of a partition.
	worker *worker
}

// anyRoute is the route of rows whose order does not matter.
const anyRoute = -1

// fanOut hands a batch to each consumer in turn.
type fanOut []operator.Stateless

func (f fanOut) Emit(b *vector.Batch) error {
	if b.Len == 0 {
		return nil
	}
	for _, consumer := range f {
		if err := consumer.Process(b); err != nil {
			return err
		}
	}
	return nil
}

// wire connects the clocks, and makes every operator, so that a refusal comes before any reading.
func (e *Execution) wire() error {
	for _, s := range e.sources {
		if err := e.connectClock(s.node, &s.clock, &s.head, s); err != nil {
			return err
		}
		if err := s.makeWorkers(); err != nil {
			return err
		}
	}
	return e.eachStage(func(s *stage) error {
		if err := e.connectClock(s.node, &s.clock, &s.head, nil); err != nil {
			return err
		}
		return s.makeOperators()
	})
}

// connectClock tells the stages that follow node which clock their rows from h go by.
func (e *Execution) connectClock(node *Node, c *clock, h *head, from *source) error {
	if node.Watermark != nil {
		if from == nil {
			return fmt.Errorf("%s: a watermark cannot follow a join or an aggregate", node.Name)
		}
		c = &from.eventTimeOf(node).clock
	}
	for _, next := range e.consumers[node] {
		if s := e.stages[next.to]; s != nil {
			s.addFeed(next.input, c)
			h.feeds = append(h.feeds, feed{s, next.input})
		} else if err := e.connectClock(next.to, c, h, from); err != nil {
			return err
		}
	}
	return nil
}

// outputOf makes a lane's instances of what follows node, whose input goes by the clock c.
func (e *Execution) outputOf(node *Node, l *lane, c *clock) (fanOut, error) {
	if node.Watermark != nil {
		c = &l.worker.source.eventTimeOf(node).clock
	}
	var out fanOut
	for _, next := range e.consumers[node] {
		if s := e.stages[next.to]; s != nil {
			out = append(out, newExchange(s, next.input, l))
			continue
		}
		following, err := e.outputOf(next.to, l, c)
		if err != nil {
			return nil, err
		}
		var instance operator.Stateless
		switch {
		case next.to.Watermark != nil:
			instance, err = newAssigner(next.to, l.worker, e.contextOf(next.to, following))
		case next.to.Stateless != nil:
			ctx := e.contextOf(next.to, following)
			ctx.CurrentWatermark = c.time.Load
			instance, err = next.to.Stateless(ctx)
		default:
			out = append(out, following...)
			continue
		}
		if err != nil {
			return nil, err
		}
		out = append(out, instance)
	}
	return out, nil
}

func (e *Execution) contextOf(node *Node, out operator.Emitter) *operator.Context {
	return &operator.Context{
		Out:       out,
		BatchRows: e.BatchRows,
		Reject:    e.rejectFor(node),
		Late:      func(b *vector.Batch, rows []int32) error { return e.Late(node, b, rows) },
		Watermark: e.From.of(node).Watermark,
	}
}

func (e *Execution) rejectFor(node *Node) connector.Reject {
	return func(record *connector.BadRecord) error { return e.Reject(node, record) }
}
