package parquet

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/klauspost/compress/s2"
	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress"

	"github.com/runnel-sql/runnel/connector"
	"github.com/runnel-sql/runnel/internal/display"
	"github.com/runnel-sql/runnel/internal/format/physical"
	"github.com/runnel-sql/runnel/types"
	"github.com/runnel-sql/runnel/vector"
)

const dictionaryBytes = 1 << 20

// fastSnappy compresses at Snappy's usual level, where the library takes a slower one.
type fastSnappy struct{ compress.Codec }

func (fastSnappy) Encode(dst, page []byte) ([]byte, error) {
	return s2.EncodeSnappy(dst[:cap(dst)], page), nil
}

// orderedGroup keeps the order of its fields, where a parquet.Group sorts them by name.
type orderedGroup struct {
	parquet.Group
	fields []parquet.Field
}

func (g orderedGroup) Fields() []parquet.Field { return g.fields }

func groupOf(columns []types.Field, useDictionary bool) (parquet.Node, error) {
	group := orderedGroup{Group: parquet.Group{}}
	for _, column := range columns {
		node, err := nodeOf(column.Type, useDictionary)
		if err != nil {
			return nil, fmt.Errorf("column %s: %w", column.Name, err)
		}
		group.Group[column.Name], group.fields = node, append(group.fields, parquet.Group{column.Name: node}.Fields()...)
	}
	return group, nil
}

func nodeOf(t types.Type, useDictionary bool) (parquet.Node, error) {
	if !t.NotNull {
		node, err := nodeOf(t.Required(), useDictionary)
		return parquet.Optional(node), err
	}
	unit := map[int]parquet.TimeUnit{3: parquet.Millisecond, 6: parquet.Microsecond, 9: parquet.Nanosecond}[physical.TimeScale(t)]
	switch k := t.Kind; {
	case k == types.Boolean:
		return parquet.Leaf(parquet.BooleanType), nil
	case k.IsInteger():
		return parquet.Int(8 << (k - types.TinyInt)), nil
	case k == types.Float:
		return parquet.Leaf(parquet.FloatType), nil
	case k == types.Double:
		return parquet.Leaf(parquet.DoubleType), nil
	case k == types.Decimal:
		return parquet.Decimal(t.Scale, t.Precision, parquet.FixedLenByteArrayType(physical.DecimalSize(t.Precision))), nil
	case k.IsText() && useDictionary:
		return parquet.Encoded(parquet.String(), &parquet.RLEDictionary), nil
	case k.IsText():
		return parquet.Encoded(parquet.String(), &parquet.Plain), nil
	case k.IsBinary():
		return parquet.Encoded(parquet.Leaf(parquet.ByteArrayType), &parquet.Plain), nil
	case k == types.Date:
		return parquet.Date(), nil
	case k == types.Time:
		return parquet.TimeAdjusted(unit, false), nil
	case k.IsTimestamp():
		return parquet.TimestampAdjusted(unit, k == types.TimestampLTZ), nil
	case k == types.Row && len(t.Fields) > 0:
		return groupOf(t.Fields, useDictionary)
	case k == types.Array:
		element, err := nodeOf(t.Element(), useDictionary)
		if err != nil {
			return nil, err
		}
		return parquet.List(element), nil
	case k == types.Map || k == types.Multiset:
		key, keyErr := nodeOf(t.Element().Required(), useDictionary)
		value, err := nodeOf(t.Fields[1].Type, useDictionary)
		if err := errors.Join(keyErr, err); err != nil {
			return nil, err
		}
		return parquet.Map(key, value), nil
	}
	return nil, fmt.Errorf("the Parquet format has no type for %s", t.Nullable())
}

// part takes a column, or a part of one, apart into values with levels.
type part struct {
	name     string
	t        types.Type
	children []*part
	// The part's leaves are those from first up to end. A list's elements have the level repeated.
	first, end, repeated int
}

type fileEncoder struct {
	file      *parquet.GenericWriter[any]
	columns   []*part
	groupSize int64
	// flushed is the file's size when the row group began.
	flushed int64

	leaves   [][]parquet.Value
	decimals []byte
}

func newFileEncoder(config connector.FormatConfig, w io.Writer) (connector.FileEncoder, error) {
	root, err := groupOf(config.Columns, dictionary.Get(config.Options))
	if err != nil {
		return nil, err
	}
	codec := map[string]compress.Codec{
		"SNAPPY": fastSnappy{&parquet.Snappy}, "ZSTD": &parquet.Zstd, "GZIP": &parquet.Gzip, "LZ4_RAW": &parquet.Lz4Raw,
		"BROTLI": &parquet.Brotli, "UNCOMPRESSED": &parquet.Uncompressed,
	}[compression.Get(config.Options)]
	e := &fileEncoder{groupSize: groupSize.Get(config.Options), file: parquet.NewGenericWriter[any](w,
		parquet.NewSchema("record", root), parquet.Compression(codec), parquet.DataPageVersion(1),
		parquet.PageBufferSize(int(min(max(pageSize.Get(config.Options), 1<<10), 1<<30))), parquet.DictionaryMaxBytes(dictionaryBytes))}
	for _, column := range config.Columns {
		e.columns = append(e.columns, e.partOf(column, 0))
	}
	return e, nil
}

