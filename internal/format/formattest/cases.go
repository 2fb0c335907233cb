package formattest

import (
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/runnel-sql/runnel/connector"
)

// Case is a file and what reading it gives.
type Case struct {
	Name, Columns string
	// Using, if set, is the columns that the query uses.
	Using   string
	Options []string
	// Want is a pattern for Result.String.
	Text, Want string
}

// Run reads the file in every way.
func (c Case) Run(t *testing.T, format *connector.Format) {
	t.Helper()
	t.Run(c.Name, func(t *testing.T) {
		table := NewTable(t, format, c.Columns, c.Options...)
		if c.Using != "" {
			table.Using(t, c.Using)
		}
		Expect(t, table.ReadEveryWay(t, c.Text).String(), c.Want)
	})
}

// Expect fails the test unless got matches a pattern, in which … stands for any text.
func Expect(tb testing.TB, got, pattern string) {
	tb.Helper()
	if got == pattern {
		return
	}
	expression := "(?s)^" + strings.ReplaceAll(regexp.QuoteMeta(pattern), "…", ".*") + "$"
	if matched, _ := regexp.MatchString(expression, got); !matched {
		tb.Errorf("\n got %q\nwant %q", got, pattern)
	}
}

// ExpectError is Expect for the message of an error.
func ExpectError(tb testing.TB, err error, pattern string) {
	tb.Helper()
	if err == nil {
		tb.Fatalf("no error, want %q", pattern)
	}
	Expect(tb, err.Error(), pattern)
}

// RandomText returns text that is rich in the characters that formats treat specially.
func RandomText(rng *rand.Rand) string {
	pieces := []string{"a", "word", "a somewhat longer run", `"`, `\`, ",", "\n", "\r", "\t", " ", "#", "'", "{", "]", "é", "😀", "<", "\x01"}
	var text strings.Builder
	for range rng.IntN(6) {
		text.WriteString(pieces[rng.IntN(len(pieces))])
	}
	return text.String()
}
