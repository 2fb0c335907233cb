package bind

import (
	"fmt"
	"slices"

	"github.com/runnel-sql/runnel/internal/syntax"
)

// The strategies of LIKE.
const (
	including   = "INCLUDING"
	excluding   = "EXCLUDING"
	overwriting = "OVERWRITING"
)

// strategyFor returns what LIKE does with one feature of the other table.
func strategyFor(like *syntax.Like, feature string) string {
	strategy := including
	if feature == "OPTIONS" {
		strategy = overwriting
	}
	for _, named := range []string{"ALL", feature} {
		for _, o := range like.Options {
			if o.Feature == named {
				strategy = o.Strategy
			}
		}
	}
	return strategy
}

// inherit merges into table what it takes over from the one that LIKE names.
func (b *Binder) inherit(table *Table, s *syntax.CreateTable) error {
	base, err := b.Catalog.Lookup(s.Like.Table)
	if err != nil {
		return err
	}
	if base.View != nil {
		return syntax.Errorf(s.Like.Table, "LIKE needs a table, and %q is a view", s.Like.Table)
	}
	// takes reports whether the base's part is kept, given whether the statement has its own.
	takes := func(feature, part string, own bool) bool {
		strategy := strategyFor(s.Like, feature)
		if own && strategy == including && err == nil {
			err = syntax.Errorf(s.Like, "%s has %s already; leave it out with (EXCLUDING %s)", base.Path.Name, part, feature)
		}
		return !own && strategy != excluding
	}
	if base.Watermark != nil && takes("WATERMARKS", "a watermark", s.Watermark != nil) {
		table.Watermark = base.Watermark
	}
	if base.PrimaryKey != nil && takes("CONSTRAINTS", "a primary key", s.PrimaryKey != nil) {
		table.PrimaryKey = base.PrimaryKey
	}
	if base.PartitionKeys != nil && takes("PARTITIONS", "partitions", s.PartitionedBy != nil) {
		table.PartitionKeys = base.PartitionKeys
	}
	own := valuesOf(s.Options)
	table.Options = append(slices.DeleteFunc(slices.Clone(base.Options), func(o syntax.Option) bool {
		_, given := own[o.Key]
		return !takes("OPTIONS", "the option '"+o.Key+"'", given)
	}), s.Options...)
	table.Columns = inheritColumns(base, table, takes)
	return err
}

func inheritColumns(base, table *Table, takes func(feature, part string, own bool) bool) []syntax.Column {
	var columns []syntax.Column
	own := slices.Clone(table.Columns)
	for _, c := range base.Columns {
		feature := "METADATA"
		if c.Computed != nil {
			feature = "GENERATED"
		}
		at := slices.IndexFunc(own, func(o syntax.Column) bool { return o.Name.Name == c.Name.Name })
		switch {
		case isPhysical(c), takes(feature, fmt.Sprintf("the column %q", c.Name.Name), at >= 0):
			columns = append(columns, c)
		case at >= 0 && takes(feature, "", false):
			columns = append(columns, own[at])
			own = slices.Delete(own, at, at+1)
		}
	}
	return append(columns, own...)
}
