package protobuf

import (
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/bufbuild/protocompile"
	"github.com/twmb/franz-go/pkg/sr"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/runnel-sql/runnel/connector"
	"github.com/runnel-sql/runnel/internal/format/confluent"
	"github.com/runnel-sql/runnel/option"
	"github.com/runnel-sql/runnel/types"
	"github.com/runnel-sql/runnel/vector"
)

var (
	writtenClass  = option.String(className.Key()).Doc("The message to write, and to take columns from. By default it is the schema's first.")
	writtenSchema = option.String(schemaFile.Key()).
			Doc("A `.proto` file to register, which imports only Google's types. By default the subject's newest schema is used.")
)

// ConfluentFormat is protobuf in the schema registry's framing: the header, the path of the message
// within its schema, and the message.
var ConfluentFormat = &connector.Format{
	Name:    "protobuf-confluent",
	Doc:     "Protocol Buffers messages whose schemas are in a schema registry.",
	Options: slices.Concat(confluent.Options, option.Spec{writtenClass, writtenSchema, ignoreErrors, readDefaults, nullString}),
	Columns: func(config connector.FormatConfig, _ connector.File) ([]types.Field, error) {
		descriptor, _, err := subjectMessage(config)
		if err != nil {
			return nil, err
		}
		return columnsOf(descriptor, nil)
	},
	NewDecoder: newFramedDecoder,
	NewEncoder: func(config connector.FormatConfig) (connector.Encoder, error) {
		descriptor, register, err := subjectMessage(config)
		if err != nil {
			return nil, err
		}
		root, err := compileMessage(descriptor, config.Columns, compileOptions{})
		if err != nil {
			return nil, err
		}
		header, err := register()
		return &encoder{root, nullString.Get(config.Options), appendPath(header, descriptor)}, err
	},
}

// subjectMessage returns the table's message, and a function that gives the header for it.
func subjectMessage(config connector.FormatConfig) (protoreflect.MessageDescriptor, func() ([]byte, error), error) {
	registry, err := confluent.Open(config)
	if err != nil {
		return nil, nil, err
	}
	var schema sr.SubjectSchema
	register := func() ([]byte, error) { return confluent.Header(schema.ID), nil }
	if path, given := writtenSchema.Lookup(config.Options); given {
		var source []byte
		source, err = os.ReadFile(path)
		schema.Schema = sr.Schema{Schema: string(source), Type: sr.TypeProtobuf}
		register = func() ([]byte, error) { return registry.Register(schema.Schema) }
	} else {
		schema, err = registry.Latest()
	}
	if err != nil {
		return nil, nil, err
	}
	file, err := compileRegistered(registry, schema.Schema)
	if err != nil {
		return nil, nil, err
	}
	descriptor, err := messageAt(file, []byte{0})
	if name, given := writtenClass.Lookup(config.Options); given {
		descriptor, err = findMessage([]protoreflect.FileDescriptor{file}, name)
	}
	return descriptor, register, err
}

func compileRegistered(registry *confluent.Registry, schema sr.Schema) (protoreflect.FileDescriptor, error) {
	const name = "registered schema.proto"
	if schema.Type != sr.TypeProtobuf {
		return nil, fmt.Errorf("it is %s, not protobuf", strings.ToLower(schema.Type.String()))
	}
	sources := map[string]string{name: schema.Schema}
	err := registry.WalkReferences(schema, map[string]bool{}, func(name string, referenced sr.Schema) error {
		sources[name] = referenced.Schema
		return nil
	})
	if err != nil {
		return nil, err
	}
	files, err := compileSource(&protocompile.SourceResolver{Accessor: protocompile.SourceAccessorFromMap(sources)}, name)
	if err != nil {
		return nil, err
	}
	return files[0], nil
}

// A path is the number of its indexes and then those, as zigzag varints. No indexes means the first message.
func appendPath(dst []byte, descriptor protoreflect.Descriptor) []byte {
	var indexes []int
	for ; descriptor.Parent() != nil; descriptor = descriptor.Parent() {
		indexes = append(indexes, descriptor.Index())
	}
	if slices.Equal(indexes, []int{0}) {
		return append(dst, 0)
	}
	dst = binary.AppendVarint(dst, int64(len(indexes)))
	for _, index := range slices.Backward(indexes) {
		dst = binary.AppendVarint(dst, int64(index))
	}
	return dst
}

// pathLength returns 0 if data does not start with a whole path.
func pathLength(data []byte) int {
	count, length := binary.Varint(data)
	for ; count > 0 && length > 0; count-- {
		_, n := binary.Varint(data[length:])
		if length += n; n <= 0 {
			return 0
		}
	}
	return max(length, 0)
}

func messageAt(file protoreflect.FileDescriptor, path []byte) (found protoreflect.MessageDescriptor, _ error) {
	count, n := binary.Varint(path)
	for messages, step := file.Messages(), int64(0); step < max(count, 1); step++ {
		var index int64
		path = path[n:]
		if index, n = binary.Varint(path); index < 0 || index >= int64(messages.Len()) {
			return nil, errors.New("the schema has no such message")
		}
		found = messages.Get(int(index))
		messages = found.Messages()
	}
	return found, nil
}

type framedDecoder struct {
	decoder
	schemas confluent.Cache[*registeredFile]
	columns []types.Field
	options compileOptions
}

type registeredFile struct {
	file   protoreflect.FileDescriptor
	byPath map[string]*message
}

func newFramedDecoder(config connector.FormatConfig) (connector.Decoder, error) {
	registry, err := confluent.Open(config)
	d := &framedDecoder{columns: config.Scan.Columns, options: compileOptions{readDefaults.Get(config.Options), true}}
	d.tolerant, d.schemas.Registry = ignoreErrors.Get(config.Options), registry
	d.schemas.Compile = func(schema sr.Schema) (*registeredFile, error) {
		file, err := compileRegistered(registry, schema)
		return &registeredFile{file, map[string]*message{}}, err
	}
	return d, err
}

func (d *framedDecoder) Decode(message []byte, out *vector.Batch, reject connector.Reject) error {
	schema, payload, err := d.schemas.Unframe(message)
	if err == nil {
		err = d.decodePayload(schema, payload, out)
	} else if _, bad := errors.AsType[*connector.BadRecord](err); !bad {
		return err
	}
	return d.finish(err, message, out, reject)
}

func (d *framedDecoder) decodePayload(schema *registeredFile, payload []byte, out *vector.Batch) error {
	n := pathLength(payload)
	if n == 0 {
		return errMalformed
	}
	root := schema.byPath[string(payload[:n])]
	if root == nil {
		descriptor, err := messageAt(schema.file, payload[:n])
		if err == nil {
			root, err = compileMessage(descriptor, d.columns, d.options)
		}
		if err != nil {
			return err
		}
		schema.byPath[string(payload[:n])] = root
	}
	return root.decode(payload[n:], out.Columns)
}
