package stored

import (
	"bytes"
	"errors"
	"io"
	"math"
	"testing"
)

func TestDecode(t *testing.T) {
	encoded := Encode(1, int64(math.MaxInt64))
	var n int64
	if err := Decode(encoded, 1, &n); err != nil || n != math.MaxInt64 {
		t.Errorf("got %d, %v", n, err)
	}
	for _, bad := range [][]byte{nil, Encode(2, 0), {1, '{'}} {
		if Decode(bad, 1, &n) == nil {
			t.Errorf("%q was accepted", bad)
		}
	}
}

func TestEveryCutAndFlippedBitOfAFrameIsDetected(t *testing.T) {
	frame := append(BeginFrame(nil), "payload"...)
	EndFrame(frame)
	r := bytes.NewReader(frame)
	if payload, err := ReadFrame(nil, r); err != nil || string(payload) != "payload" {
		t.Errorf("got %q, %v", payload, err)
	}
	if _, err := ReadFrame(nil, r); !errors.Is(err, io.EOF) {
		t.Errorf("at the end: %v", err)
	}
	for i := range frame {
		flipped := bytes.Clone(frame)
		flipped[i] ^= 0x80
		for _, damaged := range [][]byte{flipped, frame[:max(1, i)], make([]byte, 1+i)} {
			if _, err := ReadFrame(nil, bytes.NewReader(damaged)); !errors.Is(err, ErrDamagedFrame) {
				t.Errorf("%q gave %v", damaged, err)
			}
		}
	}
}
