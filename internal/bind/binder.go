// Package bind resolves the names and types in a syntax tree, and turns it into a logical plan.
// It keeps the catalog of tables and views.
package bind

import (
	"errors"
	"slices"

	"github.com/runnel-sql/runnel/connector"
	"github.com/runnel-sql/runnel/internal/expr"
	"github.com/runnel-sql/runnel/internal/plan"
	"github.com/runnel-sql/runnel/internal/suggest"
	"github.com/runnel-sql/runnel/internal/syntax"
)

// Binder binds statements against a catalog. Its plans still have to pass through package rules.
type Binder struct {
	Catalog  *Catalog
	Registry *connector.Registry
	Env      expr.Env
	// LookupEnv gives the value of ${NAME} in a table's option.
	LookupEnv func(name string) (string, bool)
}

// statement is the state of binding one statement.
type statement struct {
	*Binder
	// reads holds each table's and view's plan, so that one that is used twice is one node.
	reads map[read]plan.Node
	// expanding are the views whose queries are being bound.
	expanding map[*Table]bool
}

// read is a table with the options that hints give it.
type read struct {
	table *Table
	hints string
}

// root returns the scope of a statement's outermost query.
func (b *Binder) root() *scope {
	s := &statement{Binder: b, reads: map[read]plan.Node{}, expanding: map[*Table]bool{}}
	return &scope{statement: s, home: b.Catalog.Current()}
}

// Query binds a query. The names of its columns are unique.
func (b *Binder) Query(q *syntax.Query) (plan.Node, error) {
	node, err := b.root().query(q)
	if err != nil {
		return nil, err
	}
	return relationOf(node).closed(), nil
}

// Inserts binds the INSERTs of one job, which share the tables and views that they read.
// It returns a *plan.Sink for each.
func (b *Binder) Inserts(inserts ...*syntax.Insert) ([]plan.Node, error) {
	return mapAll(inserts, b.root().insert)
}

func (b *Binder) composer() *plan.Composer { return &plan.Composer{Env: b.Env} }

// located points err at a node, unless it is nil or has a place already.
func located(at syntax.Node, err error) error {
	if _, placed := errors.AsType[*syntax.Error](err); placed || err == nil {
		return err
	}
	return syntax.Errorf(at, "%w", err)
}

// mapAll converts each item, and stops at the first error.
func mapAll[From, To any](items []From, convert func(From) (To, error)) ([]To, error) {
	converted := make([]To, len(items))
	for i, item := range items {
		var err error
		if converted[i], err = convert(item); err != nil {
			return nil, err
		}
	}
	return converted, nil
}

// checkDistinct refuses a name that is given twice.
func checkDistinct(what string, names []syntax.Ident) error {
	seen := map[string]bool{}
	for _, name := range names {
		if seen[name.Name] {
			return syntax.Errorf(name, "the %s %q is named twice", what, name.Name)
		}
		seen[name.Name] = true
	}
	return nil
}

// indexOf finds a column among names.
func indexOf(name syntax.Ident, names []string, where string) (int, error) {
	if index := slices.Index(names, name.Name); index >= 0 {
		return index, nil
	}
	return 0, syntax.Errorf(name, "no column %q in %s%s", name.Name, where, suggest.Hint(name.Name, names))
}
