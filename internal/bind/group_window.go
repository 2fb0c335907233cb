package bind

import (
	"fmt"
	"slices"
	"strings"

	"github.com/runnel-sql/runnel/internal/expr"
	"github.com/runnel-sql/runnel/internal/plan"
	"github.com/runnel-sql/runnel/internal/syntax"
)

// groupWindow is a legacy window in GROUP BY, such as TUMBLE(ts, INTERVAL '1' HOUR).
type groupWindow struct {
	window plan.Window
	time   expr.Expr
}

// groupWindowProperties gives the position of each property among a window's columns.
var groupWindowProperties = map[string]int{"START": 0, "END": 1, "ROWTIME": 2, "PROCTIME": 2}

// groupWindowFunction splits a name such as HOP or HOP_END.
func groupWindowFunction(name string) (kind plan.WindowKind, property string, ok bool) {
	prefix, property, cut := strings.Cut(name, "_")
	kind, ok = windowKindNamed(prefix)
	_, known := groupWindowProperties[property]
	return kind, property, ok && kind != plan.Cumulate && (known || !cut)
}

func isGroupWindowFunction(name string) bool {
	_, _, ok := groupWindowFunction(name)
	return ok
}

// groupWindow binds the arguments of a window in GROUP BY, or of one of its properties.
func (b *block) groupWindow(kind plan.WindowKind, call *syntax.Call) (*groupWindow, error) {
	args, err := argumentsByName(call, slices.DeleteFunc(slices.Clone(windowParameters[kind][1:]), func(p string) bool { return p == "OFFSET" }))
	if err != nil {
		return nil, err
	}
	instant, err := b.clause(call.Name, 0).expr(args["TIMECOL"])
	if err != nil {
		return nil, err
	}
	window, err := b.window(kind, args, instant.Type())
	return &groupWindow{window, instant}, err
}

func (c clause) groupWindowProperty(call *syntax.Call) (expr.Expr, error) {
	kind, property, _ := groupWindowFunction(call.Name)
	if property == "" {
		return nil, fmt.Errorf("%s belongs in FROM or GROUP BY; select %[1]s_START or %[1]s_END", call.Name)
	}
	if err := c.require(withAggregates, call, call.Name); err != nil {
		return nil, err
	}
	w, err := c.groupWindow(kind, call)
	if err != nil {
		return nil, err
	}
	position := groupWindowProperties[property]
	return c.postpone(call.Name, w.window.Columns()[position].Type, &deferred{build: func() (expr.Expr, error) {
		if g := c.grouping; g == nil || g.window == nil || g.window.window != w.window || !expr.Equal(g.window.time, w.time) {
			return nil, syntax.Errorf(call, "%s needs GROUP BY %s with the same arguments", call.Name, kind)
		}
		return plan.Ref(c.node, c.grouping.windowStart+position), nil
	}}), nil
}
