package sqltest

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/runnel-sql/runnel/connector"
)

var (
	randomQueries = flag.Int("queries", 150, "how many random queries to try")
	firstSeed     = flag.Uint64("seed", 1, "the seed of the first random query")
)

// generator makes queries whose result depends on neither the order of rows nor the mode. Every
// relation has the columns k INT, s STRING and v INT, so any can be the input of any other.
type generator struct {
	*rand.Rand
}

func (g *generator) pick(choices ...string) string { return choices[g.IntN(len(choices))] }

func (g *generator) orNull(value string) string {
	if g.IntN(7) == 0 {
		return "null"
	}
	return value
}

// tables writes two tables whose rows are a little out of order, but never late.
func (g *generator) tables(t *testing.T) (ddl string) {
	for _, name := range []string{"a", "b"} {
		var rows strings.Builder
		for i := range 4 + g.IntN(16) {
			at := time.Unix(1_767_225_600+int64(3*i+g.IntN(8)), 0).UTC().Format(time.DateTime)
			fmt.Fprintf(&rows, `{"k":%s,"s":%s,"v":%s,"ts":%q}`+"\n",
				g.orNull(fmt.Sprint(g.IntN(5))), g.orNull(g.pick(`"x"`, `"y"`, `"xy"`, `"é"`, `""`)), g.orNull(fmt.Sprint(g.IntN(21)-5)), at)
		}
		path := filepath.Join(t.TempDir(), name+".json")
		if err := os.WriteFile(path, []byte(rows.String()), 0o600); err != nil {
			t.Fatal(err)
		}
		ddl += fmt.Sprintf("CREATE TABLE %s (k INT, s STRING, v INT, ts TIMESTAMP(3), WATERMARK FOR ts AS ts - INTERVAL '10' SECOND)\n"+
			"WITH ('connector' = 'filesystem', 'path' = '%s', 'format' = 'json');\n", name, path)
	}
	return ddl
}

func (g *generator) number(of string) string {
	return strings.ReplaceAll(g.pick("@v", "@k", "@v + @k", "MOD(@v, 3)", "COALESCE(@v, 0)", "ABS(@v - 4)", "CHAR_LENGTH(@s)",
		"CASE WHEN @k <> 0 THEN @v / @k ELSE -1 END", "NULLIF(@k, 2)"), "@", of)
}

func (g *generator) condition(of string) string {
	switch g.IntN(6) {
	case 0:
		return fmt.Sprintf("(%s %s %s)", g.condition(of), g.pick("AND", "OR", "OR"), g.condition(of))
	case 1:
		return strings.ReplaceAll(g.pick("@s IS NOT NULL", "@s LIKE 'x%'", "@s <> 'y'", "@k IN (0, 1, 3)", "@v NOT BETWEEN 2 AND 5"), "@", of)
	}
	return fmt.Sprintf("%s %s %d", g.number(of), g.pick(">", ">=", "<>", "<>", "<="), g.IntN(4))
}

func (g *generator) aggregate() string {
	call := g.pick("COUNT(*)", "COUNT(v)", "SUM(v)", "MIN(v)", "MAX(v)", "COUNT(DISTINCT v)", "COUNT(DISTINCT s)", "SUM(DISTINCT v)")
	if g.IntN(4) == 0 {
		call += " FILTER (WHERE " + g.condition("") + ")"
	}
	return "CAST(" + call + " AS INT)"
}

func (g *generator) window() string {
	return fmt.Sprintf(g.pick(
		"TABLE(TUMBLE(TABLE %s, DESCRIPTOR(ts), INTERVAL '10' SECOND))",
		"TABLE(HOP(TABLE %s, DESCRIPTOR(ts), INTERVAL '5' SECOND, INTERVAL '15' SECOND))",
		"TABLE(CUMULATE(TABLE %s, DESCRIPTOR(ts), INTERVAL '10' SECOND, INTERVAL '20' SECOND))"), g.pick("a", "b"))
}

func (g *generator) joinKind() string { return g.pick("INNER", "INNER", "LEFT", "RIGHT", "FULL") }

const joinedColumns = "SELECT COALESCE(l.k, r.k) AS k, r.s, l.v - COALESCE(r.v, 1) AS v"

