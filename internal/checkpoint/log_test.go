package checkpoint

import (
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/runnel-sql/runnel/internal/disk"
	"github.com/runnel-sql/runnel/internal/state"
)

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func readAll(t *testing.T, dir string, contents Contents) (map[string]string, error) {
	all := map[string]string{}
	log := Open(t.Context(), dir, contents)
	defer log.Close()
	return all, log.Read(func(node string, r *state.Record) error {
		all[fmt.Sprintf("%s/%s/%s", node, r.Key, r.Subkey)] = string(r.Value)
		return nil
	})
}

// endCheckpoint waits for a merge, so that what the test sees does not depend on timing.
func endCheckpoint(t *testing.T, log *Log) {
	must(t, log.Flush(), log.Sweep())
	if log.Compact(); log.compaction != nil {
		<-log.compaction.done
	}
}

func TestLogHoldsTheLatestRecordsAndStaysSmall(t *testing.T) {
	dir, rng, want := t.TempDir(), rand.New(rand.NewPCG(1, 0)), map[string]string{}
	log := Open(t.Context(), dir, Contents{})
	defer log.Close()
	for round := range 60 {
		for range rng.IntN(200) {
			node, key, subkey := fmt.Sprint("n", rng.IntN(2)), strings.Repeat("k", rng.IntN(20)), fmt.Sprint(rng.IntN(30))
			value := strings.Repeat(fmt.Sprint(round), rng.IntN(8))
			must(t, log.Add(node, &state.Record{Structure: "s", Key: []byte(key), Subkey: []byte(subkey), Value: []byte(value)}))
			if want[node+"/"+key+"/"+subkey] = value; value == "" {
				delete(want, node+"/"+key+"/"+subkey)
			}
		}
		endCheckpoint(t, log)
		got, err := readAll(t, dir, log.Contents)
		if files, _ := os.ReadDir(dir); err != nil || !maps.Equal(got, want) || len(files) > 3*fewestMerged {
			t.Fatalf("round %d: %d records of %d in %d files, error %v", round, len(got), len(want), len(files), err)
		}
	}
	log.Forget("n0")
	log.Forget("n1")
	for range 3 {
		endCheckpoint(t, log)
	}
	if files, _ := os.ReadDir(dir); log.Bytes() != 0 || len(files) != 0 {
		t.Errorf("%d bytes in %d files remain of forgotten nodes", log.Bytes(), len(files))
	}
}

func TestAnyDamageIsNoticed(t *testing.T) {
	dir := t.TempDir()
	log := Open(t.Context(), dir, Contents{})
	defer log.Close()
	manifest := filepath.Join(dir, "manifest")
	must(t, log.Add("n", &state.Record{Structure: "s", Key: []byte("key"), Value: []byte("value")}), log.Flush())
	must(t, WriteManifest(disk.OS, manifest, log.Contents))
	read := func() error {
		var contents Contents
		if err := ReadManifest(disk.OS, manifest, &contents); err != nil {
			return err
		}
		_, err := readAll(t, dir, contents)
		return err
	}
	for _, path := range []string{manifest, filepath.Join(dir, log.Segments[0].Name)} {
		whole, err := os.ReadFile(path)
		must(t, err, read())
		for at := range whole {
			flipped := append([]byte(nil), whole...)
			flipped[at] ^= 0x41
			for _, damaged := range [][]byte{flipped, whole[:at]} {
				if must(t, os.WriteFile(path, damaged, 0o600)); !errors.Is(read(), ErrDamaged) {
					t.Fatalf("%s as %q: %v", path, damaged, read())
				}
			}
		}
		must(t, os.WriteFile(path, whole, 0o600))
	}
}

func TestANewerVersionIsRefused(t *testing.T) {
	path := filepath.Join(t.TempDir(), "manifest")
	must(t, os.WriteFile(path, fmt.Appendf(nil, manifestHeader+"\n{}", Version+1, checksum(0, []byte("{}"))), 0o600))
	if err := ReadManifest(disk.OS, path, new(Contents)); err == nil || errors.Is(err, ErrDamaged) || !strings.Contains(err.Error(), "newer") {
		t.Errorf("got %v", err)
	}
}

func TestLargeSegmentsAreMergedOnlyOnceMuchIsOverridden(t *testing.T) {
	var log Log
	grow := func(n int, added int64) {
		for range n {
			log.Segments = append(log.Segments, Segment{Bytes: runBytes, Entries: 100, New: added})
		}
	}
	if grow(60, 100); log.mergeFrom() != -1 {
		t.Errorf("segments of new entries are merged from %d", log.mergeFrom())
	}
	if grow(8, 0); log.mergeFrom() < 52 {
		t.Errorf("eight overriding segments are merged from %d", log.mergeFrom())
	}
	if grow(60, 0); log.mergeFrom() != 0 {
		t.Errorf("a log that is half overridden is merged from %d", log.mergeFrom())
	}
}
