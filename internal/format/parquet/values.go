package parquet

import (
	"errors"

	"github.com/google/uuid"
	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/encoding"
	"github.com/parquet-go/parquet-go/format"

	"github.com/runnel-sql/runnel/connector"
	"github.com/runnel-sql/runnel/internal/calendar"
	"github.com/runnel-sql/runnel/internal/format/physical"
	"github.com/runnel-sql/runnel/types"
	"github.com/runnel-sql/runnel/vector"
)

// julianEpoch is the Julian day of 1970-01-01.
const julianEpoch = 2_440_588

// values are those of a page or a dictionary that are not NULL, converted to the column's type.
type values struct {
	*vector.Vector
	// faults says why some of them, for which there is a NULL, could not be converted.
	faults map[int]error
}

func (v *values) note(err error) {
	if err == nil {
		return
	}
	if v.faults == nil {
		v.faults = map[int]error{}
	}
	v.faults[v.Len()] = err
	v.AppendNull()
}

// converter appends n values.
type converter func(dst *values, data encoding.Values, n int)

// converterOf returns nil if a column of type t cannot hold the leaf's values.
func converterOf(leaf *parquet.Column, t types.Type, config connector.FormatConfig) converter {
	convert := plainConverter(leaf, t)
	logical, hasUnit := logicalType(leaf).(*format.TimestampType)
	isInstant := hasUnit && logical.IsAdjustedToUTC || leaf.Type().Kind() == parquet.Int96
	switch zone := calendar.NewZone(config.Zone); {
	case convert == nil || utcTimezone.Get(config.Options):
	case isInstant && t.Kind == types.Timestamp:
		return shifted(convert, zone.ToWall)
	case hasUnit && !isInstant && t.Kind == types.TimestampLTZ:
		return shifted(convert, zone.ToUTC)
	}
	return convert
}

func shifted(convert converter, shift func(int64) int64) converter {
	return func(dst *values, data encoding.Values, n int) {
		convert(dst, data, n)
		for i, micros := range dst.Ints {
			dst.Ints[i] = shift(micros)
		}
		for i, wide := range dst.Wides {
			micros, nanos := calendar.SplitNanos(wide)
			dst.Wides[i] = calendar.JoinNanos(shift(micros), nanos)
		}
	}
}

func plainConverter(leaf *parquet.Column, t types.Type) converter {
	meaning := meaningOf(leaf)
	putInteger, putBytes := physical.Integers(meaning, t), physical.Bytes(meaning, t)
	if _, isUUID := logicalType(leaf).(*format.UUIDType); isUUID && t.Kind.IsText() {
		putBytes = func(v *vector.Vector, value []byte) error { v.AppendString(uuid.UUID(value).String()); return nil }
	}
	switch kind := leaf.Type().Kind(); {
	case kind == parquet.Boolean && t.Kind == types.Boolean:
		return func(dst *values, data encoding.Values, n int) {
			for i, bits := 0, data.Boolean(); i < n; i++ {
				dst.Bools = append(dst.Bools, bits[i/8]>>(i%8)&1 != 0)
			}
		}
	case kind == parquet.Int32 && putInteger != nil && meaning.Unsigned:
		return each((*encoding.Values).Int32, func(v *vector.Vector, n int32) error { return putInteger(v, int64(uint32(n))) })
	case kind == parquet.Int32 && putInteger != nil:
		return each((*encoding.Values).Int32, func(v *vector.Vector, n int32) error { return putInteger(v, int64(n)) })
	case kind == parquet.Int64 && t.Kind == types.BigInt && meaning == physical.Meaning{}:
		return func(dst *values, data encoding.Values, n int) { dst.Ints = append(dst.Ints, data.Int64()[:n]...) }
	case kind == parquet.Int64 && putInteger != nil:
		return each((*encoding.Values).Int64, putInteger)
	case kind == parquet.Int96 && t.Kind.IsTimestamp():
		return each((*encoding.Values).Int96, putInt96)
	case kind == parquet.Float && t.Kind.IsApproximate():
		return each((*encoding.Values).Float, func(v *vector.Vector, f float32) error { v.Floats = append(v.Floats, float64(f)); return nil })
	case kind == parquet.Double && t.Kind == types.Double:
		return func(dst *values, data encoding.Values, n int) { dst.Floats = append(dst.Floats, data.Double()[:n]...) }
	case kind == parquet.ByteArray && putBytes != nil:
		return func(dst *values, data encoding.Values, n int) {
			bytes, offsets := data.ByteArray()
			for i := range n {
				dst.note(putBytes(dst.Vector, bytes[offsets[i]:offsets[i+1]]))
			}
		}
	case kind == parquet.FixedLenByteArray && putBytes != nil:
		return func(dst *values, data encoding.Values, n int) {
			bytes, size := data.FixedLenByteArray()
			for i := range n {
				dst.note(putBytes(dst.Vector, bytes[i*size:][:size]))
			}
		}
	}
	return nil
}

func each[T any](all func(*encoding.Values) []T, put func(*vector.Vector, T) error) converter {
	return func(dst *values, data encoding.Values, n int) {
		for _, value := range all(&data)[:n] {
			dst.note(put(dst.Vector, value))
		}
	}
}

// putInt96 reads the nanoseconds of a day, and then its Julian number.
func putInt96(v *vector.Vector, value deprecated.Int96) error {
	nanos, days := int64(value[0])|int64(value[1])<<32, int64(int32(value[2]))-julianEpoch
	if days < calendar.Days(0, 1, 1) || days > calendar.Days(9999, 12, 31) {
		return errors.New("the timestamp is outside the years 0 to 9999")
	}
	calendar.Put(v, days*calendar.Day+calendar.FloorDiv(nanos, 1000), int(calendar.FloorMod(nanos, 1000)))
	return nil
}
