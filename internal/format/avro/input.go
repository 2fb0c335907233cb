package avro

import (
	"encoding/binary"
	"errors"
)

const (
	maxDepth = 500
	// maxEmptyItems bounds the items that a count may announce beyond the bytes that are left.
	maxEmptyItems = 1 << 16
)

var errMalformed = errors.New("the data does not follow its Avro schema, or is cut short")

// input gives zeros once it is broken, so that readers need not check each step.
type input struct {
	data       []byte
	broken     bool
	depth      int
	emptyItems int64
}

func (in *input) fail() { in.data, in.broken = nil, true }

func (in *input) long() int64 {
	if len(in.data) > 0 && in.data[0] < 0x80 {
		zigzag := int64(in.data[0])
		in.data = in.data[1:]
		return zigzag>>1 ^ -(zigzag & 1)
	}
	n, size := binary.Varint(in.data)
	if size <= 0 {
		in.fail()
		return 0
	}
	in.data = in.data[size:]
	return n
}

func (in *input) take(n int64) []byte {
	if n < 0 || n > int64(len(in.data)) {
		in.fail()
		return make([]byte, 8)
	}
	taken := in.data[:n]
	in.data = in.data[n:]
	return taken
}

func (in *input) bytes() []byte { return in.take(in.long()) }

// index reads a number below n.
func (in *input) index(n int) int {
	i := in.long()
	if i < 0 || i >= int64(n) {
		in.fail()
		return 0
	}
	return int(i)
}

// items reads how many items the next block of an array or map has.
func (in *input) items() int64 {
	count := in.long()
	if count < 0 {
		count = -count
		in.long()
	}
	return in.plausible(count)
}

func (in *input) plausible(count int64) int64 {
	if count > int64(len(in.data)) {
		in.emptyItems += min(count, maxEmptyItems+1)
	}
	if count < 0 || in.emptyItems > maxEmptyItems {
		in.fail()
		return 0
	}
	return count
}

// skipper passes over a value.
type skipper func(in *input)

// skipperOf keeps those of records in known, since a record may contain itself.
func (s *schema) skipperOf(n *node, known map[*node]*[]skipper) skipper {
	switch n = s.resolve(n); n.Type {
	case "null":
		return func(*input) {}
	case "int", "long", "enum":
		return func(in *input) { in.long() }
	case "bytes", "string":
		return func(in *input) { in.bytes() }
	case "boolean", "float", "double", "fixed":
		size := int64(map[string]int{"boolean": 1, "float": 4, "double": 8, "fixed": n.Size}[n.Type])
		return func(in *input) { in.take(size) }
	case "array":
		return skipItems(s.skipperOf(n.Items, known))
	case "map":
		value := s.skipperOf(n.Values, known)
		return skipItems(func(in *input) { in.bytes(); value(in) })
	case "union":
		branches := make([]skipper, len(n.Branches))
		for i := range branches {
			branches[i] = s.skipperOf(&n.Branches[i], known)
		}
		return func(in *input) {
			if i := in.index(len(branches)); !in.broken {
				branches[i](in)
			}
		}
	}
	if known[n] == nil {
		fields := make([]skipper, len(n.Fields))
		known[n] = &fields
		for i := range fields {
			fields[i] = s.skipperOf(&n.Fields[i].Type, known)
		}
	}
	fields := *known[n]
	return func(in *input) {
		if in.depth++; in.depth > maxDepth {
			in.fail()
		}
		for i := 0; i < len(fields) && !in.broken; i++ {
			fields[i](in)
		}
		in.depth--
	}
}

func skipItems(item skipper) skipper {
	return func(in *input) {
		for count := in.items(); count > 0; count = in.items() {
			for ; count > 0 && !in.broken; count-- {
				item(in)
			}
		}
	}
}
