package cli

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/runnel-sql/runnel/connector"
)

type outcome struct {
	status         int
	stdout, stderr string
}

// inScratch gives a test a working directory and a RUNNEL_HOME of its own.
func inScratch(t *testing.T) {
	t.Chdir(t.TempDir())
	t.Setenv("RUNNEL_HOME", t.TempDir())
}

func runnel(t *testing.T, stdin string, args ...string) outcome {
	var stdout, stderr strings.Builder
	faulty := connector.Registry{Connectors: []*connector.Connector{
		{Name: "down", Source: func(*connector.Table) (connector.Source, error) { return downSource{}, nil }},
		{Name: "buggy", Source: func(*connector.Table) (connector.Source, error) { panic("oops") }},
	}}
	status := App{Stdin: strings.NewReader(stdin), Stdout: &stdout, Stderr: &stderr, Extensions: faulty}.Run(t.Context(), args)
	return outcome{status, stdout.String(), stderr.String()}
}

type downSource struct{}

func (downSource) Bounded() bool              { return true }
func (downSource) Changes() connector.Changes { return connector.InsertOnly }
func (downSource) Open(context.Context, connector.Scan) (connector.Reading, error) {
	return nil, connector.Transient(errors.New("no answer"))
}

const (
	streaming = "SET 'execution.runtime-mode' = 'streaming';"
	outTable  = "CREATE TABLE out (n INT) WITH ('connector' = 'filesystem', 'path' = 'out', 'format' = 'csv');"
	endless   = "CREATE TABLE ticks (n INT) WITH ('connector' = 'datagen', 'rows-per-second' = '100');"
)

func TestOutput(t *testing.T) {
	inScratch(t)
	const counts = streaming + "SELECT COUNT(*) AS n FROM (VALUES 1) HAVING COUNT(*) > 0"
	for _, c := range []struct{ format, script, want string }{
		{"table", `SELECT * FROM (VALUES (1, e'a\n\033'), (NULL, '日本')) AS t (n, s)`,
			"+------+---------+\n|    n | s       |\n+------+---------+\n|    1 | a\\n\\x1b |\n| NULL | 日本    |\n+------+---------+\n"},
		{"table", "SELECT x'ff' AS b WHERE FALSE", "+---+\n| b |\n+---+\n"},
		{"table", counts, "+----+---+\n| op | n |\n+----+---+\n| +I | 1 |\n+----+---+\n"},
		{"jsonl", "SELECT 100.00 AS d, ARRAY[1] AS a, CAST(NULL AS INT) AS n", `{"d":100.00,"a":[1],"n":null}` + "\n"},
		{"jsonl", counts, `{"$op":"+I","n":1}` + "\n"},
		{"csv", counts, "\"$op\",n\n\"+I\",1\n"},
		{"csv", "SELECT '=1+1' AS `@a`, -1 AS n, 'x,y' AS s, MAP['k', 1] AS m", "\"'@a\",n,s,m\n\"'=1+1\",-1,\"x,y\",{k=1}\n"},
	} {
		if got := runnel(t, c.script, "run", "-", "--output", c.format); got != (outcome{stdout: c.want}) {
			t.Errorf("%s as %s\n got %+v\nwant %s", c.script, c.format, got, c.want)
		}
	}
}

