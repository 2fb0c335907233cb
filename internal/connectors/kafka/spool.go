package kafka

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"time"

	"github.com/twmb/franz-go/pkg/kbin"
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/runnel-sql/runnel/connector"
	"github.com/runnel-sql/runnel/internal/disk"
	"github.com/runnel-sql/runnel/internal/stored"
	"github.com/runnel-sql/runnel/vector"
)

const (
	spoolSuffix     = ".spool"
	spoolFrameBytes = 256 << 10
)

// spool is a writer's pending output: a file of stored frames, whose version is that of this record.
// A frame holds records, in Kafka's varints:
//
//	topic, or "" for the one before | milliseconds | key | value | count of headers | (name | value)...
type spool struct {
	File    string
	Writer  int32
	Records int64
	// Topic is that of one of the records.
	Topic string
}

// spoolWriter keeps rows on disk until their checkpoint is committed.
type spoolWriter struct {
	*transactional
	encoder *encoder
	begun   int

	spool spool
	file  disk.File
	frame []byte
	// topic is that of the frame's last record.
	topic string
}

func (w *spoolWriter) Write(_ context.Context, b *vector.Batch, reject connector.Reject) error {
	records, err := w.encoder.encode(b, reject)
	for i := 0; i < len(records) && err == nil; i++ {
		if w.add(&records[i]); len(w.frame) >= spoolFrameBytes {
			err = w.writeFrame()
		}
	}
	return err
}

func (w *spoolWriter) add(record *kgo.Record) {
	topic := ""
	if record.Topic != w.topic {
		topic, w.topic, w.spool.Topic = record.Topic, record.Topic, record.Topic
	}
	frame := kbin.AppendVarlong(kbin.AppendVarintString(w.frame, topic), record.Timestamp.UnixMilli())
	frame = kbin.AppendVarintBytes(kbin.AppendVarintBytes(frame, record.Key), record.Value)
	frame = kbin.AppendVarint(frame, int32(len(record.Headers)))
	for _, header := range record.Headers {
		frame = kbin.AppendVarintBytes(kbin.AppendVarintString(frame, header.Key), header.Value)
	}
	w.frame = frame
	w.spool.Records++
}

func (w *spoolWriter) writeFrame() (err error) {
	if w.file == nil {
		w.spool.File, w.spool.Writer = fmt.Sprintf("%s-%d-%d%s", w.run, w.encoder.index, w.begun, spoolSuffix), w.encoder.index
		if w.file, err = w.disk.Create(filepath.Join(w.load.Dir, w.spool.File)); err != nil {
			return err
		}
		w.begun++
	}
	stored.EndFrame(w.frame)
	_, err = w.file.Write(w.frame)
	w.frame, w.topic = stored.BeginFrame(w.frame), ""
	return err
}

func (w *spoolWriter) Prepare(context.Context, int64, bool) ([]byte, error) {
	if w.spool.Records == 0 {
		return nil, nil
	}
	if err := w.writeFrame(); err != nil {
		return nil, err
	}
	if err := cmp.Or(w.file.Sync(), w.disk.SyncDir(w.load.Dir)); err != nil {
		return nil, err
	}
	pending, file := stored.Encode(storedVersion, w.spool), w.file
	w.spool, w.file = spool{}, nil
	return pending, file.Close()
}

// discard removes what has not been prepared.
func (w *spoolWriter) discard() error {
	if w.file == nil {
		return nil
	}
	return errors.Join(w.file.Close(), w.disk.Remove(filepath.Join(w.load.Dir, w.spool.File)))
}

// replay sends a spool's records.
func (t *transactional) replay(ctx context.Context, s spool) error {
	path := filepath.Join(t.load.Dir, s.File)
	file, err := t.disk.Open(path)
	if err != nil {
		return fmt.Errorf("pending output cannot be read: %w", err)
	}
	defer func() { _ = file.Close() }()
	frames := bufio.NewReader(file)
	for left, perFrame := s.Records, 0; left > 0; left -= int64(perFrame) {
		payload, err := stored.ReadFrame(nil, frames)
		if errors.Is(err, io.EOF) {
			err = stored.ErrDamagedFrame
		}
		var records []kgo.Record
		if err == nil {
			records, err = parseFrame(make([]kgo.Record, 0, perFrame+perFrame/8), payload, s.Writer)
		}
		if err != nil {
			return fmt.Errorf("pending output cannot be read: %s: %w", path, err)
		}
		if err := t.send(ctx, records); err != nil {
			return err
		}
		perFrame = len(records)
	}
	return nil
}

func parseFrame(records []kgo.Record, payload []byte, writer int32) ([]kgo.Record, error) {
	topic := ""
	r := kbin.Reader{Src: payload}
	for len(r.Src) > 0 && r.Ok() {
		topic = cmp.Or(r.VarintString(), topic)
		record := kgo.Record{Topic: topic, Partition: writer, Timestamp: time.UnixMilli(r.Varlong()), Key: r.VarintBytes(), Value: r.VarintBytes()}
		for range r.VarintArrayLen() {
			record.Headers = append(record.Headers, kgo.RecordHeader{Key: r.VarintString(), Value: r.VarintBytes()})
		}
		records = append(records, record)
	}
	return records, r.Complete()
}
