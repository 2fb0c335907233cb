package avro

import (
	"bytes"
	"compress/bzip2"
	"compress/flate"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"sync"

	"github.com/klauspost/compress/s2"
	"github.com/twmb/avro"
	"github.com/twmb/avro/ocf"

	"github.com/runnel-sql/runnel/connector"
	"github.com/runnel-sql/runnel/internal/display"
	"github.com/runnel-sql/runnel/internal/format/chunked"
	"github.com/runnel-sql/runnel/types"
	"github.com/runnel-sql/runnel/vector"
)

// A container is its magic, a map of metadata and a marker, and then blocks: the number of records,
// the size of their compressed bytes, those, and the marker again. The library reads containers
// only a value at a time, so blocks are found here, to be decoded in parallel.
const (
	magic       = "Obj\x01"
	markerBytes = 16
	// maxHeaderBytes is what chunked shows of a file's start.
	maxHeaderBytes = 256 << 10
	maxBlockBytes  = 256 << 20
)

type header struct {
	schema, codec string
	marker        []byte
	size          int
}

func parseHeader(name string, data []byte) (h header, _ error) {
	rest, ok := bytes.CutPrefix(data, []byte(magic))
	if !ok {
		return h, fmt.Errorf("%s is not an Avro container file", name)
	}
	in := input{data: rest}
	for count := in.items(); count > 0; count = in.items() {
		for ; count > 0 && !in.broken; count-- {
			switch key, value := string(in.bytes()), string(in.bytes()); key {
			case "avro.schema":
				h.schema = value
			case "avro.codec":
				h.codec = value
			}
		}
	}
	if h.marker = in.take(markerBytes); in.broken {
		return h, fmt.Errorf("%s: the Avro header is cut short, or larger than %d KiB", name, maxHeaderBytes>>10)
	}
	h.size = len(data) - len(in.data)
	return h, nil
}

func fileColumns(file connector.File) ([]types.Field, error) {
	data, err := io.ReadAll(io.NewSectionReader(file, 0, maxHeaderBytes))
	if err != nil {
		return nil, err
	}
	h, err := parseHeader(file.Name(), data)
	if err != nil {
		return nil, err
	}
	written, err := newSchema(avro.Parse(h.schema, laxNames()))
	if err != nil {
		return nil, err
	}
	return written.columns()
}

var zstandard = sync.OnceValue(func() ocf.Codec { return ocf.NopCloser(ocf.MustZstdCodec(nil, nil)) })

type boundedCodec interface {
	ocf.Codec
	ocf.BoundedDecompressor
}

// fastSnappy compresses at Snappy's usual level, where the library takes a slower one.
type fastSnappy struct{ boundedCodec }

func (fastSnappy) Compress(block []byte) ([]byte, error) {
	return binary.BigEndian.AppendUint32(s2.EncodeSnappy(nil, block), crc32.ChecksumIEEE(block)), nil
}

// codecOf returns nil for a codec that it does not have, such as "null".
func codecOf(name string) ocf.Codec {
	switch name {
	case "snappy":
		return fastSnappy{ocf.SnappyCodec().(boundedCodec)}
	case "deflate":
		return ocf.DeflateCodec(flate.DefaultCompression)
	case "zstandard":
		return zstandard()
	}
	return nil
}

func decompressorOf(name string) (func(block []byte) ([]byte, error), error) {
	if codec, ok := codecOf(name).(ocf.BoundedDecompressor); ok {
		return func(block []byte) ([]byte, error) { return codec.DecompressBounded(block, maxBlockBytes) }, nil
	}
	switch name {
	case "", "null":
		return func(block []byte) ([]byte, error) { return block, nil }, nil
	case "bzip2":
		return func(block []byte) ([]byte, error) {
			return io.ReadAll(io.LimitReader(bzip2.NewReader(bytes.NewReader(block)), maxBlockBytes))
		}, nil
	}
	return nil, fmt.Errorf("the Avro codec %s is not supported", name)
}

type container struct {
	header
	decoder    *decoder
	decompress func(block []byte) ([]byte, error)
}

