package json

import (
	"bytes"

	"github.com/runnel-sql/runnel/internal/format/scalar"
	"github.com/runnel-sql/runnel/internal/format/swar"
	"github.com/runnel-sql/runnel/types"
)

// Records mostly repeat the keys of the record before, in its order and with its spacing. So the
// decoder learns the text between one value and the next as a step, and with it the step that came
// after; it then only has to compare that text with the input, a word at a time. A prediction is
// always checked, so it changes the speed and never the result.

// Limits on learning, for input whose keys are data. Beyond them, keys are parsed every time.
const (
	spareSteps     = 256
	longestStep    = 512
	mostUnusedKeys = 256
)

// action is what to do with the value after a key. The first ones are the shortcuts of scalar.
type action uint8

const (
	readOther     = action(scalar.None)
	readText      = action(scalar.Text)
	readInt       = action(scalar.Int)
	readDouble    = action(scalar.Double)
	readFloat     = action(scalar.Float)
	readDecimal   = action(scalar.Decimal)
	readBool      = action(scalar.Bool)
	readDate      = action(scalar.Date)
	readTimestamp = action(scalar.Timestamp)
)

const (
	readRow = readTimestamp + 1 + iota
	// readLater is for a key that matches its column only if case is ignored.
	readLater
	skipValue
	// endObject ends any object. The rest end one that has no missing fields to check for, and say what it is.
	endObject
	endField
	endElement
	endRecord
)

// stepWords is how much of a step's text is compared with no loop.
const stepWords = 3

// step is the text that leads to a value, such as `{"id":` or `, "name": `, or that ends an object.
type step struct {
	// words are the start of the text, and masks mark the bytes of them that it fills.
	words, masks [stepWords]uint64
	length       int
	action       action
	column       *column
	owner        *object
	// next is the step that followed last time, and other the different one before that.
	next, other *step
	// rest is the text beyond words, in words of which the last may overlap the one before.
	rest []uint64
	// unused reads the objects in a value that is skipped.
	unused *object
}

// unknown is the prediction of a step that has not been followed yet. It matches no text.
var unknown = step{words: [stepWords]uint64{1}}

func (s *step) differs(block *[32]byte) bool {
	return (swar.Load(block[:])&s.masks[0]^s.words[0])|
		(swar.Load(block[8:])&s.masks[1]^s.words[1])|
		(swar.Load(block[16:])&s.masks[2]^s.words[2]) != 0
}

func (s *step) restDiffers(t swar.Text, p int) bool {
	for i, w := range s.rest {
		if t.Word(p+min(8*(stepWords+i), s.length-8)) != w {
			return true
		}
	}
	return false
}

// object reads the objects that stand at one place in the records.
type object struct {
	// start has no text. It predicts the first key.
	start step
	// steps holds what has been learned, by its text, and spare is used for what has not.
	steps map[string]*step
	spare step
	// end is the action for the closing brace, and entry the step of the enclosing object to go on
	// from after it, or nil to return.
	end   action
	entry *step

	column *column
	// exact has every declared field, with nil for those that the query does not use.
	exact  map[string]*column
	fields []*column
	// required are the fields that must have a value, and later those whose keys wait for the object's end.
	required []*column
	later    []laterValue
}

type laterValue struct {
	column *column
	at     int
}

func newObject(c *column, declared []types.Field) *object {
	fields := c.children
	o := &object{column: c, fields: fields, steps: map[string]*step{}, exact: map[string]*column{}, end: endObject}
	o.start = step{owner: o, next: &unknown, other: &unknown}
	o.spare = o.start
	for _, field := range declared {
		o.exact[field.Name] = nil
	}
	for _, field := range fields {
		if o.exact[field.name] = field; field.typ.NotNull {
			o.required = append(o.required, field)
		}
	}
	return o
}

// enter returns the step before the first key.
func (o *object) enter(entry *step) *step {
	if o.entry != entry {
		o.entry = entry
	}
	return &o.start
}

// nextStep finds the step at p when the prediction has failed, and predicts it from now on if it can.
// It returns nil after a syntax error.
func (d *Decoder) nextStep(last *step, p int) *step {
	o, found := last.owner, last.other
	if found.differs(d.text.Block(p)) || found.restDiffers(d.text, p) {
		key, end := d.member(p, last == &o.start)
		if end < 0 {
			return nil
		}
		if found = o.steps[string(d.data[p:end])]; found == nil {
			found = d.learn(o, d.data[p:end], key)
		}
	}
	if found != &o.spare {
		last.next, last.other = found, last.next
	}
	return found
}

// member reads from an object's start or the end of a value up to the next value, and returns its
// key as written. If the object ends there, it reads the brace and returns no key.
func (d *Decoder) member(p int, first bool) (key []byte, end int) {
	if first {
		p++
	}
	if p = d.space(p); d.text.Byte(p) == '}' {
		return nil, p + 1
	}
	if !first {
		if d.text.Byte(p) != ',' {
			return nil, d.expected(p, "',' or '}'")
		}
		p = d.space(p + 1)
	}
	if d.text.Byte(p) != '"' {
		return nil, d.expected(p, "a key in double quotes")
	}
	if end = d.skipString(p); end < 0 {
		return nil, end
	}
	key = d.data[p+1 : end-1]
	if p = d.space(end); d.text.Byte(p) != ':' {
		return nil, d.expected(p, "':'")
	}
	return key, d.space(p + 1)
}

func (d *Decoder) learn(o *object, text, key []byte) *step {
	s := &o.spare
	// A text with a zero in it could match the padding, and lead beyond it.
	if len(o.steps) < spareSteps+4*len(o.exact) && len(text) <= longestStep && bytes.IndexByte(text, 0) < 0 {
		s = newStep(o, text)
		o.steps[string(text)] = s
	}
	s.length, s.column, s.action = len(text), nil, o.end
	if key != nil {
		s.column, s.action = d.columnOf(o, key)
	} else if len(o.required) > 0 || d.failOnMissing {
		s.action = endObject
	}
	return s
}

func newStep(o *object, text []byte) *step {
	s := &step{owner: o, next: &unknown, other: &unknown}
	for i, b := range text[:min(len(text), 8*stepWords)] {
		s.words[i/8] |= uint64(b) << (i % 8 * 8)
		s.masks[i/8] |= 0xff << (i % 8 * 8)
	}
	for at := 8 * stepWords; at < len(text); at += 8 {
		s.rest = append(s.rest, swar.Load(text[min(at, len(text)-8):]))
	}
	return s
}

func (d *Decoder) columnOf(o *object, key []byte) (*column, action) {
	if len(o.fields) == 0 {
		return nil, skipValue
	}
	key, err := d.unescaped(key)
	c, declared := o.exact[string(key)]
	switch {
	case c != nil:
		return c, c.action
	case declared, err != nil:
		return nil, skipValue
	}
	for _, field := range o.fields {
		if bytes.EqualFold(key, []byte(field.name)) {
			return field, readLater
		}
	}
	return nil, skipValue
}

// unusedObject returns the reader for the objects in a value that is skipped.
func (d *Decoder) unusedObject(s *step) *object {
	if s.unused == nil {
		if d.unusedKeys++; d.unusedKeys <= mostUnusedKeys {
			d.lastUnused = newObject(&column{}, nil)
		}
		s.unused = d.lastUnused
	}
	return s.unused
}
