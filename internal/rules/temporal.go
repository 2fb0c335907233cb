package rules

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/runnel-sql/runnel/internal/expr"
	"github.com/runnel-sql/runnel/internal/plan"
	"github.com/runnel-sql/runnel/internal/syntax"
)

// findVersions finds the key and the time of the versions that a temporal join looks up.
func findVersions(env expr.Env, n *plan.TemporalJoin) (_ plan.Node, err error) {
	join := *n
	if join.Time, err = timeOf(env, n, n.Left, n.LeftTime, "FOR SYSTEM_TIME AS OF"); err != nil {
		return nil, err
	}
	wanted := func(comparison) bool { return true }
	if join.Time == plan.EventTime {
		if wanted, err = keyOfVersions(&join); err != nil {
			return nil, syntax.Errorf(n, "%w", err)
		}
	} else if keys := plan.UniqueKeys(n.Right); len(keys) > 0 {
		join.VersionKey = slices.Clone(keys[0])
	}
	keyed := len(join.VersionKey)
	if err := extractKeys(env, &join.Pairing, wanted); err != nil {
		return nil, syntax.Errorf(n, "%w", err)
	}
	if join.Time == plan.EventTime {
		if len(join.Keys) != keyed {
			return nil, syntax.Errorf(n, "a temporal join must equate each column of its right side's key with a plain value of the left side")
		}
		for i, key := range join.Keys {
			join.VersionKey[i] = key.Right
		}
	}
	return plan.New(&join), nil
}

// keyOfVersions sets the VersionKey and RightTime of an event-time join. It returns a test that
// accepts one equality for each column of the key.
func keyOfVersions(n *plan.TemporalJoin) (func(comparison) bool, error) {
	s := sides{plan.Width(n.Left)}
	rightColumn := func(key comparison) int {
		if cast := expr.AsCall(key.right, "CAST"); cast != nil && expr.Assignable(cast.Args[0].Type(), cast.Type()) {
			key.right = cast.Args[0]
		}
		column, _ := plan.ColumnIndex(key.right)
		return column - s.leftWidth
	}
	var equated []int
	for _, condition := range expr.Conjuncts(n.Condition) {
		if key, ok := s.equality(condition); ok {
			equated = append(equated, rightColumn(key))
		}
	}
	keys := plan.UniqueKeys(n.Right)
	at := slices.IndexFunc(keys, func(key []int) bool { return plan.HasKeyAmong([][]int{key}, equated) })
	n.RightTime = slices.IndexFunc(n.Right.Columns(), func(c plan.Column) bool { return c.Time == plan.EventTime })
	switch {
	case len(keys) == 0:
		return nil, errors.New("the right side of a temporal join needs a PRIMARY KEY, or must be a view that keeps the last row of each key")
	case n.RightTime < 0:
		return nil, errors.New("the right side of a temporal join needs an event time; declare a WATERMARK on it")
	case at < 0:
		return nil, fmt.Errorf("a temporal join must equate its right side's whole key (%s)", strings.Join(plan.Pick(plan.Names(n.Right), keys[0]), ", "))
	}
	n.VersionKey, n.Right = slices.Clone(keys[at]), allVersions(n.Right)
	open := slices.Clone(keys[at])
	return func(key comparison) bool {
		before := len(open)
		open = slices.DeleteFunc(open, func(column int) bool { return column == rightColumn(key) })
		return len(open) < before
	}, nil
}

// allVersions removes the deduplication that makes a log a versioned view: every row of the log
// is a version, though only the last of each key is in the view.
func allVersions(n plan.Node) plan.Node {
	switch n := n.(type) {
	case *plan.Project:
		return plan.WithInputs(n, allVersions(n.Input))
	case *plan.Rank:
		if n.Deduplicate == plan.EventTime && n.OrderBy[0].Descending && n.Attached == nil {
			return n.Input
		}
	}
	return n
}
