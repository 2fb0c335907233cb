package kafka

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/runnel-sql/runnel/connector"
)

const (
	// A partition is paused while its queue holds its share of queueBytes, or maxQueueBytes.
	queueBytes    = 16 << 20
	maxQueueBytes = 2 << 20
	// pausedPoll is how often partitions at their end are asked about while another is paused.
	// A fetch that waited at the broker instead would keep the paused one from going on.
	pausedPoll = 10 * time.Millisecond
)

// fetcher fetches the partitions that one broker leads. The broker -1 stands for no leader.
type fetcher struct {
	*reading
	broker int32
	nudged chan struct{}
}

// wanted is a partition and the offset at which a request asks for it.
type wanted struct {
	*partition
	offset int64
}

func (f *fetcher) nudge() {
	select {
	case f.nudged <- struct{}{}:
	default:
	}
}

func (p *partition) hasRoom() bool {
	return p.queuedBytes < min(queueBytes/len(p.partitions), maxQueueBytes)
}

// assignLeaders gives each partition to its leader's fetcher.
func (r *reading) assignLeaders(topics []kmsg.MetadataResponseTopic) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, topic := range topics {
		for _, each := range topic.Partitions {
			p := r.partitions[partitionID{*topic.Topic, each.Partition}]
			if p == nil {
				continue
			}
			if r.fetchers[each.Leader] == nil {
				r.fetchers[each.Leader] = &fetcher{r, each.Leader, make(chan struct{}, 1)}
				r.running.Go(r.fetchers[each.Leader].run)
			}
			p.fetcher, p.leaderEpoch = r.fetchers[each.Leader], each.LeaderEpoch
			p.fetcher.nudge()
		}
	}
}

func (f *fetcher) run() {
	for f.ctx.Err() == nil {
		request, asked, lull := f.plan()
		if lull {
			var poll <-chan time.Time
			if len(asked) > 0 {
				poll = time.After(pausedPoll)
			}
			select {
			case <-f.ctx.Done():
				return
			case <-f.nudged:
				continue
			case <-poll:
			}
		}
		if err := f.fetch(request, asked); err != nil && f.ctx.Err() == nil {
			f.mu.Lock()
			f.err = cmp.Or(f.err, err)
			f.mu.Unlock()
			f.scan.Wake()
			return
		}
	}
}

// plan builds the next request. lull is true if it should wait for a paused partition to have room.
func (f *fetcher) plan() (request *kmsg.FetchRequest, asked []wanted, lull bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	paused, behind := false, false
	for _, p := range f.partitions {
		switch {
		case p.fetcher != f || p.closed || p.fetchAt >= p.Stop:
		case p.opened && p.hasRoom():
			asked, behind = append(asked, wanted{p, p.fetchAt}), behind || !p.atEnd
		default:
			paused = true
		}
	}
	// Those that have waited longest come first, since the broker fills the response in order.
	slices.SortFunc(asked, func(a, b wanted) int { return a.served.Compare(b.served) })
	request = f.newRequest(asked)
	if paused || behind {
		request.MaxWaitMillis = 0
	}
	return request, asked, len(asked) == 0 || paused && !behind
}

func (f *fetcher) newRequest(asked []wanted) *kmsg.FetchRequest {
	request := kmsg.NewPtrFetchRequest()
	request.IsolationLevel, request.MaxWaitMillis = f.isolation, int32(fetchWait.Get(f.Options))
	request.MinBytes, request.MaxBytes = int32(fetchLeast.Get(f.Options)), int32(fetchBytes.Get(f.Options))
	share := int32(partitionSize.Get(f.Options))
	topicAt := map[string]int{}
	for _, w := range asked {
		at, listed := topicAt[w.id.topic]
		if !listed {
			at, topicAt[w.id.topic] = len(request.Topics), len(request.Topics)
			request.Topics = append(request.Topics, kmsg.FetchRequestTopic{Topic: w.id.topic, TopicID: w.TopicID})
		}
		each := kmsg.NewFetchRequestTopicPartition()
		each.Partition, each.FetchOffset, each.CurrentLeaderEpoch, each.PartitionMaxBytes = w.id.index, w.offset, w.leaderEpoch, share
		request.Topics[at].Partitions = append(request.Topics[at].Partitions, each)
	}
	return request
}

// fetch makes one request, and returns an error only if the job must fail.
func (f *fetcher) fetch(request *kmsg.FetchRequest, asked []wanted) error {
	began := time.Now()
	answers, requestErr := f.send(request)
	var failed []string
	changed := false
	for _, w := range asked {
		answer, err := answerFor(w, answers, requestErr)
		if errors.Is(err, kerr.OffsetOutOfRange) {
			if err = f.reset(w); err != nil {
				return err
			}
			changed = true
			continue
		}
		if err == nil {
			var news bool
			news, err = f.accept(w, answer)
			changed = changed || news
		}
		if err != nil {
			if failed = append(failed, w.id.topic); !mayPass(err) || w.noteFailure(began) > f.client.timeout {
				return f.client.failure("reading "+w.id.String(), err)
			}
		}
	}
	if changed {
		f.scan.Wake()
	}
	if len(failed) > 0 {
		f.findLeaders(failed)
	}
	return nil
}

