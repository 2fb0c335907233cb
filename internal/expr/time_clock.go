package expr

import (
	"math"
	"time"

	"github.com/runnel-sql/runnel/internal/calendar"
	"github.com/runnel-sql/runnel/types"
	"github.com/runnel-sql/runnel/vector"
)

func clockFunctions() []*Function {
	moving := readsClock(instantType, func() int64 { return time.Now().UnixMilli() * calendar.Millisecond })
	// now declares a function that stands still in batch mode.
	now := func(name, doc string, t types.Type) *Function {
		expand := func(s *Site) (present Expr, err error) {
			if s.Env.Batch {
				present = Int(instantType, s.Env.Start.UnixMilli()*calendar.Millisecond)
			} else if present, err = moving.bind(&Site{Name: "NOW"}); err != nil {
				return nil, err
			}
			return Coerce(s.Env, present, t)
		}
		return &Function{
			Name: name, Syntax: name, Doc: doc, Example: "TYPEOF(" + name + ")", Gives: t.Required().String(),
			Overloads: []Overload{{Params: "[precision INTEGER]", Expand: expand}},
		}
	}
	row := func(name, doc string) *Function {
		return &Function{Name: name, Doc: doc, Example: name + "() > TO_TIMESTAMP_LTZ(0, 3)", Gives: "TRUE", Overloads: []Overload{moving}}
	}
	current := now("CURRENT_TIMESTAMP", "The present. In batch mode this and the next four are the time when the query began.", instantType)
	current.Aliases = []string{"NOW"}
	return []*Function{
		current,
		now("LOCALTIMESTAMP", "The present on the session's wall clock.", types.Sized(types.Timestamp, 3)),
		now("CURRENT_DATE", "The date in the session's zone.", dateType),
		now("CURRENT_TIME", "The time of day in the session's zone.", types.Of(types.Time)),
		now("LOCALTIME", "The same as CURRENT_TIME.", types.Of(types.Time)),
		row("CURRENT_ROW_TIMESTAMP", "The present, in batch mode too."),
		row("PROCTIME", "The present. As a computed column, it declares a processing-time attribute."),
		{
			Name: "CURRENT_WATERMARK", Doc: "The watermark of an event-time column, or NULL while there is none, as throughout batch mode.",
			Example: "CURRENT_WATERMARK(TIMESTAMP '2026-01-01 00:00:00') IS NULL", Gives: "TRUE",
			Overloads: []Overload{{
				Params: "rowtime TIMESTAMP", Nulls: OwnNulls, Volatile: true, Build: readsWatermark,
				Returns: func(s *Site) (types.Type, error) { return types.Sized(s.Type(0).Kind, 3), nil },
			}},
		},
	}
}

func readsWatermark(s *Site) (Kernel, error) {
	return func(_ []*vector.Vector, out *vector.Vector, n int) error {
		watermark := int64(math.MinInt64)
		if s.Env.Watermark != nil {
			watermark = s.Env.Watermark()
		}
		for range n {
			if watermark == math.MinInt64 {
				out.AppendNull()
			} else {
				out.Ints = append(out.Ints, watermark)
			}
		}
		return nil
	}, nil
}

// readsClock is a function with no arguments that is read once for each batch.
func readsClock(t types.Type, read func() int64) Overload {
	return Overload{Returns: returns(t), Volatile: true, Build: stateless(func(_ []*vector.Vector, out *vector.Vector, n int) error {
		now, results := read(), resultsOf[int64](out, n)
		for i := range results {
			results[i] = now
		}
		return nil
	})}
}
