// Streams measures runnel on streams. Run it from the source tree, on an idle Linux machine:
//
//	go run ./bench/streams tiles|latency|checkpoints [flags]
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/runnel-sql/runnel/internal/harness"
)

// A benchmark declares its flags, and returns what runs it.
type benchmark func(flags *flag.FlagSet) func(ctx context.Context, b *bench) error

var benchmarks = map[string]benchmark{"tiles": tiles, "latency": latency, "checkpoints": checkpoints}

func main() {
	if len(os.Args) < 2 || benchmarks[os.Args[1]] == nil {
		fmt.Fprintln(os.Stderr, "usage: streams tiles|latency|checkpoints [flags]")
		os.Exit(2)
	}
	if err := run(os.Args[1], os.Args[2:]); err != nil {
		fmt.Fprintln(os.Stderr, "error:", err)
		os.Exit(1)
	}
}

// bench is what every benchmark has: runnel, and a folder that is removed afterwards.
type bench struct {
	binary, dir string
}

func run(name string, args []string) (err error) {
	b, flags := new(bench), flag.NewFlagSet(name, flag.ExitOnError)
	flags.StringVar(&b.binary, "bin", "", "the runnel `binary` to measure; by default it is built")
	measure := benchmarks[name](flags)
	_ = flags.Parse(args) // It exits on an error.

	ctx, release := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer release()
	if b.dir, err = os.MkdirTemp("", "runnel-streams-"); err != nil {
		return err
	}
	defer os.RemoveAll(b.dir)
	if b.binary == "" {
		if b.binary, err = harness.Build(b.dir); err != nil {
			return err
		}
	}
	return measure(ctx, b)
}

// partitions is how many each topic has.
const partitions = 2

// withBroker runs work beside a new broker that has the given topics.
func (b *bench) withBroker(ctx context.Context, topics []string, work func(*harness.Broker) error) (err error) {
	broker, err := harness.StartBroker(b.dir)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, broker.Stop()) }()
	if err := broker.CreateTopics(ctx, partitions, topics...); err != nil {
		return err
	}
	return work(broker)
}
