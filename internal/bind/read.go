package bind

import (
	"fmt"
	"slices"

	"github.com/runnel-sql/runnel/connector"
	"github.com/runnel-sql/runnel/internal/expr"
	"github.com/runnel-sql/runnel/internal/plan"
	"github.com/runnel-sql/runnel/internal/syntax"
	"github.com/runnel-sql/runnel/option"
	"github.com/runnel-sql/runnel/types"
	"github.com/runnel-sql/runnel/vector"
)

// table binds the name of an entry of WITH, a view or a table.
func (s *scope) table(t *syntax.Table) (*relation, error) {
	var common []string
	for entry := s.with; entry != nil && len(t.Name.Parts) == 1; entry = entry.earlier {
		if entry.name == t.Name.String() {
			return relationOf(entry.node, entry.name), refuseOptions(t, "an entry of WITH")
		}
		common = append(common, entry.name)
	}
	table, err := s.Catalog.lookupFrom(s.home, t.Name, common)
	if err != nil {
		return nil, err
	}
	hinted := hintedOptions(t.Hints)
	key := read{table, fmt.Sprintf("%q", valuesOf(hinted))}
	switch {
	case s.reads[key] != nil:
	case table.View == nil:
		s.reads[key], err = s.scan(table, hinted, t)
	case len(hinted) > 0:
		err = refuseOptions(t, "a view")
	default:
		s.reads[key], err = s.expand(table, t)
	}
	if err != nil {
		return nil, err
	}
	return relationOf(s.reads[key], table.Path.parts()...), nil
}

func refuseOptions(t *syntax.Table, what string) error {
	if hinted := hintedOptions(t.Hints); len(hinted) > 0 {
		return syntax.Errorf(hinted[0], "%q is %s, which takes no OPTIONS; hint the table in it", t.Name, what)
	}
	return nil
}

// expand binds a view's query.
func (s *scope) expand(view *Table, at syntax.Node) (plan.Node, error) {
	if s.expanding[view] {
		return nil, syntax.Errorf(at, "the view %q reads itself", view.Path.Name)
	}
	s.expanding[view] = true
	defer delete(s.expanding, view)
	node, err := (&scope{statement: s.statement, home: view.home}).namedQuery(view.View.Query, view.View.Columns)
	if err != nil {
		return nil, err
	}
	return relationOf(node).closed(), nil
}

func (s *scope) scan(table *Table, hinted []syntax.Option, at syntax.Node) (plan.Node, error) {
	r, err := s.resolve(table, hinted)
	if err != nil {
		return nil, err
	}
	if r.Connector.Source == nil {
		return nil, syntax.Errorf(at, "the table %s cannot be read: the connector %s only writes", r.Name, r.Connector.Name)
	}
	scan := &plan.Scan{Base: plan.At(at), Table: r.Table, Physical: r.Columns}
	if scan.Source, err = r.Connector.Source(r.Table.Table); err != nil {
		return nil, r.explain(err)
	}
	stored, err := s.storedColumns(r, scan)
	if err != nil {
		return nil, err
	}
	return s.computeColumns(table, stored, r.Options)
}

// storedColumns completes a scan, and returns its physical and METADATA columns as the table declares them.
func (s *scope) storedColumns(r *resolvedTable, scan *plan.Scan) (plan.Node, error) {
	var exprs []expr.Expr
	var names []string
	physical := 0
	for _, c := range r.definition.Columns {
		switch {
		case c.Computed != nil:
			continue
		case isPhysical(c):
			exprs = append(exprs, expr.NewColumn(physical, c.Name.Name, c.Type))
			physical++
		default:
			field, err := r.metadata(scan.Source, c, "read")
			if err != nil {
				return nil, err
			}
			if !slices.Contains(types.Names(scan.Metadata), field.Name) {
				scan.Metadata = append(scan.Metadata, field)
			}
			index := len(scan.Physical) + slices.Index(types.Names(scan.Metadata), field.Name)
			value, err := expr.Cast(s.Env, expr.NewColumn(index, field.Name, field.Type), c.Type)
			if err != nil {
				return nil, located(c.Name, err)
			}
			exprs = append(exprs, value)
		}
		names = append(names, c.Name.Name)
	}
	return plan.Select(plan.New(scan), exprs, names), nil
}

// computeColumns adds a table's computed columns and watermark to its stored columns.
func (s *scope) computeColumns(table *Table, stored plan.Node, options option.Values) (plan.Node, error) {
	alone := &scope{statement: s.statement, home: s.home}
	computed := alone.over(relationOf(stored)).plainClause("a computed column")
	exprs, err := mapAll(table.Columns, func(c syntax.Column) (expr.Expr, error) {
		if c.Computed == nil {
			return plan.Ref(stored, slices.Index(plan.Names(stored), c.Name.Name)), nil
		}
		return computed.expr(c.Computed)
	})
	if err != nil {
		return nil, err
	}
	rows := plan.Select(stored, exprs, table.columnNames())
	if table.Watermark == nil {
		return rows, nil
	}
	return alone.watermark(table.Watermark, rows, options)
}

func (s *scope) watermark(w *syntax.Watermark, rows plan.Node, options option.Values) (plan.Node, error) {
	if len(w.Column.Parts) > 1 {
		return nil, syntax.Errorf(w.Column, "a watermark needs a top-level column; add a computed one, such as ts AS %s", w.Column)
	}
	index, err := indexOf(w.Column.Parts[0], plan.Names(rows), "the table")
	if err != nil {
		return nil, err
	}
	value, err := s.over(relationOf(rows)).plainClause("a watermark").expr(w.Expr)
	switch column := rows.Columns()[index]; {
	case err != nil:
		return nil, err
	case column.Time == plan.ProcessingTime:
		return nil, syntax.Errorf(w.Column, "%q is processing time, which takes no watermark", w.Column)
	case !column.Type.Kind.IsTimestamp() || column.Type.Precision > 3:
		return nil, syntax.Errorf(w.Column, "a watermark needs a TIMESTAMP(3) or TIMESTAMP_LTZ(3), or one with fewer digits, and %q is %s",
			w.Column, column.Type.Nullable())
	case !value.Type().Kind.IsTimestamp() || value.Type().Precision > vector.NarrowTimestampDigits:
		return nil, syntax.Errorf(w.Expr, "a watermark must be a TIMESTAMP(3) or TIMESTAMP_LTZ(3), not %s", value.Type().Nullable())
	}
	return plan.New(&plan.Watermark{
		Base: plan.At(w), Input: rows, Time: index, Expr: value,
		OnEvent:        connector.WatermarkEmitStrategy.Get(options) == "on-event",
		IdleTimeout:    connector.WatermarkIdleTimeout.Get(options),
		AlignmentGroup: connector.WatermarkAlignmentGroup.Get(options),
		MaxDrift:       connector.WatermarkAlignmentDrift.Get(options),
	}), nil
}
