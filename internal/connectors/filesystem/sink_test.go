package filesystem

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/runnel-sql/runnel/connector"
	ct "github.com/runnel-sql/runnel/internal/connectors/connectortest"
	"github.com/runnel-sql/runnel/internal/disk"
	"github.com/runnel-sql/runnel/types"
	"github.com/runnel-sql/runnel/vector"
)

var keyed = []types.Field{ct.Field("k", types.Varchar), idOnly[0]}

func partitioned(t *testing.T, options ...string) *connector.Table {
	t.Chdir(t.TempDir())
	table := csvTable(t, keyed, "out/t", options...)
	table.PartitionKeys = []string{"k"}
	return table
}

// batchOf takes rows such as `a|1`.
func batchOf(t *testing.T, rows ...string) *vector.Batch {
	objects := make([]string, len(rows))
	for i, row := range rows {
		key, id, _ := strings.Cut(row, "|")
		objects[i] = fmt.Sprintf(`{"k":%q,"id":%s}`, key, id)
	}
	return ct.Batch(t, keyed, objects...)
}

func openSink(ctx context.Context, t *testing.T, table *connector.Table, load connector.Load) (*ct.Output, error) {
	sink, err := Connector.Sink(table)
	ct.Check(t, err)
	load.Dir = "state"
	return ct.Open(ctx, sink, load)
}

func wantTable(t *testing.T, table *connector.Table, want ...string) {
	t.Helper()
	rows, err := ct.ReadAll(t, Connector, table, connector.Scan{})
	ct.Check(t, err)
	ct.WantRows(t, rows, want...)
}

// filesWith lists the files under out whose paths have the text in them.
func filesWith(text string) (paths []string) {
	_ = filepath.WalkDir("out", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && strings.Contains(path, text) {
			paths = append(paths, path)
		}
		return nil
	})
	return paths
}

func TestPartitionValuesStayData(t *testing.T) {
	rows := []string{"../../x|1", "a/b=c|2", "50%|3", "__DEFAULT_PARTITION__|4", "é +\n|5", "a/b=c|6"}
	for _, compression := range []string{"none", "gzip", "zstd"} {
		table := partitioned(t, compressionOption.Key(), compression, maxOpenParts.Key(), "2")
		ct.Check(t, ct.WriteAll(t.Context(), Connector, table, connector.Load{Writers: 2}, batchOf(t, rows...), batchOf(t, "|7")))
		wantTable(t, table, append(rows, "NULL|7")...)
		if len(filesWith("out/t/k=a%2Fb%3Dc/part-")) != 1 || len(filesWith("")) != 6 {
			t.Errorf("got files %q", filesWith(""))
		}
	}
}

func TestInterleavedPartitionsGetOneFileEach(t *testing.T) {
	table := partitioned(t)
	rows := numbers(1500)
	for i := range rows {
		rows[i] += "|1"
	}
	b := batchOf(t, rows...)
	ct.Check(t, ct.WriteAll(disk.With(t.Context(), &disk.Faulty{}), Connector, table, connector.Load{}, b, b))
	if files := len(filesWith("")); files != len(rows) {
		t.Errorf("got %d files", files)
	}
}

func TestTypedPartitionsReadBack(t *testing.T) {
	t.Chdir(t.TempDir())
	columns := []types.Field{
		ct.Field("_b", types.Boolean), ct.Field("n", types.BigInt), {Name: "d", Type: types.DecimalOf(5, 2)},
		{Name: "at", Type: types.Sized(types.TimestampLTZ, 3)}, idOnly[0],
	}
	table := csvTable(t, columns, "out")
	table.PartitionKeys, table.Zone = []string{"n", "_b", "d", "at"}, time.FixedZone("east", 3600)
	b := ct.Batch(t, columns, `{"_b":true,"n":-1,"d":1.5,"at":"2024-01-02 03:04:05.5Z","id":1}`, `{"id":2}`)
	ct.Check(t, ct.WriteAll(t.Context(), Connector, table, connector.Load{}, b))
	wantTable(t, table, ct.Rows(b)...)
	if len(filesWith("n=-1/_b=true/d=1.50/")) != 1 {
		t.Errorf("got files %q", filesWith(""))
	}
}

func TestLargeOutputRollsAndKeepsItsOrder(t *testing.T) {
	t.Chdir(t.TempDir())
	table := csvTable(t, idOnly, "out", rollSize.Key(), "200kb", compressionOption.Key(), "gzip")
	var batches []*vector.Batch
	for first := range int64(25) {
		b := vector.NewBatch(types.TypesOf(idOnly))
		for b.Len = 0; b.Len < 10_000; b.Len++ {
			b.Columns[0].Ints = append(b.Columns[0].Ints, first*10_000+int64(b.Len))
		}
		batches = append(batches, b)
	}
	ct.Check(t, ct.WriteAll(t.Context(), Connector, table, connector.Load{}, batches...))
	if len(filesWith(".csv.gz")) < 2 {
		t.Errorf("got files %q", filesWith(""))
	}
	wantTable(t, table, numbers(250_000)...)
}

func TestFailedJobLeavesNothingAndIdleJobNoFiles(t *testing.T) {
	table := partitioned(t, rollSize.Key(), "0")
	err := ct.WriteAll(t.Context(), Connector, table, connector.Load{}, batchOf(t, "a|1"), batchOf(t, strings.Repeat("x", 300)+"|2"))
	ct.WantError(t, err, "longer than 255 bytes")
	if _, err := os.Stat("out"); err == nil {
		t.Errorf("the folder remains, with %q", filesWith(""))
	}
	ct.Check(t, ct.WriteAll(t.Context(), Connector, table, connector.Load{}))
	wantTable(t, table)
	ct.WantRows(t, filesWith(""))
}

// runJob publishes the epochs that follow load's checkpoint, and returns the last durable load.
func runJob(ctx context.Context, t *testing.T, table *connector.Table, load connector.Load, epochs [][]string) (connector.Load, error) {
	o, err := openSink(ctx, t, table, load)
	if err != nil {
		return load, err
	}
	for _, rows := range epochs[load.Checkpoint:] {
		if err = o.Publish(batchOf(t, rows[:1]...), batchOf(t, rows[1:]...)); err != nil {
			break
		}
	}
	return o.Load, errors.Join(err, o.Close())
}

func TestEveryDiskFaultIsReportedAndLosesNothing(t *testing.T) {
	for _, test := range []struct{ batch, crash bool }{{false, false}, {false, true}, {true, false}, {true, true}} {
		epochs := [][]string{{"a|1", "b|2", "a|3"}, {"c|4", "a|5"}}
		if test.batch {
			epochs = [][]string{append(epochs[0], epochs[1]...)}
		}
		for n, failed := int64(1), true; failed; n++ {
			table := partitioned(t, successPolicy.Key(), "success-file")
			faulty := &disk.Faulty{FailAt: n, Lasting: test.crash}
			load, err := runJob(disk.With(t.Context(), faulty), t, table, connector.Load{Writers: 2, Batch: test.batch}, epochs)
			if failed = faulty.Failed(); failed != errors.Is(err, syscall.ENOSPC) {
				t.Fatalf("%+v, fault %d: got error %v", test, n, err)
			}
			if visible := len(filesWith("/part-")); test.batch && !test.crash && visible != 0 && visible != 4 {
				t.Errorf("fault %d shows part of a batch: %q", n, filesWith(""))
			}
			if !test.crash && load.Checkpoint == 0 {
				ct.WantRows(t, filesWith(""))
			}
			_, err = runJob(disk.With(t.Context(), &disk.Faulty{}), t, table, load, epochs)
			ct.Check(t, err)
			wantTable(t, table, "a|1", "b|2", "a|3", "c|4", "a|5")
			ct.WantRows(t, filesWith("/."))
			ct.WantRows(t, filesWith("_SUCCESS"), "out/t/k=a/_SUCCESS", "out/t/k=b/_SUCCESS", "out/t/k=c/_SUCCESS")
		}
	}
}

func TestMissingFileIsAnErrorOnlyBeforeItsCommit(t *testing.T) {
	for _, committed := range []bool{false, true} {
		table := partitioned(t)
		o, err := openSink(t.Context(), t, table, connector.Load{})
		ct.Check(t, err)
		ct.Check(t, errors.Join(o.Write(batchOf(t, "a|1")), o.Prepare()))
		if committed {
			ct.Check(t, o.Commit())
		}
		ct.Check(t, errors.Join(o.Close(), os.Remove(filesWith("part-")[0])))
		if _, err = openSink(t.Context(), t, table, o.Load); committed {
			ct.Check(t, err)
		} else {
			ct.WantError(t, err, ".inprogress is missing")
		}
	}
}

func TestOtherJobsFilesInProgressAreLeftAlone(t *testing.T) {
	table := partitioned(t)
	other, err := openSink(t.Context(), t, table, connector.Load{ID: "job-2"})
	ct.Check(t, err)
	ct.Check(t, errors.Join(other.Write(batchOf(t, "a|1")), other.Prepare()))
	ct.Check(t, ct.WriteAll(t.Context(), Connector, table, connector.Load{ID: "job"}, batchOf(t, "a|2")))
	wantTable(t, table, "a|2")
	ct.Check(t, other.Commit())
	wantTable(t, table, "a|1", "a|2")
}

func TestOverwrite(t *testing.T) {
	table := partitioned(t)
	overwrite := func(id string, fixed map[string]string, batches ...*vector.Batch) error {
		sink, err := Connector.Sink(table)
		ct.Check(t, err)
		o, err := ct.Open(t.Context(), sink.(connector.Overwriting).Overwrite(fixed), connector.Load{ID: id, Batch: true})
		if err != nil {
			return err
		}
		return errors.Join(o.Publish(batches...), o.Close())
	}
	ct.Check(t, overwrite("first", nil, batchOf(t, "a|1", "b|2", "c/d|3")))
	ct.Check(t, overwrite("second", nil, batchOf(t, "a|4")))
	ct.Check(t, overwrite("third", map[string]string{"k": "c/d"}))
	wantTable(t, table, "a|4", "b|2")
	table.PartitionKeys = nil
	ct.Check(t, overwrite("fourth", nil, batchOf(t, "z|5")))
	wantTable(t, table, "z|5")
	table.Options["path"] = "."
	ct.WantError(t, overwrite("fifth", nil), "holds the working directory")
}

func TestSuccessFilesFollowTheWatermarkAcrossRuns(t *testing.T) {
	table := partitioned(t, successPolicy.Key(), "success-file", successTrigger.Key(), "partition-time", successDelay.Key(), "1 d")
	o, err := openSink(t.Context(), t, table, connector.Load{})
	ct.Check(t, err)
	ct.Check(t, o.Publish(batchOf(t, "1970-01-01|1", "1970-01-02|2")))
	day := (24 * time.Hour).Microseconds()
	for watermarks, want := []int64{day, day + 1, math.MaxInt64}, 0; want < len(watermarks); want++ {
		ct.Check(t, o.Close())
		o, err = openSink(t.Context(), t, table, o.Load)
		ct.Check(t, err)
		o.Writers[0].(connector.Timed).Advance(watermarks[want])
		ct.Check(t, o.Publish())
		if got := filesWith("_SUCCESS"); len(got) != want {
			t.Errorf("at watermark %d: got %q", watermarks[want], got)
		}
	}
}
