package main

import (
	"math"
	"math/rand/v2"

	"google.golang.org/protobuf/encoding/protowire"
)

// message is an encoded message of sdii.proto, whose field numbers the methods take.
type message []byte

func (m message) integer(field protowire.Number, value int64) message {
	return protowire.AppendVarint(protowire.AppendTag(m, field, protowire.VarintType), uint64(value))
}

func (m message) double(field protowire.Number, value float64) message {
	return protowire.AppendFixed64(protowire.AppendTag(m, field, protowire.Fixed64Type), math.Float64bits(value))
}

func (m message) bytes(field protowire.Number, value []byte) message {
	return protowire.AppendBytes(protowire.AppendTag(m, field, protowire.BytesType), value)
}

// sensorMessage returns a path of 4 to 12 positions in Berlin. Messages are 2 ms apart, and up to 3 s out of order.
func sensorMessage(random *rand.Rand, i int) []byte {
	const start, rawGPS = 1_767_225_600_000, 1
	millis := start + int64(i)*2 - random.Int64N(3000)
	latitude, longitude := 52.52+random.NormFloat64()*0.05, 13.405+random.NormFloat64()*0.08
	var path, position message
	for n := range 4 + random.Int64N(9) {
		latitude, longitude = latitude+random.NormFloat64()*1e-4, longitude+random.NormFloat64()*1e-4
		position = position[:0].integer(1, millis+n*250).integer(2, rawGPS).double(4, longitude).double(5, latitude).
			double(6, 1+random.Float64()*9).double(8, random.Float64()*360).double(9, random.Float64()*30)
		path = path.bytes(1, position)
	}
	envelope := message{}.bytes(1, []byte("1.0")).bytes(2, []byte("fleet")).integer(4, random.Int64N(50_000))
	return message{}.bytes(1, envelope).bytes(2, path)
}
