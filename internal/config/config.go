// Package config declares the keys of SET.
package config

import (
	"math"
	"time"

	"github.com/runnel-sql/runnel/internal/calendar"
	"github.com/runnel-sql/runnel/option"
)

// The values of RuntimeMode.
const (
	Automatic = "automatic"
	Streaming = "streaming"
	Batch     = "batch"
)

const maxParallelism = 1 << 15

// Keys that say what a job computes and how it runs.
var (
	RuntimeMode = option.Enum("execution.runtime-mode", Automatic, Streaming, Batch).Default(Automatic).
			Doc("`automatic` runs a statement as a batch if all its sources are bounded, and otherwise as a stream.")
	Parallelism = option.Int("parallelism.default", 1, maxParallelism).
			Doc("How many workers a job has. By default, one for each processor.")
	TableParallelism = option.Int("table.exec.resource.default-parallelism", -1, maxParallelism).Default("-1").
				Doc("Overrides `parallelism.default` if it is positive.")
	Zone = option.New("table.local-time-zone", "time zone", parseZone).Default("default").
		Doc("The job's time zone: a name such as `Europe/Berlin`, or an offset such as `GMT+08:00`. `default` is the machine's.")
	Name = option.String("pipeline.name").
		Doc("The name under which a script's progress is kept. By default a script is known by its path and working directory.")
	StateTTL = option.Duration("table.exec.state.ttl").Default("0").
			Doc("How long a stream keeps the state of a key that does not change. Zero is forever.")
	SourceIdleTimeout = option.Duration("table.exec.source.idle-timeout").Default("0").
				Doc("The `scan.watermark.idle-timeout` of tables that set none. Zero is never.")
	NotNullEnforcer = option.Enum("table.exec.sink.not-null-enforcer", "ERROR", "DROP").Default("ERROR").
			Doc("What happens to a row with NULL in a sink's NOT NULL column.")
	TypeLengthEnforcer = option.Enum("table.exec.sink.type-length-enforcer", "IGNORE", "TRIM_PAD", "ERROR").Default("IGNORE").
				Doc("What happens to text or bytes that do not have the length of a sink's column.")
	OnError = option.Enum("runnel.on-error", "fail", "dead-letter").Default("fail").
		Doc("Whether a row that cannot be decoded, evaluated or written stops the job or is set aside.")
	MemoryLimit = option.Size("runnel.memory.limit").
			Doc("How much memory state may take before it spills to disk. By default, a share of the machine's or container's.")
	BatchRows = option.Int("runnel.batch.rows", 1, 1<<20).Default("4096").
			Doc("How many rows operators handle at a time. It changes no result.")
	MaxColumnWidth = option.Int("table.display.max-column-width", 4, 1<<20).Alias("sql-client.display.max-column-width").
			Default("60").Doc("Where a result table on a terminal cuts a long value short.")
)

// Keys for checkpoints and restarts.
var (
	CheckpointInterval = option.Duration("execution.checkpointing.interval").Default("10 s").
				Doc("How often a streaming INSERT takes a checkpoint and publishes its output.")
	CheckpointMode = option.Enum("execution.checkpointing.mode", "EXACTLY_ONCE", "AT_LEAST_ONCE").Default("EXACTLY_ONCE").
			Doc("Accepted for Flink; checkpoints are always exact.")
	SavepointPath = option.String("execution.state-recovery.path").Alias("execution.savepoint.path").
			Doc("A savepoint to start from, as with `--from-savepoint`.")

	RestartStrategy = option.Enum("restart-strategy.type", "exponential-delay", "fixed-delay", "failure-rate", "none",
		"exponentialdelay", "fixeddelay", "failurerate", "off", "disable").Alias("restart-strategy").Default("exponential-delay").
		Doc("How a job tries again after a fault that may pass.")
	FixedDelayAttempts = option.Int("restart-strategy.fixed-delay.attempts", 0, math.MaxInt32).Default("1").
				Doc("How many times to restart.")
	FixedDelay = option.Duration("restart-strategy.fixed-delay.delay").Default("1 s").
			Doc("The wait before each restart.")
	FailureRateMax = option.Int("restart-strategy.failure-rate.max-failures-per-interval", 1, math.MaxInt32).Default("1").
			Doc("How many failures in one interval are tolerated.")
	FailureRateInterval = option.Duration("restart-strategy.failure-rate.failure-rate-interval").Default("1 min").
				Doc("The interval over which failures are counted.")
	FailureRateDelay = option.Duration("restart-strategy.failure-rate.delay").Default("1 s").
				Doc("The wait before each restart.")
	BackoffInitial = option.Duration("restart-strategy.exponential-delay.initial-backoff").Default("1 s").
			Doc("The wait before the first restart.")
	BackoffMax = option.Duration("restart-strategy.exponential-delay.max-backoff").Default("1 min").
			Doc("The longest wait.")
	BackoffMultiplier = option.Float("restart-strategy.exponential-delay.backoff-multiplier", 1, 1000).Default("1.5").
				Doc("The factor by which each failure lengthens the wait.")
	BackoffJitter = option.Float("restart-strategy.exponential-delay.jitter-factor", 0, 1).Default("0.1").
			Doc("The share of each wait that is random.")
	BackoffReset = option.Duration("restart-strategy.exponential-delay.reset-backoff-threshold").Default("1 h").
			Doc("How long a job must run well for the wait to start over.")
	BackoffAttempts = option.Int("restart-strategy.exponential-delay.attempts-before-reset-backoff", 0, math.MaxInt32).
			Doc("How many times in a row to restart.")
)

// Keys lists the keys that have an effect.
var Keys = option.Spec{
	RuntimeMode, Parallelism, TableParallelism, Zone, Name, StateTTL, SourceIdleTimeout, NotNullEnforcer,
	TypeLengthEnforcer, OnError, MemoryLimit, BatchRows, MaxColumnWidth, CheckpointInterval, CheckpointMode,
	SavepointPath, RestartStrategy, FixedDelayAttempts, FixedDelay, FailureRateMax, FailureRateInterval,
	FailureRateDelay, BackoffInitial, BackoffMax, BackoffMultiplier, BackoffJitter, BackoffReset, BackoffAttempts,
}

func parseZone(name string) (*time.Location, error) {
	if name == "default" {
		return time.Local, nil
	}
	return calendar.LoadZone(name)
}
