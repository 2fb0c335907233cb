// Package sqltest reads SQL test cases from text files and judges results against them.
//
// A case file is a script in blocks separated by empty lines. A block with a line `----` is a query,
// and below that line stand its final rows, one JSON array each, or `error: CAUSE`. Every other
// block is set-up for the queries after it. Rows compare as a multiset, once the changelog has been
// applied; `---- ordered` compares their order too. The cause of an error is for the reader only.
package sqltest

import (
	"regexp"
	"strings"
)

// Case is a query and what it should give.
type Case struct {
	// Line is where the query's block starts.
	Line int
	// Script is the set-up and the query.
	Script  string
	Ordered bool
	// Fails is true if the script must be refused or its job fail.
	Fails bool
	// Rows are JSON arrays.
	Rows []string
}

// Parse returns the cases in the text of a case file.
func Parse(text string) []Case {
	rule := regexp.MustCompile(`(?m)^----( ordered)?$`)
	var cases []Case
	setup, line := "", 1
	for block := range strings.SplitSeq(strings.ReplaceAll(text, "\r\n", "\n"), "\n\n") {
		if at := rule.FindStringSubmatchIndex(block); at == nil {
			setup += block + "\n"
		} else {
			c := Case{Line: line, Script: setup + block[:at[0]], Ordered: at[2] >= 0, Rows: lines(block[at[1]:])}
			if len(c.Rows) > 0 && strings.HasPrefix(c.Rows[0], "error:") {
				c.Fails, c.Rows = true, nil
			}
			cases = append(cases, c)
		}
		line += strings.Count(block, "\n") + 2
	}
	return cases
}

func lines(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r == '\n' })
}
