package plan

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/runnel-sql/runnel/connector"
	"github.com/runnel-sql/runnel/internal/expr"
	"github.com/runnel-sql/runnel/types"
)

func (t *Table) describe(d *description) {
	d.add("%s", t.Name)
	d.list("with", texts(slices.Sorted(maps.Keys(t.Redacted)), func(key string) string { return key + "=" + t.Redacted[key] }))
}

// shape prints a field with the names of the fields nested in it.
func shape(f types.Field) string { return f.Name + nestedNames(f.Type) }

func nestedNames(t types.Type) string {
	if t.Kind == types.Row {
		return "(" + strings.Join(texts(t.Fields, shape), ", ") + ")"
	}
	return strings.Join(texts(types.TypesOf(t.Fields), nestedNames), "")
}

func (n *Scan) describe(d *description) {
	n.Table.describe(d)
	d.list("columns", texts(n.Physical, shape))
	d.list("metadata", types.Names(n.Metadata))
	d.list("bounds", texts(n.Bounds, func(b connector.Bound) string {
		return b.Column + " " + b.Operator + " " + d.expr(&expr.Literal{Value: b.Value})
	}))
}

func (n *Sink) describe(d *description) {
	d.addIf(n.Overwrite, "OVERWRITE")
	n.Table.describe(d)
	d.list("metadata", types.Names(n.Metadata))
}

func (n *Values) describe(d *description) {
	d.addIf(d.exact, "%v", types.TypesOf(n.Fields))
	d.add("[%s]", strings.Join(texts(n.Rows, func(row []expr.Expr) string { return "(" + strings.Join(texts(row, d.expr), ", ") + ")" }), ", "))
}

func (n *Watermark) describe(d *description) {
	d.add("%s AS %s", d.column(n.Time), d.expr(n.Expr))
	d.addIf(n.OnEvent, "on-event")
	d.addIf(n.IdleTimeout > 0, "idle=%v", n.IdleTimeout)
	d.addIf(n.AlignmentGroup != "", "alignment=%s/%v", n.AlignmentGroup, n.MaxDrift)
}

func (n *Filter) describe(d *description) {
	d.add("%s", d.expr(n.Condition))
	d.keep(n.Keep, Width(n.Input))
}

func (n *Project) describe(d *description) {
	items := texts(n.Exprs, d.expr)
	for i, e := range n.Exprs {
		if !d.exact && n.Names[i] != NameOf(e) && n.Names[i] != items[i] {
			items[i] += " AS " + n.Names[i]
		}
	}
	d.add("[%s]", strings.Join(items, ", "))
}

func (n *Unnest) describe(d *description) {
	d.addIf(n.Outer, "OUTER")
	d.add("%s", d.column(n.Collection))
	d.keep(n.Keep, Width(n.Input))
	d.list("gives", Names(n)[len(n.Keep):])
	d.addIf(d.exact, "%v", n.Parts)
}

func (n *Expand) describe(d *description) {
	d.list("sets", texts(n.Sets, func(set []bool) string {
		var held []string
		for i, key := range n.Keys {
			if set[i] {
				held = append(held, d.column(key))
			}
		}
		return "(" + strings.Join(held, ", ") + ")"
	}))
	d.addIf(d.exact, "%v", n.Keys)
}

func (*UnionAll) describe(*description) {}

func (n *Aggregate) describe(d *description) {
	d.columns("keys", n.Keys)
	d.list("calls", texts(n.Calls, d.call))
}

func duration(microseconds int64) time.Duration {
	return time.Duration(microseconds) * time.Microsecond
}

func (w Window) describe(d *description) {
	d.add("%s %v", w.Kind, duration(w.Size))
	d.addIf(w.Kind == Hop || w.Kind == Cumulate, "every=%v", duration(w.Slide))
	d.addIf(w.Offset != 0, "offset=%v", duration(w.Offset))
	d.addIf(w.Processing, "processing-time")
}

func (n *WindowTable) describe(d *description) {
	n.Window.describe(d)
	d.add("time=%s", d.column(n.Time))
	d.columns("partition", n.PartitionBy)
}

