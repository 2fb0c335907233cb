package rules

import (
	"slices"

	"github.com/runnel-sql/runnel/connector"
	"github.com/runnel-sql/runnel/internal/expr"
	"github.com/runnel-sql/runnel/internal/plan"
	"github.com/runnel-sql/runnel/types"
)

// pruneColumns makes each node carry only what is read above it. A ROW of which only some fields
// are read is taken apart into a column for each, right after the scan, which decodes no others.
// A node with several consumers carries what any of them reads.
func pruneColumns(roots []plan.Node) []plan.Node {
	order := plan.Walk(roots...)
	out, in := map[plan.Node]needs{}, map[plan.Node]needs{}
	for _, n := range order {
		out[n] = make(needs, plan.Width(n))
	}
	for _, root := range roots {
		out[root].addWhole(plan.Range(0, plan.Width(root))...)
	}
	slim := map[plan.Node]plan.Node{}
	for _, n := range slices.Backward(order) {
		slim[n] = withoutUnusedCalls(n, out[n])
		in[n] = inputNeeds(slim[n], out[n])
		for i, read := range perInput(n, in[n]) {
			for column, u := range read {
				out[n.Inputs()[i]].add(column, u)
			}
		}
	}
	done := map[plan.Node]pruned{}
	for _, n := range order {
		var inputs []pruned
		for i, read := range perInput(n, in[n]) {
			inputs = append(inputs, done[n.Inputs()[i]].only(n.Inputs()[i], read))
		}
		done[n] = rebuild(n, slim[n], inputs, out[n])
	}
	results := make([]plan.Node, len(roots))
	for i, root := range roots {
		results[i] = done[root].only(root, out[root]).node
	}
	return results
}

// perInput cuts the needs of a node's inputs, which lie side by side, into those of each.
func perInput(n plan.Node, all needs) []needs {
	var each []needs
	for _, input := range n.Inputs() {
		each, all = append(each, all[:plan.Width(input)]), all[plan.Width(input):]
	}
	return each
}

// callsOf returns the calls of a node and the column of the first, or nil.
func callsOf(n plan.Node) (calls []plan.Call, first int) {
	switch n := n.(type) {
	case *plan.Aggregate:
		return n.Calls, len(n.Keys)
	case *plan.WindowAggregate:
		return n.Calls, len(n.Keys)
	case *plan.Over:
		return n.Calls, plan.Width(n.Input)
	}
	return nil, 0
}

// withoutUnusedCalls drops the results that nothing reads.
func withoutUnusedCalls(n plan.Node, out needs) plan.Node {
	calls, first := callsOf(n)
	var kept []plan.Call
	for i, call := range calls {
		if out[first+i] != nil {
			kept = append(kept, call)
		}
	}
	switch n := n.(type) {
	case *plan.Aggregate:
		return plan.New(&plan.Aggregate{Base: n.Base, Input: n.Input, Keys: n.Keys, Calls: kept})
	case *plan.WindowAggregate:
		c := *n
		c.Calls = kept
		return plan.New(&c)
	case *plan.Over:
		c := *n
		if c.Calls = kept; len(kept) == 0 {
			c.PartitionBy, c.OrderBy = nil, nil
		}
		return plan.New(&c)
	case *plan.Rank:
		c := *n
		c.Numbered = n.Numbered && out[len(out)-1] != nil
		return plan.New(&c)
	}
	return n
}

