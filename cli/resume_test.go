package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	ct "github.com/runnel-sql/runnel/internal/connectors/connectortest"
)

func putFile(t *testing.T, path, content string) {
	t.Helper()
	ct.Check(t, os.MkdirAll(filepath.Dir(path), 0o700))
	ct.Check(t, os.WriteFile(path, []byte(content), 0o600))
}

func TestAnAggregateOfOtherColumnsOfTheSameTypeIsRefused(t *testing.T) {
	inScratch(t)
	putFile(t, "in.csv", "1,2\n")
	// The failing SELECT keeps the script from forgetting its progress.
	const script = streaming + `SET 'pipeline.name' = 'sums';
		CREATE TABLE t (a INT, b INT) WITH ('connector' = 'filesystem', 'path' = 'in.csv', 'format' = 'csv');
		CREATE TABLE out (n INT) WITH ('connector' = 'blackhole');
		INSERT INTO out SELECT %s; SELECT 1 / (a - a) FROM t`
	for _, c := range []struct{ query, want string }{
		{"SUM(a) FROM t GROUP BY b", "a - a"},
		{"SUM(b) FROM t GROUP BY b", "differs"},
		{"SUM(a) FROM t GROUP BY a", "differs"},
		{"SUM(a) + 1 FROM t WHERE a > 0 GROUP BY b", "not run again"},
	} {
		if got := runnel(t, fmt.Sprintf(script, c.query), "run", "-"); !strings.Contains(got.stderr, c.want) {
			t.Errorf("%s: got %+v, want %q", c.query, got, c.want)
		}
	}
}

func TestAStreamMarksItsPartitionsCompleteByItsWatermark(t *testing.T) {
	inScratch(t)
	putFile(t, "in.csv", "2024-01-01 10:00:00\n")
	got := runnel(t, streaming+`
		CREATE TABLE t (ts TIMESTAMP(3), WATERMARK FOR ts AS ts) WITH ('connector' = 'filesystem', 'path' = 'in.csv', 'format' = 'csv');
		CREATE TABLE out (n INT, dt STRING) PARTITIONED BY (dt) WITH ('connector' = 'filesystem', 'path' = 'out', 'format' = 'csv',
			'sink.partition-commit.policy.kind' = 'success-file', 'sink.partition-commit.trigger' = 'partition-time');
		INSERT INTO out SELECT 1, DATE_FORMAT(ts, 'yyyy-MM-dd') FROM t`, "run", "-")
	if _, err := os.Stat("out/dt=2024-01-01/_SUCCESS"); err != nil {
		t.Errorf("%v after %+v", err, got)
	}
}

func TestTheLastRowOfAKeyStaysLastThroughAJoin(t *testing.T) {
	inScratch(t)
	const rows = 600_000
	var in strings.Builder
	for i := range rows {
		fmt.Fprintf(&in, "%d,%d\n", i/1000, i)
	}
	putFile(t, "in.csv", in.String())
	putFile(t, "one.csv", "0\n")
	got := runnel(t, `SET 'parallelism.default' = '4';
		CREATE TABLE t (k INT, n INT) WITH ('connector' = 'filesystem', 'path' = 'in.csv', 'format' = 'csv');
		CREATE TABLE one (z INT) WITH ('connector' = 'filesystem', 'path' = 'one.csv', 'format' = 'csv');
		SELECT COUNT(*) AS wrong FROM (SELECT k, LAST_VALUE(n) AS n FROM t JOIN one ON k * 0 = z GROUP BY k) WHERE n <> k * 1000 + 999`,
		"run", "-", "--output", "csv")
	if got.stdout != "wrong\n0\n" {
		t.Errorf("got %+v", got)
	}
}

func TestATableThatTheEnvironmentMovesIsRefusedAndNotNamed(t *testing.T) {
	inScratch(t)
	putFile(t, "in.csv", "1\n")
	const script = `SET 'pipeline.name' = 'copy';
		CREATE TABLE t (a INT) WITH ('connector' = 'filesystem', 'path' = 'in.csv', 'format' = 'csv');
		CREATE TABLE out (n INT) WITH ('connector' = 'filesystem', 'path' = '${TARGET}', 'format' = 'csv');
		INSERT INTO out SELECT a FROM t; SELECT 1 / (a - a) FROM t`
	for _, c := range []struct{ target, want string }{{"hush1", "a - a"}, {"hush1", "not run again"}, {"hush2", "differs"}} {
		t.Setenv("TARGET", c.target)
		if got := runnel(t, script, "run", "-"); !strings.Contains(got.stderr, c.want) || strings.Contains(got.stderr, "hush") {
			t.Errorf("%s: got %+v, want %q", c.target, got, c.want)
		}
	}
}
