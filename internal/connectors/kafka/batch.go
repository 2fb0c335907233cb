package kafka

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"slices"

	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/runnel-sql/runnel/connector"
	"github.com/runnel-sql/runnel/internal/connectors/message"
	"github.com/runnel-sql/runnel/vector"
)

// Places in a record batch, which starts with
//
//	first offset (8) | length of the rest (4) | leader epoch (4) | magic (1) | CRC-32C of the rest (4)
const (
	batchLengthAt  = 8
	batchPrefixEnd = 12
	batchMagicAt   = 16
	batchCRCEnd    = 21
)

// The bits of a batch's attributes.
const (
	codecBits        = 0b111
	appendTimeBit    = 1 << 3
	transactionalBit = 1 << 4
	controlBit       = 1 << 5
)

// batch is a record batch whose records have not been looked at.
type batch struct {
	kmsg.RecordBatch
	raw []byte
	// end is the offset after it.
	end int64
}

// splitBatches returns the whole batches of a response that hold records to read, and the offset to fetch next.
func splitBatches(answer *kmsg.FetchResponseTopicPartition, next int64) ([]batch, int64, error) {
	var batches []batch
	aborted := slices.SortedFunc(slices.Values(answer.AbortedTransactions), func(a, b kmsg.FetchResponseTopicPartitionAbortedTransaction) int {
		return cmp.Compare(a.FirstOffset, b.FirstOffset)
	})
	aborting := map[int64]bool{}
	for data := answer.RecordBatches; len(data) > batchMagicAt; {
		size := batchPrefixEnd + int(binary.BigEndian.Uint32(data[batchLengthAt:]))
		if size > len(data) { // The response's limit has cut it.
			break
		}
		if data[batchMagicAt] != 2 {
			return nil, 0, fmt.Errorf("the records at offset %d have a format from before Kafka 0.11, which is not supported", next)
		}
		b := batch{raw: data[:size]}
		if err := b.ReadFrom(b.raw); err != nil {
			return nil, 0, fmt.Errorf("the records at offset %d are damaged: %w", next, err)
		}
		data, b.end = data[size:], b.FirstOffset+int64(b.LastOffsetDelta)+1
		for ; len(aborted) > 0 && aborted[0].FirstOffset < b.end; aborted = aborted[1:] {
			aborting[aborted[0].ProducerID] = true
		}
		if b.Attributes&controlBit != 0 {
			if b.isAbortMarker() {
				delete(aborting, b.ProducerID)
			}
		} else if b.end > next && (b.Attributes&transactionalBit == 0 || !aborting[b.ProducerID]) {
			batches = append(batches, b)
		}
		next = max(next, b.end)
	}
	return batches, next, nil
}

// isAbortMarker reads a control record's key: version (2) | type (2), where 0 aborts.
func (b *batch) isAbortMarker() bool {
	var marker kmsg.Record
	return marker.ReadFrom(b.Records) == nil && len(marker.Key) >= 4 && binary.BigEndian.Uint16(marker.Key[2:]) == 0
}

// chunk is some batches, of which the offsets from `from` up to `to` are read.
type chunk struct {
	decoders *message.Pool[*decoder]
	id       partitionID
	batches  []batch
	from, to int64

	decoder *decoder
	// begun is true if the decoder holds the first batch's records.
	begun bool
}

func (c *chunk) Size() int64 { return c.to - c.from }

func (c *chunk) Release() {
	if c.decoder != nil {
		c.decoder.batch, c.decoder.records = nil, nil // They would keep the whole response alive.
		c.decoders.Put(c.decoder)
	}
}

func (c *chunk) Decode(out *vector.Batch, reject connector.Reject) (more bool, err error) {
	if c.decoder == nil {
		if c.decoder, err = c.decoders.Get(); err != nil {
			return false, err
		}
	}
	d := c.decoder
	d.begin(c.id, out, reject)
	defer d.end()
	for ; len(c.batches) > 0; c.batches, c.begun = c.batches[1:], false {
		d.batch = &c.batches[0]
		if !c.begun {
			if d.records, err = d.unpack(); err != nil {
				return false, c.damaged(err)
			}
			c.begun, d.record = true, record{}
		}
		if more, err := c.decodeRecords(); more || err != nil {
			return more, err
		}
	}
	return false, nil
}

func (c *chunk) decodeRecords() (more bool, err error) {
	d := c.decoder
	for d.record.end < len(d.records) {
		if d.values.Len >= vector.DefaultBatchRows {
			return true, nil
		}
		if !d.record.read(d.records, d.record.end) {
			return false, c.damaged(errors.New("a record's lengths are wrong"))
		}
		if offset := d.offset(); offset >= c.from && offset < c.to {
			if err := d.decode(); err != nil {
				return false, err
			}
		}
	}
	return false, nil
}

func (c *chunk) damaged(cause error) error {
	return fmt.Errorf("the records of %s at offset %d are damaged: %w", c.id, c.batches[0].FirstOffset, cause)
}

// unpacker checks and decompresses batches, into one buffer.
type unpacker struct {
	batch        *batch
	decompressor kgo.Decompressor
	buffer       []byte
}

// GetDecompressBytes and PutDecompressBytes make the unpacker its decompressor's pool.
func (u *unpacker) GetDecompressBytes([]byte, kgo.CompressionCodecType) []byte { return u.buffer }
func (u *unpacker) PutDecompressBytes([]byte)                                  {}

func (u *unpacker) unpack() (records []byte, err error) {
	b := u.batch
	if int32(crc32.Checksum(b.raw[batchCRCEnd:], crc32.MakeTable(crc32.Castagnoli))) != b.CRC {
		return nil, errors.New("the checksum is wrong")
	}
	codec := kgo.CompressionCodecType(b.Attributes & codecBits)
	if codec == kgo.CodecNone {
		return b.Records, nil
	}
	if u.decompressor == nil {
		u.decompressor = kgo.DefaultDecompressor(u)
	}
	u.buffer, err = u.decompressor.Decompress(b.Records, codec)
	return u.buffer, err
}
