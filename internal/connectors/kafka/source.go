package kafka

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/twmb/franz-go/pkg/kadm"

	"github.com/runnel-sql/runnel/connector"
	"github.com/runnel-sql/runnel/internal/connectors/message"
	"github.com/runnel-sql/runnel/internal/stored"
	"github.com/runnel-sql/runnel/types"
)

const (
	storedVersion = 1
	// chunkBytes is roughly how much of a partition's log one chunk takes.
	chunkBytes = 256 << 10
	// acknowledgeTimeout is short because committed offsets only inform, and a checkpoint may be waiting.
	acknowledgeTimeout = 5 * time.Second
)

type source struct{ *definition }

func newSource(table *connector.Table, upsert bool) (connector.Source, error) {
	d, err := define(table, upsert, true)
	if err == nil && !upsert {
		err = starting.check(d)
	}
	if err == nil {
		err = stopping.check(d)
	}
	return source{d}, err
}

func (s source) Bounded() bool              { return stopping.mode.Get(s.Options) != unboundedMode }
func (s source) Changes() connector.Changes { return s.changes() }

func (s source) Metadata() []types.Field {
	text := types.Of(types.Varchar).Required()
	fields := []types.Field{
		{Name: topicKey, Type: text},
		{Name: partitionKey, Type: types.Of(types.Int).Required()},
		{Name: headersKey, Type: headersField().Type.Required()},
		{Name: leaderEpochKey, Type: types.Of(types.Int)},
		{Name: offsetKey, Type: types.Of(types.BigInt).Required()},
		{Name: timestampKey, Type: types.Sized(types.TimestampLTZ, 3).Required()},
		{Name: timestampTypeKey, Type: text},
	}
	for _, field := range s.value.Metadata {
		fields = append(fields, types.Field{Name: valueMetadataPrefix + field.Name, Type: field.Type})
	}
	return fields
}

func (s source) Open(ctx context.Context, scan connector.Scan) (connector.Reading, error) {
	decoders, err := message.NewPool(func() (*decoder, error) { return newDecoder(s.layout, scan) })
	if err != nil {
		return nil, err
	}
	r := &reading{source: s, scan: scan, decoders: decoders, partitions: map[partitionID]*partition{}, fetchers: map[int32]*fetcher{}}
	if isolation.Get(s.Options) == "read_committed" {
		r.isolation = 1
	}
	if r.client, err = connect(s.Options); err != nil {
		return nil, err
	}
	r.ctx, r.cancel = context.WithCancel(ctx)
	return r, nil
}

// reading fetches with the protocol's own requests rather than the client's consumer. That hands
// undecoded batches to the workers, so they decompress in parallel and no record is allocated, and
// it shows each partition's end, which tells a partition that is idle from one that is slow.
type reading struct {
	source
	scan     connector.Scan
	client   *client
	decoders *message.Pool[*decoder]
	// isolation is the protocol's level: 1 for read_committed.
	isolation int8
	ctx       context.Context
	cancel    context.CancelFunc
	running   sync.WaitGroup
	listed    bool

	mu         sync.Mutex // guards the rest, and all that changes in the partitions
	partitions map[partitionID]*partition
	// fetchers are by broker.
	fetchers map[int32]*fetcher
	err      error
}

func (r *reading) DiscoveryInterval() time.Duration {
	if r.Bounded() {
		return 0
	}
	return discoveryInterval.Get(r.Options)
}

func (r *reading) Splits(ctx context.Context) ([]connector.Split, error) {
	topics, err := r.client.describeExisting(ctx, r.topics, false)
	if err != nil {
		return nil, err
	}
	var ids []partitionID
	topicIDs := map[string][16]byte{}
	r.mu.Lock()
	for _, topic := range topics {
		if r.pattern != nil && topic.IsInternal || !r.covers(*topic.Topic) {
			continue
		}
		topicIDs[*topic.Topic] = topic.TopicID
		for _, each := range topic.Partitions {
			if id := (partitionID{*topic.Topic, each.Partition}); r.partitions[id] == nil {
				ids = append(ids, id)
			}
		}
	}
	r.mu.Unlock()
	slices.SortFunc(ids, func(a, b partitionID) int {
		return cmp.Or(strings.Compare(a.topic, b.topic), cmp.Compare(a.index, b.index))
	})
	if len(ids) == 0 && !r.listed {
		r.scan.Notify(fmt.Sprintf("no topic matches '%s'", r.Options[topicPattern.Key()]))
	}
	splits, err := r.addPartitions(ctx, ids, topicIDs)
	r.listed = true
	r.assignLeaders(topics)
	return splits, err
}

// startMode is for partitions without a stored position. One that appeared after the job first
// started is read from its beginning, so that none of its records is missed.
func (r *reading) startMode() string {
	if r.upsert || r.listed || r.scan.Resumed && !r.Bounded() {
		return earliestMode
	}
	return starting.mode.Get(r.Options)
}

