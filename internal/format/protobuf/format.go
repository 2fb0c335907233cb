// Package protobuf is the protobuf format. It reads its schema when a job starts, and needs no generated code.
package protobuf

import (
	"errors"
	"io"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/runnel-sql/runnel/connector"
	"github.com/runnel-sql/runnel/internal/format/chunked"
	"github.com/runnel-sql/runnel/option"
	"github.com/runnel-sql/runnel/types"
)

var (
	className = option.String("message-class-name").Required().
			Doc("The message's full name in the schema, or the name of the Java class that is generated for it.")
	schemaFile = option.String("schema-file").Required().
			Doc("A `.proto` file, or a descriptor set from `protoc --include_imports -o`.")
	ignoreErrors = option.Bool("ignore-parse-errors").Default("false").Doc("Whether to set bad messages aside and go on.")
	readDefaults = option.Bool("read-default-values").Default("false").
			Doc("Whether a field that is not set reads as its default, and not as NULL.")
	nullString = option.String("write-null-string-literal").Doc("What to write for a NULL string in an array or map.")
)

// Format is the protobuf format.
var Format = &connector.Format{
	Name:    "protobuf",
	Doc:     "Protocol Buffers messages; in a file, each after its length as a varint.",
	Options: option.Spec{className, schemaFile, ignoreErrors, readDefaults, nullString},
	Check: func(config connector.FormatConfig) error {
		config.Scan.Columns = config.Columns
		_, err := newDecoder(config)
		return err
	},
	Columns: func(config connector.FormatConfig, _ connector.File) ([]types.Field, error) {
		descriptor, err := loadMessage(config.Options)
		if err != nil {
			return nil, err
		}
		return columnsOf(descriptor, nil)
	},
	NewDecoder:     func(config connector.FormatConfig) (connector.Decoder, error) { return newDecoder(config) },
	NewEncoder:     func(config connector.FormatConfig) (connector.Encoder, error) { return newEncoder(config) },
	NewFileDecoder: newFiles,
	NewFileEncoder: func(config connector.FormatConfig, w io.Writer) (connector.FileEncoder, error) {
		e, err := newEncoder(config)
		return chunked.NewWriter(delimited{e}, w, ""), err
	},
}

func newDecoder(config connector.FormatConfig) (*decoder, error) {
	descriptor, err := loadMessage(config.Options)
	if err != nil {
		return nil, err
	}
	root, err := compileMessage(descriptor, config.Scan.Columns, compileOptions{readDefaults: readDefaults.Get(config.Options)})
	return &decoder{root, ignoreErrors.Get(config.Options)}, err
}

func newEncoder(config connector.FormatConfig) (*encoder, error) {
	descriptor, err := loadMessage(config.Options)
	if err != nil {
		return nil, err
	}
	root, err := compileMessage(descriptor, config.Columns, compileOptions{})
	return &encoder{root: root, nullString: nullString.Get(config.Options)}, err
}

var errMalformed = errors.New("this is not a protobuf message, or it is cut short")

// cutSized splits off a value that has its length before it. n is negative if it is not all there.
func cutSized(data []byte) (value []byte, n int) {
	if len(data) > 0 && data[0] < 0x80 && int(data[0]) < len(data) {
		n = 1 + int(data[0])
		return data[1:n], n
	}
	return protowire.ConsumeBytes(data)
}
