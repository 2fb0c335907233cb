package engine

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/runnel-sql/runnel/connector"
	"github.com/runnel-sql/runnel/internal/aggregate"
	"github.com/runnel-sql/runnel/internal/config"
	"github.com/runnel-sql/runnel/internal/expr"
	"github.com/runnel-sql/runnel/internal/syntax"
	"github.com/runnel-sql/runnel/types"
	"github.com/runnel-sql/runnel/vector"
)

// listing returns a task that prints the rows that the caller then appends.
func (s *Session) listing(columns ...types.Field) *Task {
	return &Task{result: &Result{Columns: columns, Settings: s.settings}, rows: vector.NewBatch(types.TypesOf(columns))}
}

func textColumn(name string) types.Field {
	return types.Field{Name: name, Type: types.Of(types.Varchar)}
}

func (s *Session) names(column string, filter *syntax.ShowFilter, names ...string) *Task {
	task, keeps := s.listing(textColumn(column)), matcher(filter)
	for _, name := range names {
		if keeps(name) {
			task.rows.Columns[0].AppendString(name)
			task.rows.EndRow(vector.Insert)
		}
	}
	return task
}

func (s *Session) prose(text string) *Task {
	task := s.names("result", nil, text)
	task.result.Prose = true
	return task
}

func matcher(filter *syntax.ShowFilter) func(name string) bool {
	if filter == nil {
		return func(string) bool { return true }
	}
	flags := "(?s)"
	if filter.IgnoreCase {
		flags = "(?is)"
	}
	wildcards := strings.NewReplacer(`\\%`, "%", `\\_`, "_", "%", ".*", "_", ".")
	pattern := regexp.MustCompile(flags + "^" + wildcards.Replace(regexp.QuoteMeta(filter.Pattern)) + "$")
	return func(name string) bool { return pattern.MatchString(name) != filter.Not }
}

func (s *Session) showSettings() *Task {
	task := s.listing(textColumn("key"), textColumn("value"))
	settings := config.Redact(s.settings)
	for _, key := range slices.Sorted(maps.Keys(settings)) {
		task.rows.Columns[0].AppendString(key)
		task.rows.Columns[1].AppendString(settings[key])
		task.rows.EndRow(vector.Insert)
	}
	return task
}

func (s *Session) show(st *syntax.Show) (*Task, error) {
	switch st.What {
	case "CATALOGS":
		return s.names("catalog name", st.Like, s.catalog.Catalogs()...), nil
	case "CURRENT CATALOG":
		return s.names("current catalog name", nil, s.catalog.Current().Catalog), nil
	case "CURRENT DATABASE":
		return s.names("current database name", nil, s.catalog.Current().Name), nil
	case "DATABASES":
		return s.showDatabases(st)
	case "COLUMNS":
		return s.describe(st.Name, st.Like)
	case "CREATE TABLE", "CREATE VIEW":
		return s.showCreate(st)
	}
	database, err := s.catalog.Database(st.Name)
	if err != nil {
		return nil, err
	}
	switch st.What {
	case "FUNCTIONS":
		return s.names("function name", st.Like, functionNames()...), nil
	case "USER FUNCTIONS":
		return s.names("function name", nil), nil
	}
	var names []string
	for _, table := range s.catalog.Tables(database) {
		if st.What == "TABLES" || table.View != nil {
			names = append(names, table.Path.Name)
		}
	}
	return s.names(strings.ToLower(strings.TrimSuffix(st.What, "S"))+" name", st.Like, names...), nil
}

func (s *Session) showDatabases(st *syntax.Show) (*Task, error) {
	catalog := s.catalog.Current().Catalog
	if st.Name != nil {
		if catalog = st.Name.String(); !slices.Contains(s.catalog.Catalogs(), catalog) {
			return nil, syntax.Errorf(st.Name, "no catalog %q; SHOW CATALOGS lists them", catalog)
		}
	}
	return s.names("database name", st.Like, s.catalog.Databases(catalog)...), nil
}

// functionNames leaves out the operators.
func functionNames() []string {
	names := slices.Concat(expr.FunctionNames(), aggregate.Names())
	names = slices.DeleteFunc(names, func(name string) bool { return name[0] < 'A' || name[0] > 'Z' || strings.Contains(name, " ") })
	slices.Sort(names)
	return slices.Compact(names)
}

// Words returns what a shell may complete: keywords and the names of functions, tables and columns,
// and, each after a single quote, the keys of settings and options and the names of connectors and formats.
func (s *Session) Words() []string {
	words := slices.Concat(syntax.Keywords(), functionNames(), s.catalog.Databases(s.catalog.Current().Catalog))
	for _, table := range s.catalog.Tables(s.catalog.Current()) {
		words = append(words, table.Path.Name)
		for _, column := range table.Columns {
			words = append(words, column.Name.Name)
		}
	}
	keys := slices.Concat(config.Keys, connector.CommonOptions)
	for _, c := range s.registry.Connectors {
		words, keys = append(words, "'"+c.Name), append(keys, c.Options...)
	}
	for _, f := range s.registry.Formats {
		words, keys = append(words, "'"+f.Name), append(keys, f.Options.Prefixed(f.Name+".")...)
	}
	for _, key := range keys {
		words = append(words, "'"+key.Info().Key)
	}
	return words
}
