package cli

import (
	"slices"
	"testing"
)

func TestShellKeepsItsSessionAcrossLines(t *testing.T) {
	inScratch(t)
	got := runnel(t, "CREATE VIEW v AS\n  SELECT ';\n' AS s;\n\n-- note\nSELECT\n CHAR_LENGTH(s) AS n FROM v; -- two\nquit\nSELECT 1;", "sql", "-o", "csv")
	if got != (outcome{stdout: "n\n2\n"}) {
		t.Errorf("got %+v", got)
	}
}

func TestComplete(t *testing.T) {
	words := []string{"SELECT", "sensors", "sensors", "'sink.parallelism", "'scan.parallelism"}
	for typed, want := range map[string][]string{
		"FROM t.se":     {"FROM t.", "SELECT", "sensors"},
		"WITH ('sink.p": {"WITH ('", "sink.parallelism"},
		"'x' AS si":     {"'x' AS "},
		"SELECT ":       {"SELECT "},
	} {
		if head, matches := complete(typed, words); !slices.Equal(append([]string{head}, matches...), want) {
			t.Errorf("%q: got %q and %q, want %q", typed, head, matches, want)
		}
	}
}
