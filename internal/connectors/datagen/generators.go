package datagen

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
	"strconv"
	"time"

	"github.com/runnel-sql/runnel/types"
	"github.com/runnel-sql/runnel/vector"
)

// generator sets the values of a vector that has been emptied and then given its length.
type generator func(c *chunk, v *vector.Vector)

// upTo returns a number from 0 to greatest.
func (c *chunk) upTo(greatest uint64) uint64 {
	if greatest == math.MaxUint64 {
		return c.random.Uint64()
	}
	n, _ := bits.Mul64(c.random.Uint64(), greatest+1)
	return n
}

// fraction returns a number from 0 up to 1.
func (c *chunk) fraction() float64 { return float64(c.random.Uint64()>>11) / (1 << 53) }

func withNulls(generate generator, rate float64) generator {
	return func(c *chunk, v *vector.Vector) {
		generate(c, v)
		for i := v.Len() - 1; i >= 0; i-- {
			if c.fraction() < rate {
				v.SetNull(i)
			}
		}
	}
}

func randomBools(c *chunk, v *vector.Vector) {
	for i := range v.Bools {
		v.Bools[i] = c.random.Uint64()&1 == 0
	}
}

func randomInts(least, greatest int64) generator {
	return func(c *chunk, v *vector.Vector) {
		for i := range v.Ints {
			v.Ints[i] = least + int64(c.upTo(uint64(greatest-least)))
		}
	}
}

func randomFloats(least, greatest float64, single bool) generator {
	return func(c *chunk, v *vector.Vector) {
		for i := range v.Floats {
			share := c.fraction()
			x := min(max(least*(1-share)+greatest*share, least), greatest) // The difference may overflow.
			if single {
				x = float64(float32(x))
			}
			v.Floats[i] = x
		}
	}
}

func randomWides(least, span vector.Wide) generator {
	return func(c *chunk, v *vector.Vector) {
		for i := 0; i < len(v.Wides); {
			var offset vector.Wide
			if span.Hi == 0 {
				offset.Lo = c.upTo(span.Lo)
			} else if offset = (vector.Wide{Lo: c.random.Uint64(), Hi: int64(c.upTo(uint64(span.Hi)))}); offset.Hi == span.Hi && offset.Lo > span.Lo {
				continue
			}
			low, carry := bits.Add64(least.Lo, offset.Lo, 0)
			v.Wides[i] = vector.Wide{Lo: low, Hi: least.Hi + offset.Hi + int64(carry)}
			i++
		}
	}
}

// randomStrings makes text of hexadecimal digits, as Flink does, or any bytes.
func randomStrings(length int, varies, text bool) generator {
	return func(c *chunk, v *vector.Vector) {
		end := 0
		for i := range v.Spans {
			start := end
			if end += length; varies && length > 0 {
				end -= int(c.upTo(uint64(length - 1)))
			}
			v.Spans[i] = vector.Span{Start: uint32(start), End: uint32(end)}
		}
		v.Data = vector.Resized(v.Data, end+8)
		for at := 0; at < end; at += 8 {
			word := c.random.Uint64()
			if text {
				word = hexDigits(word)
			}
			binary.LittleEndian.PutUint64(v.Data[at:], word)
		}
		v.Data = v.Data[:end]
	}
}

// hexDigits turns the low four bits of each byte into a digit.
func hexDigits(word uint64) uint64 {
	const ones = 0x0101010101010101
	word &= 15 * ones
	letters := (word + 6*ones) >> 4 & ones
	return word + '0'*ones + letters*('a'-'0'-10)
}

func wallClock(now time.Time, zone *time.Location) time.Time {
	_, offset := now.In(zone).Zone()
	return now.Add(time.Duration(offset) * time.Second)
}

// tickOf returns the step, in microseconds, of a time type's values. The clock is read in milliseconds.
func tickOf(t types.Type) int64 { return int64(math.Pow10(6 - min(t.Precision, 3))) }

