package bind

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/runnel-sql/runnel/internal/aggregate"
	"github.com/runnel-sql/runnel/internal/expr"
	"github.com/runnel-sql/runnel/internal/plan"
	"github.com/runnel-sql/runnel/internal/suggest"
	"github.com/runnel-sql/runnel/internal/syntax"
	"github.com/runnel-sql/runnel/types"
	"github.com/runnel-sql/runnel/vector"
)

// overOnly are the functions that need OVER.
var overOnly = []string{"ROW_NUMBER", "RANK", "DENSE_RANK", "PERCENT_RANK", "CUME_DIST", "NTILE", "LAG", "LEAD"}

// pendingWindow is a window with the functions that are called over it.
type pendingWindow struct {
	at    syntax.Node
	items []syntax.OrderItem
	// values are those of PARTITION BY, then those of items.
	values []expr.Expr
	frame  plan.Frame
	calls  []*pendingCall
}

func (w *pendingWindow) equal(other *pendingWindow) bool {
	return w.frame == other.frame && slices.EqualFunc(w.values, other.values, expr.Equal) &&
		slices.EqualFunc(w.items, other.items, func(a, b syntax.OrderItem) bool { return a.Desc == b.Desc && a.Nulls == b.Nulls })
}

func (c clause) windowFunction(call *syntax.Call) (expr.Expr, error) {
	if err := c.require(withWindows, call, "a window function"); err != nil {
		return nil, err
	}
	inner := c.within("another window function", withSubqueries|withAggregates)
	w, err := inner.overWindow(call.Over)
	if err != nil {
		return nil, err
	}
	var pending *pendingCall
	switch {
	case aggregate.Lookup(call.Name) != nil:
		pending, err = inner.aggregateCall(call, w.frame.Start.Kind > plan.CurrentRow || w.frame.End.Kind < plan.CurrentRow)
	case slices.Contains(overOnly, call.Name):
		pending, err = inner.positionalCall(call, w)
	default:
		err = fmt.Errorf("%s is no aggregate or window function%s", call.Name, suggest.Hint(call.Name, slices.Concat(overOnly, aggregate.Names())))
	}
	if err != nil {
		return nil, err
	}
	if index := slices.IndexFunc(c.windows, w.equal); index >= 0 {
		w = c.windows[index]
	} else {
		c.windows = append(c.windows, w)
	}
	w.calls = append(w.calls, pending)
	return c.postpone(call.Name, pending.call.Type, &pending.deferred), nil
}

// positionalCall binds a function that depends on a row's position in its partition.
func (c clause) positionalCall(call *syntax.Call, w *pendingWindow) (*pendingCall, error) {
	p := &pendingCall{call: plan.Call{Name: call.Name, Type: types.Of(types.BigInt).Required()}}
	switch {
	case call.Distinct, call.Filter != nil, call.IgnoreNulls, call.WithinGroup != nil:
		return nil, fmt.Errorf("%s takes no DISTINCT, FILTER, IGNORE NULLS or WITHIN GROUP", call.Name)
	case call.Name == "LAG", call.Name == "LEAD":
		return p, c.neighbour(call, p)
	case call.Name == "NTILE":
		if len(call.Args) != 1 {
			return nil, errors.New("NTILE takes the number of tiles")
		}
		tiles, err := c.count(call.Args[0], "NTILE")
		if p.args = []expr.Expr{bigint(tiles)}; err == nil && tiles == 0 {
			err = errors.New("NTILE needs at least one tile")
		}
		return p, err
	case len(call.Args) > 0:
		return nil, fmt.Errorf("%s takes no arguments", call.Name)
	case len(w.items) == 0 && call.Name != "ROW_NUMBER":
		return nil, fmt.Errorf("%s needs ORDER BY in its window", call.Name)
	case call.Name == "PERCENT_RANK", call.Name == "CUME_DIST":
		p.call.Type.Kind = types.Double
	}
	return p, nil
}

// neighbour binds the arguments of LAG or LEAD.
func (c clause) neighbour(call *syntax.Call, p *pendingCall) error {
	args, err := c.exprs(call.Args)
	if err != nil {
		return err
	}
	if len(args) < 1 || len(args) > 3 {
		return fmt.Errorf("%s is called as %[1]s(value [, offset [, default]])", call.Name)
	}
	t := args[0].Type()
	p.args = []expr.Expr{args[0], bigint(1), expr.Null(t)}
	if len(args) > 1 {
		offset, err := c.constant(call.Args[1], "the offset of "+call.Name)
		if err != nil {
			return err
		}
		if !offset.Type().Kind.IsInteger() || offset.IsNull() {
			return fmt.Errorf("the offset of %s must be a whole number", call.Name)
		}
		p.args[1] = bigint(offset.Value.Ints[0])
	}
	compose := c.composer()
	if len(args) > 2 {
		p.args[2] = compose.Coerce(args[2], t)
	}
	t.NotNull = t.NotNull && p.args[2].Type().NotNull
	p.call.Type = t
	return compose.Err
}