func TestFailures(t *testing.T) {
	for _, c := range []struct {
		args, script string
		status       int
		message      string
	}{
		{"rnu", "", 2, "Did you mean this?\n\trun"},
		{"run", "", 2, "needs a SQL file"},
		{"run a b", "", 2, `unexpected argument "b"`},
		{"run - --output xml", "", 2, "expected table, jsonl or csv"},
		{"run - --set paralelism.default=1", "", 2, `did you mean "parallelism.default"?`},
		{"run - --fresh --reset-state", "", 2, "fresh"},
		{"job frob", "", 2, "unknown command"},
		{"job show nobody", "", 1, "there is no job"},
		{"run absent.sql", "", 1, "absent.sql"},
		{"run -", "SELECT 1;\nSELECT nope", 1, "<stdin>:2:8: "},
		{"run -", "SELECT 1; SET 'pipeline.nme' = 'x'", 1, `did you mean "pipeline.name"?`},
		{"run -", outTable + "INSERT INTO out VALUES 1; SELECT * FROM uot", 1, `did you mean "out"?`},
		{"run -", outTable + streaming + "INSERT OVERWRITE out VALUES 1", 1, "only as a batch"},
		{"run - --set execution.runtime-mode=batch", endless + "SELECT * FROM ticks", 1, "ticks has no end"},
		{"run -", "CREATE TABLE t (n INT) WITH ('connector' = '${RUNNEL_TEST_UNSET}'); TABLE t", 1, "RUNNEL_TEST_UNSET"},
		{"run -", "CREATE TABLE t (n INT) WITH ('connector' = 'buggy'); TABLE t", 1, "internal error in cli/cli_test.go"},
		{"run -", "CREATE TABLE t (n INT) WITH ('connector' = 'down'); TABLE t", 75, "no answer"},
		{"sql", "SELEC 1;\nSELECT 2;", 1, `did you mean "SELECT"?`},
	} {
		inScratch(t)
		got := runnel(t, c.script, strings.Fields(c.args)...)
		if got.status != c.status || got.stdout != "" || !strings.Contains(got.stderr, c.message) {
			t.Errorf("runnel %s of %q\n got %+v\nwant status %d and %q", c.args, c.script, got, c.status, c.message)
		}
		if written, _ := filepath.Glob("*"); len(written) > 0 {
			t.Errorf("runnel %s of %q wrote %v", c.args, c.script, written)
		}
	}
}

func TestStatementsRunInOrder(t *testing.T) {
	inScratch(t)
	t.Setenv("TARGET", "copy")
	got := runnel(t, outTable+`
		CREATE TABLE copy WITH ('path' = '${TARGET}') LIKE out;
		EXECUTE STATEMENT SET BEGIN INSERT INTO out VALUES 1, 2; INSERT INTO copy (n) VALUES 10; END;
		INSERT INTO copy SELECT n FROM out;
		INSERT OVERWRITE out SELECT SUM(n) FROM copy;
		SELECT * FROM out`, "run", "-", "-o", "jsonl")
	if got.status != 0 || got.stdout != `{"n":13}`+"\n" || !strings.Contains(got.stderr, "INSERT INTO out, copy: 3 rows") {
		t.Errorf("got %+v", got)
	}
	if _, err := os.Stat("copy"); err != nil {
		t.Error(err)
	}
}

func TestAFailureStopsTheStreamsBesideIt(t *testing.T) {
	inScratch(t)
	got := runnel(t, endless+outTable+"INSERT INTO out SELECT * FROM ticks; SELECT n / (n - n) FROM ticks", "run", "-")
	if got.status != 1 || !strings.Contains(got.stderr, "zero") {
		t.Errorf("got %+v", got)
	}
}

func TestAFailedScriptResumesAfterItsFinishedInserts(t *testing.T) {
	inScratch(t)
	script := "SET 'pipeline.name' = 'twice';" + outTable + `
		CREATE TABLE later WITH ('path' = 'later.csv') LIKE out;
		INSERT INTO out VALUES 1;
		INSERT INTO out SELECT * FROM later;
		SELECT SUM(n) AS n FROM out`
	if got := runnel(t, script, "run", "-"); got.status != 1 {
		t.Fatalf("got %+v", got)
	}
	if got := runnel(t, "", "job", "list"); !strings.Contains(got.stdout, "failed") {
		t.Errorf("got %+v", got)
	}
	if got := runnel(t, "", "job", "show", "twice"); !strings.Contains(got.stdout, "later.csv") {
		t.Errorf("got %+v", got)
	}
	if err := os.WriteFile("later.csv", []byte("10\n"), 0o644); err != nil {
		t.Fatal(err)
	}
	if got := runnel(t, script, "run", "-", "-o", "csv"); got.stdout != "n\n11\n" {
		t.Errorf("got %+v", got)
	}
}

