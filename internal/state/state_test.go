package state

import (
	"bytes"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/runnel-sql/runnel/internal/memory"
)

// fixture has one of each structure.
type fixture struct {
	store *Store
	table *Table
	list  *List
	set   *Set
	tree  *Tree
}

func newFixture(t *testing.T, budget *memory.Budget, ttl time.Duration) *fixture {
	f := &fixture{store: NewStore(budget, ttl)}
	t.Cleanup(f.store.Close)
	f.table = f.store.Table("t", Layout{Words: 1, Blobs: 1, Timer: true, Expires: true})
	f.list = f.table.List("list", Layout{Blobs: 1, Expires: true})
	f.set = f.table.Set("set", Layout{Words: 1})
	f.tree = f.table.Tree("tree", Layout{})
	return f
}

func keyOf(text string) *Keys {
	keys := new(Keys)
	keys.Add([]byte(text), uint8(len(text)))
	return keys
}

func (f *fixture) upsert(key string) Slot {
	slot, _ := f.table.UpsertOne(keyOf(key), 0)
	return slot
}

type modelEntry struct {
	word  uint64
	blob  string
	timer int64
	list  []string
	set   map[string]uint64
	tree  map[string]bool
}

func (e *modelEntry) String() string {
	return fmt.Sprint(e.word, len(e.blob), e.blob[:min(len(e.blob), 20)], e.timer, e.list, e.set, slices.Sorted(maps.Keys(e.tree)))
}

func (f *fixture) contents(t *testing.T) map[string]string {
	all := map[string]string{}
	for _, slot := range f.table.Scan(None, f.table.Len()+1, nil) {
		e := &modelEntry{word: f.table.Words(slot)[0], blob: string(f.table.Blob(slot, 0)), set: map[string]uint64{}, tree: map[string]bool{}}
		if due, set := f.table.Timer(slot); set {
			e.timer = due
		}
		for s := f.list.First(slot); s != None; s = f.list.Next(s) {
			e.list = append(e.list, string(f.list.Blob(s, 0)))
		}
		for s := f.set.Last(slot); s != None; s = f.set.Previous(s) {
			e.set[string(f.set.Key(s))] = f.set.Words(s)[0]
		}
		for s, previous := f.tree.First(slot), []byte(nil); s != None; s, previous = f.tree.Next(s), f.tree.Key(s) {
			if bytes.Compare(previous, f.tree.Key(s)) >= 0 || f.tree.Find(slot, f.tree.Key(s)) != s {
				t.Fatalf("the tree is out of order at %q", f.tree.Key(s))
			}
			e.tree[string(f.tree.Key(s))] = true
		}
		if f.table.FindOne(keyOf(string(f.table.Key(slot))), 0) != slot || f.list.Count(slot) != len(e.list) {
			t.Fatalf("key %q is not where the index says, or miscounts", f.table.Key(slot))
		}
		all[string(f.table.Key(slot))] = e.String()
	}
	return all
}

func randomText(rng *rand.Rand, choices int) string {
	n := rng.IntN(choices)
	return fmt.Sprint(n) + strings.Repeat("x", n%3*9)
}

func (f *fixture) change(rng *rand.Rand, model map[string]*modelEntry, keys int) {
	key, sub := randomText(rng, keys), randomText(rng, 40)
	slot := f.upsert(key)
	if model[key] == nil {
		model[key] = &modelEntry{set: map[string]uint64{}, tree: map[string]bool{}}
	}
	switch e := model[key]; rng.IntN(14) {
	case 0:
		f.table.Delete(slot)
		delete(model, key)
	case 1:
		e.word, e.blob = rng.Uint64(), strings.Repeat(sub, rng.IntN(1<<rng.IntN(15)))
		f.table.Words(slot)[0] = e.word
		f.table.SetBlob(slot, 0, []byte(e.blob))
	case 2:
		e.timer = 1 + rng.Int64N(30)
		f.table.SetTimer(slot, e.timer)
	case 3, 4:
		e.list = append(e.list, sub)
		f.list.SetBlob(f.list.Append(slot), 0, []byte(sub))
	case 5:
		if len(e.list) > 0 {
			at, s := rng.IntN(len(e.list)), f.list.First(slot)
			for range at {
				s = f.list.Next(s)
			}
			f.list.Delete(s)
			e.list = slices.Delete(e.list, at, at+1)
		}
	case 6, 7:
		s, _ := f.set.UpsertOne(slot, keyOf(sub), 0)
		f.set.Words(s)[0]++
		e.set[sub]++
	case 8:
		if s := f.set.FindOne(slot, keyOf(sub), 0); s != None {
			f.set.Delete(s)
		}
		delete(e.set, sub)
	case 9, 10, 11:
		f.tree.Upsert(slot, []byte(sub))
		e.tree[sub] = true
	default:
		if s := f.tree.Find(slot, []byte(sub)); s != None {
			f.tree.Delete(s)
		}
		delete(e.tree, sub)
	}
}

// stored stands in for a checkpoint's files.
type stored map[string]Record

