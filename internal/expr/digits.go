package expr

import (
	"bytes"
	"math"
	"strconv"
)

// digitString is a magnitude as decimal digits, the point standing after point of them. Java
// rounds a double by its shortest digits, where strconv rounds its exact binary value.
type digitString struct {
	digits []byte
	point  int
}

// setFloat takes the shortest digits of a finite number.
func (d *digitString) setFloat(f float64) {
	mantissa, exponent, _ := bytes.Cut(strconv.AppendFloat(d.digits[:0], math.Abs(f), 'e', -1, 64), []byte("e"))
	power, _ := strconv.Atoi(string(exponent))
	d.digits, d.point = append(mantissa[:1], mantissa[min(2, len(mantissa)):]...), power+1
}

// round keeps the first digits, rounding half up, or else toward zero.
func (d *digitString) round(kept int, halfUp bool) {
	if kept >= len(d.digits) {
		return
	}
	up := halfUp && kept >= 0 && d.digits[kept] >= '5'
	if d.digits = d.digits[:max(kept, 0)]; !up {
		return
	}
	if d.digits = bytes.TrimRight(d.digits, "9"); len(d.digits) == 0 {
		d.digits, d.point = append(d.digits, '1'), d.point+1
	} else {
		d.digits[len(d.digits)-1]++
	}
}

// appendDigits appends the digits from one place up to another, with zeros where there are none.
func (d *digitString) appendDigits(dst []byte, from, to int) []byte {
	for at := from; at < to; at++ {
		if 0 <= at && at < len(d.digits) {
			dst = append(dst, d.digits[at])
		} else {
			dst = append(dst, '0')
		}
	}
	return dst
}

func (d *digitString) float() float64 {
	var buffer [32]byte
	text := append(append(append(buffer[:0], "0."...), d.digits...), 'e')
	f, _ := strconv.ParseFloat(string(strconv.AppendInt(text, int64(d.point), 10)), 64)
	return f
}
