package reference

import (
	"flag"
	"os"
	"testing"

	"github.com/runnel-sql/runnel/internal/engine"
)

var update = flag.Bool("update", false, "rewrite the pages")

func TestPagesAreCurrent(t *testing.T) {
	for name, page := range map[string]string{
		"docs/configuration.md": Configuration(),
		"docs/table-options.md": TableOptions(engine.Builtins()),
	} {
		path := "../../" + name
		if *update {
			if err := os.WriteFile(path, []byte(page), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		if stored, err := os.ReadFile(path); err != nil || string(stored) != page {
			t.Errorf("%s is stale; run: go generate ./internal/reference", name)
		}
	}
}
