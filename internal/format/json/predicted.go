package json

import (
	"bytes"
	"encoding/binary"

	"github.com/runnel-sql/runnel/internal/format/scalar"
	"github.com/runnel-sql/runnel/internal/format/swar"
	"github.com/runnel-sql/runnel/vector"
)

// predicted follows the steps after s for as long as the input is what they predict and its values
// are plain, into nested rows and on to the next element or record. It returns the last step that it
// matched and the position after that step's text, or after its value if done is true.
//
// Most jobs spend most of their time here. It is one long function that hardly calls another because
// Go keeps no register across a call; split by action, it is a quarter slower. It is only a
// shortcut: wherever it returns early, object does the same work for any input.
func (d *Decoder) predicted(s *step, p, row int) (_ *step, _, _ int, done bool) {
	t := d.text
	for {
		next := s.next
		if next.differs(t.Block(p)) {
			return s, p, row, true
		}
		if next.length > 8*stepWords && next.restDiffers(t, p) {
			return s, p, row, true
		}
		s, p = next, p+next.length
		w := t.Word(p)
		switch s.action {
		case skipValue:
			if byte(w) == '"' {
				end := p + 1
				if first, second := swar.Equal(t.Word(end), quotes), swar.Equal(t.Word(end+8), quotes); first|second != 0 {
					end += swar.FirstOfTwo(first, second)
				} else {
					end += bytes.IndexByte(d.data[end:], '"')
				}
				if end > p && t.Byte(end-1) != '\\' {
					p = end + 1
					continue
				}
				break
			}
			end, marks := p, swar.Outside(w, '-', '9')
			for marks == 0 {
				end += 8
				marks = swar.Outside(t.Word(end), '-', '9')
			}
			if end += swar.First(marks); end > p && endsValue(t.Byte(end)) {
				p = end
				continue
			}

		case readInt:
			c := s.column
			var n uint64
			end := p + swar.Digits(w)
			if endsValue(t.Byte(end)) {
				n = swar.Number(w, end-p)
			} else if second := t.Word(end); end == p+8 && endsValue(t.Byte(end+swar.Digits(second))) {
				digits := swar.Digits(second)
				n, end = swar.Number(w, 8)*scalar.Power(digits)+swar.Number(second, digits), end+digits
			} else {
				break
			}
			if v := c.vector; end > p && c.parser.Fits(int64(n)) && len(v.Ints) == row && row < cap(v.Ints) {
				v.Ints = v.Ints[:row+1]
				v.Ints[row], p = int64(n), end
				continue
			}

		case readDouble:
			start, sign := p, 0
			if byte(w) == '-' {
				start, sign, w = p+1, 1, t.Word(p+1)
			}
			whole := swar.Digits(w)
			point := start + whole
			fraction := t.Word(point + 1)
			scale := swar.Digits(fraction)
			end := point + 1 + scale
			if uint(whole-1) >= 4 || scale == 0 || t.Byte(point) != '.' || !endsValue(t.Byte(end)) {
				break
			}
			if v := s.column.vector; len(v.Floats) == row && row < cap(v.Floats) {
				v.Floats = v.Floats[:row+1]
				v.Floats[row] = scalar.Unscale(swar.SmallNumber(w, whole)*scalar.Power(scale)+swar.Number(fraction, scale), scale, sign)
				p = end
				continue
			}

		case readText:
			v := s.column.vector
			start := len(v.Data)
			if byte(w) != '"' || len(v.Spans) != row || row >= cap(v.Spans) || cap(v.Data)-start < 16 {
				break
			}
			first, second := t.Word(p+1), t.Word(p+9)
			room := v.Data[start : start+16]
			binary.LittleEndian.PutUint64(room, first)
			binary.LittleEndian.PutUint64(room[8:], second)
			var end int
			if first, second = swar.Stops(first, quotes, backslashes), swar.Stops(second, quotes, backslashes); first|second != 0 {
				length := swar.FirstOfTwo(first, second)
				v.Data, end = v.Data[:start+length], p+1+length
			} else {
				v.Data = v.Data[:start+16]
				end = scalar.CopyText(v, t, p+17, len(d.data), quotes, backslashes)
			}
			if end >= 0 && t.Byte(end) == '"' {
				v.Spans = v.Spans[:row+1]
				v.Spans[row], p = vector.Span{Start: uint32(start), End: uint32(len(v.Data))}, end+1
				continue
			}
			v.Data = v.Data[:start]

		case readTimestamp:
			if byte(w) != '"' {
				break
			}
			micros, end := s.column.parser.ReadTimestamp(t, p+1)
			if v := s.column.vector; end >= 0 && t.Byte(end) == '"' && len(v.Ints) == row && row < cap(v.Ints) {
				v.Ints = v.Ints[:row+1]
				v.Ints[row], p = micros, end+1
				continue
			}

		case readRow:
			if c := s.column; byte(w) == '{' && c.vector.RowCount == row {
				c.vector.RowCount++
				s = c.object.enter(s)
				continue
			}

		case endField:
			if o := s.owner; o.entry != nil && len(o.later) == 0 {
				s = o.entry
				continue
			}

		case endElement:
			gap := 1 + swar.Bit(byte(w>>8) == ' ')
			if o := s.owner; byte(w) == ',' && t.Byte(p+gap) == '{' && len(o.later) == 0 {
				o.column.vector.RowCount++
				s, p, row = &o.start, p+gap, row+1
				continue
			}

		case endRecord:
			gap := 1
			if byte(w) == '\r' {
				gap, w = 2, w>>8
			}
			if o := s.owner; uint16(w) == '\n'|'{'<<8 && row < d.lastRow && len(o.later) == 0 {
				s, p, row = &o.start, p+gap, row+1
				d.start, d.row = p, row
				continue
			}
		}
		return s, p, row, false
	}
}
