package kafka

import (
	"errors"
	"slices"
	"strings"

	"github.com/runnel-sql/runnel/connector"
	"github.com/runnel-sql/runnel/internal/connectors/message"
	"github.com/runnel-sql/runnel/internal/suggest"
	"github.com/runnel-sql/runnel/types"
)

// layout says which columns a message's key and value hold.
type layout struct {
	upsert     bool
	key, value side
}

// side is the key or the value. A table without a key format has a key with no columns.
type side struct {
	message.Codec
	// columns are named as in the table; the format sees them without the prefix.
	columns []string
	prefix  string
}

func valueFormatKey(table *connector.Table) (string, error) {
	_, plain := table.Formats[plainFormat.Key()]
	_, value := table.Formats[valueFormat.Key()]
	switch {
	case plain && value:
		return "", plainFormat.Errorf("it means the same as '%s'; give one of them", valueFormat.Key())
	case plain:
		return plainFormat.Key(), nil
	case value:
		return valueFormat.Key(), nil
	}
	return "", errors.New("the option 'value.format' is required")
}

func newLayout(table *connector.Table, upsert, reading bool) (layout, error) {
	l := layout{upsert: upsert}
	formatKey, err := valueFormatKey(table)
	if err != nil {
		return l, err
	}
	if l.key, err = newKey(table, upsert); err != nil {
		return l, err
	}
	fields := slices.Clone(table.Columns)
	if valueFields.Get(table.Options) == "EXCEPT_KEY" {
		fields = slices.DeleteFunc(fields, func(f types.Field) bool { return l.key.holds(f.Name) })
	} else if l.key.prefix != "" {
		return l, keyPrefix.Errorf("it needs '%s' = 'EXCEPT_KEY'", valueFields.Key())
	}
	l.value = side{Codec: message.NewCodec(table, formatKey, fields), columns: types.Names(fields)}
	if upsert && l.value.Changes != connector.InsertOnly {
		return l, valueFormat.Errorf("upsert-kafka needs a format of plain rows; use the connector kafka for '%s'", l.value.Name)
	}
	if l.key.exists() {
		if err := l.key.Check(reading); err != nil {
			return l, err
		}
	}
	return l, l.value.Check(reading)
}

func newKey(table *connector.Table, upsert bool) (side, error) {
	key := side{columns: keyFields.Get(table.Options), prefix: keyPrefix.Get(table.Options)}
	if upsert {
		key.columns = table.PrimaryKey
	}
	format, hasFormat := table.Formats[keyFormat.Key()]
	switch {
	case upsert && !key.exists():
		return key, errors.New("upsert-kafka needs a PRIMARY KEY, which says what the messages' keys hold")
	case key.exists() && !hasFormat:
		return key, errors.New("the option 'key.format' is required")
	case !hasFormat:
		return key, nil
	case !key.exists():
		return key, keyFormat.Errorf("it needs '%s', which lists the key's columns", keyFields.Key())
	case format.Changes != connector.InsertOnly:
		return key, keyFormat.Errorf("a key needs a format of plain rows")
	}
	names := types.Names(table.Columns)
	var fields []types.Field
	for i, name := range key.columns {
		at := slices.Index(names, name)
		switch {
		case at < 0:
			return key, keyFields.Errorf("the table has no physical column %s%s", name, suggest.Hint(name, names))
		case slices.Contains(key.columns[:i], name):
			return key, keyFields.Errorf("the column %s is listed twice", name)
		case !strings.HasPrefix(name, key.prefix):
			return key, keyPrefix.Errorf("the key's column %s does not start with it", name)
		}
		fields = append(fields, key.rename(table.Columns[at]))
	}
	key.Codec = message.NewCodec(table, keyFormat.Key(), fields)
	return key, nil
}

func (s side) exists() bool             { return len(s.columns) > 0 }
func (s side) holds(column string) bool { return slices.Contains(s.columns, column) }

func (s side) rename(f types.Field) types.Field {
	return types.Field{Name: strings.TrimPrefix(f.Name, s.prefix), Type: f.Type}
}

// carriesNull reports whether a missing key or value is the NULL of the one column, as it is for Flink's raw format.
func (s side) carriesNull() bool { return s.Format != nil && s.Name == "raw" }

// pick returns those of the fields that the side holds, as the format sees them and in its order,
// with their positions.
func (s side) pick(fields []types.Field) (picked []types.Field, positions []int) {
	names := types.Names(fields)
	for _, column := range s.columns {
		if at := slices.Index(names, column); at >= 0 {
			picked, positions = append(picked, s.rename(fields[at])), append(positions, at)
		}
	}
	return picked, positions
}

func (l layout) changes() connector.Changes {
	if l.upsert {
		return connector.Upsert
	}
	return l.value.Changes
}
