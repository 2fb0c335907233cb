package kafka

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/runnel-sql/runnel/option"
)

// The values of scan.startup.mode and scan.bounded.mode.
const (
	earliestMode  = "earliest-offset"
	latestMode    = "latest-offset"
	groupMode     = "group-offsets"
	timestampMode = "timestamp"
	specificMode  = "specific-offsets"
	unboundedMode = "unbounded"
)

// The timestamps that stand for a partition's ends in a request for offsets.
const (
	earliestTime = -2
	latestTime   = -1
)

const noStop = math.MaxInt64

var (
	starting = newBoundOptions("scan.startup.", "starts", groupMode, earliestMode)
	stopping = newBoundOptions("scan.bounded.", "ends", unboundedMode, groupMode)
)

// boundOptions say where reading starts, or ends.
type boundOptions struct {
	mode      *option.Option[string]
	offsets   *option.Option[map[int32]int64]
	timestamp *option.Option[int64]
}

func newBoundOptions(prefix, verb, usualMode, otherMode string) boundOptions {
	return boundOptions{
		option.Enum(prefix+"mode", usualMode, otherMode, latestMode, timestampMode, specificMode).Default(usualMode).
			Doc("Where reading " + verb + "."),
		option.New(prefix+"specific-offsets", "offsets", parseOffsets).
			Doc("For that mode: `partition:0,offset:42;partition:1,offset:300`."),
		option.Int(prefix+"timestamp-millis", 0, math.MaxInt64).Doc("For the mode timestamp: milliseconds since 1970."),
	}
}

func parseOffsets(text string) (map[int32]int64, error) {
	offsets := map[int32]int64{}
	for pair := range strings.SplitSeq(strings.TrimSuffix(strings.Join(strings.Fields(text), ""), ";"), ";") {
		first, second, _ := strings.Cut(pair, ",offset:")
		first, named := strings.CutPrefix(first, "partition:")
		partition, partitionErr := strconv.ParseUint(first, 10, 31)
		offset, offsetErr := strconv.ParseUint(second, 10, 63)
		if !named || partitionErr != nil || offsetErr != nil {
			return nil, errors.New("expected 'partition:0,offset:42;partition:1,offset:300'")
		}
		offsets[int32(partition)] = int64(offset)
	}
	return offsets, nil
}

func (b boundOptions) check(d *definition) error {
	_, hasOffsets := b.offsets.Lookup(d.Options)
	_, hasTimestamp := b.timestamp.Lookup(d.Options)
	switch mode := b.mode.Get(d.Options); {
	case mode == groupMode && groupID.Get(d.Options) == "":
		return b.mode.Errorf("the mode %s needs '%s'; set that, or another mode such as '%s'", mode, groupID.Key(), b.mode.Info().Choices[1])
	case mode == timestampMode && !hasTimestamp:
		return b.mode.Errorf("the mode %s needs '%s'", mode, b.timestamp.Key())
	case mode == specificMode && !hasOffsets:
		return b.mode.Errorf("the mode %s needs '%s'", mode, b.offsets.Key())
	case mode == specificMode && len(d.topics) != 1:
		return b.mode.Errorf("the mode %s needs a single topic", mode)
	}
	return nil
}

type partitionID struct {
	topic string
	index int32
}

func (id partitionID) String() string { return fmt.Sprintf("%s-%d", id.topic, id.index) }

type offsets map[partitionID]int64

// lacking returns those of ids that have no offset.
func (o offsets) lacking(ids []partitionID) []partitionID {
	return slices.DeleteFunc(slices.Clone(ids), func(id partitionID) bool { _, found := o[id]; return found })
}

// resolve finds the partitions' offsets for a mode. It leaves out those for which the options or the group have none.
func (r *reading) resolve(ctx context.Context, b boundOptions, mode string, ids []partitionID) (offsets, error) {
	found := offsets{}
	switch mode {
	case earliestMode:
		return r.listOffsets(ctx, ids, earliestTime)
	case latestMode:
		return r.listOffsets(ctx, ids, latestTime)
	case groupMode:
		return r.groupOffsets(ctx)
	case timestampMode:
		// The ends come first: a record that arrives between the two requests must not be passed.
		ends, err := r.listOffsets(ctx, ids, latestTime)
		if err != nil {
			return nil, err
		}
		found, err = r.listOffsets(ctx, ids, b.timestamp.Get(r.Options))
		maps.Copy(ends, found)
		return ends, err
	case specificMode:
		for index, offset := range b.offsets.Get(r.Options) {
			found[partitionID{r.topics[0], index}] = offset
		}
	default:
		for _, id := range ids {
			found[id] = noStop
		}
	}
	return found, nil
}

// startOffsets returns where to read partitions that have no stored position.
func (r *reading) startOffsets(ctx context.Context, mode string, ids []partitionID) (offsets, error) {
	found, err := r.resolve(ctx, starting, mode, ids)
	lacking := found.lacking(ids)
	if err != nil || len(lacking) == 0 {
		return found, err
	}
	var others offsets
	switch reset := offsetReset.Get(r.Options); {
	case mode == specificMode && groupID.Get(r.Options) != "":
		if others, err = r.listOffsets(ctx, lacking, earliestTime); err == nil {
			var committed offsets
			committed, err = r.groupOffsets(ctx)
			maps.Copy(others, committed)
		}
	case mode == specificMode, reset == "earliest":
		others, err = r.listOffsets(ctx, lacking, earliestTime)
	case reset == "latest":
		others, err = r.listOffsets(ctx, lacking, latestTime)
	default:
		return nil, fmt.Errorf("the group %s has no offset for %s; set '%s' to 'earliest' or 'latest', or choose a '%s'",
			groupID.Get(r.Options), lacking[0], offsetReset.Key(), starting.mode.Key())
	}
	for _, id := range lacking {
		found[id] = others[id]
	}
	return found, err
}

func (r *reading) stopOffsets(ctx context.Context, ids []partitionID) (offsets, error) {
	mode := stopping.mode.Get(r.Options)
	found, err := r.resolve(ctx, stopping, mode, ids)
	if lacking := found.lacking(ids); err == nil && len(lacking) > 0 {
		err = stopping.mode.Errorf("the mode %s gives no end for %s", mode, lacking[0])
	}
	return found, err
}

func (r *reading) listOffsets(ctx context.Context, ids []partitionID, timestamp int64) (offsets, error) {
	request := kmsg.NewPtrListOffsetsRequest()
	request.IsolationLevel = r.isolation
	for _, id := range ids {
		if last := len(request.Topics) - 1; last < 0 || request.Topics[last].Topic != id.topic {
			request.Topics = append(request.Topics, kmsg.ListOffsetsRequestTopic{Topic: id.topic})
		}
		partition := kmsg.NewListOffsetsRequestTopicPartition()
		partition.Partition, partition.Timestamp = id.index, timestamp
		topic := &request.Topics[len(request.Topics)-1]
		topic.Partitions = append(topic.Partitions, partition)
	}
	found := offsets{}
	return found, r.client.retry(ctx, "listing offsets", func(ctx context.Context) error {
		response, err := request.RequestWith(ctx, r.client)
		if err != nil {
			return err
		}
		for _, topic := range response.Topics {
			for _, partition := range topic.Partitions {
				id := partitionID{topic.Topic, partition.Partition}
				if err := kerr.ErrorForCode(partition.ErrorCode); err != nil {
					return fmt.Errorf("%s: %w", id, err)
				}
				if partition.Offset >= 0 {
					found[id] = partition.Offset
				}
			}
		}
		return nil
	})
}

func (r *reading) groupOffsets(ctx context.Context) (offsets, error) {
	committed, err := r.client.committed(ctx, groupID.Get(r.Options))
	found := offsets{}
	committed.Each(func(each kadm.OffsetResponse) {
		if each.At >= 0 {
			found[partitionID{each.Topic, each.Partition}] = each.At
		}
	})
	return found, err
}

// committed returns a group's offsets, once no transaction is about to change them.
func (c *client) committed(ctx context.Context, group string) (found kadm.OffsetResponses, err error) {
	err = c.retry(ctx, "reading the offsets of group "+group, func(ctx context.Context) error {
		found, err = kadm.NewClient(c.Client).FetchOffsets(kadm.RequireStable(ctx), group)
		if errors.Is(err, kerr.GroupIDNotFound) {
			return nil
		}
		return errors.Join(err, found.Error())
	})
	return found, err
}
