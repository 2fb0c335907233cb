package config

import (
	_ "embed"
	"fmt"
	"strings"
	"sync"

	"github.com/runnel-sql/runnel/option"
)

// FixedKeys lists the keys that change results in Flink, of which only one value is supported.
func FixedKeys() option.Spec {
	return option.Spec{
		fixed("table.builtin-catalog-name", "default_catalog"),
		fixed("table.builtin-database-name", "default_database"),
		fixed("table.column-expansion-strategy", ""),
		fixed("table.dynamic-table-options.enabled", "true"),
		fixed("table.exec.emit.early-fire.enabled", "false"),
		fixed("table.exec.emit.late-fire.enabled", "false"),
		fixed("table.exec.legacy-cast-behaviour", "DISABLED"),
		fixed("table.exec.sink.nested-constraint-enforcer", "IGNORE"),
		fixed("table.exec.sort.default-limit", "-1"),
		fixed("table.exec.source.cdc-events-duplicate", "false"),
		fixed("table.legacy-nested-row-nullability", "false"),
		fixed("table.sql-dialect", "default"),
	}
}

func fixed(key, only string) option.Declared {
	return option.New(key, "fixed", func(text string) (string, error) {
		if !strings.EqualFold(text, only) {
			return "", fmt.Errorf("only '%s' is supported", only)
		}
		return only, nil
	}).Default(only)
}

// ignoredKeys has a key or a pattern on each line. A line that ends in "secret" may hold credentials.
//
//go:embed ignored_keys.txt
var ignoredKeys string

// IgnoredKeys lists the keys that tune or deploy Flink. They are accepted and have no effect.
var IgnoredKeys = sync.OnceValue(func() option.Spec {
	var spec option.Spec
	for line := range strings.Lines(ignoredKeys) {
		key, secret := strings.CutSuffix(strings.TrimSpace(line), " secret")
		declared := option.String(key)
		if secret {
			declared.Secret()
		}
		spec = append(spec, declared)
	}
	return spec
})
