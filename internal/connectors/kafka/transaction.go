package kafka

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/runnel-sql/runnel/connector"
	"github.com/runnel-sql/runnel/internal/disk"
	"github.com/runnel-sql/runnel/internal/stored"
)

const (
	markerName   = "committed"
	abortTimeout = 2 * time.Second
)

// transactional publishes each checkpoint's rows exactly once.
//
// Rows wait in spools on disk. A commit sends them in one transaction, which also stores a marker,
// the first spool's name, as the metadata of an offset of a group of the sink's own. After a crash,
// taking over the transactional id ends whatever transaction was open; the marker then says whether
// the commit happened, and if not it is made again from the spools. Brokers forget a group after a
// week, so the marker is copied to the disk before the spools are removed.
//
// Keeping a transaction open across a checkpoint, as Flink does, would lose its rows if the job
// stayed down until the broker timed it out.
type transactional struct {
	*producer
	table *definition
	load  connector.Load
	disk  disk.FS
	// id names the producer and the group. run makes the spools' names unique.
	id, run string
	// begun is true while a transaction is open.
	begun     bool
	temporary bool

	mu      sync.Mutex // guards writers
	writers []*spoolWriter
}

func openTransactional(ctx context.Context, d *definition, load connector.Load) (connector.Writing, error) {
	t := &transactional{table: d, load: load, disk: disk.From(ctx), id: transactionPrefix.Get(d.Options) + "-" + load.ID, run: rand.Text()}
	if err := t.makeFolder(); err != nil {
		return nil, err
	}
	var err error
	if t.producer, err = newProducer(ctx, d, kgo.TransactionalID(t.id), kgo.TransactionTimeout(millis(transactionTimeout, d.Options))); err != nil {
		t.removeFolder()
		return nil, err
	}
	if err := t.recover(ctx); err != nil {
		return nil, errors.Join(err, t.Close())
	}
	return t, nil
}

// makeFolder gives a job that cannot resume a temporary folder, which its restarts find again.
func (t *transactional) makeFolder() error {
	if t.temporary = t.load.Dir == ""; !t.temporary {
		return disk.MkdirAll(t.disk, t.load.Dir)
	}
	t.load.Dir = filepath.Join(os.TempDir(), "runnel-"+t.load.ID)
	return os.MkdirAll(t.load.Dir, 0o700)
}

// removeFolder removes a temporary folder unless it holds output that a restart must publish.
func (t *transactional) removeFolder() {
	if t.temporary && len(t.spoolPaths()) == 0 {
		_ = os.RemoveAll(t.load.Dir)
	}
}

func (t *transactional) spoolPaths() (paths []string) {
	entries, _ := t.disk.List(t.load.Dir) // Spools that are missed only take up room.
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), spoolSuffix) {
			paths = append(paths, filepath.Join(t.load.Dir, entry.Name()))
		}
	}
	return paths
}

func (t *transactional) recover(ctx context.Context) error {
	err := t.retry(ctx, "taking over the transactional id "+t.id, func(ctx context.Context) error {
		_, _, err := t.ProducerID(ctx)
		return err
	})
	if errors.Is(err, kerr.InvalidTransactionTimeout) {
		return transactionTimeout.Errorf("it is above the broker's transaction.max.timeout.ms")
	} else if err != nil {
		return err
	}
	spools, err := decodeSpools(t.load.Pending)
	if err != nil {
		return err
	}
	if len(spools) > 0 {
		if err := t.finishCommit(ctx, spools); err != nil {
			return err
		}
	}
	for _, path := range t.spoolPaths() {
		err = errors.Join(err, t.disk.Remove(path))
	}
	return err
}

// marker is the disk's record of the last commit.
type marker struct {
	Checkpoint int64
	Spool      string
}

// finishCommit publishes the checkpoint that the job resumes from, unless that has been done.
func (t *transactional) finishCommit(ctx context.Context, spools []spool) error {
	var last marker
	if err := stored.ReadFile(t.disk, filepath.Join(t.load.Dir, markerName), storedVersion, &last); disk.IgnoreMissing(err) != nil {
		return err
	}
	_, statErr := t.disk.Stat(filepath.Join(t.load.Dir, spools[0].File))
	wentBack := last.Checkpoint > t.load.Checkpoint && statErr != nil // To a savepoint, say.
	if last.Spool == spools[0].File || wentBack {
		return nil
	}
	committed, err := t.committed(ctx, t.id)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(committed.Sorted(), func(o kadm.OffsetResponse) bool { return o.Metadata == spools[0].File }) {
		return t.settle(t.load.Checkpoint, spools)
	}
	return t.commit(ctx, t.load.Checkpoint, spools)
}

func decodeSpools(pending [][]byte) (spools []spool, err error) {
	for _, encoded := range pending {
		if len(encoded) > 0 {
			spools = append(spools, spool{})
			if err := stored.Decode(encoded, storedVersion, &spools[len(spools)-1]); err != nil {
				return nil, fmt.Errorf("the list of pending output: %w", err)
			}
		}
	}
	slices.SortFunc(spools, func(a, b spool) int { return strings.Compare(a.File, b.File) })
	return spools, nil
}

func (t *transactional) NewWriter(index int) (connector.Writer, error) {
	e, err := newEncoder(t.table, t.load, index)
	w := &spoolWriter{transactional: t, encoder: e, frame: stored.BeginFrame(nil)}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.writers = append(t.writers, w)
	return w, err
}

func (t *transactional) Commit(ctx context.Context, checkpoint int64, pending [][]byte) error {
	spools, err := decodeSpools(pending)
	if err != nil || len(spools) == 0 {
		return err
	}
	return t.commit(ctx, checkpoint, spools)
}

func (t *transactional) commit(ctx context.Context, checkpoint int64, spools []spool) error {
	if err := t.transact(ctx, spools); err != nil {
		return err
	}
	return t.settle(checkpoint, spools)
}

func (t *transactional) transact(ctx context.Context, spools []spool) error {
	if err := t.BeginTransaction(); err != nil {
		return t.failure("beginning a transaction", connector.Transient(err))
	}
	t.begun = true
	for _, s := range spools {
		if err := t.replay(ctx, s); err != nil {
			return err
		}
	}
	if err := t.flush(ctx); err != nil {
		return err
	}
	if err := t.retry(ctx, "storing the commit's marker in group "+t.id, func(ctx context.Context) error { return t.mark(ctx, spools[0]) }); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, t.timeout)
	defer cancel()
	t.begun = false
	if err := t.EndTransaction(ctx, kgo.TryCommit); err != nil {
		// Whether it happened is unknown, and only a restart finds out.
		return t.failure("committing a transaction", connector.Transient(err))
	}
	return nil
}

// mark adds the marker to the open transaction.
func (t *transactional) mark(ctx context.Context, s spool) error {
	producerID, epoch, err := t.ProducerID(ctx)
	if err != nil {
		return err
	}
	topics, err := t.describe(ctx, []string{s.Topic}, false)
	if err != nil || len(topics) == 0 {
		return cmp.Or(err, error(kerr.UnknownTopicOrPartition))
	}
	add := &kmsg.AddOffsetsToTxnRequest{TransactionalID: t.id, ProducerID: producerID, ProducerEpoch: epoch, Group: t.id}
	added, err := add.RequestWith(ctx, t)
	if err != nil {
		return err
	}
	request := &kmsg.TxnOffsetCommitRequest{
		TransactionalID: t.id, Group: t.id, ProducerID: producerID, ProducerEpoch: epoch, Generation: -1,
		Topics: []kmsg.TxnOffsetCommitRequestTopic{{
			Topic: s.Topic, TopicID: topics[0].TopicID,
			Partitions: []kmsg.TxnOffsetCommitRequestTopicPartition{{LeaderEpoch: -1, Metadata: &s.File}},
		}},
	}
	if err := kerr.ErrorForCode(added.ErrorCode); err != nil {
		return err
	}
	response, err := request.RequestWith(ctx, t)
	if err != nil {
		return err
	}
	if len(response.Topics) == 0 || len(response.Topics[0].Partitions) == 0 {
		return errors.New("the broker's answer is empty")
	}
	return kerr.ErrorForCode(response.Topics[0].Partitions[0].ErrorCode)
}

// settle records on the disk that the spools are published, and removes them.
func (t *transactional) settle(checkpoint int64, spools []spool) error {
	if err := stored.WriteFile(t.disk, filepath.Join(t.load.Dir, markerName), storedVersion, marker{checkpoint, spools[0].File}); err != nil {
		return err
	}
	for _, s := range spools {
		if err := disk.IgnoreMissing(t.disk.Remove(filepath.Join(t.load.Dir, s.File))); err != nil {
			return err
		}
	}
	return nil
}

func (t *transactional) Close() error {
	if t.begun {
		// An open transaction holds up the topic's readers. If this fails, the next run or the timeout ends it.
		ctx, cancel := context.WithTimeout(context.Background(), abortTimeout)
		defer cancel()
		if t.AbortBufferedRecords(ctx) == nil {
			_ = t.EndTransaction(ctx, kgo.TryAbort)
		}
	}
	errs := []error{t.producer.Close()}
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, w := range t.writers {
		errs = append(errs, w.discard())
	}
	t.removeFolder()
	return errors.Join(errs...)
}
