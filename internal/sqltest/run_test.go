package sqltest

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/runnel-sql/runnel/cli"
	"github.com/runnel-sql/runnel/connector"
	"github.com/runnel-sql/runnel/vector"
)

// TestCases runs every .sql file under testdata. Paths in a file are relative to its folder.
// To run one case: go test ./internal/sqltest -run 'Cases/joins.sql/12$'
func TestCases(t *testing.T) {
	t.Setenv("RUNNEL_HOME", t.TempDir())
	err := filepath.WalkDir("testdata", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".sql" {
			return err
		}
		text, err := os.ReadFile(path)
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Chdir(filepath.Dir(path))
			for _, c := range Parse(string(text)) {
				t.Run(fmt.Sprint(c.Line), func(t *testing.T) {
					t.Parallel()
					runEveryWay(t, c)
					runWithCrash(t, c)
				})
			}
		})
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

// runEveryWay checks that the mode, the batch size and the parallelism do not change the result.
// A case that mentions the mode, even in a comment, is not tried in another.
func runEveryWay(t *testing.T, c Case) {
	modes := []string{"automatic", "streaming"}
	if strings.Contains(c.Script, "execution.runtime-mode") {
		modes = modes[:1]
	}
	for _, mode := range modes {
		for _, rows := range []int{vector.DefaultBatchRows, 1, 3} {
			for _, workers := range []int{1, 3} {
				settings := []string{
					"execution.runtime-mode=" + mode, fmt.Sprint("runnel.batch.rows=", rows), fmt.Sprint("parallelism.default=", workers),
				}
				if err := run(t.Context(), c, settings); err != nil {
					t.Fatalf("with %v: %v", settings, err)
				}
			}
		}
	}
}

func run(ctx context.Context, c Case, settings []string) error {
	stdout, stderr, status := runScript(ctx, c.Script, connector.Registry{}, settings...)
	switch {
	case status == 0 && c.Fails:
		return fmt.Errorf("got rows, want an error:\n%s", stdout)
	case status == 0:
		return c.Check(stdout)
	case status == 1 && c.Fails && !strings.Contains(stderr, "internal error"):
		return nil
	}
	return fmt.Errorf("exit status %d: %s", status, stderr)
}

func runScript(ctx context.Context, script string, extensions connector.Registry, settings ...string) (stdout, stderr string, status int) {
	args := []string{"run", "-", "--output=jsonl", "--set=table.local-time-zone=UTC"}
	for _, setting := range settings {
		args = append(args, "--set", setting)
	}
	var out, messages strings.Builder
	status = cli.App{Stdin: strings.NewReader(script), Stdout: &out, Stderr: &messages, Extensions: extensions}.Run(ctx, args)
	return out.String(), messages.String(), status
}
