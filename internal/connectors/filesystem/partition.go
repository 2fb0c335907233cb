package filesystem

import (
	"bytes"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/runnel-sql/runnel/connector"
	"github.com/runnel-sql/runnel/internal/display"
	"github.com/runnel-sql/runnel/internal/format/scalar"
	"github.com/runnel-sql/runnel/types"
	"github.com/runnel-sql/runnel/vector"
)

// maxNameBytes is the longest name that common file systems take.
const maxNameBytes = 255

// partitioning maps the values of a table's partition keys to Hive-style folders and back.
type partitioning struct {
	keys []types.Field
	// columns are the keys' positions in the table.
	columns  []int
	nullName string
	zone     *time.Location
}

func newPartitioning(table *connector.Table) (partitioning, error) {
	p := partitioning{nullName: nullFolder.Get(table.Options), zone: table.Zone}
	if p.nullName == "" || strings.ContainsAny(p.nullName, `/\`) {
		return p, nullFolder.Errorf("expected a name without slashes")
	}
	for _, name := range table.PartitionKeys {
		at := slices.Index(types.Names(table.Columns), name)
		if at < 0 {
			return p, fmt.Errorf("the partition key %s is not a physical column", name)
		}
		key := table.Columns[at]
		if kind := key.Type.Kind; kind.IsNested() || kind.IsBinary() || kind.IsInterval() {
			return p, fmt.Errorf("the partition key %s cannot have the type %s", name, key.Type)
		}
		p.keys, p.columns = append(p.keys, key), append(p.columns, at)
	}
	return p, nil
}

// appendFolder appends the relative path of a row's partition.
func (p partitioning) appendFolder(dst []byte, b *vector.Batch, row int) ([]byte, *connector.BadRecord) {
	var scratch [64]byte
	for k, key := range p.keys {
		var text []byte
		switch column := b.Columns[p.columns[k]]; {
		case column.IsNull(row):
		case column.Layout == vector.Bools:
			text = strconv.AppendBool(scratch[:0], column.Bools[row])
		case key.Type.Kind == types.TimestampLTZ:
			text = append(display.Append(scratch[:0], column, row, nil), 'Z')
		default:
			text = display.Append(scratch[:0], column, row, nil)
		}
		start := len(dst)
		if dst = p.appendName(dst, key.Name, text); len(dst)-start > maxNameBytes {
			cause := fmt.Errorf("the partition's folder name would be longer than %d bytes", maxNameBytes)
			return dst, &connector.BadRecord{Field: key.Name, Value: string(text), Cause: cause}
		}
		dst = append(dst, filepath.Separator)
	}
	return dst, nil
}

func (p partitioning) appendName(dst []byte, key string, value []byte) []byte {
	dst = append(appendEscaped(dst, []byte(key)), '=')
	switch {
	case len(bytes.TrimSpace(value)) == 0:
		return append(dst, p.nullName...)
	case string(value) == p.nullName: // Escaped, it does not read back as NULL.
		return appendEscaped(fmt.Appendf(dst, "%%%02X", value[0]), value[1:])
	}
	return appendEscaped(dst, value)
}

// appendEscaped escapes the characters that Hive and Flink do, and NUL.
func appendEscaped(dst, text []byte) []byte {
	const hex = "0123456789ABCDEF"
	for _, c := range text {
		if c < ' ' || strings.IndexByte("\"#%'*/:=?\\\x7f{}[]^", c) >= 0 {
			dst = append(dst, '%', hex[c>>4], hex[c&15])
		} else {
			dst = append(dst, c)
		}
	}
	return dst
}

// unescape leaves a name as it is if it has a % that escapes nothing.
func unescape(name string) string {
	if text, err := url.PathUnescape(name); err == nil {
		return text
	}
	return name
}

// escapedValue finds a key's value in the innermost folder of a path that names it.
func escapedValue(folder, key string) (string, bool) {
	for _, name := range slices.Backward(strings.Split(folder, string(filepath.Separator))) {
		if escapedKey, value, ok := strings.Cut(name, "="); ok && unescape(escapedKey) == key {
			return value, true
		}
	}
	return "", false
}

// values returns each key's value in a folder's path, as a vector of one row.
func (p partitioning) values(folder string) (map[string]*vector.Vector, error) {
	values := make(map[string]*vector.Vector, len(p.keys))
	for _, key := range p.keys {
		escaped, found := escapedValue(folder, key.Name)
		if !found {
			return nil, fmt.Errorf("the table is partitioned by %s, but no folder above the file is named %[1]s=VALUE", key.Name)
		}
		value := vector.New(key.Type)
		values[key.Name] = value
		if escaped != p.nullName {
			parser := scalar.NewParser(key.Type, p.zone)
			if err := parser.Append(value, []byte(unescape(escaped))); err != nil {
				return nil, fmt.Errorf("the folder %s=%s does not name a value of type %s: %w", key.Name, escaped, key.Type, err)
			}
		} else if value.AppendNull(); key.Type.NotNull {
			return nil, fmt.Errorf("the folder %s=%s stands for NULL, but the column is NOT NULL", key.Name, escaped)
		}
	}
	return values, nil
}

// excluded reports whether a bound rules out every row with these partition values.
func excluded(values map[string]*vector.Vector, bounds []connector.Bound) bool {
	return slices.ContainsFunc(bounds, func(bound connector.Bound) bool {
		value, isKey := values[bound.Column]
		// Comparisons of NaN and padded text have rules of their own, which the query applies.
		if !isKey || value.Layout == vector.Floats || value.Type.Kind == types.Char {
			return false
		}
		if value.IsNull(0) {
			return true
		}
		switch order := vector.Compare(value, 0, bound.Value, 0); {
		case order < 0:
			return !strings.Contains(bound.Operator, "<")
		case order > 0:
			return !strings.Contains(bound.Operator, ">")
		}
		return !strings.Contains(bound.Operator, "=")
	})
}
