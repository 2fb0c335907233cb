// Package plantest runs text cases against the binder and the rules, with no data.
//
// A case file is a script in blocks separated by empty lines. A block with a line `----` is a case,
// and below that line stands what its last statement gives, or its error. Every other block is
// set-up for the cases after it. `go test -update` rewrites the results.
package plantest

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/runnel-sql/runnel/connector"
	"github.com/runnel-sql/runnel/internal/bind"
	"github.com/runnel-sql/runnel/internal/expr"
	"github.com/runnel-sql/runnel/internal/plan"
	"github.com/runnel-sql/runnel/internal/syntax"
	"github.com/runnel-sql/runnel/option"
	"github.com/runnel-sql/runnel/types"
)

// Show turns the bound plans of a statement into the text that a case expects.
type Show func(env expr.Env, roots []plan.Node) (string, error)

// Run runs the cases in testdata/*.sql, or with update rewrites their results. A case is in batch
// mode until it has a SET, of any key.
func Run(t *testing.T, update bool, show Show) {
	t.Helper()
	files, err := filepath.Glob("testdata/*.sql")
	if err != nil || len(files) == 0 {
		t.Fatalf("no case files: %v", err)
	}
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) { runFile(t, file, update, show) })
	}
}

func runFile(t *testing.T, file string, update bool, show Show) {
	text, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	var setup []string
	blocks := strings.Split(strings.TrimSpace(string(text)), "\n\n")
	for i, block := range blocks {
		script, want, isCase := strings.Cut(block, "\n----")
		if !isCase {
			setup = append(setup, block)
			continue
		}
		got := Result(show, append(slices.Clone(setup), script)...)
		if blocks[i] = script + "\n----\n" + got; !update && got != strings.TrimSpace(want) {
			t.Errorf("%s\n---- got\n%s\n---- want%s\nIf the change is right, run go test -update.", script, got, want)
		}
	}
	if update {
		if err := os.WriteFile(file, []byte(strings.Join(blocks, "\n\n")+"\n"), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

// Result runs scripts in one session, and returns what the last statement gives, or the first error.
func Result(show Show, scripts ...string) string {
	b := &bind.Binder{
		Catalog: bind.NewCatalog(), Registry: registry(), Env: expr.Env{Batch: true},
		LookupEnv: func(name string) (string, bool) { return "from the environment", name == "SET" },
	}
	text := "ok"
	for _, script := range scripts {
		statements, err := syntax.Parse("q", script)
		for i := 0; err == nil && i < len(statements); i++ {
			var roots []plan.Node
			if roots, err = execute(b, statements[i]); err == nil && len(roots) > 0 {
				text, err = show(b.Env, roots)
			}
		}
		if err != nil {
			message, _, _ := strings.Cut(err.Error(), "\n")
			return "error: " + message
		}
	}
	return strings.TrimSpace(text)
}

func execute(b *bind.Binder, statement syntax.Statement) ([]plan.Node, error) {
	switch s := statement.(type) {
	case *syntax.Query:
		root, err := b.Query(s)
		return []plan.Node{root}, err
	case *syntax.Insert:
		return b.Inserts(s)
	case *syntax.StatementSet:
		return b.Inserts(s.Inserts...)
	case *syntax.Set:
		b.Env.Batch = false
		return nil, nil
	case *syntax.CreateTable:
		if s.As == nil {
			return nil, b.CreateTable(context.Background(), s)
		}
		root, err := b.CreateTableAs(s, false)
		return []plan.Node{root}, err
	case *syntax.CreateView:
		return nil, b.CreateView(s)
	case *syntax.CreateCatalog:
		return nil, b.Catalog.CreateCatalog(s)
	case *syntax.CreateDatabase:
		return nil, b.Catalog.CreateDatabase(s)
	case *syntax.Use:
		return nil, b.Catalog.Use(s)
	case *syntax.Drop:
		return nil, b.Catalog.Drop(s)
	case *syntax.AlterTable:
		return nil, b.Catalog.Alter(s)
	}
	return nil, syntax.Errorf(statement, "a case cannot hold this statement")
}

// registry has the connector `t`, whose tables can be planned but not opened.
func registry() *connector.Registry {
	changes := option.Bool("changes")
	return &connector.Registry{Connectors: []*connector.Connector{{
		Name: "t", Options: option.Spec{option.String("path"), option.String("password").Secret(), changes},
		Columns: func(context.Context, *connector.Table) ([]types.Field, error) {
			return []types.Field{{Name: "found", Type: types.Of(types.Int)}}, nil
		},
		Source: func(t *connector.Table) (connector.Source, error) {
			return source{changes: changes.Get(t.Options)}, nil
		},
		Sink: func(*connector.Table) (connector.Sink, error) { return sink{}, nil },
	}}}
}

type source struct {
	connector.Source
	changes bool
}

func (s source) Changes() connector.Changes {
	if s.changes {
		return connector.Upsert
	}
	return connector.InsertOnly
}

func (source) Metadata() []types.Field {
	return []types.Field{{Name: "offset", Type: types.Of(types.BigInt)}, {Name: "tag", Type: types.Of(types.Varchar)}}
}

type sink struct{ connector.Sink }

func (sink) Metadata() []types.Field { return source{}.Metadata()[1:] }
