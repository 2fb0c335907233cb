// Package lower turns a logical plan into a graph that the runtime can run.
package lower

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/runnel-sql/runnel/connector"
	"github.com/runnel-sql/runnel/internal/expr"
	"github.com/runnel-sql/runnel/internal/plan"
	"github.com/runnel-sql/runnel/internal/runtime"
	"github.com/runnel-sql/runnel/internal/syntax"
	"github.com/runnel-sql/runnel/option"
	"github.com/runnel-sql/runnel/types"
)

// Graph lowers a plan whose roots are sinks. env.Batch chooses the mode. It touches no data.
func Graph(env expr.Env, settings option.Values, roots ...plan.Node) (*runtime.Graph, error) {
	l := &lowering{
		env: env, settings: settings, batch: env.Batch, graph: &runtime.Graph{Batch: env.Batch},
		lowered: map[loweredAs]*runtime.Node{}, scans: map[plan.Node]*runtime.Node{},
		ancestry: map[*runtime.Node]string{}, taken: map[string]int{},
	}
	for _, root := range roots {
		if _, err := l.input(root); err != nil {
			return nil, err
		}
	}
	return l.graph, nil
}

type lowering struct {
	env      expr.Env
	settings option.Values
	// batch says that the node being lowered should give final rows only.
	batch bool
	graph *runtime.Graph

	lowered map[loweredAs]*runtime.Node
	scans   map[plan.Node]*runtime.Node
	// ancestry is, for each node, the IDs of the nearest sources and keyed nodes at or before it.
	ancestry map[*runtime.Node]string
	taken    map[string]int
}

type loweredAs struct {
	node  plan.Node
	batch bool
}

// input returns the graph's node for n. Its Changes is InsertOnly in batch mode, and never Upsert.
func (l *lowering) input(n plan.Node) (*runtime.Node, error) {
	key := loweredAs{n, l.batch}
	if node := l.lowered[key]; node != nil {
		return node, nil
	}
	node, err := l.lower(n)
	if err != nil {
		return nil, err
	}
	if l.batch && node.Changes != connector.InsertOnly {
		node = l.fold(node)
	}
	l.lowered[key] = node
	return node, nil
}

func (l *lowering) lower(n plan.Node) (*runtime.Node, error) {
	switch n := n.(type) {
	case *plan.Scan:
		return l.scan(n)
	case *plan.Values:
		return l.values(n)
	case *plan.Watermark:
		return l.watermark(n)
	case *plan.Project:
		return l.project(n)
	case *plan.Filter:
		return l.filter(n)
	case *plan.Unnest:
		return l.unnest(n)
	case *plan.Expand:
		return l.expand(n)
	case *plan.Aggregate:
		return l.aggregate(n)
	case *plan.WindowTable:
		return l.windowTable(n)
	case *plan.WindowAggregate:
		return l.windowAggregate(n)
	case *plan.Join:
		return l.join(n)
	case *plan.TemporalJoin:
		return l.temporalJoin(n)
	case *plan.Rank:
		return l.rank(n)
	case *plan.Sort:
		return l.sort(n)
	case *plan.Over:
		return l.over(n)
	case *plan.Match:
		return l.match(n)
	case *plan.UnionAll:
		return l.union(n)
	case *plan.Sink:
		return l.sink(n)
	}
	return nil, syntax.Errorf(n.Position(), "not supported: %s", plan.Describe(n))
}

// add puts a node in the graph as the whole of n, with its name and columns.
func (l *lowering) add(n plan.Node, kind string, node *runtime.Node) *runtime.Node {
	node.Name, node.Columns = plan.Describe(n), plan.Fields(n)
	return l.addStep(kind, node)
}

// addStep puts a node that has its name and columns in the graph.
//
// Its ID comes from its kind, such as "aggregate", and from the sources and keyed nodes before it,
// so that a change to a filter or projection leaves every ID alone. The Signature that the caller
// gives must cover whatever else decides what stored state means; the types of the keys and the
// sort of changelog are added here.
func (l *lowering) addStep(kind string, node *runtime.Node) *runtime.Node {
	var before []string
	for _, input := range node.Inputs {
		before = append(before, l.ancestry[input.From])
		if node.Keyed != nil {
			node.Signature += fmt.Sprintf("; %s input by (%s)", changeNames[input.From.Changes], typeList(plan.Pick(input.From.Columns, input.Keys)))
		}
	}
	ancestry := strings.Join(before, ",")
	if node.Source != nil || node.Sink != nil {
		ancestry = node.Signature
	}
	node.ID = fmt.Sprintf("%s-%08x", kind, uint32(xxhash.Sum64String(ancestry)))
	if l.taken[node.ID]++; l.taken[node.ID] > 1 {
		node.ID += fmt.Sprint("-", l.taken[node.ID])
	}
	switch {
	case node.Source != nil || node.Keyed != nil:
		l.ancestry[node] = node.ID
	case len(node.Inputs) > 1:
		l.ancestry[node] = fmt.Sprintf("%x", xxhash.Sum64String(ancestry))
	default:
		l.ancestry[node] = ancestry
	}
	l.graph.Nodes = append(l.graph.Nodes, node)
	return node
}

// keepOrder is for a consumer whose result is the first or last row of a key. The joins before it
// pass rows on as they come, so they have to take a split's rows in order too.
func keepOrder(node *runtime.Node) {
	if node.Keyed != nil && len(node.Inputs) == 1 {
		return
	}
	node.Ordered = node.Ordered || node.Keyed != nil
	for _, input := range node.Inputs {
		keepOrder(input.From)
	}
}

var changeNames = [...]string{connector.InsertOnly: "insert-only", connector.Upsert: "upsert", connector.Retract: "updating"}

// typeList spells out the columns' types, for a signature.
func typeList(columns []types.Field) string {
	names := make([]string, len(columns))
	for i, column := range columns {
		names[i] = column.Type.Nullable().String()
	}
	return strings.Join(names, ", ")
}

// identityOf says which data a table is, for a signature.
func identityOf(table *plan.Table) string {
	identity := table.Connector.Name
	for _, key := range slices.Concat(table.Connector.IdentityKeys, table.Connector.FormatKeys) {
		written, given := table.Redacted[key]
		if !given {
			continue
		}
		identity += fmt.Sprintf(" %s=%s", key, written)
		if resolved := table.Options[key]; resolved != written && written != option.Mask {
			identity += "#" + fingerprint(resolved)
		}
	}
	return identity
}

// fingerprint tells apart values that come from the environment, and is too short to give one away.
// It leaves out the credentials and properties of a URL, which may change under a job.
func fingerprint(value string) string {
	if _, address, isURL := strings.Cut(value, "://"); isURL {
		if end := strings.IndexAny(address, "?;"); end >= 0 {
			address = address[:end]
		}
		value = address[strings.LastIndexByte(address, '@')+1:]
	}
	return fmt.Sprintf("%04x", uint16(xxhash.Sum64String(value)))
}