// answerKey names a topic as the response does: by its ID in later versions, else by its name.
type answerKey struct {
	partitionID
	topicID [16]byte
}

func (f *fetcher) send(request *kmsg.FetchRequest) (map[answerKey]*kmsg.FetchResponseTopicPartition, error) {
	if f.broker < 0 {
		return nil, kerr.LeaderNotAvailable
	}
	ctx, cancel := context.WithTimeout(f.ctx, f.client.timeout+time.Duration(request.MaxWaitMillis)*time.Millisecond)
	defer cancel()
	response, err := request.RequestWith(ctx, f.client.Broker(int(f.broker)))
	if _, refused := errors.AsType[*kerr.Error](err); err != nil && !refused {
		return nil, connector.Transient(err) // The brokers were reached before, so the settings are right.
	} else if err != nil {
		return nil, err
	}
	answers := map[answerKey]*kmsg.FetchResponseTopicPartition{}
	for _, topic := range response.Topics {
		for i, each := range topic.Partitions {
			answers[answerKey{partitionID{topic.Topic, each.Partition}, topic.TopicID}] = &topic.Partitions[i]
		}
	}
	return answers, kerr.ErrorForCode(response.ErrorCode)
}

func answerFor(w wanted, answers map[answerKey]*kmsg.FetchResponseTopicPartition, requestErr error) (*kmsg.FetchResponseTopicPartition, error) {
	if requestErr != nil {
		return nil, requestErr
	}
	answer := cmp.Or(answers[answerKey{partitionID{index: w.id.index}, w.TopicID}], answers[answerKey{partitionID: w.id}])
	if answer == nil { // A broker that is throttling the client answers nothing.
		return nil, kerr.ThrottlingQuotaExceeded
	}
	return answer, kerr.ErrorForCode(answer.ErrorCode)
}

// accept queues a response's batches, and reports whether Read now has something else to say.
func (f *fetcher) accept(w wanted, answer *kmsg.FetchResponseTopicPartition) (changed bool, err error) {
	batches, next, err := splitBatches(answer, w.offset)
	if err != nil {
		return false, err
	}
	end := answer.HighWatermark
	if f.isolation == 1 {
		end = answer.LastStableOffset
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if w.closed || w.fetchAt != w.offset { // A new leader's fetcher has come first.
		return false, nil
	}
	for _, b := range batches {
		if b.FirstOffset < w.Stop {
			w.queue, w.queuedBytes = append(w.queue, b), w.queuedBytes+len(b.raw)
		}
	}
	if changed = w.atEnd != (next >= end); next > w.offset {
		w.served, changed = time.Now(), true
	}
	w.fetchAt, w.atEnd, w.failing, w.followsStart = next, next >= end, time.Time{}, false
	return changed, nil
}

// noteFailure returns how long the partition has been out of reach.
func (p *partition) noteFailure(began time.Time) time.Duration {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.atEnd = false; p.failing.IsZero() {
		p.failing = began
	}
	return time.Since(p.failing)
}

func (f *fetcher) findLeaders(topics []string) {
	ctx, cancel := context.WithTimeout(f.ctx, f.client.timeout)
	defer cancel()
	sleep(ctx, retryPause)
	slices.Sort(topics)
	// If this fails, so will the next fetch, which keeps the time.
	if described, err := f.client.describe(ctx, slices.Compact(topics), false); err == nil {
		f.assignLeaders(described)
	}
}

// reset moves a partition whose offset the broker does not have, if the options allow it.
func (f *fetcher) reset(w wanted) error {
	f.mu.Lock()
	policy, quietly, queued := offsetReset.Get(f.Options), w.followsStart, len(w.queue) > 0
	f.mu.Unlock()
	if queued { // The position may move only when all before it has been read.
		sleep(f.ctx, pausedPoll)
		return nil
	}
	timestamp := int64(earliestTime)
	if policy == "latest" && !quietly {
		timestamp = latestTime
	}
	found, err := f.listOffsets(f.ctx, []partitionID{w.id}, timestamp)
	if err != nil {
		return err
	}
	if !quietly && policy == "none" {
		return fmt.Errorf("%s has no offset %d, so records may have been deleted unread (it starts at %d); "+
			"set '%s' to 'earliest' or 'latest' to go on from there", w.id, w.offset, found[w.id], offsetReset.Key())
	} else if !quietly {
		f.scan.Notify(fmt.Sprintf("%s has no offset %d; going on from %d", w.id, w.offset, found[w.id]))
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if w.fetchAt == w.offset {
		w.fetchAt, w.Offset, w.atEnd = found[w.id], found[w.id], false
	}
	return nil
}
