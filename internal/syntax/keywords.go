package syntax

import (
	"slices"
	"strings"
)

// clauseWords may follow a select item or a table, where a misspelling of one reads as an alias.
var clauseWords = []string{
	"FROM", "WHERE", "GROUP", "HAVING", "WINDOW", "QUALIFY", "ORDER", "LIMIT", "OFFSET", "FETCH", "UNION", "INTERSECT",
	"EXCEPT", "JOIN", "INNER", "LEFT", "RIGHT", "FULL", "CROSS", "NATURAL", "ON", "USING", "MATCH_RECOGNIZE",
}

// otherReservedWords, with clauseWords, need backticks to be names. Flink reserves many more; only
// those that would make the grammar ambiguous, or a message misleading, are reserved here.
var otherReservedWords = []string{
	"ALL", "AND", "AS", "BETWEEN", "BY", "CASE", "CREATE", "DISTINCT", "ELSE", "END", "FALSE", "FOR", "IN", "INSERT", "INTO",
	"IS", "LATERAL", "LIKE", "NOT", "NULL", "OR", "OUTER", "OVER", "SELECT", "TABLE", "THEN", "TRUE", "VALUES", "WHEN", "WITH",
}

func isReserved(word string) bool {
	return slices.Contains(clauseWords, word) || slices.Contains(otherReservedWords, word)
}

// Keywords returns the words that are worth offering to someone who is typing SQL.
func Keywords() []string {
	return slices.Concat(clauseWords, otherReservedWords, statementWords, typeWords,
		strings.Fields("CATALOGS COLUMNS DATABASE DATABASES DESCRIPTOR EXISTS FUNCTIONS INTERVAL METADATA OVERWRITE "+
			"PARTITION PARTITIONED PRIMARY STATEMENT TABLES TEMPORARY UNNEST VIEW VIEWS WATERMARK"))
}

// QuoteName returns name in backticks.
func QuoteName(name string) string { return "`" + strings.ReplaceAll(name, "`", "``") + "`" }

// QuoteText returns text as a string literal.
func QuoteText(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }
