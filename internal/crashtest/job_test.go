package crashtest

import (
	"flag"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/runnel-sql/runnel/cli"
)

var seed = flag.Uint64("seed", 1, "chooses the input, the moments of the kills and the parallelisms")

var (
	sources = []string{"accounts", "orders", "payments"}
	sinks   = []string{"totals", "settled"}
	columns = map[string]string{
		"accounts": "id INT, name STRING",
		"orders":   "id BIGINT, account INT, amount BIGINT, " + eventTime,
		"payments": "order_id BIGINT, paid BIGINT, " + eventTime,
		"totals":   "account INT, closed TIMESTAMP(3), orders BIGINT, amount BIGINT, amounts BIGINT",
		"settled":  "id BIGINT, name STRING, amount BIGINT, paid BIGINT",
	}
)

const eventTime = "millis BIGINT, ts AS TO_TIMESTAMP_LTZ(millis, 3), WATERMARK FOR ts AS ts - INTERVAL '2' SECOND"

// inserts has a window, an interval join and a regular join. Every order shows in both sinks.
const inserts = `
SET 'execution.runtime-mode' = 'streaming';
SET 'table.local-time-zone' = 'UTC';
EXECUTE STATEMENT SET BEGIN
  INSERT INTO totals
  SELECT account, window_end, COUNT(*), SUM(amount), COUNT(DISTINCT amount)
  FROM TABLE(HOP(TABLE orders, DESCRIPTOR(ts), INTERVAL '10' SECOND, INTERVAL '30' SECOND))
  GROUP BY account, window_start, window_end;

  INSERT INTO settled
  SELECT o.id, a.name, o.amount, p.paid
  FROM orders o
  LEFT JOIN payments p ON p.order_id = o.id AND p.ts BETWEEN o.ts AND o.ts + INTERVAL '5' SECOND
  JOIN accounts a ON a.id = o.account;
END;`

const resuming = "resuming from checkpoint"

// place is where a job's tables are.
type place interface {
	// add appends records to a partition of a source.
	add(table string, partition int, records []string)
	// create makes a sink that is empty.
	create(table string)
	options(table string) string
	// rows returns what readers see of a sink, as JSON.
	rows(table string) []string
}

func declare(table string, in place) string {
	return fmt.Sprintf("CREATE TABLE %s (%s) WITH (%s);\n", table, columns[table], in.options(table))
}

// newScript returns the job, with new sinks.
func newScript(from, to place) (script string) {
	for _, table := range sources {
		script += declare(table, from)
	}
	for _, table := range sinks {
		to.create(table)
		script += declare(table, to)
	}
	return script + inserts
}

// input is the records of each source, nearly in the order of time. None is late, so one output is right.
type input map[string][]string

func newInput(orders int) input {
	const accounts, start = 50, 1_700_000_000_000
	in, random := input{}, rand.New(rand.NewPCG(*seed, 0))
	for id := range accounts {
		in["accounts"] = append(in["accounts"], fmt.Sprintf(`{"id":%d,"name":"account %d"}`, id, id))
	}
	for id := range orders {
		millis := start + int64(id)*600_000/int64(orders)
		in["orders"] = append(in["orders"], fmt.Sprintf(`{"id":%d,"account":%d,"amount":%d,"millis":%d}`,
			id, random.IntN(accounts), random.IntN(100), millis+random.Int64N(1000)))
		// Some orders are paid twice, some too late to join, and some never.
		in["payments"] = append(in["payments"], fmt.Sprintf(`{"order_id":%d,"paid":%d,"millis":%d}`,
			id-random.IntN(orders/100+1), random.IntN(100), millis+random.Int64N(1000)))
	}
	return in
}

const partitions = 3

// deal spreads the records over partitions that cover the same time.
func (in input) deal(to place) {
	for table, records := range in {
		var dealt [partitions][]string
		for i, record := range records {
			dealt[i%partitions] = append(dealt[i%partitions], record)
		}
		for partition, records := range dealt {
			to.add(table, partition, records)
		}
	}
}

// output counts each row of each sink.
type output map[string]int

func outputOf(p place) output {
	out := output{}
	for _, table := range sinks {
		for _, row := range p.rows(table) {
			out[table+" "+row]++
		}
	}
	return out
}

// difference is "" if the outputs are equal.
func (want output) difference(got output) string {
	var wrong []string
	for row, n := range want {
		if got[row] != n {
			wrong = append(wrong, fmt.Sprintf("%s: %d times, want %d", row, got[row], n))
		}
	}
	for row := range got {
		if want[row] == 0 {
			wrong = append(wrong, row+": not wanted")
		}
	}
	if len(wrong) == 0 {
		return ""
	}
	slices.Sort(wrong)
	return fmt.Sprintf("%d rows differ, such as\n%s", len(wrong), strings.Join(wrong[:min(len(wrong), 10)], "\n"))
}

// folder is a place in the file system.
type folder struct {
	t           *testing.T
	dir, format string
	extra       string // options
}

func newFolder(t *testing.T, format string) folder {
	return folder{t: t, dir: t.TempDir(), format: format}
}

func (f folder) create(table string) { check(f.t, os.MkdirAll(filepath.Join(f.dir, table), 0o777)) }

func (f folder) add(table string, partition int, records []string) {
	f.create(table)
	path := filepath.Join(f.dir, table, fmt.Sprint(partition))
	check(f.t, os.WriteFile(path, []byte(strings.Join(records, "\n")+"\n"), 0o666))
}

func (f folder) options(table string) string {
	return fmt.Sprintf("'connector' = 'filesystem', 'path' = '%s', 'format' = '%s'%s", filepath.Join(f.dir, table), f.format, f.extra)
}

func (f folder) rows(table string) []string {
	var stdout, stderr strings.Builder
	app := cli.App{Stdin: strings.NewReader(declare(table, f) + "SELECT * FROM " + table), Stdout: &stdout, Stderr: &stderr}
	if app.Run(f.t.Context(), []string{"run", "--output", "jsonl", "-"}) != 0 {
		f.t.Fatalf("reading %s: %s", table, &stderr)
	}
	return slices.Collect(strings.Lines(stdout.String()))
}

// wantFinished checks what a finished job has left.
func wantFinished(t *testing.T, to place, want output, history string) {
	t.Helper()
	if difference := want.difference(outputOf(to)); difference != "" {
		t.Fatalf("seed %d: %s\nafter\n%s", *seed, difference, history)
	}
	if f, ok := to.(folder); ok {
		hidden, err := fs.Glob(os.DirFS(f.dir), "*/.*")
		if check(t, err); len(hidden) > 0 {
			t.Fatalf("seed %d: %q are left after\n%s", *seed, hidden, history)
		}
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
