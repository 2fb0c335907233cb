// Package engine turns statements into jobs, and runs them in order.
package engine

import (
	"context"
	"os"
	"slices"
	"time"

	"github.com/runnel-sql/runnel/connector"
	"github.com/runnel-sql/runnel/internal/bind"
	"github.com/runnel-sql/runnel/internal/config"
	"github.com/runnel-sql/runnel/internal/expr"
	"github.com/runnel-sql/runnel/internal/syntax"
	"github.com/runnel-sql/runnel/option"
)

// Session holds the tables and settings that statements have made. It is used by one goroutine at a time.
type Session struct {
	registry connector.Registry
	catalog  *bind.Catalog
	// settings is replaced, never changed, so that a job keeps those that it was planned with.
	settings option.Values
	initial  option.Values
}

// NewSession returns a session with no tables. An extension hides a built-in of the same name.
// settings must have come from config.With.
func NewSession(extensions connector.Registry, settings option.Values) *Session {
	builtins := Builtins()
	return &Session{
		registry: connector.Registry{
			Connectors: slices.Concat(extensions.Connectors, builtins.Connectors),
			Formats:    slices.Concat(extensions.Formats, builtins.Formats),
		},
		catalog: bind.NewCatalog(), settings: settings, initial: settings,
	}
}

// Prepare applies the statements that define or set things, and plans the others. It touches no
// data, except to find the columns of a table that leaves them out.
func (s *Session) Prepare(ctx context.Context, statements ...syntax.Statement) (*Script, error) {
	script := new(Script)
	inserts := 0
	for _, statement := range statements {
		task, err := s.prepare(ctx, statement)
		if err != nil {
			return nil, err
		}
		if task == nil {
			continue
		}
		if task.result == nil {
			inserts++
			task.Insert = inserts
		}
		script.tasks = append(script.tasks, task)
	}
	return script, nil
}

// prepare returns nil for a statement that leaves nothing to run or print.
func (s *Session) prepare(ctx context.Context, statement syntax.Statement) (*Task, error) {
	switch st := statement.(type) {
	case *syntax.Set:
		if st.Key == "" {
			return s.showSettings(), nil
		}
		return nil, s.set(st)
	case *syntax.Reset:
		return nil, s.reset(st)
	case *syntax.CreateTable:
		if st.As == nil {
			return nil, s.binder().CreateTable(ctx, st)
		}
	case *syntax.CreateView:
		return nil, s.binder().CreateView(st)
	case *syntax.CreateDatabase:
		return nil, s.catalog.CreateDatabase(st)
	case *syntax.CreateCatalog:
		return nil, s.catalog.CreateCatalog(st)
	case *syntax.Drop:
		return nil, s.catalog.Drop(st)
	case *syntax.AlterTable:
		return nil, s.catalog.Alter(st)
	case *syntax.Use:
		return nil, s.catalog.Use(st)
	case *syntax.Show:
		return s.show(st)
	case *syntax.Describe:
		return s.describe(st.Name, nil)
	case *syntax.Explain:
		return s.explain(st)
	}
	return s.plan(statement, false)
}

func (s *Session) binder() *bind.Binder {
	return &bind.Binder{
		Catalog: s.catalog, Registry: &s.registry, LookupEnv: os.LookupEnv,
		Env: expr.Env{Zone: config.Zone.Get(s.settings), Start: time.Now(), Batch: config.RuntimeMode.Get(s.settings) == config.Batch},
	}
}

func (s *Session) set(st *syntax.Set) error {
	settings, err := config.With(s.settings, st.Key, st.Value)
	if err != nil {
		return syntax.Errorf(st, "%w", err)
	}
	s.settings = settings
	return nil
}

// reset goes back to what the session started with.
func (s *Session) reset(st *syntax.Reset) error {
	if st.Key == "" {
		s.settings = s.initial
		return nil
	}
	if err := config.CheckKey(st.Key); err != nil {
		return syntax.Errorf(st, "%w", err)
	}
	s.settings = config.Without(s.settings, st.Key)
	if value, given := s.initial[st.Key]; given {
		s.settings[st.Key] = value
	}
	return nil
}
