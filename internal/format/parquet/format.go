// Package parquet is the Parquet format. The library reads and writes pages; this package turns
// their values and levels into columns and back.
package parquet

import (
	"errors"
	"fmt"

	"github.com/runnel-sql/runnel/connector"
	"github.com/runnel-sql/runnel/option"
	"github.com/runnel-sql/runnel/types"
)

var (
	compression = option.Enum("compression", "SNAPPY", "ZSTD", "GZIP", "LZ4_RAW", "BROTLI", "UNCOMPRESSED").Default("SNAPPY").
			Doc("How pages are compressed.")
	groupSize   = option.Size("block.size").Default("32 mb").Doc("The size at which a row group ends. One is held in memory for each open file.")
	pageSize    = option.Size("page.size").Default("256 kb").Doc("The size at which a page ends.")
	dictionary  = option.Bool("enable.dictionary").Default("true").Doc("Whether strings are written with a dictionary, while that stays small.")
	utcTimezone = option.Bool("utc-timezone").Default("false").
			Doc("Whether an instant that is read as a TIMESTAMP shows UTC's wall clock, and not the job's.")
)

// Format is the Parquet format.
var Format = &connector.Format{
	Name: "parquet",
	Doc:  "Parquet files. Only the columns, nested fields and row groups that a query needs are read.",
	Options: option.Spec{
		compression, groupSize, pageSize, dictionary, utcTimezone,
		option.Enum("write.int64.timestamp", "true").Default("true").Doc("Timestamps are never written as INT96."),
		option.Enum("timestamp.time.unit", "nanos", "micros", "millis").Doc("Accepted for Flink; the unit follows the column's precision."),
		option.Int("batch-size", 1, 1<<31).Doc("Accepted for Flink."),
	},
	Check: func(config connector.FormatConfig) error {
		_, err := groupOf(config.Columns, false)
		return err
	},
	Columns: func(_ connector.FormatConfig, sample connector.File) ([]types.Field, error) {
		if sample == nil {
			return nil, errors.New("the parquet format takes its columns from a file")
		}
		_, root, err := openFile(sample)
		if err != nil {
			return nil, err
		}
		return root.sqlType().Fields, nil
	},
	NewFileDecoder: func(config connector.FormatConfig) (connector.FileDecoder, error) { return files{config}, nil },
	NewFileEncoder: newFileEncoder,
}

// guarded calls the library on a file's bytes, on some of which it panics.
func guarded(name string, read func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%s is damaged: %v", name, cause)
		}
	}()
	if err := read(); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}
