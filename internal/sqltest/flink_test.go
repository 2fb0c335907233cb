//go:build integration

package sqltest

import (
	"flag"
	"strings"
	"testing"

	"github.com/runnel-sql/runnel/internal/harness"
)

var flinkQueries = flag.Int("flink-queries", 30, "how many random queries to try on Flink")

// Flink runs them as a batch, in which it has the fewest bugs.
func TestIntegrationRandomQueriesGiveFlinksRows(t *testing.T) {
	t.Setenv("RUNNEL_HOME", t.TempDir())
	flink, err := harness.StartFlink(t.Context(), t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer flink.Close()
	refused := 0
	for seed := *firstSeed; seed < *firstSeed+uint64(*flinkQueries); seed++ {
		script := randomScript(t, seed)
		rows, _, err := flink.Run("SET 'execution.runtime-mode' = 'batch';\n" + strings.TrimSuffix(script, ";"))
		if err != nil {
			refused++
			t.Logf("seed %d: Flink gives no result: %v", seed, err)
			continue
		}
		for _, mode := range []string{"batch", "streaming"} {
			if err := run(t.Context(), caseOf(t, script, strings.Join(rows, "\n")), []string{"execution.runtime-mode=" + mode}); err != nil {
				t.Errorf("seed %d in %s mode: %v\n%s", seed, mode, err, script)
			}
		}
	}
	if refused > *flinkQueries/4 {
		t.Errorf("Flink gave no result for %d queries", refused)
	}
}