func (r *reading) addPartitions(ctx context.Context, ids []partitionID, topicIDs map[string][16]byte) ([]connector.Split, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	starts, err := r.startOffsets(ctx, r.startMode(), ids)
	if err != nil {
		return nil, err
	}
	stops, err := r.stopOffsets(ctx, ids)
	if err != nil {
		return nil, err
	}
	added := make([]*partition, len(ids))
	for i, id := range ids {
		at := position{starts[id], stops[id], topicIDs[id.topic]}
		added[i] = &partition{reading: r, id: id, position: at, followsStart: r.startMode() == earliestMode}
	}
	if err := r.keepFirstStart(added); err != nil {
		return nil, err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	splits := make([]connector.Split, len(ids))
	for i, p := range added {
		r.partitions[p.id] = p
		splits[i] = connector.Split{ID: p.id.String(), Endless: !r.Bounded(), Open: p.open}
		if r.Bounded() {
			splits[i].Size = max(0, p.Stop-p.Offset)
		}
	}
	return splits, nil
}

func (r *reading) Acknowledge(ctx context.Context, positions map[string][]byte) error {
	group := groupID.Get(r.Options)
	if group == "" || !commitOffsets.Get(r.Options) {
		return nil
	}
	var reached kadm.Offsets
	r.mu.Lock()
	for id := range r.partitions {
		var at position
		if stored.Decode(positions[id.String()], storedVersion, &at) == nil {
			reached.AddOffset(id.topic, id.index, at.Offset, -1)
		}
	}
	r.mu.Unlock()
	if len(reached) == 0 {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, acknowledgeTimeout)
	defer cancel()
	return r.client.retry(ctx, "committing offsets to group "+group, func(ctx context.Context) error {
		return kadm.NewClient(r.client.Client).CommitAllOffsets(ctx, group, reached)
	})
}

func (r *reading) Close() error {
	r.cancel()
	r.client.Close()
	r.running.Wait()
	return nil
}

// position is what a checkpoint holds of a partition.
type position struct {
	Offset, Stop int64
	TopicID      [16]byte
}

// partition is a split. Its fetcher adds batches to the queue, and Read takes them.
type partition struct {
	*reading
	id partitionID
	position
	opened, closed bool
	// followsStart is true until a partition that is read from its beginning has been fetched.
	followsStart bool

	fetcher     *fetcher
	leaderEpoch int32
	queue       []batch
	queuedBytes int
	// fetchAt is the offset after the queue, and atEnd whether the last fetch found no more beyond it.
	fetchAt int64
	atEnd   bool
	// served is when a fetch last brought it anything, and failing is since when fetches have failed.
	served, failing time.Time
}

func (p *partition) open(_ context.Context, encoded []byte) (connector.SplitReader, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if encoded != nil {
		var at position
		if err := stored.Decode(encoded, storedVersion, &at); err != nil {
			return nil, fmt.Errorf("the position of %s: %w", p.id, err)
		}
		if none := [16]byte{}; at.TopicID != p.TopicID && at.TopicID != none && p.TopicID != none {
			return nil, fmt.Errorf("the topic %s is not the one that the job had read: it has been made anew, "+
				"or this is another cluster; run with --fresh to start over", p.id.topic)
		}
		if p.Offset, p.followsStart = at.Offset, false; p.Bounded() && at.Stop != noStop {
			p.Stop = at.Stop
		}
	}
	p.opened, p.fetchAt = true, p.Offset
	p.fetcher.nudge()
	return p, nil
}

func (p *partition) Read(context.Context) (connector.Chunk, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.queue) == 0 || p.err != nil {
		return nil, p.whyNoChunk()
	}
	taken, size := 0, 0
	for ; taken < len(p.queue) && size < chunkBytes; taken++ {
		size += len(p.queue[taken].raw)
	}
	c := &chunk{decoders: p.decoders, id: p.id, batches: slices.Clone(p.queue[:taken]), from: p.Offset}
	c.to = min(c.batches[taken-1].end, p.Stop)
	p.queue, p.queuedBytes, p.Offset = slices.Delete(p.queue, 0, taken), p.queuedBytes-size, c.to
	if p.hasRoom() {
		p.fetcher.nudge()
	}
	return c, nil
}

func (p *partition) whyNoChunk() error {
	if p.err != nil {
		return p.err
	}
	switch p.Offset = max(p.Offset, min(p.fetchAt, p.Stop)); { // Passes the markers of transactions.
	case p.Offset >= p.Stop:
		return io.EOF
	case p.atEnd:
		return connector.ErrCaughtUp
	}
	return connector.ErrFetching
}

func (p *partition) Position() []byte {
	p.mu.Lock()
	defer p.mu.Unlock()
	return stored.Encode(storedVersion, p.position)
}

func (p *partition) Close() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.closed, p.queue = true, nil
	return nil
}
