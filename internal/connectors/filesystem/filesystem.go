// Package filesystem reads and writes local files.
package filesystem

import (
	"regexp"
	"slices"
	"strings"

	"github.com/runnel-sql/runnel/connector"
	"github.com/runnel-sql/runnel/option"
	"github.com/runnel-sql/runnel/types"
)

var (
	pathOption   = option.String("path").Required().Doc("A folder; for reading, also a file or a glob.")
	formatOption = option.String("format").Required().Doc("The format of the files.")
	nullFolder   = option.String("partition.default-name").Default("__DEFAULT_PARTITION__").
			Doc("The value in a partition folder's name that stands for NULL or the empty string.")

	monitorInterval = option.Duration("source.monitor-interval").
			Doc("How often to look for new files. Setting it makes the source unbounded.")
	pathPattern = option.Pattern("source.path.regex-pattern").Doc("Only files whose whole absolute path matches are read.")

	compressionOption = option.Enum("sink.compression", "none", "gzip", "zstd").Default("none").
				Doc("How written files are compressed. Not a Flink option.")
	rollSize = option.Size("sink.rolling-policy.file-size").Default("128mb").Doc("The size after which a new file is begun.")
	rollAge  = option.Duration("sink.rolling-policy.rollover-interval").Default("30 min").
			Doc("The age after which a new file is begun. Every checkpoint begins new files too.")
	maxOpenParts = option.Int("sink.max-open-partitions", 1, 1<<20).Default("65536").
			Doc("How many partitions a writer keeps an unfinished file for. Not a Flink option.")
)

// Connector is the `filesystem` connector.
var Connector = &connector.Connector{
	Name: "filesystem",
	Doc:  "Reads a file, a folder or a glob, and writes files into a folder exactly once.",
	Options: option.Spec{
		pathOption, formatOption, nullFolder, monitorInterval, pathPattern,
		compressionOption, rollSize, rollAge, maxOpenParts,
		successPolicy, successName, successTrigger, successDelay, successZone, timePattern, timeFormatter,
		option.Enum("partition.time-extractor.kind", "default").Doc("Only Flink's default extractor exists."),
		option.Enum("source.report-statistics", "ALL", "NONE").Doc("Accepted for Flink."),
		option.Duration("sink.rolling-policy.check-interval").Doc("Accepted for Flink; files are checked at each write."),
		option.Duration("sink.rolling-policy.inactivity-interval").Doc("Accepted for Flink; each checkpoint ends all files."),
		option.Bool("sink.shuffle-by-partition.enable").Doc("Accepted for Flink."),
		option.Bool("auto-compaction").Doc("Accepted for Flink; files are not merged."),
		option.Size("compaction.file-size").Doc("Accepted for Flink; files are not merged."),
	},
	FormatKeys:   []string{formatOption.Key()},
	IdentityKeys: []string{pathOption.Key()},
	Columns:      inferColumns,
	Source:       newSource,
	Sink:         newSink,
}

// location is what the source and the sink both know of a table.
type location struct {
	*connector.Table
	path       string
	format     connector.BoundFormat
	partitions partitioning
}

var schemePrefix = regexp.MustCompile(`^[a-zA-Z][a-zA-Z0-9+.-]+://`)

func locate(table *connector.Table) (location, error) {
	path := pathOption.Get(table.Options)
	if scheme := schemePrefix.FindString(path); scheme != "" && scheme != "file://" {
		return location{}, pathOption.Errorf("%s is not supported; give a local path", scheme)
	}
	if rest, isURL := strings.CutPrefix(path, "file:"); isURL {
		path = strings.TrimPrefix(rest, "//")
	}
	if path == "" {
		return location{}, pathOption.Errorf("the path is empty")
	}
	partitions, err := newPartitioning(table)
	return location{table, path, table.Formats[formatOption.Key()], partitions}, err
}

// stored leaves out the partition keys, which are in the folders' names and not in the files.
func (l location) stored(columns []types.Field) []types.Field {
	return slices.DeleteFunc(slices.Clone(columns), func(f types.Field) bool { return l.isKey(f.Name) })
}

func (l location) isKey(column string) bool { return slices.Contains(l.PartitionKeys, column) }

func (l location) formatConfig() connector.FormatConfig {
	return connector.FormatConfig{Options: l.format.Values, Columns: l.stored(l.Columns), Zone: l.Zone}
}

// isHidden reports whether a file or folder is not part of the table's data.
func (l location) isHidden(name string) bool {
	key, _, isPartition := strings.Cut(name, "=")
	return strings.IndexAny(name, "._") == 0 && (!isPartition || !l.isKey(unescape(key)))
}
