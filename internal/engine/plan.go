package engine

import (
	"slices"
	"strings"

	"github.com/runnel-sql/runnel/connector"
	"github.com/runnel-sql/runnel/internal/bind"
	"github.com/runnel-sql/runnel/internal/config"
	"github.com/runnel-sql/runnel/internal/job"
	"github.com/runnel-sql/runnel/internal/lower"
	"github.com/runnel-sql/runnel/internal/plan"
	"github.com/runnel-sql/runnel/internal/rules"
	"github.com/runnel-sql/runnel/internal/runtime"
	"github.com/runnel-sql/runnel/internal/syntax"
)

// plan makes the job of a query, an INSERT, a statement set or CREATE TABLE AS. With dryRun the last
// creates no table. It returns nil if IF NOT EXISTS leaves nothing to do.
func (s *Session) plan(statement syntax.Statement, dryRun bool) (*Task, error) {
	binder := s.binder()
	roots, err := bindRoots(binder, statement, dryRun)
	if err != nil || len(roots) == 0 {
		return nil, err
	}
	env := binder.Env
	if env.Batch, err = s.runsAsBatch(roots); err != nil {
		return nil, err
	}
	if roots, err = rules.Optimize(env, roots...); err != nil {
		return nil, err
	}
	task := &Task{
		Job: &job.Job{Settings: s.settings}, Title: titleOf(roots), pos: statement.Position(),
		roots: roots, endless: !plan.Bounded(roots...),
	}
	_, isQuery := statement.(*syntax.Query)
	if isQuery {
		task.sink = new(resultSink)
		roots = []plan.Node{task.sink.node(roots[0])}
	}
	if task.Graph, err = lower.Graph(env, s.settings, roots...); err != nil {
		return nil, err
	}
	if isQuery {
		task.result = &Result{Columns: plan.Fields(task.roots[0]), Updating: updates(task.Graph), Endless: task.endless, Settings: s.settings}
	}
	return task, nil
}

func bindRoots(binder *bind.Binder, statement syntax.Statement, dryRun bool) ([]plan.Node, error) {
	var root plan.Node
	var err error
	switch st := statement.(type) {
	case *syntax.Insert:
		return binder.Inserts(st)
	case *syntax.StatementSet:
		return binder.Inserts(st.Inserts...)
	case *syntax.Query:
		root, err = binder.Query(st)
	case *syntax.CreateTable:
		root, err = binder.CreateTableAs(st, dryRun)
	}
	if err != nil || root == nil {
		return nil, err
	}
	return []plan.Node{root}, nil
}

// runsAsBatch chooses the mode, and refuses what it cannot do.
func (s *Session) runsAsBatch(roots []plan.Node) (bool, error) {
	mode := config.RuntimeMode.Get(s.settings)
	batch := mode == config.Batch || mode == config.Automatic && plan.Bounded(roots...)
	for _, node := range plan.Walk(roots...) {
		if scan, ok := node.(*plan.Scan); ok && batch && !scan.Source.Bounded() {
			return false, syntax.Errorf(scan, "table %s has no end, so it cannot be read as a batch; "+
				"bound it, or SET 'execution.runtime-mode' = 'automatic'", scan.Table.Name)
		}
		if sink, ok := node.(*plan.Sink); ok && sink.Overwrite && !batch {
			return false, syntax.Errorf(sink, "INSERT OVERWRITE runs only as a batch: it needs bounded sources, "+
				"and an 'execution.runtime-mode' other than 'streaming'")
		}
	}
	return batch, nil
}

func titleOf(roots []plan.Node) string {
	var tables []string
	for _, root := range roots {
		sink, ok := root.(*plan.Sink)
		if !ok {
			return "SELECT"
		}
		tables = append(tables, sink.Table.Name)
	}
	return "INSERT INTO " + strings.Join(tables, ", ")
}

// updates reports whether a sink of the graph may be given retractions.
func updates(graph *runtime.Graph) bool {
	return slices.ContainsFunc(graph.Nodes, func(n *runtime.Node) bool {
		return n.Sink != nil && n.Inputs[0].From.Changes != connector.InsertOnly
	})
}

func (s *Session) explain(st *syntax.Explain) (*Task, error) {
	task, err := s.plan(st.Statement, true)
	if task == nil {
		return nil, err
	}
	return s.prose(task.explain()), nil
}
