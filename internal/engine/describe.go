package engine

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/runnel-sql/runnel/connector"
	"github.com/runnel-sql/runnel/internal/bind"
	"github.com/runnel-sql/runnel/internal/syntax"
	"github.com/runnel-sql/runnel/option"
	"github.com/runnel-sql/runnel/types"
	"github.com/runnel-sql/runnel/vector"
)

// describe lists a table's columns as Flink's DESCRIBE does.
func (s *Session) describe(name *syntax.Name, filter *syntax.ShowFilter) (*Task, error) {
	table, err := s.catalog.Lookup(name)
	if err != nil {
		return nil, err
	}
	const nullAt = 2
	fields := []types.Field{
		textColumn("name"), textColumn("type"), nullAt: {Name: "null", Type: types.Of(types.Boolean)},
		textColumn("key"), textColumn("extras"), textColumn("watermark"),
	}
	if slices.ContainsFunc(table.Columns, func(c syntax.Column) bool { return c.Comment != "" }) {
		fields = append(fields, textColumn("comment"))
	}
	task, keeps := s.listing(fields...), matcher(filter)
	for _, c := range table.Columns {
		if !keeps(c.Name.Name) {
			continue
		}
		typ, key, watermark := c.Type.Nullable().String(), "", ""
		if slices.Contains(table.PrimaryKey, c.Name.Name) {
			key = "PRI(" + strings.Join(table.PrimaryKey, ", ") + ")"
		}
		if table.Watermark != nil && table.Watermark.Column.String() == c.Name.Name {
			typ, watermark = typ+" *ROWTIME*", table.Watermark.Text
		} else if call, ok := c.Computed.(*syntax.Call); ok && call.Name == "PROCTIME" {
			typ += " *PROCTIME*"
		}
		texts := []string{c.Name.Name, typ, nullAt: "", key, extras(c), watermark, c.Comment}
		for i, column := range task.rows.Columns {
			switch {
			case i == nullAt:
				column.Bools = append(column.Bools, !c.Type.NotNull)
			case texts[i] == "":
				column.AppendNull()
			default:
				column.AppendString(texts[i])
			}
		}
		task.rows.EndRow(vector.Insert)
	}
	return task, nil
}

// extras spells what makes a column computed or metadata.
func extras(c syntax.Column) string {
	if c.Computed != nil {
		return "AS " + c.ComputedText
	}
	if c.Metadata == "" {
		return ""
	}
	text := "METADATA"
	if c.Metadata != c.Name.Name {
		text += " FROM " + syntax.QuoteText(c.Metadata)
	}
	if c.Virtual {
		text += " VIRTUAL"
	}
	return text
}

func (s *Session) showCreate(st *syntax.Show) (*Task, error) {
	table, err := s.catalog.Lookup(st.Name)
	if err != nil {
		return nil, err
	}
	kind, elements, rest := "TABLE", tableElements(table), s.tableClauses(table)
	if table.View != nil {
		kind, elements, rest = "VIEW", nil, "\nAS "+table.View.Text
		for _, c := range table.Columns {
			elements = append(elements, syntax.QuoteName(c.Name.Name))
		}
	}
	if st.What != "CREATE "+kind {
		return nil, syntax.Errorf(st.Name, "%q is a %s; write SHOW CREATE %s", st.Name, strings.ToLower(kind), kind)
	}
	if table.Temporary {
		kind = "TEMPORARY " + kind
	}
	path := quoteNames(".", table.Path.Database.Catalog, table.Path.Database.Name, table.Path.Name)
	return s.prose(fmt.Sprintf("CREATE %s %s %s%s%s\n", kind, path, block(elements), comment("\n", table.Comment), rest)), nil
}

func tableElements(table *bind.Table) []string {
	var elements []string
	for _, c := range table.Columns {
		definition := extras(c)
		if c.Computed == nil {
			definition = strings.TrimSpace(c.Type.String() + " " + definition)
		}
		elements = append(elements, syntax.QuoteName(c.Name.Name)+" "+definition+comment(" ", c.Comment))
	}
	if w := table.Watermark; w != nil {
		elements = append(elements, "WATERMARK FOR "+quoteNames(".", w.Column.Strings()...)+" AS "+w.Text)
	}
	if len(table.PrimaryKey) > 0 {
		elements = append(elements, "PRIMARY KEY ("+quoteNames(", ", table.PrimaryKey...)+") NOT ENFORCED")
	}
	return elements
}

func (s *Session) tableClauses(table *bind.Table) string {
	text := ""
	if len(table.PartitionKeys) > 0 {
		text = "\nPARTITIONED BY (" + quoteNames(", ", table.PartitionKeys...) + ")"
	}
	if len(table.Options) == 0 {
		return text
	}
	values := option.Values{}
	for _, o := range table.Options {
		values[o.Key] = o.Value
	}
	// Wrong options can be shown too: what their connector does not know to be secret is masked by its spelling.
	_, spec, _ := s.registry.Resolve(&connector.Table{Options: values})
	values = spec.Redact(values)
	var options []string
	for _, key := range slices.Sorted(maps.Keys(values)) {
		options = append(options, syntax.MaskSecrets(syntax.QuoteText(key)+" = "+syntax.QuoteText(values[key])))
	}
	return text + "\nWITH " + block(options)
}

func block(items []string) string { return "(\n  " + strings.Join(items, ",\n  ") + "\n)" }

func comment(before, text string) string {
	if text == "" {
		return ""
	}
	return before + "COMMENT " + syntax.QuoteText(text)
}

func quoteNames(separator string, names ...string) string {
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = syntax.QuoteName(name)
	}
	return strings.Join(quoted, separator)
}