func TestAStoppedStreamExitsCleanlyAndResumes(t *testing.T) {
	inScratch(t)
	script := "SET 'pipeline.name' = 'ticker';" + endless + outTable + "INSERT INTO out TABLE ticks"
	for _, message := range []string{"(stopped)", "resuming"} {
		ended := make(chan outcome, 1)
		go func() { ended <- runnel(t, script, "run", "-") }()
		for len(ended) == 0 && !strings.Contains(runnel(t, "", "job", "list").stdout, "running") {
			time.Sleep(time.Millisecond)
		}
		if got := runnel(t, "", "job", "stop", "ticker"); got.status != 0 {
			t.Fatalf("got %+v", got)
		}
		if got := <-ended; got.status != 0 || !strings.Contains(got.stderr, message) {
			t.Errorf("got %+v, want %q", got, message)
		}
	}
}

func TestSetAndReset(t *testing.T) {
	inScratch(t)
	const script = "SET 'parallelism.default' = '2'; SET 'pipeline.name' = 'a'; SET; RESET 'parallelism.default'; SET; RESET; SET"
	got := runnel(t, script, "run", "-", "-o", "csv", "--set", "parallelism.default=1")
	want := "key,value parallelism.default,2 pipeline.name,a key,value parallelism.default,1 pipeline.name,a key,value parallelism.default,1 "
	if strings.ReplaceAll(got.stdout, "\n", " ") != want {
		t.Errorf("got %+v", got)
	}
}

func TestShowCreateGivesADefinitionThatShowsTheSame(t *testing.T) {
	inScratch(t)
	first := runnel(t, `CREATE TEMPORARY TABLE t (a INT COMMENT 'it''s', ts TIMESTAMP(3) METADATA FROM 'x' VIRTUAL, b AS a + 1,
		WATERMARK FOR ts AS ts, PRIMARY KEY (a) NOT ENFORCED) PARTITIONED BY (a) WITH ('k' = 'v'); SHOW CREATE TABLE t`, "run", "-")
	second := runnel(t, first.stdout+"; SHOW CREATE TABLE t", "run", "-")
	for _, part := range []string{"TEMPORARY", "'it''s'", "FROM 'x' VIRTUAL", "AS a + 1", "WATERMARK", "PRIMARY KEY", "PARTITIONED", "'k' = 'v'"} {
		if first != second || !strings.Contains(first.stdout, part) {
			t.Fatalf("want %s in both %+v and %+v", part, first, second)
		}
	}
}

func TestDeadLetters(t *testing.T) {
	inScratch(t)
	runnel(t, "SELECT 6 / n FROM (VALUES 1, 0, 2) AS t (n)", "run", "-", "--set", "runnel.on-error=dead-letter", "--set", "pipeline.name=div")
	if got := runnel(t, "", "job", "dead-letters", "div"); strings.Count(got.stdout, `"kind":"failed"`) != 1 {
		t.Errorf("got %+v", got)
	}
	runnel(t, "", "job", "dead-letters", "div", "--delete")
	if got := runnel(t, "", "job", "list"); strings.Contains(got.stdout, "div") {
		t.Errorf("got %+v", got)
	}
}

func TestExplainTouchesNothingAndShowsNoSecret(t *testing.T) {
	inScratch(t)
	const secret = `CREATE TABLE k (n INT) WITH ('connector' = 'kafka', 'topic' = 't', 'format' = 'json',
		'properties.bootstrap.servers' = 'localhost:1', 'properties.ssl.key.password' = 'hunter2');`
	for _, c := range [][2]string{{"explain", "INSERT INTO k TABLE out"}, {"run", "EXPLAIN INSERT INTO k TABLE out; SHOW CREATE TABLE k"}} {
		got := runnel(t, secret+outTable+c[1], c[0], "-")
		if !strings.Contains(got.stdout, "-- INSERT INTO k at <stdin>:2:") || strings.Contains(got.stdout, "hunter2") {
			t.Errorf("got %+v", got)
		}
	}
}

func TestExamples(t *testing.T) {
	t.Setenv("RUNNEL_HOME", t.TempDir())
	t.Chdir("..")
	scripts, _ := filepath.Glob("examples/*/job.sql")
	if len(scripts) == 0 {
		t.Fatal("found no examples")
	}
	for _, script := range scripts {
		want, err := os.ReadFile(filepath.Join(filepath.Dir(script), "output.txt"))
		if got := runnel(t, "", "run", script); err != nil || got != (outcome{stdout: string(want)}) {
			t.Errorf("%s: %v\n got %+v\nwant %s", script, err, got, want)
		}
	}
}