func newFiles(config connector.FormatConfig) (connector.FileDecoder, error) {
	own, err := tableSchema(config)
	var decoders sync.Map // The files of a table mostly share a schema.
	decoderOf := func(text string) (*decoder, error) {
		if known, ok := decoders.Load(text); ok {
			return known.(*decoder), nil
		}
		written, err := newSchema(avro.Parse(text, laxNames()))
		if err != nil {
			return nil, err
		}
		d, err := newDecoder(written, own, config.Scan.Columns)
		if err == nil {
			decoders.Store(text, d)
		}
		return d, err
	}
	begin := func(head chunked.Head) (_ chunked.Syntax, _ int, err error) {
		c := new(container)
		if len(head.Data) == 0 {
			return c, 0, nil
		}
		if c.header, err = parseHeader(head.Name, head.Data); err != nil {
			return nil, 0, err
		}
		if c.decompress, err = decompressorOf(c.codec); err == nil {
			c.decoder, err = decoderOf(c.schema)
		}
		if err != nil {
			return nil, 0, fmt.Errorf("%s: %w", head.Name, err)
		}
		return c, c.size, nil
	}
	return &chunked.Files{Begin: begin, Resumable: config.Scan.Resumable, Binary: true}, err
}

// cutBlock finds a block by its marker, so that damage to one does not hide those after it.
func (c *container) cutBlock(data []byte) (block []byte, found bool) {
	in := input{data: data}
	in.long()
	if in.bytes(); bytes.HasPrefix(in.data, c.marker) {
		return data[:len(data)-len(in.data)], true
	}
	block, _, found = bytes.Cut(data, c.marker)
	return block, found
}

func (c *container) Cut(data []byte, _ byte) (whole int, _ byte) {
	for {
		block, found := c.cutBlock(data[whole:])
		if !found {
			return whole, 0
		}
		whole += len(block) + markerBytes
	}
}

func (c *container) Decode(chunk *chunked.Chunk, out *vector.Batch, reject connector.Reject) error {
	d := &decoder{read: c.decoder.read, skip: c.decoder.skip}
	placed := func(bad *connector.BadRecord) error {
		bad.Place = chunk.BytePlace(chunk.Next)
		return reject(bad)
	}
	for chunk.Next < len(chunk.Data) && out.Len < vector.DefaultBatchRows/2 {
		block, _ := c.cutBlock(chunk.Data[chunk.Next:])
		if err := c.decodeBlock(d, block, out, placed); err != nil {
			return err
		}
		chunk.Next = min(chunk.Next+len(block)+markerBytes, len(chunk.Data))
	}
	return nil
}

func (c *container) decodeBlock(d *decoder, block []byte, out *vector.Batch, reject connector.Reject) error {
	in := input{data: block}
	count, data := in.long(), in.bytes()
	err := errMalformed
	if !in.broken && len(in.data) == 0 {
		data, err = c.decompress(data)
	}
	records := input{data: data}
	if count = records.plausible(count); err != nil || records.broken {
		return discard(errors.Join(errors.New("the block is damaged or cut short"), err), block, out, reject)
	}
	for ; count > 0; count-- {
		rest, err := d.readRecord(data, out)
		if err == nil {
			out.EndRow(vector.Insert)
			data = rest
			continue
		}
		// Where even the record's end cannot be found, the rest of the block goes with it.
		skipped := input{data: data}
		d.skip(&skipped)
		if err := discard(err, data[:len(data)-len(skipped.data)], out, reject); err != nil || skipped.broken {
			return err
		}
		data = skipped.data
	}
	if len(data) > 0 {
		return discard(errMalformed, data, out, reject)
	}
	return nil
}

type fileEncoder struct {
	*encoder
	file   *ocf.Writer
	record []byte
}

func newFileEncoder(config connector.FormatConfig, w io.Writer) (connector.FileEncoder, error) {
	e, err := newEncoder(config)
	if err != nil {
		return nil, err
	}
	var options []ocf.WriterOpt
	if codec := codecOf(codecOption.Get(config.Options)); codec != nil {
		options = append(options, ocf.WithCodec(codec))
	}
	file, err := ocf.NewWriter(w, e.schema.parsed, options...)
	return &fileEncoder{encoder: e, file: file}, err
}

func (f *fileEncoder) Write(b *vector.Batch, reject connector.Reject) error {
	for row := range b.Len {
		record, err := f.Encode(f.record[:0], b, row)
		if err == nil {
			f.record = record
			_, err = f.file.Write(record)
		} else if bad, ok := errors.AsType[*connector.BadRecord](err); ok {
			bad.Raw = display.AppendRow(nil, b, row, nil)
			err = reject(bad)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (f *fileEncoder) Close() error { return f.file.Close() }
