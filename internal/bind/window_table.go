package bind

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/runnel-sql/runnel/internal/plan"
	"github.com/runnel-sql/runnel/internal/syntax"
	"github.com/runnel-sql/runnel/types"
)

// mostWindowsPerRow bounds the work that one row can cause.
const mostWindowsPerRow = 1_000_000

// windowParameters lists the parameters of each window function, of which OFFSET is optional.
var windowParameters = [...][]string{
	plan.Tumble:   {"DATA", "TIMECOL", "SIZE", "OFFSET"},
	plan.Hop:      {"DATA", "TIMECOL", "SLIDE", "SIZE", "OFFSET"},
	plan.Cumulate: {"DATA", "TIMECOL", "STEP", "SIZE", "OFFSET"},
	plan.Session:  {"DATA", "TIMECOL", "GAP"},
}

func windowKindNamed(name string) (plan.WindowKind, bool) {
	for kind := range plan.WindowKind(len(windowParameters)) {
		if kind.String() == name {
			return kind, true
		}
	}
	return 0, false
}

func (s *scope) tableFunction(call *syntax.Call) (*relation, error) {
	kind, ok := windowKindNamed(call.Name)
	if !ok {
		return nil, syntax.Errorf(call, "no table function %s; there are TUMBLE, HOP, CUMULATE, SESSION and UNNEST", call.Name)
	}
	args, err := argumentsByName(call, windowParameters[kind])
	if err != nil {
		return nil, err
	}
	node := &plan.WindowTable{Base: plan.At(call)}
	if node.Input, node.PartitionBy, err = s.windowInput(kind, args["DATA"]); err != nil {
		return nil, err
	}
	descriptor, ok := args["TIMECOL"].(*syntax.Call)
	if !ok || descriptor.Name != "DESCRIPTOR" || len(descriptor.Args) != 1 {
		return nil, syntax.Errorf(args["TIMECOL"], "%s needs DESCRIPTOR(column) here", kind)
	}
	if node.Time, err = columnNamed(descriptor.Args[0], node.Input); err != nil {
		return nil, err
	}
	if node.Window, err = s.window(kind, args, node.Input.Columns()[node.Time].Type); err != nil {
		return nil, err
	}
	plan.New(node)
	names := plan.Names(node)
	for _, name := range names[plan.Width(node.Input):] {
		if slices.Contains(plan.Names(node.Input), name) {
			return nil, syntax.Errorf(call, "%s adds the column %q, which its input has already; rename that", kind, name)
		}
	}
	return relationOf(node), nil
}

// argumentsByName matches a call's arguments to parameters.
func argumentsByName(call *syntax.Call, parameters []string) (map[string]syntax.Expr, error) {
	usage := call.Name + " takes " + strings.Join(parameters, ", ")
	args := map[string]syntax.Expr{}
	for i, arg := range call.Args {
		if i >= len(parameters) {
			return nil, syntax.Errorf(arg, "too many arguments: %s", usage)
		}
		name := parameters[i]
		if call.ArgNames != nil && call.ArgNames[i] != "" {
			name = strings.ToUpper(call.ArgNames[i])
		}
		if !slices.Contains(parameters, name) || args[name] != nil {
			return nil, syntax.Errorf(arg, "unknown or repeated argument %s: %s", name, usage)
		}
		args[name] = arg
	}
	for _, name := range parameters {
		if args[name] == nil && name != "OFFSET" {
			return nil, syntax.Errorf(call, "the argument %s is missing: %s", name, usage)
		}
	}
	return args, nil
}

func (s *scope) windowInput(kind plan.WindowKind, arg syntax.Expr) (input plan.Node, partition []int, err error) {
	switch arg := arg.(type) {
	case *syntax.Subquery:
		input, err = s.subquery(arg.Query)
		return input, nil, err
	case *syntax.TableArg:
		if kind != plan.Session && len(arg.PartitionBy) > 0 {
			return nil, nil, syntax.Errorf(arg.PartitionBy[0], "only SESSION takes PARTITION BY")
		}
		table, err := s.tableExpr(arg.Table)
		if err != nil {
			return nil, nil, err
		}
		input = table.closed()
		partition, err = mapAll(arg.PartitionBy, func(e syntax.Expr) (int, error) { return columnNamed(e, input) })
		return input, partition, err
	}
	return nil, nil, syntax.Errorf(arg, "%s needs TABLE name, or a query, here", kind)
}

func columnNamed(e syntax.Expr, input plan.Node) (int, error) {
	name, ok := e.(*syntax.Name)
	if !ok {
		return 0, syntax.Errorf(e, "a column's name is needed here")
	}
	return indexOf(name.Parts[len(name.Parts)-1], plan.Names(input), "the window's table")
}

// window evaluates the lengths among a window function's arguments. t is the type of TIMECOL.
func (s *scope) window(kind plan.WindowKind, args map[string]syntax.Expr, t types.Type) (plan.Window, error) {
	w := plan.Window{Kind: kind, Zoned: t.Kind == types.TimestampLTZ}
	if !t.Kind.IsTimestamp() {
		return w, syntax.Errorf(args["TIMECOL"], "%s needs a TIMESTAMP or TIMESTAMP_LTZ, not %s", kind, t.Nullable())
	}
	lengths := map[string]int64{}
	for _, name := range windowParameters[kind][2:] {
		if args[name] == nil {
			continue
		}
		where := fmt.Sprintf("the %s of %s", name, kind)
		length, err := s.duration(args[name], where)
		if err != nil {
			return w, err
		}
		if lengths[name] = length; length <= 0 && name != "OFFSET" {
			return w, syntax.Errorf(args[name], "%s must be more than zero", where)
		}
	}
	w.Size, w.Offset = cmp.Or(lengths["SIZE"], lengths["GAP"]), lengths["OFFSET"]
	switch w.Slide = cmp.Or(lengths["SLIDE"], lengths["STEP"], lengths["SIZE"]); {
	case kind == plan.Tumble && max(w.Offset, -w.Offset) >= w.Size:
		return w, syntax.Errorf(args["OFFSET"], "the OFFSET of TUMBLE must be shorter than its SIZE")
	case kind == plan.Cumulate && w.Size%w.Slide != 0:
		return w, syntax.Errorf(args["SIZE"], "the SIZE of CUMULATE must be a multiple of its STEP")
	case kind != plan.Session && w.Size/w.Slide > mostWindowsPerRow:
		return w, syntax.Errorf(args["SIZE"], "a row would be in %d windows, and the limit is %d; use a longer slide or step", w.Size/w.Slide, mostWindowsPerRow)
	}
	return w, nil
}
