package bind

import (
	"maps"
	"slices"
	"strings"

	"github.com/runnel-sql/runnel/internal/suggest"
	"github.com/runnel-sql/runnel/internal/syntax"
)

// Database names a database and its catalog.
type Database struct{ Catalog, Name string }

// Path is the full name of a table or view.
type Path struct {
	Database Database
	Name     string
}

func (p Path) parts() []string { return []string{p.Database.Catalog, p.Database.Name, p.Name} }

// String joins the three parts with dots.
func (p Path) String() string { return strings.Join(p.parts(), ".") }

// Table is the definition of a table or a view.
type Table struct {
	Pos       syntax.Pos
	Path      Path
	Temporary bool
	Comment   string
	// Columns all have their Type, computed ones too.
	Columns       []syntax.Column
	Watermark     *syntax.Watermark
	PrimaryKey    []string
	PartitionKeys []string
	// Options are as written. They are checked when the table is used, as hints may complete them.
	Options []syntax.Option
	// View is nil for a table.
	View *syntax.CreateView
	// home is where the names in a view's query are looked up.
	home Database
}

func (t *Table) kind() string {
	if t.View != nil {
		return "view"
	}
	return "table"
}

// Catalog holds a session's catalogs, databases, tables and views, in memory.
type Catalog struct {
	current Database
	// defaults gives each catalog's default database.
	defaults  map[string]string
	databases map[Database]bool
	// A temporary table hides a permanent one of the same name.
	permanent, temporary map[Path]*Table
}

// NewCatalog returns a catalog that has default_catalog.default_database, empty.
func NewCatalog() *Catalog {
	first := Database{"default_catalog", "default_database"}
	return &Catalog{
		current: first, defaults: map[string]string{first.Catalog: first.Name}, databases: map[Database]bool{first: true},
		permanent: map[Path]*Table{}, temporary: map[Path]*Table{},
	}
}

// Current returns the database in use.
func (c *Catalog) Current() Database { return c.current }

// Catalogs returns the catalogs' names, sorted.
func (c *Catalog) Catalogs() []string { return slices.Sorted(maps.Keys(c.defaults)) }

// Databases returns the names of a catalog's databases, sorted.
func (c *Catalog) Databases(catalog string) []string {
	var names []string
	for database := range c.databases {
		if database.Catalog == catalog {
			names = append(names, database.Name)
		}
	}
	slices.Sort(names)
	return names
}

// Tables returns the tables and views of a database, sorted by name.
func (c *Catalog) Tables(database Database) []*Table {
	visible := maps.Clone(c.permanent)
	maps.Copy(visible, c.temporary)
	maps.DeleteFunc(visible, func(path Path, _ *Table) bool { return path.Database != database })
	return slices.SortedFunc(maps.Values(visible), func(a, b *Table) int { return strings.Compare(a.Path.Name, b.Path.Name) })
}

// Database finds a database. A nil name means the one in use.
func (c *Catalog) Database(name *syntax.Name) (Database, error) {
	if name == nil {
		return c.current, nil
	}
	database, err := databaseNamed(c.current, name, name.Strings())
	if err != nil {
		return Database{}, err
	}
	return database, c.checkDatabase(name, database)
}

// Lookup finds a table or view.
func (c *Catalog) Lookup(name *syntax.Name) (*Table, error) {
	return c.lookupFrom(c.current, name, nil)
}

// lookupFrom finds a table. others are further names to suggest.
func (c *Catalog) lookupFrom(home Database, name *syntax.Name, others []string) (*Table, error) {
	path, err := pathNamed(home, name)
	if err != nil {
		return nil, err
	}
	if table := c.find(path); table != nil {
		return table, nil
	}
	if err := c.checkDatabase(name, path.Database); err != nil {
		return nil, err
	}
	for _, table := range c.Tables(path.Database) {
		others = append(others, table.Path.Name)
	}
	return nil, syntax.Errorf(name, "no table or view %q%s", name, suggest.Hint(path.Name, others))
}

func (c *Catalog) find(path Path) *Table {
	if table := c.temporary[path]; table != nil {
		return table
	}
	return c.permanent[path]
}

func (c *Catalog) shelf(temporary bool) map[Path]*Table {
	if temporary {
		return c.temporary
	}
	return c.permanent
}

func (c *Catalog) checkCatalog(at syntax.Node, name string) error {
	if _, exists := c.defaults[name]; !exists {
		return syntax.Errorf(at, "no catalog %q%s", name, suggest.Hint(name, c.Catalogs()))
	}
	return nil
}

func (c *Catalog) checkDatabase(at syntax.Node, database Database) error {
	if err := c.checkCatalog(at, database.Catalog); err != nil || c.databases[database] {
		return err
	}
	return syntax.Errorf(at, "no database %q%s", database.Name, suggest.Hint(database.Name, c.Databases(database.Catalog)))
}

func databaseNamed(home Database, at *syntax.Name, parts []string) (Database, error) {
	switch len(parts) {
	case 0:
		return home, nil
	case 1:
		return Database{home.Catalog, parts[0]}, nil
	case 2:
		return Database{parts[0], parts[1]}, nil
	}
	return Database{}, syntax.Errorf(at, "the name %q has too many parts; the longest is catalog.database.table", at)
}

func pathNamed(home Database, name *syntax.Name) (Path, error) {
	parts := name.Strings()
	database, err := databaseNamed(home, name, parts[:len(parts)-1])
	return Path{database, parts[len(parts)-1]}, err
}