func (s stored) take(t *testing.T, store *Store) (changes int) {
	err := store.Changes(func(r *Record) error {
		changes++
		id := fmt.Sprintf("%s\x00%s\x00%s", r.Structure, r.Key, r.Subkey)
		if s[id] = (Record{r.Structure, r.Group, bytes.Clone(r.Key), bytes.Clone(r.Subkey), bytes.Clone(r.Value), false}); len(r.Value) == 0 {
			delete(s, id)
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return changes
}

func (s stored) restore(t *testing.T, f *fixture) *fixture {
	for _, id := range slices.Sorted(maps.Keys(s)) {
		record := s[id]
		if err := f.store.Restore(&record); err != nil {
			t.Fatal(err)
		}
	}
	f.store.Restored()
	return f
}

func TestStructuresAgreeWithAModelThroughCheckpointsAndSpilling(t *testing.T) {
	for seed := range uint64(6) {
		rng, model, checkpoint := rand.New(rand.NewPCG(seed, 0)), map[string]*modelEntry{}, stored{}
		budget := memory.NewBudget(int64(seed%2), t.TempDir())
		f := newFixture(t, budget, 0)
		for round := range 12 {
			for range 3000 {
				f.store.Begin()
				f.change(rng, model, 3<<(2*seed))
			}
			upTo := rng.Int64N(15)
			due := f.table.PopDue(upTo, 1<<20, nil)
			for i, slot := range due {
				if i > 0 && model[string(f.table.Key(due[i-1]))].timer > model[string(f.table.Key(slot))].timer {
					t.Fatal("timers fired out of order")
				}
			}
			want := map[string]string{}
			for key, e := range model {
				if e.timer <= upTo {
					e.timer = 0
				}
				want[key] = e.String()
			}
			if round%4 == 1 {
				f.store.rebuild(f.table)
			}
			if checkpoint.take(t, f.store); round%3 == 2 {
				f = checkpoint.restore(t, newFixture(t, budget, 0))
			}
			if got := f.contents(t); !maps.Equal(got, want) {
				t.Fatalf("seed %d, round %d: got %v, want %v", seed, round, got, want)
			}
		}
	}
}

func TestACheckpointHoldsOnlyWhatChanged(t *testing.T) {
	f, checkpoint := newFixture(t, nil, 0), stored{}
	for i := range 1000 {
		f.upsert(fmt.Sprint(i))
	}
	first := checkpoint.take(t, f.store)
	f.upsert("7")
	f.table.Delete(f.upsert("8"))
	f.table.Delete(f.upsert("never stored"))
	if second, third := checkpoint.take(t, f.store), checkpoint.take(t, f.store); first != 1000 || second != 2 || third != 0 {
		t.Errorf("checkpoints of %d, %d and %d records", first, second, third)
	}
}

func TestExpiryEmptiesMemoryAndCheckpoints(t *testing.T) {
	f, checkpoint, start := newFixture(t, nil, time.Minute), stored{}, time.Now()
	for i := range 50_000 {
		f.list.SetBlob(f.list.Append(f.upsert(fmt.Sprint(i))), 0, []byte("old"))
	}
	checkpoint.take(t, f.store)
	full := f.store.Size()
	if f.store.Tidy(start.Add(50 * time.Second)); f.table.Len() != 50_000 {
		t.Fatalf("only %d keys are left before their time", f.table.Len())
	}
	f.list.SetBlob(f.list.Append(f.table.FindOne(keyOf("5"), 0)), 0, []byte("new"))
	checkpoint.take(t, f.store)
	restored := checkpoint.restore(t, newFixture(t, nil, time.Minute))
	for _, each := range []*fixture{f, restored} {
		each.store.Tidy(start.Add(90 * time.Second))
		if got := each.contents(t); len(got) != 1 || !strings.Contains(got["5"], "[new]") || each.store.Size() > full/100 {
			t.Errorf("%d keys and %d of %d bytes are left; key 5 has %s", len(got), each.store.Size(), full, got["5"])
		}
	}
	if checkpoint.take(t, f.store); len(checkpoint) != 2 {
		t.Errorf("the checkpoint has %d records", len(checkpoint))
	}
}

func TestRestoreRefusesRecordsOfAnotherShape(t *testing.T) {
	for _, record := range []Record{
		{Structure: "other", Value: []byte{0}},
		{Structure: "t", Value: []byte{0, 1, 2}},
		{Structure: "t", Value: make([]byte, 40)},
		{Structure: "t.set", Key: []byte("no owner"), Value: make([]byte, 9)},
	} {
		if newFixture(t, nil, 0).store.Restore(&record) == nil {
			t.Errorf("took %+v", record)
		}
	}
}

func TestSizeClassesHoldTheirLengths(t *testing.T) {
	sizes := map[int]int{}
	for length := 1; length < 1<<20; length++ {
		class, size := sizeClass(length)
		if size < length || size > length+length/4+8 || sizes[class] != 0 && sizes[class] != size {
			t.Fatalf("length %d has class %d of size %d", length, class, size)
		}
		sizes[class] = size
	}
}
