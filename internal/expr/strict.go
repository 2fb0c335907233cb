package expr

import (
	"slices"

	"github.com/runnel-sql/runnel/vector"
)

// strict makes a kernel that ignores NULL give NULL wherever an argument is.
func strict(kernel Kernel) Kernel { return (&nullGuard{kernel: kernel}).run }

type nullGuard struct {
	kernel      Kernel
	nulls       []bool
	rows, place []int32
	args        []*vector.Vector
	dense       *vector.Vector
}

func (g *nullGuard) run(args []*vector.Vector, out *vector.Vector, n int) error {
	g.nulls = g.nulls[:0]
	for _, arg := range args {
		if arg != nil {
			g.nulls = mergeNulls(g.nulls, arg.Nulls)
		}
	}
	if !slices.Contains(g.nulls, true) {
		return g.kernel(args, out, n)
	}
	// A fixed-width result is cheapest to compute for all rows, unless what lies under a NULL fails.
	if out.Layout < vector.Strings && g.kernel(args, out, n) == nil {
		out.Nulls = mergeNulls(out.Nulls, g.nulls)
		return nil
	}
	return g.runDense(args, out, n)
}

// runDense runs the kernel on only the rows without a NULL.
func (g *nullGuard) runDense(args []*vector.Vector, out *vector.Vector, n int) error {
	if g.dense == nil {
		g.dense, g.args = vector.New(out.Type), make([]*vector.Vector, len(args))
		for i, arg := range args {
			if arg != nil {
				g.args[i] = vector.New(arg.Type)
			}
		}
	}
	g.rows, g.place = g.rows[:0], vector.Resized(g.place, n)
	for row := range n {
		if row >= len(g.nulls) || !g.nulls[row] {
			g.rows = append(g.rows, int32(row))
		}
	}
	for i, arg := range args {
		if arg != nil {
			g.args[i].Gather(arg, g.rows)
		}
	}
	if g.dense.Reset(); len(g.rows) > 0 {
		if err := g.kernel(g.args, g.dense, len(g.rows)); err != nil {
			return renumber(err, g.rows)
		}
	}
	g.dense.AppendNull()
	for row := range g.place {
		g.place[row] = int32(len(g.rows))
	}
	for i, row := range g.rows {
		g.place[row] = int32(i)
	}
	out.Gather(g.dense, g.place)
	return nil
}

// mergeNulls marks in dst the rows that src marks.
func mergeNulls(dst, src []bool) []bool {
	shared := min(len(dst), len(src))
	for i, null := range src[:shared] {
		dst[i] = count(dst[i])|count(null) != 0
	}
	return append(dst, src[shared:]...)
}