func (e *fileEncoder) partOf(field types.Field, repeated int) *part {
	p := &part{name: field.Name, t: field.Type, first: len(e.leaves), repeated: repeated}
	if vector.LayoutOf(p.t) == vector.Lists {
		p.repeated++
	}
	for i, child := range p.t.Fields {
		child.Type.NotNull = child.Type.NotNull || i == 0 && (p.t.Kind == types.Map || p.t.Kind == types.Multiset)
		p.children = append(p.children, e.partOf(child, p.repeated))
	}
	if len(p.children) == 0 {
		e.leaves = append(e.leaves, nil)
	}
	p.end = len(e.leaves)
	return p
}

func (e *fileEncoder) Write(b *vector.Batch, reject connector.Reject) error {
	e.decimals = e.decimals[:0]
	if err := e.takeApart(b, 0, b.Len, reject); err != nil {
		return err
	}
	for i, column := range e.file.ColumnWriters() {
		if _, err := column.WriteRowValues(e.leaves[i]); err != nil {
			return err
		}
		e.leaves[i] = e.leaves[i][:0]
	}
	if e.file.Size()-e.flushed < e.groupSize {
		return nil
	}
	err := e.file.Flush()
	e.flushed = e.file.Size()
	return err
}

// takeApart goes a column at a time, and a row at a time only after a row has failed.
func (e *fileEncoder) takeApart(b *vector.Batch, start, end int, reject connector.Reject) error {
	before := slices.Clone(e.leaves)
	var bad *connector.BadRecord
	for c, p := range e.columns {
		for row := start; row < end && bad == nil; row++ {
			if err := e.add(p, b.Columns[c], row, 0, 0); err != nil {
				bad = physical.Within(p.name, err)
			}
		}
	}
	if bad == nil {
		return nil
	}
	if e.leaves = before; end-start == 1 {
		bad.Raw = display.AppendRow(nil, b, start, nil)
		return reject(bad)
	}
	for row := start; row < end; row++ {
		if err := e.takeApart(b, row, row+1, reject); err != nil {
			return err
		}
	}
	return nil
}

func (e *fileEncoder) add(p *part, v *vector.Vector, i, repeat, def int) error {
	if v.IsNull(i) && p.t.NotNull {
		return physical.ErrNull
	}
	if !v.IsNull(i) && !p.t.NotNull {
		def++
	}
	switch {
	case v.IsNull(i) || v.Layout == vector.Lists && v.Spans[i].Len() == 0:
		for leaf := p.first; leaf < p.end; leaf++ {
			e.leaves[leaf] = append(e.leaves[leaf], parquet.NullValue().Level(repeat, def, leaf))
		}
	case v.Layout == vector.Rows:
		return e.addChildren(p, v, i, repeat, def)
	case v.Layout == vector.Lists:
		for element := v.Spans[i].Start; element < v.Spans[i].End; element++ {
			if err := e.addChildren(p, v, int(element), repeat, def+1); err != nil {
				return err
			}
			repeat = p.repeated
		}
	default:
		value, err := e.valueOf(&p.t, v, i)
		e.leaves[p.first] = append(e.leaves[p.first], value.Level(repeat, def, p.first))
		return err
	}
	return nil
}

func (e *fileEncoder) addChildren(p *part, v *vector.Vector, i, repeat, def int) error {
	for c, child := range p.children {
		if err := e.add(child, v.Children[c], i, repeat, def); err != nil {
			return physical.Within(child.name, err)
		}
	}
	return nil
}

func (e *fileEncoder) valueOf(t *types.Type, v *vector.Vector, i int) (parquet.Value, error) {
	switch t.Kind {
	case types.Boolean:
		return parquet.BooleanValue(v.Bools[i]), nil
	case types.TinyInt, types.SmallInt, types.Int, types.Date:
		return parquet.Int32Value(int32(v.Ints[i])), nil
	case types.BigInt:
		return parquet.Int64Value(v.Ints[i]), nil
	case types.Float:
		return parquet.FloatValue(float32(v.Floats[i])), nil
	case types.Double:
		return parquet.DoubleValue(v.Floats[i]), nil
	case types.Decimal:
		start := len(e.decimals)
		e.decimals = physical.AppendDecimal(e.decimals, v, i, physical.DecimalSize(t.Precision))
		return parquet.FixedLenByteArrayValue(e.decimals[start:]), nil
	case types.Time, types.Timestamp, types.TimestampLTZ:
		ticks, err := physical.Ticks(v, i, physical.TimeScale(*t))
		if t.Kind == types.Time && t.Precision <= 3 {
			return parquet.Int32Value(int32(ticks)), err
		}
		return parquet.Int64Value(ticks), err
	default:
		return parquet.ByteArrayValue(v.Bytes(i)), nil
	}
}

func (e *fileEncoder) Close() error { return e.file.Close() }