// inherited returns a window with the clauses of the named window that it extends.
func inherited(w *syntax.Window, named []syntax.NamedWindow) (*syntax.Window, error) {
	if w.Base.Name == "" {
		return w, nil
	}
	var names []string
	for i, other := range named {
		if names = append(names, other.Name.Name); other.Name.Name != w.Base.Name {
			continue
		}
		base, err := inherited(other.Window, slices.Delete(slices.Clone(named), i, i+1))
		switch {
		case err != nil:
			return nil, err
		case w.PartitionBy != nil, w.OrderBy != nil && base.OrderBy != nil, w.Frame != nil && base.Frame != nil:
			return nil, syntax.Errorf(w, "a window can only add an ORDER BY or a frame that %q lacks", w.Base.Name)
		}
		return &syntax.Window{Pos: w.Pos, PartitionBy: base.PartitionBy, OrderBy: slices.Concat(base.OrderBy, w.OrderBy), Frame: cmp.Or(w.Frame, base.Frame)}, nil
	}
	return nil, syntax.Errorf(w.Base, "no window %q%s", w.Base.Name, suggest.Hint(w.Base.Name, names))
}

func (c clause) overWindow(written *syntax.Window) (*pendingWindow, error) {
	spec, err := inherited(written, c.named)
	if err != nil {
		return nil, err
	}
	w, values := &pendingWindow{at: written, items: spec.OrderBy}, slices.Clone(spec.PartitionBy)
	for _, item := range spec.OrderBy {
		values = append(values, item.Expr)
	}
	if w.values, err = c.exprs(values); err != nil {
		return nil, err
	}
	w.frame, err = c.frame(spec.Frame, w.values[len(spec.PartitionBy):])
	return w, err
}

func (s *scope) frame(f *syntax.Frame, order []expr.Expr) (frame plan.Frame, err error) {
	switch {
	case f == nil && len(order) == 0:
		return plan.Frame{End: plan.FrameBound{Kind: plan.UnboundedFollowing}}, nil
	case f == nil:
		return plan.Frame{End: plan.FrameBound{Kind: plan.CurrentRow}}, nil
	case f.Start.Kind > f.End.Kind, f.Start.Kind == syntax.UnboundedFollowing, f.End.Kind == syntax.UnboundedPreceding:
		return frame, syntax.Errorf(f, "the frame ends before it starts")
	}
	frame.Rows = f.Rows
	if frame.Start, err = s.frameBound(f, f.Start, order); err == nil {
		frame.End, err = s.frameBound(f, f.End, order)
	}
	return frame, err
}

func (s *scope) frameBound(f *syntax.Frame, written syntax.Bound, order []expr.Expr) (bound plan.FrameBound, err error) {
	bound.Kind = plan.FrameBoundKind(written.Kind)
	switch {
	case written.Offset == nil:
		return bound, nil
	case f.Rows:
		bound.Offset, err = s.count(written.Offset, "ROWS")
		return bound, err
	case len(order) != 1:
		return bound, syntax.Errorf(f, "RANGE with a distance needs exactly one ORDER BY key")
	}
	if bound.Offset, bound.Distance, err = s.rangeDistance(written.Offset, order[0].Type()); bound.Offset < 0 || bound.Distance < 0 {
		err = syntax.Errorf(written.Offset, "the distance of RANGE cannot be negative")
	}
	return bound, err
}

// rangeDistance evaluates the distance of a RANGE frame, in the unit of its key.
func (s *scope) rangeDistance(e syntax.Expr, key types.Type) (offset int64, distance float64, err error) {
	const day = int64(24 * time.Hour / time.Microsecond)
	if !key.Kind.IsNumeric() {
		offset, err = s.duration(e, "RANGE over "+key.Nullable().String())
	}
	switch k := key.Kind; {
	case err != nil:
	case k == types.Date:
		offset /= day
	case k == types.Time, k.IsTimestamp() && vector.LayoutOf(key) == vector.Ints:
	case k.IsApproximate():
		value, err := s.constantAs(e, "RANGE", types.Of(types.Double))
		if err != nil {
			return 0, 0, err
		}
		distance = value.Value.Floats[0]
	case k.IsNumeric() && key.Scale <= vector.NarrowDecimalDigits:
		unit := types.Of(types.BigInt)
		if key.Scale > 0 {
			unit = types.DecimalOf(vector.NarrowDecimalDigits, key.Scale)
		}
		value, err := s.constantAs(e, "RANGE", unit)
		if err != nil {
			return 0, 0, err
		}
		offset = value.Value.Ints[0]
	default:
		err = syntax.Errorf(e, "RANGE with a distance cannot be ordered by %s", key.Nullable())
	}
	return offset, distance, err
}

// placeWindows computes the block's window functions.
func (b *block) placeWindows() error {
	for _, w := range b.windows {
		calls, places, columns, err := b.placeCalls(w.calls, w.values)
		if err != nil {
			return err
		}
		partition := len(columns) - len(w.items)
		order, err := sortKeys(w.items, b.node, columns[partition:])
		if err != nil {
			return err
		}
		first := plan.Width(b.node)
		b.node = plan.New(&plan.Over{
			Base: plan.At(w.at), Input: b.node, PartitionBy: columns[:partition:partition], OrderBy: order, Frame: w.frame, Calls: calls,
		})
		for i, p := range w.calls {
			p.value = plan.Ref(b.node, first+places[i])
		}
	}
	return nil
}
