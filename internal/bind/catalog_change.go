package bind

import (
	"maps"
	"slices"
	"strings"

	"github.com/runnel-sql/runnel/internal/syntax"
)

// CreateCatalog executes CREATE CATALOG.
func (c *Catalog) CreateCatalog(s *syntax.CreateCatalog) error {
	if _, exists := c.defaults[s.Name.Name]; exists {
		return existsUnless(s.IfNotExists, s.Name, "catalog", s.Name.Name)
	}
	options := valuesOf(s.Options)
	if options["type"] != "generic_in_memory" {
		return syntax.Errorf(s, "catalogs of type '%s' are not supported; use 'type' = 'generic_in_memory'", options["type"])
	}
	database := Database{s.Name.Name, "default"}
	if name, given := options["default-database"]; given {
		database.Name = name
	}
	c.defaults[database.Catalog], c.databases[database] = database.Name, true
	return nil
}

// CreateDatabase executes CREATE DATABASE.
func (c *Catalog) CreateDatabase(s *syntax.CreateDatabase) error {
	database, err := databaseNamed(c.current, s.Name, s.Name.Strings())
	if err != nil {
		return err
	}
	if c.databases[database] {
		return existsUnless(s.IfNotExists, s.Name, "database", database.Name)
	}
	if err := c.checkCatalog(s.Name, database.Catalog); err != nil {
		return err
	}
	c.databases[database] = true
	return nil
}

func existsUnless(tolerated bool, at syntax.Node, kind, name string) error {
	if tolerated {
		return nil
	}
	return syntax.Errorf(at, "the %s %q already exists; drop it first, or write IF NOT EXISTS", kind, name)
}

// Use executes USE and USE CATALOG.
func (c *Catalog) Use(s *syntax.Use) error {
	if s.Catalog {
		name := s.Name.String()
		if err := c.checkCatalog(s.Name, name); err != nil {
			return err
		}
		c.current = Database{name, c.defaults[name]}
		return nil
	}
	database, err := c.Database(s.Name)
	if err == nil {
		c.current = database
	}
	return err
}

// Drop executes DROP.
func (c *Catalog) Drop(s *syntax.Drop) error {
	switch s.Kind {
	case "CATALOG":
		return c.dropCatalog(s)
	case "DATABASE":
		return c.dropDatabase(s)
	}
	table, err := c.Lookup(s.Name)
	kind := strings.ToLower(s.Kind)
	switch {
	case err == nil && table.kind() == kind && table.Temporary == s.Temporary:
		delete(c.shelf(s.Temporary), table.Path)
		return nil
	case s.IfExists && (err != nil || !table.Temporary || table.kind() != kind):
		return nil
	case err != nil:
		return err
	case table.Temporary:
		return syntax.Errorf(s.Name, "%q is a temporary %s; write DROP TEMPORARY %s", s.Name, table.kind(), strings.ToUpper(table.kind()))
	}
	return syntax.Errorf(s.Name, "%q is a permanent %s; write DROP %s", s.Name, table.kind(), strings.ToUpper(table.kind()))
}

func (c *Catalog) dropCatalog(s *syntax.Drop) error {
	name := s.Name.String()
	switch err := c.checkCatalog(s.Name, name); {
	case err != nil && s.IfExists:
		return nil
	case err != nil:
		return err
	case name == c.current.Catalog:
		return syntax.Errorf(s.Name, "the catalog %q is in use; USE CATALOG another first", name)
	}
	for _, database := range c.Databases(name) {
		c.remove(Database{name, database})
	}
	delete(c.defaults, name)
	return nil
}

func (c *Catalog) dropDatabase(s *syntax.Drop) error {
	switch database, err := c.Database(s.Name); {
	case err != nil && s.IfExists:
	case err != nil:
		return err
	case database == c.current:
		return syntax.Errorf(s.Name, "the database %q is in use; USE another first", s.Name)
	case !s.Cascade && slices.ContainsFunc(c.Tables(database), func(t *Table) bool { return !t.Temporary }):
		return syntax.Errorf(s.Name, "the database %q is not empty; add CASCADE to drop its tables too", s.Name)
	default:
		c.remove(database)
	}
	return nil
}

func (c *Catalog) remove(database Database) {
	delete(c.databases, database)
	maps.DeleteFunc(c.permanent, func(path Path, _ *Table) bool { return path.Database == database })
}

// Alter executes ALTER TABLE and ALTER VIEW.
func (c *Catalog) Alter(s *syntax.AlterTable) error {
	old, err := c.Lookup(s.Name)
	if err != nil {
		if s.IfExists {
			return nil
		}
		return err
	}
	table := *old
	if s.RenameTo != nil {
		if table.Path, err = pathNamed(old.Path.Database, s.RenameTo); err != nil {
			return err
		}
		if _, err := c.vacant(s.RenameTo, &table, false); err != nil {
			return err
		}
	} else if table.View != nil {
		return syntax.Errorf(s.Name, "%q is a view, which has no options", s.Name)
	}
	table.Options = append(withoutOptions(table.Options, slices.Concat(s.Set, s.Reset)), s.Set...)
	delete(c.shelf(old.Temporary), old.Path)
	c.put(&table)
	return nil
}

// vacant reports whether a table's name is free. That it is not is an error unless tolerated.
func (c *Catalog) vacant(at syntax.Node, table *Table, tolerated bool) (bool, error) {
	if other := c.shelf(table.Temporary)[table.Path]; other != nil {
		return false, existsUnless(tolerated, at, other.kind(), table.Path.Name)
	}
	if table.Temporary {
		return true, nil
	}
	err := c.checkDatabase(at, table.Path.Database)
	return err == nil, err
}

func (c *Catalog) put(table *Table) { c.shelf(table.Temporary)[table.Path] = table }
