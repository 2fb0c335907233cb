package syntax

import "github.com/runnel-sql/runnel/types"

// Statement is a *Query or a pointer to one of the statement types in this file.
type Statement interface {
	Node
	statement()
}

// CreateTable is CREATE [OR REPLACE] [TEMPORARY] TABLE, or REPLACE TABLE.
type CreateTable struct {
	Pos
	Name          *Name
	Temporary     bool
	IfNotExists   bool
	Replace       bool
	Columns       []Column
	Watermark     *Watermark // or nil
	PrimaryKey    []Ident    // from a table constraint or from a column's
	Comment       string
	PartitionedBy []Ident
	Options       []Option
	Like          *Like  // or nil
	As            *Query // or nil
}

// Column defines a physical, computed or metadata column.
type Column struct {
	Name Ident
	Type types.Type // unset for a computed column
	// Computed is the expression after AS, or nil, and ComputedText its source text.
	Computed     Expr
	ComputedText string
	// Metadata is the key that a METADATA column reads, by default its name. It is "" for other columns.
	Metadata string
	Virtual  bool
	Comment  string
}

// Watermark is WATERMARK FOR Column AS Expr.
type Watermark struct {
	Pos
	Column *Name
	Expr   Expr
	Text   string // the source text of Expr
}

// Like is the LIKE clause of CREATE TABLE.
type Like struct {
	Pos
	Table   *Name
	Options []LikeOption
}

// LikeOption says what to do with one part of the other table.
type LikeOption struct {
	Pos
	Strategy string // INCLUDING, EXCLUDING or OVERWRITING
	Feature  string // ALL, CONSTRAINTS, DISTRIBUTION, GENERATED, METADATA, OPTIONS, PARTITIONS or WATERMARKS
}

// CreateView is CREATE [TEMPORARY] VIEW.
type CreateView struct {
	Pos
	Name        *Name
	Temporary   bool
	IfNotExists bool
	Columns     []Ident
	Comment     string
	Query       *Query
	Text        string // the source text of Query
}

// CreateDatabase is CREATE DATABASE.
type CreateDatabase struct {
	Pos
	Name        *Name
	IfNotExists bool
	Comment     string
	Options     []Option
}

// CreateCatalog is CREATE CATALOG.
type CreateCatalog struct {
	Pos
	Name        Ident
	IfNotExists bool
	Comment     string
	Options     []Option
}

// Drop is DROP TABLE, VIEW, DATABASE or CATALOG.
type Drop struct {
	Pos
	Kind      string // "TABLE", "VIEW", "DATABASE" or "CATALOG"
	Name      *Name
	Temporary bool
	IfExists  bool
	Cascade   bool
}

// AlterTable is ALTER TABLE with one of RENAME TO, SET and RESET, or ALTER VIEW with RENAME TO.
type AlterTable struct {
	Pos
	Name     *Name
	IfExists bool
	RenameTo *Name
	Set      []Option
	Reset    []Option // keys only
}

// Insert is INSERT INTO or INSERT OVERWRITE.
type Insert struct {
	Pos
	Table     *Name
	Hints     []Hint
	Overwrite bool
	Partition []SelectItem // PARTITION (Alias = Expr, ...)
	Columns   []Ident
	Query     *Query
}

// StatementSet is EXECUTE STATEMENT SET BEGIN ... END, or BEGIN STATEMENT SET; ... END.
type StatementSet struct {
	Pos
	Inserts []*Insert
}

// Set is SET 'key' = 'value'. With no Key it lists the settings.
type Set struct{ Option }

// Reset is RESET 'key'. With no Key it resets every setting.
type Reset struct {
	Pos
	Key string
}

// Use is USE database or USE CATALOG catalog.
type Use struct {
	Pos
	Catalog bool
	Name    *Name
}

// Show is any SHOW statement.
type Show struct {
	Pos
	// What is CATALOGS, DATABASES, TABLES, VIEWS, COLUMNS, FUNCTIONS, USER FUNCTIONS,
	// CURRENT CATALOG, CURRENT DATABASE, CREATE TABLE or CREATE VIEW.
	What string
	Name *Name       // what follows FROM, IN, CREATE TABLE or CREATE VIEW, or nil
	Like *ShowFilter // or nil
}

// ShowFilter is [NOT] LIKE or ILIKE 'pattern'.
type ShowFilter struct {
	Pattern    string
	Not        bool
	IgnoreCase bool
}

// Describe is DESCRIBE table.
type Describe struct {
	Pos
	Name *Name
}

// Explain is EXPLAIN of a *Query, *Insert, *StatementSet or *CreateTable with AS.
type Explain struct {
	Pos
	Statement Statement
}

func (*Query) statement()          {}
func (*CreateTable) statement()    {}
func (*CreateView) statement()     {}
func (*CreateDatabase) statement() {}
func (*CreateCatalog) statement()  {}
func (*Drop) statement()           {}
func (*AlterTable) statement()     {}
func (*Insert) statement()         {}
func (*StatementSet) statement()   {}
func (*Set) statement()            {}
func (*Reset) statement()          {}
func (*Use) statement()            {}
func (*Show) statement()           {}
func (*Describe) statement()       {}
func (*Explain) statement()        {}
