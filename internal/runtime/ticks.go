package runtime

import "time"

const (
	tickInterval = 25 * time.Millisecond
	ticksPerTidy = 10
)

// keepTime drives what depends on the wall clock: idleness, processing time and expiry.
func (e *Execution) keepTime(done <-chan struct{}) error {
	ticker := time.NewTicker(tickInterval)
	defer ticker.Stop()
	for ticks := 1; ; ticks++ {
		select {
		case <-done:
			return nil
		case <-e.ctx.Done():
			e.wakeSources()
			return nil
		case now := <-ticker.C:
			e.wakeSources()
			if err := e.moving(func() error { return e.tick(now, ticks%ticksPerTidy == 0 && !e.graph.Batch) }); err != nil {
				return err
			}
		}
	}
}

func (e *Execution) tick(now time.Time, tidy bool) error {
	for _, s := range e.sources {
		if err := s.publishWatermarks(); err != nil {
			return err
		}
	}
	return e.eachStage(func(s *stage) error {
		for _, p := range s.partitions {
			if err := p.tick(now, tidy); err != nil {
				return err
			}
		}
		return nil
	})
}
