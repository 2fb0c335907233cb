package main

import (
	"bytes"
	"context"
	"flag"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"
	"golang.org/x/sync/errgroup"

	"github.com/runnel-sql/runnel/internal/harness"
	"github.com/runnel-sql/runnel/internal/job"
)

const latencyScript = `
CREATE TABLE positions (id BIGINT, latitude DOUBLE, longitude DOUBLE, speed DOUBLE) WITH (%s, 'format' = 'json');
CREATE TABLE located (id BIGINT, tile BIGINT, kmh DOUBLE)
  WITH (%s, 'format' = 'json', 'sink.delivery-guarantee' = 'at-least-once');
INSERT INTO located SELECT id, HERE_TILE(latitude, longitude, 14), speed * 3.6 FROM positions WHERE speed >= 0;`

// latency measures from the moment that an event is due to be sent until a consumer has its result.
// A sender that falls behind therefore adds to the figures, and cannot hide a stall.
func latency(flags *flag.FlagSet) func(context.Context, *bench) error {
	var l load
	flags.IntVar(&l.rate, "rate", 100_000, "events a second")
	flags.DurationVar(&l.warmUp, "warm-up", 15*time.Second, "how long to send before measuring")
	flags.DurationVar(&l.duration, "duration", 30*time.Second, "how long to measure")
	return func(ctx context.Context, b *bench) error {
		return b.withBroker(ctx, []string{"direct", "positions", "located"}, func(broker *harness.Broker) error {
			if err := l.measure(ctx, broker, "the broker alone", "direct", "direct"); err != nil {
				return err
			}
			script := fmt.Sprintf(latencyScript, broker.Table("positions"), broker.Table("located"))
			return b.beside(ctx, script, func(ctx context.Context, _ job.Home) error {
				return l.measure(ctx, broker, "through runnel", "positions", "located")
			})
		})
	}
}

// load is a schedule of events, which are numbered from 0.
type load struct {
	rate             int
	warmUp, duration time.Duration
	start            time.Time
}

func (l load) eventsIn(d time.Duration) int { return int(d.Seconds() * float64(l.rate)) }

func (l load) due(id int) time.Time {
	return l.start.Add(time.Duration(id) * time.Second / time.Duration(l.rate))
}

func (l load) measure(ctx context.Context, broker *harness.Broker, title, from, to string) error {
	latencies := make([]time.Duration, l.eventsIn(l.warmUp+l.duration))
	if len(latencies) <= l.eventsIn(l.warmUp) {
		return fmt.Errorf("no event is due in %s at %d a second", l.duration, l.rate)
	}
	ctx, cancel := context.WithTimeout(ctx, l.warmUp+l.duration+time.Minute)
	defer cancel()
	l.start = time.Now()
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return l.send(ctx, broker, from, len(latencies)) })
	group.Go(func() error { return l.receive(ctx, broker, to, latencies) })
	if err := group.Wait(); err != nil {
		return err
	}
	measured := latencies[l.eventsIn(l.warmUp):]
	slices.Sort(measured)
	at := func(share float64) float64 { return measured[int(share*float64(len(measured)-1))].Seconds() * 1000 }
	fmt.Printf("%-16s %d events at %d/s: p50 %.1f ms, p99 %.1f ms, p99.9 %.1f ms, max %.1f ms\n",
		title, len(measured), l.rate, at(0.5), at(0.99), at(0.999), at(1))
	return nil
}

const idPrefix = `{"id":`

func (l load) send(ctx context.Context, broker *harness.Broker, topic string, events int) error {
	return produce(ctx, broker, topic, events, func(id int) []byte {
		if id%64 == 0 {
			time.Sleep(time.Until(l.due(id + 63)))
		}
		value := strconv.AppendInt(append(make([]byte, 0, 80), idPrefix...), int64(id), 10)
		return append(value, `,"latitude":52.5200066,"longitude":13.4049540,"speed":13.9}`...)
	})
}

// receive notes when each event first arrives, and returns once all have.
func (l load) receive(ctx context.Context, broker *harness.Broker, topic string, latencies []time.Duration) error {
	client, err := broker.Client(kgo.ConsumeTopics(topic))
	if err != nil {
		return err
	}
	defer client.Close()
	for missing := len(latencies); missing > 0; {
		fetches := client.PollFetches(ctx)
		if err := fetches.Err(); err != nil {
			return fmt.Errorf("%d events have not arrived: %w", missing, err)
		}
		now := time.Now()
		for record := range fetches.RecordsAll() {
			digits, _, _ := bytes.Cut(bytes.TrimPrefix(record.Value, []byte(idPrefix)), []byte(","))
			id, err := strconv.Atoi(string(digits))
			if err != nil || id < 0 || id >= len(latencies) {
				return fmt.Errorf("%s is not the result of any event", record.Value)
			}
			if latencies[id] == 0 {
				latencies[id] = now.Sub(l.due(id))
				missing--
			}
		}
	}
	return nil
}
