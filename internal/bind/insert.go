package bind

import (
	"cmp"
	"slices"
	"strings"

	"github.com/runnel-sql/runnel/connector"
	"github.com/runnel-sql/runnel/internal/expr"
	"github.com/runnel-sql/runnel/internal/plan"
	"github.com/runnel-sql/runnel/internal/syntax"
	"github.com/runnel-sql/runnel/types"
)

func (s *scope) insert(insert *syntax.Insert) (plan.Node, error) {
	table, err := s.Catalog.Lookup(insert.Table)
	if err != nil {
		return nil, err
	}
	if table.View != nil {
		return nil, syntax.Errorf(insert.Table, "%q is a view, which cannot be written", insert.Table)
	}
	query, err := s.query(insert.Query)
	if err != nil {
		return nil, err
	}
	return s.write(table, insert, query)
}

// write returns the sink that puts the rows of query into a table.
func (s *scope) write(table *Table, insert *syntax.Insert, query plan.Node) (plan.Node, error) {
	r, err := s.resolve(table, hintedOptions(insert.Hints))
	if err != nil {
		return nil, err
	}
	if r.Connector.Sink == nil {
		return nil, syntax.Errorf(insert.Table, "the table %s cannot be written: the connector %s only reads", r.Name, r.Connector.Name)
	}
	sink := &plan.Sink{Base: plan.At(insert), Table: r.Table, Overwrite: insert.Overwrite}
	if sink.Sink, err = r.Connector.Sink(r.Table.Table); err != nil {
		return nil, r.explain(err)
	}
	values, partition, err := s.staticPartition(table, insert)
	if err != nil {
		return nil, err
	}
	if err := assign(values, table, insert, query); err != nil {
		return nil, err
	}
	if sink.Input, err = s.sinkRows(r, sink, values, query); err != nil {
		return nil, located(insert.Query, err)
	}
	if insert.Overwrite {
		overwriting, ok := sink.Sink.(connector.Overwriting)
		if !ok {
			return nil, syntax.Errorf(insert, "the connector %s does not support INSERT OVERWRITE", r.Connector.Name)
		}
		sink.Sink = overwriting.Overwrite(partition)
	}
	return plan.New(sink), nil
}

func isWritten(c syntax.Column) bool { return c.Computed == nil && !c.Virtual }

// staticPartition returns the values that a PARTITION clause gives its columns, typed and as text.
func (s *scope) staticPartition(table *Table, insert *syntax.Insert) (map[string]expr.Expr, map[string]string, error) {
	values, texts := map[string]expr.Expr{}, map[string]string{}
	for _, item := range insert.Partition {
		name := item.Alias.Name
		if _, err := indexOf(item.Alias, table.PartitionKeys, "the table's PARTITIONED BY"); err != nil {
			return nil, nil, err
		}
		value, err := s.constantAs(item.Expr, "PARTITION", table.Columns[slices.Index(table.columnNames(), name)].Type)
		if err != nil {
			return nil, nil, err
		}
		text, err := s.convert(value, types.Of(types.Varchar))
		if err != nil {
			return nil, nil, located(item.Expr, err)
		}
		values[name], texts[name] = value, string(text.Value.Bytes(0))
	}
	return values, texts, nil
}

// assign adds to values the column of query that each of the table's columns is given.
func assign(values map[string]expr.Expr, table *Table, insert *syntax.Insert, query plan.Node) error {
	var open []syntax.Column
	var names []string
	for _, c := range table.Columns {
		if isWritten(c) && values[c.Name.Name] == nil {
			open, names = append(open, c), append(names, c.Name.Name)
		}
	}
	targets := plan.Range(0, len(open))
	if len(insert.Columns) > 0 {
		var err error
		targets, err = mapAll(insert.Columns, func(name syntax.Ident) (int, error) {
			return indexOf(name, names, "the columns that can be written")
		})
		if err = cmp.Or(err, checkDistinct("column", insert.Columns)); err != nil {
			return err
		}
	}
	if len(targets) != plan.Width(query) {
		return syntax.Errorf(insert.Query, "the numbers of columns differ: the query has %d (%s), and %s takes %d (%s)", plan.Width(query),
			strings.Join(plan.Names(query), ", "), table.Path.Name, len(targets), strings.Join(plan.Pick(names, targets), ", "))
	}
	for i, c := range open {
		from := slices.Index(targets, i)
		switch {
		case from < 0 && c.Type.NotNull:
			return syntax.Errorf(insert.Table, "the column %q is NOT NULL, so the INSERT must give it a value", names[i])
		case from < 0:
			values[names[i]] = expr.Null(c.Type)
		case !expr.Assignable(query.Columns()[from].Type, c.Type):
			return syntax.Errorf(insert.Query, "the query's column %d, %q, is %s, but %s.%s is %s; CAST it",
				from+1, query.Columns()[from].Name, query.Columns()[from].Type.Nullable(), table.Path.Name, names[i], c.Type.Nullable())
		default:
			values[names[i]] = plan.Ref(query, from)
		}
	}
	return nil
}

// sinkRows fills in the sink's metadata, and returns its input.
func (s *scope) sinkRows(r *resolvedTable, sink *plan.Sink, values map[string]expr.Expr, query plan.Node) (plan.Node, error) {
	var exprs []expr.Expr
	for _, f := range r.Columns {
		value, err := expr.Cast(s.Env, values[f.Name], unlimited(f.Type))
		if err != nil {
			return nil, err
		}
		exprs = append(exprs, value)
	}
	for _, c := range r.definition.Columns {
		if !isWritten(c) || isPhysical(c) {
			continue
		}
		field, err := r.metadata(sink.Sink, c, "write")
		if err != nil {
			return nil, err
		}
		compose := s.composer()
		exprs = append(exprs, compose.Coerce(compose.Coerce(values[c.Name.Name], unlimited(c.Type)), field.Type))
		if sink.Metadata = append(sink.Metadata, field); compose.Err != nil {
			return nil, located(c.Name, compose.Err)
		}
	}
	return plan.Select(query, exprs, types.Names(slices.Concat(r.Columns, sink.Metadata))), nil
}

// unlimited lifts the lengths of the strings in a type, since Flink's sinks neither cut nor pad by default.
func unlimited(t types.Type) types.Type {
	switch {
	case t.Kind.IsText():
		t.Kind, t.Precision = types.Varchar, types.MaxLength
	case t.Kind.IsBinary():
		t.Kind, t.Precision = types.Varbinary, types.MaxLength
	}
	t.Fields = slices.Clone(t.Fields)
	for i, f := range t.Fields {
		t.Fields[i].Type = unlimited(f.Type)
	}
	return t
}
