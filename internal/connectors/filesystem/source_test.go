package filesystem

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/runnel-sql/runnel/connector"
	ct "github.com/runnel-sql/runnel/internal/connectors/connectortest"
	"github.com/runnel-sql/runnel/types"
	"github.com/runnel-sql/runnel/vector"
)

var idOnly = []types.Field{ct.Field("id", types.Int)}

// put writes files, given as paths and contents in turn.
func put(t *testing.T, files ...string) {
	t.Helper()
	for file := range slices.Chunk(files, 2) {
		ct.Check(t, os.MkdirAll(filepath.Dir(file[0]), 0o700))
		ct.Check(t, os.WriteFile(file[0], []byte(file[1]), 0o600))
	}
}

func csvTable(t *testing.T, columns []types.Field, path string, options ...string) *connector.Table {
	return ct.Table(t, Connector, columns, append([]string{"path", path, "format", "csv"}, options...)...)
}

func compressed(t *testing.T, name, text string) string {
	compress, _, err := newCompressor(name)
	ct.Check(t, err)
	block, err := compress(nil, []byte(text))
	ct.Check(t, err)
	return string(block)
}

func TestWhichFilesAreRead(t *testing.T) {
	dir := t.TempDir()
	t.Chdir(dir)
	put(t, "in/a.csv", "1", "in/sub/b.csv", "2", "in/sub/c.csv.gz", compressed(t, "gzip", "3"),
		"in/d.zst", compressed(t, "zstd", "4"), "in/empty.gz", "", "in/.hidden.csv", "5", "in/_tmp/e.csv", "6",
		"odd[1].csv", "7", "linked.csv", "8")
	ct.Check(t, os.Symlink("..", "in/sub/loop"))
	ct.Check(t, os.Symlink("../linked.csv", "in/link"))
	for _, test := range []struct{ path, pattern, want string }{
		{"in", ".*", "1 2 3 4 8"},
		{"file://" + dir + "/in/a.csv", ".*", "1"},
		{"in/*.csv", ".*", "1"},
		{"in/**/*.csv", ".*", "1 2"},
		{"in/**", ".*", "1 2 3 4 8"},
		{"in/.hidden.csv", ".*", "5"},
		{"odd[1].csv", ".*", "7"},
		{"in", `/.*/sub/.*csv`, "2"},
	} {
		t.Run(test.path, func(t *testing.T) {
			rows, err := ct.ReadAll(t, Connector, csvTable(t, idOnly, test.path, pathPattern.Key(), test.pattern), connector.Scan{})
			ct.Check(t, err)
			ct.WantRows(t, rows, strings.Fields(test.want)...)
		})
	}
}

func TestUnreadablePaths(t *testing.T) {
	t.Chdir(t.TempDir())
	whole := compressed(t, "gzip", "1\n2\n")
	put(t, "trips.csv", "1", "cut.gz", whole[:len(whole)-4], "a.xz", "x")
	for path, want := range map[string]string{
		"trip.csv":      "trips.csv",
		"nowhere":       "the path nowhere does not exist",
		"*.json":        "no file matches *.json",
		"s3://bucket/x": "s3:// is not supported",
		"cut.gz":        "decompressing cut.gz",
		"a.xz":          "not supported",
	} {
		_, err := ct.ReadAll(t, Connector, csvTable(t, idOnly, path), connector.Scan{})
		ct.WantError(t, err, want)
	}
}