func (n *WindowAggregate) describe(d *description) {
	n.Window.describe(d)
	if n.Attached != nil {
		d.columns("attached", []int{n.Attached.Start, n.Attached.End})
	} else {
		d.add("time=%s", d.column(n.Time))
	}
	d.columns("keys", n.Keys)
	d.list("calls", texts(n.Calls, d.call))
}

func (p *Pairing) describe(d *description, kind JoinKind) {
	d.add("%s", kind)
	d.list("keys", texts(p.Keys, func(key JoinKey) string {
		operator := " = "
		if key.NullSafe {
			operator = " IS NOT DISTINCT FROM "
		}
		return d.column(key.Left) + operator + d.column(Width(p.Left)+key.Right)
	}))
	if p.Condition != nil {
		d.add("condition=[%s]", d.expr(p.Condition))
	}
	d.keep(p.Keep, len(d.inputs))
}

func (n *Join) describe(d *description) {
	n.Pairing.describe(d, n.Kind)
	d.addIf(n.NullAware, "null-aware")
	d.addIf(n.Windows != nil, "per-window")
	if i := n.Interval; i != nil {
		d.add("interval=[%v <= %s - %s <= %v]", duration(i.Lower), d.column(i.LeftTime), d.column(Width(n.Left)+i.RightTime), duration(i.Upper))
	}
}

func (n *TemporalJoin) describe(d *description) {
	n.Pairing.describe(d, n.Kind())
	d.add("as-of=%s", d.column(n.LeftTime))
}

func (n *Sort) describe(d *description) {
	d.order(n.OrderBy)
	d.addIf(n.Offset > 0, "offset=%d", n.Offset)
	d.addIf(n.Limit != NoLimit, "limit=%d", n.Limit)
}

func (n *Rank) describe(d *description) {
	d.add("%s %d..%d", n.Function, n.First, n.Last)
	d.columns("partition", n.PartitionBy)
	d.order(n.OrderBy)
	d.addIf(n.Numbered, "numbered")
	d.addIf(n.Deduplicate != NotTime, "deduplicate")
	d.addIf(n.Attached != nil, "per-window")
}

func (b FrameBound) String() string {
	text := [...]string{"UNBOUNDED PRECEDING", " PRECEDING", "CURRENT ROW", " FOLLOWING", "UNBOUNDED FOLLOWING"}[b.Kind]
	switch {
	case b.Distance != 0:
		return fmt.Sprint(b.Distance, text)
	case b.Kind == Preceding, b.Kind == Following:
		return fmt.Sprint(b.Offset, text)
	}
	return text
}

func (n *Over) describe(d *description) {
	d.columns("partition", n.PartitionBy)
	d.order(n.OrderBy)
	d.add("%s=[%v, %v]", map[bool]string{true: "rows", false: "range"}[n.Frame.Rows], n.Frame.Start, n.Frame.End)
	d.list("calls", texts(n.Calls, d.call))
}

func (n *Match) describe(d *description) {
	d.columns("partition", n.PartitionBy)
	d.order(n.OrderBy)
	d.list("pattern", texts(n.Pattern, func(v Variable) string {
		text := fmt.Sprintf("%s{%d,%d}", v.Name, v.Min, v.Max)
		if !v.Greedy && v.Min != v.Max && v.Max != 1 {
			text += "?"
		}
		return strings.Replace(text, ",-1}", ",}", 1)
	}))
	defined := slices.DeleteFunc(slices.Clone(n.Pattern), func(v Variable) bool { return v.Condition == nil })
	d.list("define", texts(defined, func(v Variable) string { return v.Name + " AS " + v.Condition.String() }))
	d.list("measures", texts(n.Measures, func(m Measure) string { return m.Expr.String() + " AS " + m.Name }))
	d.addIf(n.Within > 0, "within=%v", duration(n.Within))
	d.addIf(d.exact, "skip=%d/%d", n.Skip, n.SkipTo)
}
