package match

import "encoding/binary"

// attempt is a match that is open, or complete but waiting. Its first word is the variable that
// took the last row, or complete. The others are the position of each variable's first row, and
// that after the last row.
type attempt []int32

const complete = -1

func (a attempt) variable() int    { return int(a[0]) }
func (a attempt) isComplete() bool { return a[0] == complete }
func (a attempt) start() int       { return int(a[1]) }
func (a attempt) end() int         { return int(a[len(a)-1]) }

func (a attempt) rows(variable int) (start, end int) {
	if variable == AnyVariable {
		return a.start(), a.end()
	}
	return int(a[1+variable]), int(a[2+variable])
}

func (a attempt) count(variable int) int {
	start, end := a.rows(variable)
	return end - start
}

// take gives the next row to a variable.
func (a attempt) take(variable int) {
	a[0] = int32(variable)
	for i := 2 + variable; i < len(a); i++ {
		a[i]++
	}
}

// attempts is a list in the order of the starts.
type attempts struct {
	words []int32
	width int
}

func newAttempts(variables int) attempts { return attempts{width: variables + 2} }

func (l *attempts) len() int         { return len(l.words) / l.width }
func (l *attempts) at(i int) attempt { return l.words[i*l.width : (i+1)*l.width] }
func (l *attempts) truncate(n int)   { l.words = l.words[:n*l.width] }

func (l *attempts) add(a attempt) attempt {
	l.words = append(l.words, a...)
	return l.words[len(l.words)-l.width:]
}

// begin adds an attempt that has no rows yet.
func (l *attempts) begin(row int) {
	l.words = append(l.words, 0)
	for range l.width - 1 {
		l.words = append(l.words, int32(row))
	}
}

// dropFirst removes n attempts.
func (l *attempts) dropFirst(n int) {
	if n > 0 {
		l.words = append(l.words[:0], l.words[n*l.width:]...)
	}
}

// encode appends the words as varints, with positions that count from the given row.
func (l *attempts) encode(dst []byte, firstRow int) []byte {
	for i := range l.len() {
		a := l.at(i)
		dst = binary.AppendVarint(dst, int64(a[0]))
		for _, position := range a[1:] {
			dst = binary.AppendVarint(dst, int64(int(position)-firstRow))
		}
	}
	return dst
}

func (l *attempts) decode(encoded []byte) {
	l.words = l.words[:0]
	for word, size := binary.Varint(encoded); size > 0; word, size = binary.Varint(encoded) {
		l.words, encoded = append(l.words, int32(word)), encoded[size:]
	}
}
