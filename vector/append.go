package vector

// AppendNull adds a NULL row.
func (v *Vector) AppendNull() {
	n := v.Len()
	switch v.Layout {
	case Bools:
		v.Bools = append(v.Bools, false)
	case Ints:
		v.Ints = append(v.Ints, 0)
	case Floats:
		v.Floats = append(v.Floats, 0)
	case Wides:
		v.Wides = append(v.Wides, Wide{})
	case Strings, Lists:
		v.Spans = append(v.Spans, Span{})
	case Rows:
		v.RowCount++
		for _, field := range v.Children {
			field.AppendNull()
		}
	}
	v.padNulls(n)
	v.Nulls = append(v.Nulls, true)
}

func (v *Vector) padNulls(n int) {
	if len(v.Nulls) < n {
		v.Nulls = append(v.Nulls, make([]bool, n-len(v.Nulls))...)
	}
}

// AppendBytes adds a copy of a text or binary value.
func (v *Vector) AppendBytes(value []byte) {
	start := len(v.Data)
	v.Data = append(v.Data, value...)
	v.EndBytes(start)
}

// AppendString adds a text value.
func (v *Vector) AppendString(value string) {
	start := len(v.Data)
	v.Data = append(v.Data, value...)
	v.EndBytes(start)
}

// EndBytes adds a row whose value is what has been appended to Data since it had length start.
func (v *Vector) EndBytes(start int) {
	v.Spans = append(v.Spans, Span{uint32(start), uint32(len(v.Data))})
}

// EndList adds a row whose elements are those appended to Children since they had length start.
func (v *Vector) EndList(start int) {
	v.Spans = append(v.Spans, Span{uint32(start), uint32(v.Children[0].Len())})
}

// AppendRow adds a deep copy of row i of src.
func (v *Vector) AppendRow(src *Vector, i int) { v.AppendRange(src, i, i+1) }

// AppendRange adds deep copies of the rows of src from start up to end.
func (v *Vector) AppendRange(src *Vector, start, end int) {
	if start < len(src.Nulls) {
		v.padNulls(v.Len())
		v.Nulls = append(v.Nulls, src.Nulls[start:min(end, len(src.Nulls))]...)
	}
	switch v.Layout {
	case Bools:
		v.Bools = append(v.Bools, src.Bools[start:end]...)
	case Ints:
		v.Ints = append(v.Ints, src.Ints[start:end]...)
	case Floats:
		v.Floats = append(v.Floats, src.Floats[start:end]...)
	case Wides:
		v.Wides = append(v.Wides, src.Wides[start:end]...)
	case Strings:
		for i := start; i < end; i++ {
			v.AppendBytes(src.Bytes(i))
		}
	case Lists:
		for _, span := range src.Spans[start:end] {
			first := v.Children[0].Len()
			for c, child := range v.Children {
				child.AppendRange(src.Children[c], int(span.Start), int(span.End))
			}
			v.EndList(first)
		}
	case Rows:
		v.RowCount += end - start
		for c, field := range v.Children {
			field.AppendRange(src.Children[c], start, end)
		}
	}
}
