package datagen

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/runnel-sql/runnel/connector"
	"github.com/runnel-sql/runnel/internal/suggest"
	"github.com/runnel-sql/runnel/option"
	"github.com/runnel-sql/runnel/types"
	"github.com/runnel-sql/runnel/vector"
)

const (
	defaultStringLength = 100
	defaultListLength   = 3
	maxRowBytes         = 256 << 20
	valueBytes          = 8
)

var (
	kindOption = option.Enum("fields.*.kind", "random", "sequence").Default("random").
			Doc("How a field is made. Nested ones are named `row.field`, `array.element`, `map.key` and `map.value`.")
	minOption     = option.New("fields.*.min", "number", parseNumber).Doc("The least random number.")
	maxOption     = option.New("fields.*.max", "number", parseNumber).Doc("The greatest random number.")
	maxPastOption = option.Duration("fields.*.max-past").Default("0 s").Doc("How far before now a timestamp may be.")
	lengthOption  = option.Int("fields.*.length", 0, math.MaxInt32).
			Doc("The length of a string (by default its type's, or 100) or of a collection (by default 3).")
	varLenOption   = option.Bool("fields.*.var-len").Default("false").Doc("Whether strings vary in length, from 1 up.")
	nullRateOption = option.Float("fields.*.null-rate", 0, 1).Default("0").Doc("The share of NULLs.")
	startOption    = option.Int("fields.*.start", math.MinInt64, math.MaxInt64).Doc("The first value of a sequence.")
	endOption      = option.Int("fields.*.end", math.MinInt64, math.MaxInt64).
			Doc("The last value of a sequence. The table ends with its shortest sequence.")
)

func parseNumber(text string) (*big.Rat, error) {
	text = strings.TrimSpace(text)
	// The first test keeps a huge exponent from being worked out.
	if f, err := strconv.ParseFloat(text, 64); err == nil && f == 0 {
		return new(big.Rat), nil
	} else if err == nil {
		if number, ok := new(big.Rat).SetString(text); ok {
			return number, nil
		}
	}
	return nil, errors.New("expected a number")
}

// planner turns fields and their options into generators. It keeps the first mistake in err.
type planner struct {
	table *connector.Table
	// rows is the length of the shortest sequence.
	rows     int64
	rowBytes float64
	// asked has the keys that the fields planned so far can take.
	asked map[string]bool
	err   error
}

func newPlanner(table *connector.Table) *planner {
	return &planner{table: table, rows: endless, asked: map[string]bool{}}
}

// field is a column or a part of one. A row has `repeats` values of it.
type field struct {
	*planner
	path    string
	t       types.Type
	repeats float64
}

func (f field) key(o option.Declared) string { return strings.Replace(o.Info().Key, "*", f.path, 1) }

func lookup[T any](f field, o *option.Option[T]) (value T, given bool) {
	f.asked[f.key(o)] = true
	value, given = o.All(f.table.Options)[f.path]
	return value, given
}

func (f field) refuse(o option.Declared, format string, args ...any) {
	if f.err == nil {
		f.err = &option.Error{Key: f.key(o), Message: fmt.Sprintf("option '%s': ", f.key(o)) + fmt.Sprintf(format, args...)}
	}
}

// check returns the first mistake, which may be an option that no field takes.
func (p *planner) check() error {
	if p.err != nil {
		return p.err
	}
	for _, key := range slices.Sorted(maps.Keys(p.table.Options)) {
		if strings.HasPrefix(key, "fields.") && !p.asked[key] {
			hint := suggest.Hint(key, slices.Sorted(maps.Keys(p.asked)))
			return &option.Error{Key: key, Message: fmt.Sprintf("option '%s' names no field, or does not suit its type and kind%s", key, hint)}
		}
	}
	if p.rowBytes > maxRowBytes {
		return fmt.Errorf("a row would take more than %d MiB; lower the 'fields.*.length' options", maxRowBytes>>20)
	}
	return nil
}

func (p *planner) fields(prefix string, fields []types.Field, repeats float64) []generator {
	generators := make([]generator, len(fields))
	for i, each := range fields {
		generators[i] = field{p, prefix + each.Name, each.Type, repeats}.plan()
	}
	return generators
}

func (f field) plan() generator {
	f.rowBytes += f.repeats * valueBytes
	if kind, _ := lookup(f, kindOption); kind == "sequence" {
		return f.sequence()
	}
	generate := f.random()
	rate, _ := lookup(f, nullRateOption)
	if rate == 0 {
		return generate
	}
	if f.t.NotNull {
		f.refuse(nullRateOption, "the field is NOT NULL")
	}
	return withNulls(generate, rate)
}

func (f field) random() generator {
	switch kind := f.t.Kind; {
	case kind == types.Null:
		return withNulls(randomBools, 1)
	case kind == types.Boolean:
		return randomBools
	case kind.IsApproximate():
		return f.floats()
	case kind.IsNumeric(), kind.IsInterval():
		return f.exactNumbers()
	case kind.IsText(), kind.IsBinary():
		return f.strings()
	case kind.IsTimestamp():
		maxPast, _ := lookup(f, maxPastOption)
		return pastTimestamps(f.t, maxPast, f.table.Zone)
	case kind == types.Row:
		return rows(f.fields(f.path+".", f.t.Fields, f.repeats))
	case kind.IsNested():
		return f.lists()
	}
	return today(f.t, f.table.Zone)
}

