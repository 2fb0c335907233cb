// Package cli is runnel's command line. A program that adds connectors or formats calls Main with them.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"

	"github.com/spf13/cobra"

	"github.com/runnel-sql/runnel/connector"
	"github.com/runnel-sql/runnel/internal/bug"
)

// The exit statuses.
const (
	exitFailed   = 1
	exitUsage    = 2
	exitTryLater = 75
)

// App is the command line and the streams that it uses.
type App struct {
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	// Extensions are connectors and formats beside the built-in ones.
	Extensions connector.Registry
}

// Main runs the process's command line, and exits.
func Main(extensions connector.Registry) {
	// State lies outside the heap, which is then so small that it would be collected all the time.
	headroom := make([]byte, 16<<20)
	app := App{Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, Extensions: extensions}
	status := app.Run(context.Background(), os.Args[1:])
	runtime.KeepAlive(headroom)
	os.Exit(status)
}

// Run runs a command and returns its exit status. Ending ctx abandons its jobs, as a crash would.
func (a App) Run(ctx context.Context, args []string) int {
	root := &cobra.Command{
		Use: "runnel", Short: "runnel runs Flink SQL from one binary, with no cluster.", Version: version(),
		SilenceErrors: true, SilenceUsage: true,
	}
	root.AddCommand(a.runCommand(), a.explainCommand(), a.sqlCommand(), a.jobCommand(), a.versionCommand())
	root.SetArgs(append([]string{}, args...)) // cobra reads os.Args in place of nil
	root.SetOut(a.Stdout)
	root.SetErr(a.Stderr)

	command, err := root.ExecuteContextC(ctx)
	if err == nil {
		return 0
	}
	fmt.Fprintln(a.Stderr, "error:", err)
	switch {
	case !errors.As(err, new(failure)):
		fmt.Fprintf(a.Stderr, "Run '%s --help' for usage.\n", command.CommandPath())
		return exitUsage
	case connector.IsTransient(err):
		return exitTryLater
	}
	return exitFailed
}

// failure is the error of a command that was called properly. Every other error is one of usage.
type failure struct{ error }

func (f failure) Unwrap() error { return f.error }

// action adapts the work of a command to cobra.
func action(work func(ctx context.Context, args []string) error) func(*cobra.Command, []string) error {
	return func(command *cobra.Command, args []string) error {
		if err := bug.Catch(func() error { return work(command.Context(), args) }); err != nil {
			return failure{err}
		}
		return nil
	}
}

// takes requires one argument for each of the descriptions.
func takes(descriptions ...string) cobra.PositionalArgs {
	return func(command *cobra.Command, args []string) error {
		switch n := len(descriptions); {
		case len(args) < n:
			return fmt.Errorf("%s needs %s", command.CommandPath(), descriptions[len(args)])
		case len(args) > n:
			return fmt.Errorf("unexpected argument %q", args[n])
		}
		return nil
	}
}
