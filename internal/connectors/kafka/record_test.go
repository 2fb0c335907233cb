package kafka

import (
	"encoding/binary"
	"math/rand/v2"
	"reflect"
	"testing"

	"github.com/twmb/franz-go/pkg/kmsg"
)

func TestRecordsReadAsTheLibraryWritesThem(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	someBytes := func() []byte { return [][]byte{nil, {}, {1}, make([]byte, random.IntN(300))}[random.IntN(4)] }
	for range 5000 {
		want := kmsg.Record{
			TimestampDelta64: int64(random.Uint64()) >> random.IntN(64), OffsetDelta: random.Int32() >> random.IntN(32),
			Key: someBytes(), Value: someBytes(), Headers: make([]kmsg.Header, random.IntN(2)),
		}
		body := want.AppendTo(nil)[1:] // Without the length, which was left 0.
		data := append(binary.AppendVarint([]byte{0xff}, int64(len(body))), body...)
		var got record
		if !got.read(data, 1) || got.end != len(data) || got.timeDelta != want.TimestampDelta64 || got.offsetDelta != int64(want.OffsetDelta) ||
			!reflect.DeepEqual(got.key.in(data), want.Key) || !reflect.DeepEqual(got.value.in(data), want.Value) {
			t.Fatalf("got %+v, want %+v", got, want)
		}
		if got.read(data[:1+random.IntN(len(data)-1)], 1) {
			t.Fatalf("a cut record was read: %+v", want)
		}
		if data[random.IntN(len(data))] = byte(random.Uint32()); got.read(data, 1) && len(got.key.in(data))+len(got.value.in(data)) > len(body) {
			t.Fatalf("a damaged record reaches beyond itself: %+v", got)
		}
	}
}
