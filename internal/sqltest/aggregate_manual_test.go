package sqltest

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/runnel-sql/runnel/connector"
	"github.com/runnel-sql/runnel/internal/aggregate"
)

//go:generate go test -run TestAggregateManualIsCurrent -update

var update = flag.Bool("update", false, "rewrite docs/aggregate-functions.md")

const exampleRows = "(VALUES ('Oslo', 1.0), ('Bern', 2.0), ('Oslo', 6.0)) AS t (city, price)"

const aggregateIntroduction = `# Aggregate functions

Unless an entry says otherwise, a function passes over NULLs, and gives NULL when it has no values.
[Aggregates and windows](aggregates.md) says where they can be used.

The examples read ` + "`" + exampleRows + "`" + `.

<!-- Generated from the declarations in internal/aggregate by "make generate". -->

| Function | Description | Example |
|---|---|---|
`

// TestAggregateManualIsCurrent runs each example, so the page shows what it really gives.
func TestAggregateManualIsCurrent(t *testing.T) {
	const path = "../../docs/aggregate-functions.md"
	t.Setenv("RUNNEL_HOME", t.TempDir())
	manual, cell := aggregateIntroduction, strings.NewReplacer("|", `\|`).Replace
	for _, f := range aggregate.Functions() {
		query := fmt.Sprintf("SELECT CAST(%s AS STRING) AS gives FROM %s;", f.Example, exampleRows)
		stdout, stderr, _ := runScript(t.Context(), query, connector.Registry{})
		var row struct{ Gives string }
		if err := json.Unmarshal([]byte(stdout), &row); err != nil {
			t.Fatalf("%s: %v: %s", f.Example, err, stderr)
		}
		manual += fmt.Sprintf("| %s | %s | %s gives %s |\n", code(cell(f.Signature)), f.Doc, code(f.Example), code(row.Gives))
	}
	if *update {
		if err := os.WriteFile(path, []byte(manual), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if page, err := os.ReadFile(path); err != nil || strings.ReplaceAll(string(page), "\r\n", "\n") != manual {
		t.Errorf("docs/aggregate-functions.md is stale (%v); run make generate", err)
	}
}

func code(text string) string {
	if strings.Contains(text, "`") {
		return "`` " + text + " ``"
	}
	return "`" + text + "`"
}