func pastTimestamps(t types.Type, maxPast time.Duration, zone *time.Location) generator {
	tick := tickOf(t)
	ticks := uint64(maxPast.Microseconds() / tick)
	if t.Kind == types.TimestampLTZ {
		zone = time.UTC
	}
	return func(c *chunk, v *vector.Vector) {
		now := wallClock(c.now, zone).UnixMicro() / tick
		for i := range v.Ints {
			v.Ints[i] = (now - int64(c.upTo(ticks))) * tick
		}
		for i := range v.Wides {
			v.Wides[i] = times(vector.Wide{Lo: 1000}, (now-int64(c.upTo(ticks)))*tick)
		}
	}
}

// today makes the current DATE or TIME.
func today(t types.Type, zone *time.Location) generator {
	day := (24 * time.Hour).Microseconds()
	return func(c *chunk, v *vector.Vector) {
		now := wallClock(c.now, zone).UnixMicro()
		value := now / day
		if t.Kind == types.Time {
			value = now % day / tickOf(t) * tickOf(t)
		}
		for i := range v.Ints {
			v.Ints[i] = value
		}
	}
}

func times(w vector.Wide, n int64) vector.Wide {
	high, low := bits.Mul64(w.Lo, uint64(n))
	return vector.Wide{Lo: low, Hi: int64(high) + int64(w.Lo)*(n>>63) + w.Hi*n}
}

// sequence counts from start. unit is the stored value of 1 in an exact type.
func sequence(start int64, unit vector.Wide) generator {
	return func(c *chunk, v *vector.Vector) {
		first := start + c.first
		for i := range v.Ints {
			v.Ints[i] = (first + int64(i)) * int64(unit.Lo)
		}
		for i := range v.Wides {
			v.Wides[i] = times(unit, first+int64(i))
		}
		for i := range v.Floats {
			if v.Floats[i] = float64(first + int64(i)); v.Type.Kind == types.Float {
				v.Floats[i] = float64(float32(first + int64(i)))
			}
		}
		for i := range v.Spans {
			begin := len(v.Data)
			if v.Type.Kind.IsText() {
				v.Data = strconv.AppendInt(v.Data, first+int64(i), 10)
			} else {
				v.Data = binary.BigEndian.AppendUint64(v.Data, uint64(first+int64(i)))
			}
			v.Spans[i] = vector.Span{Start: uint32(begin), End: uint32(len(v.Data))}
		}
	}
}

func rows(fields []generator) generator {
	return func(c *chunk, v *vector.Vector) {
		for i, generate := range fields {
			generate(c, v.Children[i])
		}
	}
}

func lists(children []generator, length int) generator {
	return func(c *chunk, v *vector.Vector) {
		for i, generate := range children {
			v.Children[i].Resize(len(v.Spans) * length)
			generate(c, v.Children[i])
		}
		for i := range v.Spans {
			v.Spans[i] = vector.Span{Start: uint32(i * length), End: uint32((i + 1) * length)}
		}
		if v.Type.Kind != types.Array {
			dropRepeatedKeys(v)
		}
	}
}

// dropRepeatedKeys rebuilds maps without the entries whose key came earlier in the same map.
func dropRepeatedKeys(v *vector.Vector) {
	keys := v.Children[0]
	kept := make([]int32, 0, keys.Len())
	for i, span := range v.Spans {
		start := len(kept)
		for entry := span.Start; entry < span.End; entry++ {
			kept = append(kept, int32(entry))
		}
		order := func(a, b int32) int { return vector.Compare(keys, int(a), keys, int(b)) }
		slices.SortFunc(kept[start:], order)
		kept = kept[:start+len(slices.CompactFunc(kept[start:], func(a, b int32) bool { return order(a, b) == 0 }))]
		v.Spans[i] = vector.Span{Start: uint32(start), End: uint32(len(kept))}
	}
	for c, child := range v.Children {
		v.Children[c] = vector.New(child.Type)
		v.Children[c].Gather(child, kept)
	}
}
