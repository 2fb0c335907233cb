package filesystem

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/runnel-sql/runnel/connector"
	"github.com/runnel-sql/runnel/types"
	"github.com/runnel-sql/runnel/vector"
)

// The metadata keys.
const (
	pathKey = "file.path"
	nameKey = "file.name"
	sizeKey = "file.size"
	timeKey = "file.modification-time"
)

type source struct {
	location
	// interval is the time between listings, or 0 for a single one.
	interval time.Duration
}

func newSource(table *connector.Table) (connector.Source, error) {
	l, err := locate(table)
	if err != nil {
		return nil, err
	}
	if l.format.NewFileDecoder == nil {
		return nil, formatOption.Errorf("the format '%s' cannot read files", l.format.Name)
	}
	interval, given := monitorInterval.Lookup(table.Options)
	if given && interval <= 0 {
		return nil, monitorInterval.Errorf("expected a duration above zero")
	}
	return &source{l, interval}, l.format.CheckConfig(l.formatConfig())
}

func (s *source) Bounded() bool              { return s.interval == 0 }
func (s *source) Changes() connector.Changes { return s.format.Changes }

func (s *source) Metadata() []types.Field {
	return []types.Field{
		{Name: pathKey, Type: types.Of(types.Varchar).Required()},
		{Name: nameKey, Type: types.Of(types.Varchar).Required()},
		{Name: sizeKey, Type: types.Of(types.BigInt).Required()},
		{Name: timeKey, Type: types.Sized(types.TimestampLTZ, 3).Required()},
	}
}

func (s *source) Open(_ context.Context, scan connector.Scan) (connector.Reading, error) {
	workingDir, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	config := s.formatConfig()
	config.Scan = scan
	config.Scan.Columns, config.Scan.Metadata = s.stored(scan.Columns), nil
	config.Scan.Bounds = slices.DeleteFunc(slices.Clone(scan.Bounds), func(b connector.Bound) bool { return s.isKey(b.Column) })
	decoder, err := s.format.NewFileDecoder(config)
	if err != nil {
		return nil, err
	}
	return &reading{source: s, scan: scan, decoder: decoder, workingDir: workingDir}, nil
}

type reading struct {
	*source
	scan       connector.Scan
	decoder    connector.FileDecoder
	workingDir string
	// sizes has the size of each file at the last listing.
	sizes map[string]int64
}

func (r *reading) DiscoveryInterval() time.Duration { return r.interval }
func (r *reading) Close() error                     { return nil }

func (r *reading) Splits(context.Context) ([]connector.Split, error) {
	files, err := r.list()
	if err != nil && (r.Bounded() || !errors.Is(err, errNoMatch)) {
		return nil, err
	}
	var splits []connector.Split
	partitions := map[string]map[string]*vector.Vector{}
	for _, file := range r.fresh(files) {
		folder := filepath.Dir(file.path)
		values, known := partitions[folder]
		if !known {
			if values, err = r.partitions.values(absolute(r.workingDir, folder)); err != nil {
				return nil, fmt.Errorf("%s: %w", file.path, err)
			}
			partitions[folder] = values
		}
		if !excluded(values, r.scan.Bounds) {
			splits = append(splits, r.split(file, values))
		} else if r.scan.Resumed {
			splits = append(splits, connector.Split{ID: file.path, Open: passOver})
		}
	}
	return splits, nil
}

// passedOver is the position in a file that the query's filter excludes. The job may have been
// reading it under another filter, so it must not seem to be gone.
type passedOver []byte

func passOver(_ context.Context, position []byte) (connector.SplitReader, error) {
	return passedOver(position), nil
}

func (passedOver) Read(context.Context) (connector.Chunk, error) { return nil, io.EOF }
func (p passedOver) Position() []byte                            { return p }
func (passedOver) Close() error                                  { return nil }

// fresh returns the files that the last listing lacked, and reports those that have changed since.
func (r *reading) fresh(files []listedFile) []listedFile {
	if r.Bounded() {
		return files
	}
	before := r.sizes
	r.sizes = make(map[string]int64, len(files))
	return slices.DeleteFunc(files, func(file listedFile) bool {
		size, known := before[file.path]
		if r.sizes[file.path] = file.info.Size(); known && size != file.info.Size() {
			r.scan.Notify(file.path + " has changed since it was found, and a file is read only once; " +
				"write files under a name that starts with a dot, and rename them when they are complete")
		}
		return known
	})
}

func (r *reading) split(file listedFile, partition map[string]*vector.Vector) connector.Split {
	open := func(_ context.Context, position []byte) (connector.SplitReader, error) {
		in, err := openInput(file.path)
		if err != nil {
			return nil, err
		}
		records, err := r.decoder.Open(in, position)
		if err != nil {
			return nil, errors.Join(err, in.Close())
		}
		return &fileReader{SplitReader: records, in: in, constants: r.constants(file, partition)}, nil
	}
	return connector.Split{ID: file.path, Size: file.info.Size(), Open: open}
}

// constants returns, for each column of the scan, its value throughout a file, or nil if the
// format decodes it. It returns nil if the format decodes them all.
func (r *reading) constants(file listedFile, partition map[string]*vector.Vector) []*vector.Vector {
	var constants []*vector.Vector
	for _, column := range r.scan.Columns {
		constants = append(constants, partition[column.Name])
	}
	for _, column := range r.scan.Metadata {
		value := vector.New(column.Type)
		switch column.Name {
		case pathKey:
			value.AppendString(absolute(r.workingDir, file.path))
		case nameKey:
			value.AppendString(file.info.Name())
		case sizeKey:
			value.Ints = []int64{file.info.Size()}
		case timeKey:
			value.Ints = []int64{file.info.ModTime().Truncate(time.Millisecond).UnixMicro()}
		}
		constants = append(constants, value)
	}
	if !slices.ContainsFunc(constants, func(v *vector.Vector) bool { return v != nil }) {
		return nil
	}
	return constants
}

// inferColumns asks the format about the first file. Partition keys that it lacks are strings.
func inferColumns(_ context.Context, table *connector.Table) ([]types.Field, error) {
	unpartitioned := *table
	unpartitioned.PartitionKeys = nil
	l, err := locate(&unpartitioned)
	if err != nil {
		return nil, err
	}
	if l.Table = table; l.format.Columns == nil {
		return nil, fmt.Errorf("the format '%s' does not know its columns; list them in the table", l.format.Name)
	}
	columns, err := l.sampleColumns()
	if err != nil {
		return nil, err
	}
	for _, key := range table.PartitionKeys {
		if !slices.Contains(types.Names(columns), key) {
			columns = append(columns, types.Field{Name: key, Type: types.Of(types.Varchar)})
		}
	}
	return columns, nil
}

func (l location) sampleColumns() ([]types.Field, error) {
	files, err := l.list()
	first := slices.IndexFunc(files, func(f listedFile) bool { return f.info.Size() > 0 })
	if first < 0 {
		// A format that has its schema in its options needs no file.
		if columns, formatErr := l.format.Columns(connector.FormatConfig{Options: l.format.Values}, nil); formatErr == nil {
			return columns, nil
		}
		if err == nil {
			err = fmt.Errorf("%s has no file to take the columns from; list them in the table", l.path)
		}
		return nil, err
	}
	in, err := openInput(files[first].path)
	if err != nil {
		return nil, err
	}
	columns, err := l.format.Columns(connector.FormatConfig{Options: l.format.Values}, in)
	return columns, errors.Join(err, in.Close())
}
