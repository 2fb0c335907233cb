package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/pprof"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/runnel-sql/runnel/internal/engine"
	"github.com/runnel-sql/runnel/internal/job"
	"github.com/runnel-sql/runnel/internal/syntax"
	"github.com/runnel-sql/runnel/option"
)

// maxScriptBytes stops a data file that is given by mistake from being read whole.
const maxScriptBytes = 64 << 20

const scriptArgument = "a SQL file, or - for standard input"

func (a App) runCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "run FILE|-", Short: "Run a SQL script", Args: takes(scriptArgument),
		Long: "Run a SQL script. Nothing is read or written unless the whole script is right.\n" +
			"After a crash or Ctrl-C, the same command resumes where it stopped.",
		Example: "  runnel run job.sql\n  echo 'SELECT 1' | runnel run --output jsonl -",
	}
	var options job.Options
	format, settings, flags := addOutputFlag(command), addSetFlag(command), command.Flags()
	flags.BoolVar(&options.Fresh, "fresh", false, "forget the progress of an earlier run, and start over")
	flags.BoolVar(&options.ResetState, "reset-state", false, "resume, emptying the state of the operators that have changed")
	flags.StringVar(&options.Savepoint, "from-savepoint", "", "start from the savepoint in `DIR`")
	command.MarkFlagsMutuallyExclusive("fresh", "reset-state", "from-savepoint")
	profile := flags.String("cpuprofile", "", "write a CPU profile to `FILE`")
	flags.Lookup("cpuprofile").Hidden = true

	command.RunE = action(func(ctx context.Context, args []string) error {
		if *profile != "" {
			stop, err := startProfile(*profile)
			if err != nil {
				return err
			}
			defer stop()
		}
		script, err := a.prepare(ctx, args[0], *settings)
		if err != nil {
			return err
		}
		if args[0] != "-" {
			options.Path = args[0]
		}
		if script.Empty() {
			fmt.Fprintln(a.Stderr, "the script has no SELECT or INSERT, so there is nothing to run")
		}
		return a.execute(ctx, script, options, *format)
	})
	return command
}

func (a App) explainCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "explain FILE|-", Short: "Print the plans of a script's statements, without running them", Args: takes(scriptArgument),
	}
	settings := addSetFlag(command)
	command.RunE = action(func(ctx context.Context, args []string) error {
		script, err := a.prepare(ctx, args[0], *settings)
		if err == nil {
			_, err = io.WriteString(a.Stdout, script.Explain())
		}
		return err
	})
	return command
}

func (a App) prepare(ctx context.Context, path string, settings option.Values) (*engine.Script, error) {
	statements, err := a.parse(path)
	if err != nil {
		return nil, err
	}
	return engine.NewSession(a.Extensions, settings).Prepare(ctx, statements...)
}

func (a App) parse(path string) ([]syntax.Statement, error) {
	name, input := "<stdin>", a.Stdin
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return nil, fmt.Errorf("cannot read the script: %w", err)
		}
		defer file.Close()
		name, input = path, file
	}
	text, err := io.ReadAll(io.LimitReader(input, maxScriptBytes+1))
	if err != nil {
		return nil, fmt.Errorf("cannot read the script: %w", err)
	}
	if len(text) > maxScriptBytes {
		return nil, fmt.Errorf("%s is larger than the %d MiB that a script may be", name, maxScriptBytes>>20)
	}
	return syntax.Parse(name, string(text))
}

// execute runs a script. A first interrupt stops it cleanly, and a second ends the process.
func (a App) execute(ctx context.Context, script *engine.Script, options job.Options, format outputFlag) error {
	interrupted, release := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer release()
	context.AfterFunc(interrupted, release)

	console := newConsole(a.Stdout, a.Stderr)
	defer console.close()
	options.Home, options.Stop, options.Stdout, options.Notify = home(), interrupted.Done(), console, console.notify
	err := script.Run(ctx, engine.Host{
		Options: options, Started: console.started, Ended: console.ended,
		Print: func(result engine.Result) (engine.Printer, error) {
			return format.printer(console, result, isTerminal(a.Stdout))
		},
	})
	if errors.Is(err, job.ErrStopped) {
		return nil
	}
	return err
}

func startProfile(path string) (stop func(), err error) {
	file, err := os.Create(path)
	if err != nil {
		return nil, err
	}
	if err := pprof.StartCPUProfile(file); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return func() { pprof.StopCPUProfile(); file.Close() }, nil
}
