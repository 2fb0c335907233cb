package bind

import (
	"cmp"
	"context"
	"slices"

	"github.com/runnel-sql/runnel/internal/plan"
	"github.com/runnel-sql/runnel/internal/syntax"
	"github.com/runnel-sql/runnel/types"
)

// CreateTable executes a CREATE TABLE that has no AS. If it leaves out the physical columns, its
// connector may read the outside system to find them.
func (b *Binder) CreateTable(ctx context.Context, s *syntax.CreateTable) error {
	table, err := b.draft(s)
	if table == nil {
		return err
	}
	if s.Like != nil {
		if err := b.inherit(table, s); err != nil {
			return err
		}
	}
	if len(table.physical()) == 0 {
		if err := b.discoverColumns(ctx, table, s.PartitionedBy); err != nil {
			return err
		}
	}
	if err := b.complete(table, s); err != nil {
		return err
	}
	b.Catalog.put(table)
	return nil
}

// CreateTableAs creates the table of CREATE TABLE AS, and returns the *plan.Sink that fills it.
// It returns nil if IF NOT EXISTS finds the table there. With dryRun the catalog stays as it is.
func (b *Binder) CreateTableAs(s *syntax.CreateTable, dryRun bool) (plan.Node, error) {
	table, err := b.draft(s)
	if table == nil {
		return nil, err
	}
	query, err := b.Query(s.As)
	if err != nil {
		return nil, err
	}
	var filled []syntax.Ident
	for _, c := range query.Columns() {
		name := syntax.Ident{Pos: s.As.Pos, Name: c.Name}
		if c.Type.Kind == types.Null {
			return nil, syntax.Errorf(name, "the column %q has no type; write CAST(NULL AS type)", c.Name)
		}
		column := syntax.Column{Name: name, Type: c.Type}
		// A declared column overrides the query's, and takes its place.
		if at := slices.Index(table.columnNames(), c.Name); at >= 0 {
			column = table.Columns[at]
			table.Columns = slices.Delete(table.Columns, at, at+1)
		}
		table.Columns, filled = append(table.Columns, column), append(filled, name)
	}
	if err := b.complete(table, s); err != nil {
		return nil, err
	}
	sink, err := b.root().write(table, &syntax.Insert{Pos: s.Pos, Table: s.Name, Columns: filled, Query: s.As}, query)
	if err == nil && !dryRun {
		b.Catalog.put(table)
	}
	return sink, err
}

// CreateView executes CREATE VIEW.
func (b *Binder) CreateView(s *syntax.CreateView) error {
	path, err := pathNamed(b.Catalog.Current(), s.Name)
	if err != nil {
		return err
	}
	view := &Table{Pos: s.Name.Pos, Path: path, Temporary: s.Temporary, Comment: s.Comment, View: s, home: b.Catalog.Current()}
	if vacant, err := b.Catalog.vacant(s.Name, view, s.IfNotExists); !vacant {
		return err
	}
	query, err := b.root().expand(view, s.Name)
	if err != nil {
		return err
	}
	for _, c := range query.Columns() {
		view.Columns = append(view.Columns, syntax.Column{Name: syntax.Ident{Pos: s.Pos, Name: c.Name}, Type: c.Type})
	}
	b.Catalog.put(view)
	return nil
}

// draft returns the table as the statement spells it, or nil if it is not to be created.
func (b *Binder) draft(s *syntax.CreateTable) (*Table, error) {
	path, err := pathNamed(b.Catalog.Current(), s.Name)
	if err != nil {
		return nil, err
	}
	table := &Table{
		Pos: s.Name.Pos, Path: path, Temporary: s.Temporary, Comment: s.Comment,
		Columns: slices.Clone(s.Columns), Watermark: s.Watermark, Options: s.Options,
	}
	if old := b.Catalog.shelf(s.Temporary)[path]; s.Replace && old != nil && old.View == nil {
		return table, nil
	}
	if vacant, err := b.Catalog.vacant(s.Name, table, s.IfNotExists); !vacant {
		return nil, err
	}
	return table, nil
}

func (b *Binder) discoverColumns(ctx context.Context, table *Table, partitionKeys []syntax.Ident) error {
	r, err := b.resolve(table, nil)
	switch {
	case err != nil:
		return err
	case r.Connector.Columns == nil && len(table.Columns) > 0:
		return nil
	case r.Connector.Columns == nil:
		return syntax.Errorf(table.Pos, "the connector %s cannot find a table's columns; list them after its name", r.Connector.Name)
	}
	for _, key := range partitionKeys {
		r.PartitionKeys = append(r.PartitionKeys, key.Name)
	}
	fields, err := r.Connector.Columns(ctx, r.Table.Table)
	if err != nil {
		return r.explain(err)
	}
	found := make([]syntax.Column, len(fields))
	for i, f := range fields {
		found[i] = syntax.Column{Name: syntax.Ident{Pos: table.Pos, Name: f.Name}, Type: f.Type}
	}
	table.Columns = append(found, table.Columns...)
	return nil
}

// complete adds the statement's keys to a table that has all its columns, checks it, and gives
// the computed columns their types.
func (b *Binder) complete(table *Table, s *syntax.CreateTable) error {
	names := make([]syntax.Ident, len(table.Columns))
	for i, c := range table.Columns {
		names[i] = c.Name
	}
	if err := cmp.Or(
		checkDistinct("column", names),
		table.setKey(&table.PrimaryKey, "PRIMARY KEY", s.PrimaryKey),
		table.setKey(&table.PartitionKeys, "PARTITIONED BY", s.PartitionedBy),
	); err != nil {
		return err
	}
	var stored []types.Field
	for i := range table.Columns {
		c := &table.Columns[i]
		c.Type.NotNull = c.Type.NotNull || slices.Contains(table.PrimaryKey, c.Name.Name)
		if c.Computed == nil {
			stored = append(stored, types.Field{Name: c.Name.Name, Type: c.Type})
		}
	}
	rows, err := b.root().computeColumns(table, plan.New(&plan.Values{Base: plan.At(table.Pos), Fields: stored}), nil)
	if err != nil {
		return err
	}
	for i, c := range rows.Columns() {
		table.Columns[i].Type = c.Type
	}
	return nil
}

func (t *Table) setKey(key *[]string, clause string, columns []syntax.Ident) error {
	for _, name := range columns {
		if _, err := indexOf(name, types.Names(t.physical()), "the table's physical columns, which "+clause+" must name"); err != nil {
			return err
		}
	}
	if len(columns) > 0 {
		*key = syntax.Names(columns)
	}
	return checkDistinct("column", columns)
}

func isPhysical(c syntax.Column) bool { return c.Computed == nil && c.Metadata == "" }

func (t *Table) physical() []types.Field {
	var fields []types.Field
	for _, c := range t.Columns {
		if isPhysical(c) {
			fields = append(fields, types.Field{Name: c.Name.Name, Type: c.Type})
		}
	}
	return fields
}

func (t *Table) columnNames() []string {
	names := make([]string, len(t.Columns))
	for i, c := range t.Columns {
		names[i] = c.Name.Name
	}
	return names
}
