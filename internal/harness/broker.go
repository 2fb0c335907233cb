package harness

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kgo"
)

// Broker is an Apache Kafka on loopback that nothing else uses, so it may be stopped at will.
type Broker struct {
	script, dir string
	port        int
}

// StartBroker starts a broker that keeps its data in dir.
func StartBroker(dir string) (*Broker, error) {
	root, err := Root()
	if err != nil {
		return nil, err
	}
	b := &Broker{script: filepath.Join(root, "scripts", "servers"), dir: dir}
	// The ports are below those of outgoing connections, which could take them while the broker is down.
	for range 100 {
		if b.port = 20_000 + rand.IntN(10_000); isFree(b.port) && isFree(b.port+1) && isFree(b.port+2) {
			if err := b.Start(); err != nil {
				return nil, errors.Join(err, b.Stop())
			}
			return b, nil
		}
	}
	return nil, errors.New("found no three free ports in a row on loopback")
}

func loopback(port int) string { return fmt.Sprint("127.0.0.1:", port) }

func isFree(port int) bool {
	listener, err := net.Listen("tcp", loopback(port))
	return err == nil && listener.Close() == nil
}

// Address is where clients connect.
func (b *Broker) Address() string { return loopback(b.port) }

// Start starts a stopped broker again, with its data.
func (b *Broker) Start() error { return b.do("start") }

// Stop returns once the broker has ended.
func (b *Broker) Stop() error { return b.do("stop") }

func (b *Broker) do(action string) error {
	command := exec.Command(b.script, action, "kafka")
	command.Env = append(os.Environ(), "RUNNEL_SERVERS_DATA="+b.dir, fmt.Sprint("RUNNEL_KAFKA_PORT=", b.port))
	_, err := Output(command)
	return err
}

// Client connects to the broker. It produces each record to the partition that the record names.
func (b *Broker) Client(options ...kgo.Opt) (*kgo.Client, error) {
	return kgo.NewClient(append(options, kgo.SeedBrokers(b.Address()),
		kgo.RecordPartitioner(kgo.ManualPartitioner()), kgo.UnknownTopicRetries(-1))...)
}

// CreateTopics makes topics with as many partitions each.
func (b *Broker) CreateTopics(ctx context.Context, partitions int32, topics ...string) error {
	client, err := b.Client()
	if err != nil {
		return err
	}
	defer client.Close()
	created, err := kadm.NewClient(client).CreateTopics(ctx, partitions, 1, nil, topics...)
	return errors.Join(err, created.Error())
}

// Table returns the options of a table on a topic, which is read from its start.
func (b *Broker) Table(topic string) string {
	return fmt.Sprintf("'connector' = 'kafka', 'topic' = '%s', 'properties.bootstrap.servers' = '%s', 'scan.startup.mode' = 'earliest-offset'",
		topic, b.Address())
}
