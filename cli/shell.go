package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/runnel-sql/runnel/internal/bug"
	"github.com/runnel-sql/runnel/internal/engine"
	"github.com/runnel-sql/runnel/internal/job"
	"github.com/runnel-sql/runnel/internal/syntax"
)

const shellHelp = `End each statement with a semicolon. Tab completes names, and Ctrl-R searches the history.
Ctrl-C stops a query or discards what has been typed. Leave with quit or Ctrl-D.
Try SHOW TABLES; DESCRIBE t; SHOW FUNCTIONS; EXPLAIN SELECT ...; or SET;
`

// errDiscarded means that the user has abandoned the statement being typed.
var errDiscarded = errors.New("discarded")

// lineReader is where a shell's input comes from.
type lineReader interface {
	// readLine returns a line without its end, io.EOF or errDiscarded.
	readLine(continued bool) (string, error)
	// remember is told each whole input.
	remember(text string)
}

type shell struct {
	App
	session *engine.Session
	format  outputFlag
}

func (a App) sqlCommand() *cobra.Command {
	command := &cobra.Command{Use: "sql", Short: "Start a SQL shell", Long: "Start a SQL shell.\n\n" + shellHelp, Args: takes()}
	format, settings := addOutputFlag(command), addSetFlag(command)
	first := command.Flags().StringP("init", "i", "", "run the script in `FILE` first, such as one that defines tables")
	command.RunE = action(func(ctx context.Context, _ []string) error {
		s := &shell{a, engine.NewSession(a.Extensions, *settings), *format}
		if *first != "" {
			statements, err := a.parse(*first)
			if err == nil {
				err = s.run(ctx, statements)
			}
			if err != nil {
				return err
			}
		}
		if !isTerminal(a.Stdin) || !isTerminal(a.Stdout) {
			// With nobody watching, to go on after an error would hide it.
			return s.loop(ctx, pipe{bufio.NewReader(a.Stdin)}, func(err error) error { return err })
		}
		editor := newEditor(s.session)
		defer editor.close()
		fmt.Fprintf(a.Stderr, "runnel %s. Type help for help.\n", version())
		return s.loop(ctx, editor, func(err error) error {
			fmt.Fprintln(a.Stderr, "error:", err)
			return nil
		})
	})
	return command
}

// loop runs statements until the input ends, or onError returns an error.
func (s *shell) loop(ctx context.Context, input lineReader, onError func(error) error) error {
	for {
		text, err := readInput(input)
		switch {
		case errors.Is(err, errDiscarded):
			continue
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		}
		switch shellCommand(text) {
		case "quit":
			return nil
		case "help":
			fmt.Fprint(s.Stdout, shellHelp)
			continue
		}
		input.remember(text)
		statements, err := syntax.Parse("<input>", text)
		if err == nil {
			err = bug.Catch(func() error { return s.run(ctx, statements) })
		}
		if err != nil {
			if err := onError(err); err != nil {
				return err
			}
		}
	}
}

// readInput reads lines until they make whole statements or a command of the shell.
func readInput(input lineReader) (string, error) {
	var text strings.Builder
	for {
		line, err := input.readLine(text.Len() > 0)
		if errors.Is(err, io.EOF) && text.Len() > 0 {
			return text.String(), nil
		} else if err != nil {
			return "", err
		}
		first := text.Len() == 0
		text.WriteString(line + "\n")
		mayEnd := first || strings.Contains(line, ";") || strings.Contains(line, "*/")
		if first && shellCommand(line) != "" || mayEnd && !syntax.Unfinished(text.String()) {
			return text.String(), nil
		}
	}
}

func shellCommand(text string) string {
	switch strings.ToLower(strings.Trim(text, "; \t\r\n")) {
	case "quit", "exit", `\q`:
		return "quit"
	case "help", `\?`:
		return "help"
	}
	return ""
}

func (s *shell) run(ctx context.Context, statements []syntax.Statement) error {
	script, err := s.session.Prepare(ctx, statements...)
	if err != nil {
		return err
	}
	return s.execute(ctx, script, job.Options{}, s.format)
}

type pipe struct{ *bufio.Reader }

func (p pipe) readLine(bool) (string, error) {
	line, err := p.ReadString('\n')
	if line != "" {
		err = nil
	}
	return strings.TrimSuffix(line, "\n"), err
}

func (pipe) remember(string) {}