// timed reads the tables, with or without their event time.
func (g *generator) timed() string {
	switch g.IntN(9) {
	case 0, 1:
		return fmt.Sprintf("SELECT k, MAX(s) AS s, %s AS v FROM %s GROUP BY k, window_start, window_end", g.aggregate(), g.window())
	case 2:
		return fmt.Sprintf("%s FROM a l %s JOIN b r ON l.k = r.k AND l.ts BETWEEN r.ts - INTERVAL '%d' SECOND AND r.ts + INTERVAL '%d' SECOND",
			joinedColumns, g.joinKind(), 1+g.IntN(15), 1+g.IntN(15))
	case 3:
		window := "(SELECT * FROM " + g.window() + ")"
		return fmt.Sprintf("%s FROM %s l %s JOIN %s r ON l.k = r.k AND l.window_start = r.window_start AND l.window_end = r.window_end",
			joinedColumns, window, g.joinKind(), strings.NewReplacer("TABLE a", "TABLE b", "TABLE b", "TABLE a").Replace(window))
	case 4:
		return fmt.Sprintf("SELECT k, s, %s(v) OVER (PARTITION BY k ORDER BY ts RANGE BETWEEN %s PRECEDING AND CURRENT ROW) AS v FROM a",
			g.pick("SUM", "MIN", "MAX"), g.pick("UNBOUNDED", "INTERVAL '12' SECOND"))
	}
	return "SELECT k, s, v FROM " + g.pick("a", "b")
}

func (g *generator) query(depth int) string {
	if depth == 0 {
		return g.timed()
	}
	input := func() string { return "(" + g.query(g.IntN(depth)) + ")" }
	first := "(" + g.query(depth-1) + ")"
	switch g.IntN(10) {
	case 0:
		return fmt.Sprintf("SELECT MOD(%s, 4) AS k, s, %s AS v FROM %s WHERE %s", g.number(""), g.number(""), first, g.condition(""))
	case 1:
		return fmt.Sprintf("SELECT k, %s(s) AS s, %s AS v FROM %s GROUP BY k%s", g.pick("MIN", "MAX"), g.aggregate(), first, g.pick("", " HAVING COUNT(*) > 1"))
	case 2:
		return fmt.Sprintf("SELECT k, s, %s AS v FROM %s GROUP BY %s", g.aggregate(), first, g.pick("k, s", "GROUPING SETS ((k), (s))"))
	case 3, 4:
		return fmt.Sprintf("%s FROM %s l %s JOIN %s r ON %s%s", joinedColumns, first, g.joinKind(), input(),
			g.pick("l.k = r.k", "l.k = r.k AND l.s = r.s", "l.v = r.k"), g.pick("", " AND l.v < r.v", " AND "+g.condition(g.pick("l.", "r."))))
	case 5:
		return fmt.Sprintf("SELECT * FROM %s l WHERE %s EXISTS (SELECT 1 FROM %s r WHERE l.k = r.k%s)", first, g.pick("", "NOT"), input(), g.pick("", " AND r.v > l.v"))
	case 6:
		return fmt.Sprintf("SELECT * FROM %s l WHERE l.k %s IN (SELECT r.v FROM %s r WHERE %s)", first, g.pick("", "NOT"), input(), g.condition("r."))
	case 7:
		return fmt.Sprintf("SELECT * FROM %s %s SELECT * FROM %s", first, g.pick("UNION ALL", "UNION", "INTERSECT", "EXCEPT", "EXCEPT ALL"), input())
	case 8:
		return "SELECT DISTINCT k, s, MOD(v, 2) AS v FROM " + first
	}
	return fmt.Sprintf("SELECT k, s, %s AS v FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY k ORDER BY v %s, s) AS place FROM %s) WHERE place <= %d",
		g.pick("v", "v + CAST(place AS INT)"), g.pick("ASC", "DESC"), first, 1+g.IntN(3))
}

func randomScript(t *testing.T, seed uint64) string {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 0))}
	return g.tables(t) + g.query(g.IntN(4)) + ";"
}

// caseOf returns a case that wants the rows that output amounts to.
func caseOf(t *testing.T, script, output string) Case {
	rows, err := finalRows(output)
	if err != nil {
		t.Fatal(err)
	}
	c := Case{Script: script}
	for _, r := range rows {
		c.Rows = append(c.Rows, r.String())
	}
	return c
}

func TestRandomQueriesGiveTheSameAsAStreamAndAsABatch(t *testing.T) {
	t.Setenv("RUNNEL_HOME", t.TempDir())
	withRows := 0
	for seed := *firstSeed; seed < *firstSeed+uint64(*randomQueries); seed++ {
		script := randomScript(t, seed)
		output, messages, status := runScript(t.Context(), script, connector.Registry{}, "execution.runtime-mode=batch", "parallelism.default=1")
		if status != 0 {
			t.Fatalf("seed %d: %s\n%s", seed, messages, script)
		}
		if output != "" {
			withRows++
		}
		for _, rows := range []string{"1", "4096"} {
			settings := []string{"execution.runtime-mode=streaming", "runnel.batch.rows=" + rows, "parallelism.default=3"}
			if err := run(t.Context(), caseOf(t, script, output), settings); err != nil {
				t.Errorf("seed %d with %v: %v\n%s", seed, settings, err, script)
			}
		}
	}
	if withRows < *randomQueries/2 {
		t.Errorf("only %d queries gave rows", withRows)
	}
}