func TestPartitionsAndMetadata(t *testing.T) {
	t.Chdir(t.TempDir())
	put(t, "in/day=2024-01-01/f", "not read", "in/day=2024-01-02/f", "1\n2\n", "in/day=__DEFAULT_PARTITION__/g", "3")
	table := csvTable(t, []types.Field{ct.Field("day", types.Date), idOnly[0]}, "in")
	table.PartitionKeys = []string{"day"}
	first := vector.New(types.Of(types.Date))
	first.Ints = []int64{19723}
	scan := connector.Scan{
		Columns:  table.Columns,
		Metadata: []types.Field{ct.Field(nameKey, types.Varchar), ct.Field(sizeKey, types.BigInt)},
		Bounds:   []connector.Bound{{Column: "day", Operator: "<>", Value: first}},
	}
	rows, err := ct.ReadAll(t, Connector, table, scan)
	ct.Check(t, err)
	ct.WantRows(t, rows, "2024-01-02|1|f|4", "2024-01-02|2|f|4")

	// A job that resumes may have been reading an excluded file, under another filter.
	excludedFile := filepath.Join("in", "day=2024-01-01", "f")
	r, err := ct.Read(t, Connector, table, scan, map[string][]byte{excludedFile: []byte("kept")})
	ct.Check(t, err)
	rows, err = r.CatchUp()
	ct.Check(t, err)
	ct.WantRows(t, rows, "2024-01-02|1|f|4", "2024-01-02|2|f|4")
	if splits, _ := r.Splits(t.Context()); len(splits) == 0 || splits[0].ID != excludedFile || string(r.Positions[excludedFile]) != "kept" {
		t.Errorf("the splits are %v, at %q", splits, r.Positions)
	}

	put(t, "in/day=soon/f", "4")
	_, err = ct.ReadAll(t, Connector, table, scan)
	ct.WantError(t, err, "day=soon does not name a value of type DATE")
	put(t, "in/astray", "5")
	_, err = ct.ReadAll(t, Connector, table, scan)
	ct.WantError(t, err, "no folder above the file is named day=VALUE")
}

func TestMonitorReadsNewFilesOnceAndReportsChanges(t *testing.T) {
	t.Chdir(t.TempDir())
	var notes []string
	scan := connector.Scan{Notify: func(note string) { notes = append(notes, note) }}
	r, err := ct.Read(t, Connector, csvTable(t, idOnly, "*.csv", monitorInterval.Key(), "1s"), scan, nil)
	ct.Check(t, err)
	for _, step := range []struct{ file, content, want string }{{"a.csv", "1", "1"}, {"b.csv", "2", "2"}, {"a.csv", "1\n3", ""}} {
		put(t, step.file, step.content)
		ct.Check(t, r.Discover())
		rows, err := r.CatchUp()
		ct.Check(t, err)
		ct.WantRows(t, rows, strings.Fields(step.want)...)
	}
	if len(notes) != 1 || !strings.HasPrefix(notes[0], "a.csv has changed") {
		t.Errorf("got notes %q", notes)
	}
}

func numbers(n int) []string {
	all := make([]string, n)
	for i := range all {
		all[i] = fmt.Sprint(i)
	}
	return all
}

func TestCompressedFileResumes(t *testing.T) {
	t.Chdir(t.TempDir())
	want := numbers(200_000)
	content := compressed(t, "zstd", strings.Join(want, "\n"))
	put(t, "a.zst", content)
	table, scan := csvTable(t, idOnly, "a.zst"), connector.Scan{Resumable: true}
	first, err := ct.Read(t, Connector, table, scan, nil)
	ct.Check(t, err)
	rows, err := first.Take(1)
	ct.Check(t, err)
	second, err := ct.Read(t, Connector, table, scan, first.Positions)
	ct.Check(t, err)
	rest, err := second.Take(math.MaxInt)
	ct.Check(t, err)
	if len(rest) == 0 || !slices.Equal(append(rows, rest...), want) || second.Size != int64(len(content)) {
		t.Errorf("got %d and %d rows, in %d of %d bytes", len(rows), len(rest), second.Size, len(content))
	}
}

func TestCompressedFileReadsLikeItsContent(t *testing.T) {
	content := strings.Join(numbers(300_000), ",")
	path := filepath.Join(t.TempDir(), "a.gz")
	put(t, path, compressed(t, "gzip", content))
	in, err := openInput(path)
	ct.Check(t, err)
	random := rand.New(rand.NewPCG(1, 2))
	for range 40 {
		offset, size := random.Int64N(int64(len(content))*5/4), 1+random.IntN(300_000)
		got, want := make([]byte, size), make([]byte, size)
		n, err := in.ReadAt(got, offset)
		wantN, wantErr := strings.NewReader(content).ReadAt(want, offset)
		if n != wantN || (err == nil) != (wantErr == nil) || !bytes.Equal(got, want) {
			t.Fatalf("%d bytes at %d: got %d, %v; want %d, %v", size, offset, n, err, wantN, wantErr)
		}
	}
	ct.Check(t, in.Close())
}
