package expr

import (
	"fmt"

	"github.com/runnel-sql/runnel/types"
	"github.com/runnel-sql/runnel/vector"
)

// Program evaluates expressions over batches. It keeps buffers, so each worker compiles its own.
type Program struct {
	scope   *scope
	results []*node
	values  []*vector.Vector
}

// Compile prepares expressions over one input. What they have in common is evaluated once.
func Compile(env Env, exprs []Expr) (*Program, error) {
	p := &Program{scope: newScope(env, nil), values: make([]*vector.Vector, len(exprs))}
	for _, e := range exprs {
		result, err := p.scope.compile(Fold(env, e))
		if err != nil {
			return nil, err
		}
		p.results = append(p.results, result)
	}
	return p, nil
}

// Eval returns a vector for each expression. They may share memory with b, and are valid until
// the next call. A row that fails gives a *RowError.
func (p *Program) Eval(b *vector.Batch) ([]*vector.Vector, error) {
	if err := p.scope.runOn(b); err != nil {
		return nil, err
	}
	for i, result := range p.results {
		p.values[i] = result.value
	}
	return p.values, nil
}

// Predicate finds the rows that pass a condition. Like a Program, it belongs to one worker.
type Predicate struct {
	scope     *scope
	conjuncts []*branch
	all, kept []int32
}

// CompilePredicate prepares a condition. Each conjunct sees only the rows that passed those before it.
func CompilePredicate(env Env, condition Expr) (*Predicate, error) {
	if kind := condition.Type().Kind; kind != types.Boolean && kind != types.Null {
		return nil, fmt.Errorf("the condition %s is %s, not BOOLEAN", condition, condition.Type().Nullable())
	}
	p := &Predicate{scope: newScope(env, nil)}
	var err error
	p.conjuncts, err = p.scope.branches(Conjuncts(Fold(env, condition)))
	return p, err
}

// Select returns, in order, the rows for which the condition is TRUE. The slice is valid until
// the next call, and must not be changed. A row that fails gives a *RowError.
func (p *Predicate) Select(b *vector.Batch) ([]int32, error) {
	if err := p.scope.runOn(b); err != nil {
		return nil, err
	}
	p.all, p.kept = allRows(p.all, b.Len), vector.Resized(p.kept, b.Len)
	rows := p.all[:b.Len]
	for _, conjunct := range p.conjuncts {
		if len(rows) == 0 {
			break
		}
		passed, err := conjunct.eval(rows, b.Len)
		if err != nil {
			return nil, err
		}
		rows = keepTrue(p.kept, rows, passed)
	}
	return rows, nil
}

// allRows extends the sequence 0, 1, 2... to at least n entries.
func allRows(rows []int32, n int) []int32 {
	for i := len(rows); i < n; i++ {
		rows = append(rows, int32(i))
	}
	return rows
}

// keepTrue copies the rows whose condition is TRUE to dst, which may be rows itself.
func keepTrue(dst, rows []int32, condition *vector.Vector) []int32 {
	dst, passed, kept := dst[:len(rows)], condition.Bools[:len(rows)], 0
	if len(condition.Nulls) == 0 {
		for i, row := range rows {
			dst[kept] = row
			kept += count(passed[i])
		}
		return dst[:kept]
	}
	for i, row := range rows {
		dst[kept] = row
		kept += count(passed[i]) &^ count(condition.IsNull(i))
	}
	return dst[:kept]
}

// count compiles to no branch.
func count(b bool) int {
	if b {
		return 1
	}
	return 0
}
