package connector

import (
	"io"
	"time"

	"github.com/runnel-sql/runnel/option"
	"github.com/runnel-sql/runnel/types"
	"github.com/runnel-sql/runnel/vector"
)

// Format is a value of a table's `format` option. A function that is nil is something that the
// format cannot do.
type Format struct {
	Name    string
	Doc     string
	Options option.Spec
	// Changes is the changelog that the format reads and writes.
	Changes Changes
	// Metadata lists what a Decoder can tell of a message besides its columns.
	Metadata []types.Field

	// Check refuses options or column types that the format cannot read or write. It touches no data.
	Check func(config FormatConfig) error
	// CheckWriting refuses, besides, what only reading can honour.
	CheckWriting func(config FormatConfig) error
	// Columns finds the columns of a table that leaves them out. sample is nil for messages.
	Columns func(config FormatConfig, sample File) ([]types.Field, error)

	// NewDecoder and NewEncoder handle messages, such as Kafka's.
	NewDecoder func(config FormatConfig) (Decoder, error)
	NewEncoder func(config FormatConfig) (Encoder, error)

	// NewFileDecoder is called once for a scan, and NewFileEncoder once for each file written.
	NewFileDecoder func(config FormatConfig) (FileDecoder, error)
	NewFileEncoder func(config FormatConfig, w io.Writer) (FileEncoder, error)
}

// BoundFormat is a format with the options that a table gives it.
type BoundFormat struct {
	*Format
	// Values are the format's options, without their prefix.
	Values option.Values
}

// CheckConfig calls the format's Check, if it has one.
func (f BoundFormat) CheckConfig(config FormatConfig) error {
	if f.Check == nil {
		return nil
	}
	return f.Check(config)
}

// CheckSinkConfig is CheckConfig for a table that is written.
func (f BoundFormat) CheckSinkConfig(config FormatConfig) error {
	if err := f.CheckConfig(config); err != nil || f.CheckWriting == nil {
		return err
	}
	return f.CheckWriting(config)
}

// FormatConfig says what a format reads or writes.
type FormatConfig struct {
	Options option.Values
	// Columns are all the columns that the records hold.
	Columns []types.Field
	Zone    *time.Location
	// Subject is what a schema registry calls the messages by default, or "".
	Subject string
	// Scan is set for reading. Its Columns are the ones to decode. Its Metadata, which follow them in a
	// batch, are some of the format's own.
	Scan Scan
}

// Decoder reads messages. It is used by one goroutine at a time.
type Decoder interface {
	// Decode appends the rows of a message to out. It passes bad records to reject, which fills in
	// their Place, and stops if that returns an error. It keeps no reference to message.
	Decode(message []byte, out *vector.Batch, reject Reject) error
}

// Encoder writes messages. It is used by one goroutine at a time.
type Encoder interface {
	// Encode appends the message for a row of b to dst. A *BadRecord error means that the row
	// cannot be written in this format.
	Encode(dst []byte, b *vector.Batch, row int) ([]byte, error)
}

// File is an input file. A compressed one shows its uncompressed bytes, and is slow to read backwards.
type File interface {
	io.ReaderAt
	Name() string
	// Size is the number of bytes, or -1 for a compressed file.
	Size() int64
}

// FileDecoder reads the files of one scan, several at once.
type FileDecoder interface {
	// Open starts at a position that an earlier reader of the file gave, or at the start if that is
	// nil. It refuses a file that has changed before that position. The caller closes the file.
	Open(file File, position []byte) (SplitReader, error)
}

// FileEncoder writes one file.
type FileEncoder interface {
	// Write passes each row that the format cannot hold to reject, and stops if that returns an error.
	Write(b *vector.Batch, reject Reject) error
	// Close writes what remains. It does not close the underlying writer.
	Close() error
}
