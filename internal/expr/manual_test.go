package expr_test

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/runnel-sql/runnel/internal/expr"
)

//go:generate go test -run TestManualIsCurrent -update

var update = flag.Bool("update", false, "rewrite docs/functions.md")

const manualIntroduction = `# Functions

The scalar functions and operators, with Flink 2.2's types and results. Unless an entry says otherwise,
a NULL argument gives NULL. Where Flink would wrap, clamp or give NULL on overflow, runnel stops with an
error that names the expression and its values.

In a signature, INTEGER is any integer type, DOUBLE any number, TIMESTAMP includes TIMESTAMP_LTZ, and
KEYWORD is a bare word such as a time unit. Examples run in UTC, and show their value cast to STRING.

A few results are not Flink's, because Flink's are wrong:

- A timestamp before 1970 has its true date, and its hours, minutes and seconds are never negative.
- CEIL of a time is the least boundary that is not before it.
- Text that does not parse gives NULL from TO_DATE, UNIX_TIMESTAMP and TO_TIMESTAMP_LTZ, and is no DECIMAL.
- CONVERT_TZ honours zones such as +08:00, and Y in a pattern that is read is the plain year.
- Maps are equal if their entries are, and a missing element is NULL.
- FLOAT and DOUBLE are written in their fewest digits, as on Java 19 and later.

<!-- Generated from the declarations in internal/expr by "make generate". -->
`

func TestExamples(t *testing.T) {
	for _, family := range expr.Families() {
		for _, f := range family.Functions {
			if got := evaluate(expr.Env{}, f.Example); got != f.Gives || f.Doc == "" {
				t.Errorf("%s: %s gives %q, want %q, and a description", f.Name, f.Example, got, f.Gives)
			}
		}
	}
}

func TestManualIsCurrent(t *testing.T) {
	const path = "../../docs/functions.md"
	if *update {
		if err := os.WriteFile(path, []byte(manual()), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if page, err := os.ReadFile(path); err != nil || strings.ReplaceAll(string(page), "\r\n", "\n") != manual() {
		t.Errorf("docs/functions.md is stale (%v); run make generate", err)
	}
}

func manual() string {
	page, cell := manualIntroduction, strings.NewReplacer("|", `\|`, "\n", `\n`).Replace
	for _, family := range expr.Families() {
		page += "\n## " + family.Title + "\n\n| Function | Description | Example |\n|---|---|---|\n"
		for _, f := range family.Functions {
			doc := f.Doc
			for _, alias := range f.Aliases {
				doc += " Also named `" + alias + "`."
			}
			page += fmt.Sprintf("| `%s` | %s | `%s` gives `%s` |\n", cell(strings.Join(forms(f), "`<br>`")), cell(doc), cell(f.Example), cell(f.Gives))
		}
	}
	return page
}

func forms(f *expr.Function) (all []string) {
	if f.Syntax != "" {
		return []string{f.Syntax}
	}
	for _, overload := range f.Overloads {
		all = append(all, f.Name+"("+overload.Params+")")
	}
	return slices.Compact(all)
}
