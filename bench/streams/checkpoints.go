package main

import (
	"context"
	"flag"
	"fmt"
	"time"

	"github.com/runnel-sql/runnel/internal/job"
)

// The bounded table is read first, and fills the state. Then one key in a hundred changes, as fast as it can.
const checkpointsScript = `
SET 'execution.checkpointing.interval' = '%[1]s';
CREATE TABLE accounts (id BIGINT, note STRING) WITH (
  'connector' = 'datagen', 'rows-per-second' = '1000000000',
  'fields.id.kind' = 'sequence', 'fields.id.start' = '1', 'fields.id.end' = '%[2]d', 'fields.note.length' = '100');
CREATE TABLE payments (id BIGINT, amount BIGINT) WITH (
  'connector' = 'datagen', 'rows-per-second' = '1000000000',
  'fields.id.min' = '1', 'fields.id.max' = '%[3]d', 'fields.amount.min' = '1', 'fields.amount.max' = '1000');
CREATE TABLE balances WITH ('connector' = 'blackhole') AS
SELECT id, COUNT(*) AS entries, SUM(amount) AS balance, MAX(note) AS note
FROM (
  SELECT id, CAST(0 AS BIGINT) AS amount, note FROM accounts
  UNION ALL
  SELECT id * 100, amount, CAST(NULL AS STRING) FROM payments)
GROUP BY id;`

// checkpoints compares a job's throughput with a checkpoint every second and with none.
func checkpoints(flags *flag.FlagSet) func(context.Context, *bench) error {
	keys := flags.Int64("keys", 8_100_000, "how many keys the state has, with 124 bytes of values each")
	duration := flags.Duration("duration", time.Minute, "how long to measure each of the two runs")
	return func(ctx context.Context, b *bench) error {
		var rates []float64
		for _, interval := range []time.Duration{24 * time.Hour, time.Second} {
			script := fmt.Sprintf(checkpointsScript, fmt.Sprint(interval.Seconds(), " s"), *keys, max(*keys/100, 1))
			err := b.beside(ctx, script, func(ctx context.Context, home job.Home) error {
				first, last, err := steadyState(ctx, home, *keys, interval < *duration, *duration)
				if err != nil {
					return err
				}
				elapsed := last.time.Sub(first.time).Seconds()
				rates = append(rates, float64(last.RowsRead-first.RowsRead)/elapsed)
				fmt.Printf("%3d checkpoints in %.0f s: %10.0f rows/s, %d keys, %d MB stored\n",
					last.Checkpoint-first.Checkpoint, elapsed, rates[len(rates)-1], *keys, last.CheckpointBytes/1e6)
				return nil
			})
			if err != nil {
				return err
			}
		}
		fmt.Printf("a checkpoint every second costs %.1f%% of throughput\n", 100*(1-rates[1]/rates[0]))
		return nil
	}
}

// steadyState samples a job once its state is full and stored, and again after the duration.
func steadyState(ctx context.Context, home job.Home, keys int64, stores bool, duration time.Duration) (first, last sample, err error) {
	full, err := await(ctx, home, func(s sample) bool { return s.RowsRead > keys+keys/10 })
	if err != nil {
		return first, last, err
	}
	// The next checkpoint may have begun before the state was full.
	first, err = await(ctx, home, func(s sample) bool { return !stores || s.Checkpoint >= full.Checkpoint+2 })
	if err != nil {
		return first, last, err
	}
	last, err = await(ctx, home, func(s sample) bool { return s.time.Sub(first.time) >= duration })
	return first, last, err
}
