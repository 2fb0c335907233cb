package expr

import (
	"github.com/runnel-sql/runnel/vector"
)

// node is the place where the value of a subexpression appears.
type node struct{ value *vector.Vector }

// scope is a list of steps that run on the same rows. The outermost reads a batch; an inner one
// runs on some of its parent's rows, and picks what it needs from the parent's nodes.
type scope struct {
	env     Env
	parent  *scope
	known   map[string]*node
	steps   []func(n int) error
	columns []columnInput
	imports []pickedInput
}

type columnInput struct {
	index int
	to    *node
}

type pickedInput struct {
	from, to *node
	picked   *vector.Vector
}

func newScope(env Env, parent *scope) *scope {
	return &scope{env: env, parent: parent, known: map[string]*node{}}
}

func (s *scope) runOn(b *vector.Batch) error {
	for _, column := range s.columns {
		column.to.value = b.Columns[column.index]
	}
	return s.run(b.Len)
}

func (s *scope) run(n int) error {
	for _, step := range s.steps {
		if err := step(n); err != nil {
			return err
		}
	}
	return nil
}

// step adds a computation, and returns the node of its result.
func (s *scope) step(compute func(n int) (*vector.Vector, error)) *node {
	result := new(node)
	s.steps = append(s.steps, func(n int) (err error) {
		result.value, err = compute(n)
		return err
	})
	return result
}

func (s *scope) compile(e Expr) (*node, error) {
	key := Key(e)
	if known := s.known[key]; known != nil {
		return known, nil
	}
	result, err := s.compileNew(e)
	if Deterministic(e) {
		s.known[key] = result
	}
	return result, err
}

func (s *scope) compileAll(exprs []Expr) (nodes []*node, err error) {
	nodes = make([]*node, len(exprs))
	for i, e := range exprs {
		if nodes[i], err = s.compile(e); err != nil {
			return nil, err
		}
	}
	return nodes, nil
}

func (s *scope) compileNew(e Expr) (*node, error) {
	if l, ok := e.(*Literal); ok {
		return s.step(repeat(l.Value)), nil
	}
	if !isValue(e) {
		return new(node), nil
	}
	if s.parent != nil && (outermostCall(e) == nil || s.parent.computes(Key(e))) {
		from, err := s.parent.compile(e)
		s.imports = append(s.imports, pickedInput{from: from, to: new(node), picked: vector.New(e.Type())})
		return s.imports[len(s.imports)-1].to, err
	}
	switch e := e.(type) {
	case *Column:
		s.columns = append(s.columns, columnInput{e.Index, new(node)})
		return s.columns[len(s.columns)-1].to, nil
	case *Field:
		row, err := s.compile(e.Of)
		return s.step(func(int) (*vector.Vector, error) { return row.value.Children[e.Index], nil }), err
	}
	return s.compileCall(e.(*Call))
}

func (s *scope) computes(key string) bool {
	return s != nil && (s.known[key] != nil || s.parent.computes(key))
}

func (s *scope) compileCall(c *Call) (*node, error) {
	if c.overload.compile != nil {
		return c.overload.compile(s, c)
	}
	return s.compileKernel(c)
}

func (s *scope) compileKernel(c *Call) (*node, error) {
	kernel, err := c.overload.Build(&Site{Env: s.env, Name: c.Name, Args: c.Args, Result: c.typ, CanFail: c.fails})
	if err != nil {
		return nil, err
	}
	if c.overload.Nulls != OwnNulls {
		kernel = strict(kernel)
	}
	inputs, err := s.compileAll(c.Args)
	if err != nil {
		return nil, err
	}
	args, out := make([]*vector.Vector, len(inputs)), vector.New(c.typ)
	return s.step(func(n int) (*vector.Vector, error) {
		if out.Reset(); n == 0 {
			return out, nil
		}
		for i, input := range inputs {
			args[i] = input.value
		}
		if err := kernel(args, out, n); err != nil {
			return nil, explain(err, c, args)
		}
		return out, nil
	}), nil
}

// repeat makes a column of a constant. It is filled once, so later batches cost nothing.
func repeat(value *vector.Vector) func(n int) (*vector.Vector, error) {
	filled, view := vector.New(value.Type), new(vector.Vector)
	return func(n int) (*vector.Vector, error) {
		if have := filled.Len(); have < n {
			filled.Gather(value, make([]int32, max(n, 2*have)))
		}
		view.View(filled, 0, n)
		return view, nil
	}
}

// branch is an expression that runs on only some rows of a scope.
type branch struct {
	scope  *scope
	result *node
}

func (s *scope) branch(e Expr) (*branch, error) {
	inner := newScope(s.env, s)
	result, err := inner.compile(e)
	return &branch{inner, result}, err
}

// eval returns a value for each of the given rows, which ascend, of the n that the outer scope has.
func (b *branch) eval(rows []int32, n int) (*vector.Vector, error) {
	for _, input := range b.scope.imports {
		input.to.value = input.from.value
		if len(rows) < n {
			input.picked.Gather(input.from.value, rows)
			input.to.value = input.picked
		}
	}
	if err := b.scope.run(len(rows)); err != nil {
		return nil, renumber(err, rows)
	}
	return b.result.value, nil
}