func (f field) floats() generator {
	limit := math.MaxFloat64
	if f.t.Kind == types.Float {
		limit = math.MaxFloat32
	}
	greatest := new(big.Rat).SetFloat64(limit)
	low, high := f.bounds(new(big.Rat).Neg(greatest), greatest, new(big.Rat))
	from, _ := low.Float64()
	to, _ := high.Float64()
	return randomFloats(from, to, f.t.Kind == types.Float)
}

// bounds returns the field's min and max, cut to the range of its type. usual is the default min.
func (f field) bounds(least, greatest, usual *big.Rat) (low, high *big.Rat) {
	low, hasLow := lookup(f, minOption)
	high, hasHigh := lookup(f, maxOption)
	if !hasHigh || high.Cmp(greatest) > 0 {
		high = greatest
	}
	if !hasLow && usual.Cmp(high) <= 0 {
		low = usual
	} else if !hasLow || low.Cmp(least) < 0 {
		low = least
	}
	if low.Cmp(high) > 0 {
		f.refuse(minOption, "no value of type %s lies between the min and the max", f.t)
	}
	return low, high
}

// exactRange returns the range of the stored integers, and how many of them make one unit of the options.
func exactRange(t types.Type) (least, greatest, unit *big.Int) {
	power := func(n int) *big.Int { return new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(n)), nil) }
	switch t.Kind {
	case types.Decimal:
		greatest, unit = new(big.Int).Sub(power(t.Precision), big.NewInt(1)), power(t.Scale)
	case types.IntervalYearMonth:
		greatest, unit = big.NewInt(10_000*12), power(0)
	case types.IntervalDayTime:
		greatest, unit = big.NewInt(100_000*(24*time.Hour).Microseconds()), power(3)
	default:
		low, high := t.Kind.Range()
		return big.NewInt(low), big.NewInt(high), power(0)
	}
	return new(big.Int).Neg(greatest), greatest, unit
}

func (f field) exactNumbers() generator {
	least, greatest, unit := exactRange(f.t)
	usual := new(big.Rat)
	if f.t.Kind.IsInteger() {
		usual.SetInt(least)
	}
	low, high := f.bounds(new(big.Rat).SetFrac(least, unit), new(big.Rat).SetFrac(greatest, unit), usual)
	floor := func(r *big.Rat) *big.Int { return new(big.Int).Div(new(big.Int).Mul(r.Num(), unit), r.Denom()) }
	from, to := new(big.Int).Neg(floor(new(big.Rat).Neg(low))), floor(high)
	if from.Cmp(to) > 0 {
		f.refuse(minOption, "no value of type %s lies between the min and the max", f.t)
	}
	if vector.LayoutOf(f.t) == vector.Wides {
		return randomWides(wideOf(from), wideOf(new(big.Int).Sub(to, from)))
	}
	return randomInts(from.Int64(), to.Int64())
}

func wideOf(n *big.Int) vector.Wide {
	low := new(big.Int).And(n, new(big.Int).SetUint64(math.MaxUint64))
	return vector.Wide{Lo: low.Uint64(), Hi: new(big.Int).Rsh(n, 64).Int64()}
}

func (f field) strings() generator {
	length, varies := int64(f.t.Precision), false
	if f.t.Kind == types.Varchar || f.t.Kind == types.Varbinary {
		varies, _ = lookup(f, varLenOption)
		if given, ok := lookup(f, lengthOption); ok && given > length {
			f.refuse(lengthOption, "the type %s is shorter than that", f.t)
		} else if ok {
			length = given
		} else if length == types.MaxLength {
			length = defaultStringLength
		}
	}
	f.rowBytes += f.repeats * float64(length)
	return randomStrings(int(length), varies, f.t.Kind.IsText())
}

func (f field) lists() generator {
	length, given := lookup(f, lengthOption)
	if !given {
		length = defaultListLength
	}
	parts := f.t.Fields
	if f.t.Kind == types.Multiset {
		parts = []types.Field{{Name: "element", Type: f.t.Element()}}
	}
	children := f.fields(f.path+".", parts, f.repeats*float64(length))
	if f.t.Kind == types.Multiset {
		children = append(children, randomInts(1, math.MaxInt32))
	}
	return lists(children, int(length))
}

func (f field) sequence() generator {
	start, hasStart := lookup(f, startOption)
	end, hasEnd := lookup(f, endOption)
	kind := f.t.Kind
	switch {
	case !kind.IsNumeric() && !kind.IsText() && !kind.IsBinary():
		f.refuse(kindOption, "a sequence cannot have the type %s", f.t)
	case f.repeats != 1:
		f.refuse(kindOption, "a sequence inside a collection is not supported")
	case !hasStart || !hasEnd:
		f.refuse(kindOption, "a sequence needs '%s' and '%s'", f.key(startOption), f.key(endOption))
	case end < start:
		f.refuse(endOption, "the end is below the start")
	}
	if count := uint64(end - start); count < uint64(f.rows) {
		f.rows = int64(count + 1)
	}
	if !kind.IsInteger() && kind != types.Decimal {
		return sequence(start, vector.Wide{})
	}
	least, greatest, unit := exactRange(f.t)
	if new(big.Int).Mul(big.NewInt(start), unit).Cmp(least) < 0 || new(big.Int).Mul(big.NewInt(end), unit).Cmp(greatest) > 0 {
		f.refuse(endOption, "the sequence does not fit the type %s", f.t)
	}
	return sequence(start, wideOf(unit))
}
