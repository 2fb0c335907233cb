package plan

import (
	"slices"

	"github.com/runnel-sql/runnel/internal/expr"
	"github.com/runnel-sql/runnel/types"
)

// mostKeys bounds the keys kept for a node, which would multiply with each join.
const mostKeys = 16

// UniqueKeys returns sets of columns on which no two rows of the node's table agree at any moment.
// An empty set means at most one row. In a changelog, the rows with one key come in order.
//
// A key is given up where rows are divided by other columns, as they may then overtake each other.
func UniqueKeys(root Node) [][]int {
	known := map[Node][][]int{}
	for _, n := range Walk(root) {
		keys := uniqueKeys(n, known)
		known[n] = keys[:min(len(keys), mostKeys)]
	}
	return known[root]
}

// HasKeyAmong reports whether one of the keys lies within the columns.
func HasKeyAmong(keys [][]int, columns []int) bool {
	return slices.ContainsFunc(keys, func(key []int) bool { return subset(key, columns) })
}

func subset(some, all []int) bool {
	return !slices.ContainsFunc(some, func(c int) bool { return !slices.Contains(all, c) })
}

func uniqueKeys(n Node, known map[Node][][]int) [][]int {
	switch n := n.(type) {
	case *Scan:
		return primaryKey(n)
	case *Watermark:
		return known[n.Input]
	case *Filter:
		return keysAmong(known[n.Input], n.Keep)
	case *Project:
		return keysAmong(known[n.Input], injectiveSources(n))
	case *Aggregate:
		return [][]int{Range(0, len(n.Keys))}
	case *WindowAggregate:
		start := len(n.Keys) + len(n.Calls)
		return [][]int{append(Range(0, len(n.Keys)), start, start+1)}
	case *Rank:
		return rankKeys(n, known[n.Input])
	case *Join:
		return keysAmong(joinKeys(n, known[n.Left], known[n.Right]), n.Keep)
	}
	return nil
}

// injectiveSources is Sources, but sees through the casts that keep different values different.
func injectiveSources(n *Project) []int {
	sources := n.Sources()
	for i, e := range n.Exprs {
		cast := expr.AsCall(e, "CAST")
		if cast == nil {
			continue
		}
		from, to := cast.Args[0].Type(), cast.Type()
		injective := from.SameValues(to) || from.Kind.IsInteger() && to.Kind.IsInteger() ||
			to.Kind == types.Varchar && (from.Kind.IsText() && from.Precision <= to.Precision || from.Kind.IsInteger() && to.Precision == types.MaxLength)
		if column, ok := ColumnIndex(cast.Args[0]); ok && injective {
			sources[i] = column
		}
	}
	return sources
}

func primaryKey(n *Scan) [][]int {
	if len(n.Table.PrimaryKey) == 0 {
		return nil
	}
	key := make([]int, len(n.Table.PrimaryKey))
	for i, name := range n.Table.PrimaryKey {
		if key[i] = types.RowOf(n.Physical...).FieldIndex(name); key[i] < 0 {
			return nil
		}
	}
	return [][]int{key}
}

// keysAmong returns the keys that survive when output column i is input column sources[i].
func keysAmong(keys [][]int, sources []int) [][]int {
	var kept [][]int
	for _, key := range keys {
		if !subset(key, sources) {
			continue
		}
		moved := make([]int, len(key))
		for i, column := range key {
			moved[i] = slices.Index(sources, column)
		}
		kept = append(kept, moved)
	}
	return kept
}

// keysCovering returns the keys whose rows stay together when rows are divided by the columns.
func keysCovering(keys [][]int, columns []int) [][]int {
	return slices.DeleteFunc(slices.Clone(keys), func(key []int) bool { return !subset(columns, key) })
}

func rankKeys(n *Rank, input [][]int) [][]int {
	keys := keysCovering(input, n.PartitionBy)
	switch {
	case n.Function != RowNumber:
		return keys
	case n.First == n.Last:
		return append(keys, n.PartitionBy)
	case n.Numbered:
		return [][]int{append(slices.Clone(n.PartitionBy), Width(n.Input))}
	}
	return keys
}

// joinKeys returns keys among the columns of both inputs.
func joinKeys(n *Join, left, right [][]int) [][]int {
	var leftColumns, rightColumns []int
	for _, key := range n.Keys {
		leftColumns, rightColumns = append(leftColumns, key.Left), append(rightColumns, key.Right)
	}
	var keys [][]int
	if n.Kind == Semi || n.Kind == Anti || !n.Kind.PadsLeft() && HasKeyAmong(right, rightColumns) {
		keys = keysCovering(left, leftColumns)
	}
	if (n.Kind == Inner || n.Kind == Right) && HasKeyAmong(left, leftColumns) {
		for _, key := range keysCovering(right, rightColumns) {
			keys = append(keys, Pick(Range(Width(n.Left), len(n.Both())), key))
		}
	}
	return keys
}