// rebuild makes a node read its pruned inputs. slim is n without its unused calls.
func rebuild(n, slim plan.Node, inputs []pruned, out needs) pruned {
	nodes, at := sideBySide(inputs)
	switch n := n.(type) {
	case *plan.Scan:
		return pruneScan(n, out)
	case *plan.Values:
		return pruneValues(n, out)
	case *plan.Project:
		return inputs[0].project(n.Exprs, n.Names, out)
	case *plan.UnionAll:
		return pruned{plan.WithInputs(n, nodes...), inputs[0].at}
	case *plan.Unnest:
		return pruneUnnest(n, inputs[0], out)
	}
	refs := plan.Refs(nodes...)
	moved := plan.Move(slim, nodes,
		func(column int) int { return at[column].column },
		func(e expr.Expr) expr.Expr { return at.relocate(e, refs) })
	var passed locations
	switch moved := moved.(type) {
	case *plan.Filter:
		moved.Keep, passed = at.keep(moved.Keep, out)
	case *plan.Join:
		moved.Keep, passed = at.keep(moved.Keep, out)
	case *plan.TemporalJoin:
		moved.Keep, passed = at.keep(moved.Keep, out)
	case *plan.Over:
		if passed = at; len(moved.Calls) == 0 {
			return inputs[0]
		}
	case *plan.Watermark, *plan.Sort, *plan.Rank, *plan.WindowTable, *plan.Expand:
		passed = at
	}
	return pruned{plan.New(moved), withOwnColumns(n, moved, passed, out)}
}

// withOwnColumns adds the locations of the columns that follow those which a node passes on.
func withOwnColumns(n, moved plan.Node, passed locations, out needs) locations {
	calls, first := callsOf(n)
	at := slices.Grow(slices.Clone(passed), plan.Width(n))[:plan.Width(n)]
	next := 0
	if len(moved.Inputs()) == 1 && len(passed) > 0 {
		next = plan.Width(moved.Inputs()[0])
	}
	for column := len(passed); column < len(at); column++ {
		if isCall := first <= column && column < first+len(calls); isCall && out[column] == nil {
			continue
		}
		at[column] = &location{column: next}
		next++
	}
	return at
}

func pruneScan(n *plan.Scan, out needs) pruned {
	scan, at := *n, make(locations, len(out))
	scan.Physical, scan.Metadata = nil, nil
	for i, f := range n.Physical {
		u := out[i]
		if n.Source.Changes() != connector.InsertOnly && slices.Contains(n.Table.PrimaryKey, f.Name) {
			u = wholeValue
		}
		if u != nil {
			at[i] = &location{column: len(scan.Physical)}
			scan.Physical = append(scan.Physical, types.Field{Name: f.Name, Type: u.narrowed(f.Type)})
		}
	}
	for i, f := range n.Metadata {
		if column := len(n.Physical) + i; out[column] != nil {
			at[column] = &location{column: len(scan.Physical) + len(scan.Metadata)}
			scan.Metadata = append(scan.Metadata, f)
		}
	}
	return pruned{plan.New(&scan), at}
}

func pruneValues(n *plan.Values, out needs) pruned {
	var kept []int
	at := make(locations, len(out))
	for column, u := range out {
		if u != nil {
			at[column], kept = &location{column: len(kept)}, append(kept, column)
		}
	}
	values := &plan.Values{Base: n.Base, Fields: plan.Pick(n.Fields, kept)}
	for _, row := range n.Rows {
		values.Rows = append(values.Rows, plan.Pick(row, kept))
	}
	return pruned{plan.New(values), at}
}

func pruneUnnest(n *plan.Unnest, input pruned, out needs) pruned {
	unnest := &plan.Unnest{Base: n.Base, Input: input.node, Collection: input.at[n.Collection].column, Outer: n.Outer}
	var at locations
	unnest.Keep, at = input.at.keep(n.Keep, out)
	for i, path := range n.Parts {
		if at = append(at, nil); out[len(n.Keep)+i] == nil {
			continue
		}
		at[len(at)-1] = &location{column: len(unnest.Keep) + len(unnest.Parts)}
		t, moved := input.node.Columns()[unnest.Collection].Type, make([]int, len(path))
		for step, name := range namesAlong(n.Input.Columns()[n.Collection].Type, path) {
			moved[step] = t.FieldIndex(name)
			t = t.Fields[moved[step]].Type
		}
		unnest.Parts = append(unnest.Parts, moved)
	}
	if n.Ordinality {
		unnest.Ordinality = out[len(at)] != nil
		at = append(at, &location{column: len(unnest.Keep) + len(unnest.Parts)})
	}
	return pruned{plan.New(unnest), at}
}
