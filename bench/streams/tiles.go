package main

import (
	"context"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/runnel-sql/runnel/internal/harness"
)

// Both engines take these settings. Those that tune Flink have no effect on runnel.
const tilesSetup = `
SET 'execution.runtime-mode' = 'streaming';
SET 'table.local-time-zone' = 'UTC';
SET 'parallelism.default' = '%d';
SET 'execution.checkpointing.interval' = '5s';
SET 'execution.checkpointing.dir' = 'file://%s';
SET 'pipeline.object-reuse' = 'true';
SET 'state.backend.type' = 'hashmap';
SET 'taskmanager.memory.managed.size' = '1g';
SET 'table.exec.mini-batch.enabled' = 'true';
SET 'table.exec.mini-batch.allow-latency' = '2s';
SET 'table.exec.mini-batch.size' = '50000';
CREATE TABLE sensors (
  envelope ROW<version STRING, submitter STRING, transientVehicleID BIGINT>,
  path ROW<positionEstimate ARRAY<ROW<timeStampUTC_ms BIGINT, positionType STRING, longitude_deg DOUBLE,
    latitude_deg DOUBLE, horizontalAccuracy_m DOUBLE, heading_deg DOUBLE, speed_mps DOUBLE>>>,
  ts AS TO_TIMESTAMP_LTZ(path.positionEstimate[1].timeStampUTC_ms, 3),
  WATERMARK FOR ts AS ts - INTERVAL '10' SECOND
) WITH (%s, 'scan.bounded.mode' = 'latest-offset',
  'format' = 'protobuf', 'protobuf.message-class-name' = 'com.here.sdii.v3.Message');
CREATE VIEW observations AS
  SELECT ts, HERE_TILE(latitude_deg, longitude_deg, 14) AS tile FROM sensors CROSS JOIN UNNEST(positionEstimate);
`

const tilesQuery = `SELECT tile, window_end AS closed, COUNT(*) AS total
FROM TABLE(HOP(TABLE observations, DESCRIPTOR(ts), INTERVAL '5' SECOND, INTERVAL '15' SECOND))
GROUP BY tile, window_start, window_end`

// tiles counts vehicles' positions by map tile and window, in runnel and in Flink. It compares the CPU
// time of the engines alone: the whole of runnel's process, and what a warm JVM spends on the job.
func tiles(flags *flag.FlagSet) func(context.Context, *bench) error {
	messages := flags.Int("messages", 2_000_000, "how many messages the topic holds")
	runs := flags.Int("runs", 2, "how many times to measure each engine; the best counts")
	return func(ctx context.Context, b *bench) error {
		root, err := harness.Root()
		if err != nil {
			return err
		}
		flink, err := harness.StartFlink(ctx, b.dir, filepath.Join(root, "bench", "streams", "sdii.proto"))
		if err != nil {
			return err
		}
		defer flink.Close()
		return b.withBroker(ctx, []string{"sensors"}, func(broker *harness.Broker) error {
			random := rand.New(rand.NewPCG(1, 0))
			if err := produce(ctx, broker, "sensors", *messages, func(i int) []byte { return sensorMessage(random, i) }); err != nil {
				return err
			}
			setup := func(options string) string {
				return fmt.Sprintf(tilesSetup, runtime.NumCPU(), filepath.Join(b.dir, "flink-checkpoints"), broker.Table("sensors")+options)
			}
			schema := fmt.Sprintf(", 'protobuf.schema-file' = '%s'", filepath.Join(root, "bench", "streams", "sdii.proto"))
			return compare(*messages, max(*runs, 1),
				engine{"runnel", func(query string) ([]string, time.Duration, error) { return b.runToEnd(ctx, setup(schema)+query) }},
				engine{"Flink", func(query string) ([]string, time.Duration, error) { return flink.Run(setup("") + query) }})
		})
	}
}

type engine struct {
	name string
	run  func(query string) (rows []string, cpu time.Duration, err error)
}

// compare first checks that the engines agree, which also warms the JVM.
func compare(messages, runs int, engines ...engine) error {
	var results [][]string
	for _, e := range engines {
		rows, _, err := e.run(tilesQuery)
		if err != nil {
			return fmt.Errorf("%s: %w", e.name, err)
		}
		for i, row := range rows {
			rows[i] = strings.Replace(row, `"$op":"+I",`, "", 1)
		}
		slices.Sort(rows)
		results = append(results, rows)
	}
	if !slices.Equal(results[0], results[1]) {
		return fmt.Errorf("the engines' rows differ: %d and %d of them", len(results[0]), len(results[1]))
	}
	fmt.Printf("%d messages; both engines give the same %d rows\n", messages, len(results[0]))

	var best []float64
	for _, e := range engines {
		least := math.Inf(1)
		for range runs {
			_, cpu, err := e.run("CREATE TABLE counts WITH ('connector' = 'blackhole') AS " + tilesQuery)
			if err != nil {
				return fmt.Errorf("%s: %w", e.name, err)
			}
			least = min(least, cpu.Seconds())
		}
		fmt.Printf("%-6s %6.2f CPU-seconds, %8.0f messages per CPU-second\n", e.name, least, float64(messages)/least)
		best = append(best, least)
	}
	fmt.Printf("%.1fx Flink\n", best[1]/best[0])
	return nil
}
