// Package message has what the connectors for messages share: checking a format, finding columns,
// and lending decoders to the chunks that decode at once.
package message

import (
	"fmt"
	"strings"
	"sync"

	"github.com/runnel-sql/runnel/connector"
	"github.com/runnel-sql/runnel/option"
	"github.com/runnel-sql/runnel/types"
)

// Codec is a table's format for some of its columns.
type Codec struct {
	connector.BoundFormat
	key    string
	config connector.FormatConfig
}

// NewCodec returns the codec of the format that the option key names.
func NewCodec(table *connector.Table, key string, columns []types.Field) Codec {
	format := table.Formats[key]
	config := connector.FormatConfig{Options: format.Values, Columns: columns, Zone: table.Zone}
	if topic := table.Options["topic"]; topic != "" && !strings.Contains(topic, ";") {
		if config.Subject = topic + "-value"; strings.HasPrefix(key, "key.") {
			config.Subject = topic + "-key"
		}
	}
	return Codec{format, key, config}
}

// Check refuses a format that cannot read, or write, the columns as messages.
func (c Codec) Check(reading bool) error {
	switch {
	case reading && c.NewDecoder == nil:
		return &option.Error{Key: c.key, Message: fmt.Sprintf("the format '%s' cannot read messages", c.Name)}
	case !reading && c.NewEncoder == nil:
		return &option.Error{Key: c.key, Message: fmt.Sprintf("the format '%s' cannot write messages", c.Name)}
	case !reading:
		return c.CheckSinkConfig(c.config)
	}
	return c.CheckConfig(c.config)
}

// Decoder returns a decoder of some of the codec's columns, and then of some of its format's metadata.
func (c Codec) Decoder(scan connector.Scan, columns []types.Field, metadata ...types.Field) (connector.Decoder, error) {
	config := c.Reading(scan, columns)
	config.Scan.Metadata = metadata
	return c.NewDecoder(config)
}

// Reading returns the format's configuration for decoding some of the codec's columns.
func (c Codec) Reading(scan connector.Scan, columns []types.Field) connector.FormatConfig {
	c.config.Scan = scan
	c.config.Scan.Columns, c.config.Scan.Metadata, c.config.Scan.Bounds = columns, nil, nil
	return c.config
}

// Encoder returns an encoder of the codec's columns.
func (c Codec) Encoder() (connector.Encoder, error) { return c.NewEncoder(c.config) }

// Columns asks the format that the option key names for the columns that a table leaves out.
func Columns(table *connector.Table, key string) ([]types.Field, error) {
	format := table.Formats[key]
	if format.Columns == nil {
		return nil, fmt.Errorf("the format '%s' does not know its columns; list them in the table", format.Name)
	}
	return format.Columns(NewCodec(table, key, nil).config, nil)
}

// Pool lends values that one goroutine uses at a time. Unlike a sync.Pool it never drops them,
// because a decoder may be costly to make.
type Pool[T any] struct {
	create func() (T, error)
	mu     sync.Mutex
	idle   []T
}

// NewPool makes the first value at once, so that a failure shows before any data is read.
func NewPool[T any](create func() (T, error)) (*Pool[T], error) {
	first, err := create()
	return &Pool[T]{create: create, idle: []T{first}}, err
}

// Get takes an idle value, or makes one.
func (p *Pool[T]) Get() (T, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.idle) == 0 {
		return p.create()
	}
	value := p.idle[len(p.idle)-1]
	p.idle = p.idle[:len(p.idle)-1]
	return value, nil
}

// Put gives a value back.
func (p *Pool[T]) Put(value T) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.idle = append(p.idle, value)
}
