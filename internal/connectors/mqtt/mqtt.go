// Package mqtt subscribes and publishes to an MQTT 3.1.1 broker.
package mqtt

import (
	"context"
	"crypto/rand"
	"crypto/tls"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"time"

	paho "github.com/eclipse/paho.mqtt.golang"
	"github.com/eclipse/paho.mqtt.golang/packets"

	"github.com/runnel-sql/runnel/connector"
	"github.com/runnel-sql/runnel/internal/connectors/message"
	"github.com/runnel-sql/runnel/internal/connectors/tlsfiles"
	"github.com/runnel-sql/runnel/option"
	"github.com/runnel-sql/runnel/types"
)

const (
	topicKey = "topic"
	// farewellMillis is how long a disconnection may take.
	farewellMillis = 1000
)

var (
	broker = option.New("url", "URL", parseBroker).Required().Secret().
		Doc("The broker: mqtt://HOST[:PORT], or mqtts:// for TLS, or ws:// or wss://.")
	topics = option.List("topic").Required().
		Doc("For reading, topics or filters with + and #, separated by semicolons. For writing, a topic.")
	format   = option.String("format").Required().Doc("The format of the messages.")
	quality  = option.Int("qos", 0, 2).Default("1").Doc("The quality of service. With 0, messages may be lost.")
	username = option.String("username").Doc("The name to log in with.")
	password = option.String("password").Secret().Doc("The password to log in with.")
	clientID = option.String("client-id").Doc("The name of the client and its session. By default the job makes one up and keeps it.")
	timeout  = option.Duration("timeout").Default("30 s").Doc("How long the broker may take to answer before the job fails.")
	retain   = option.Bool("sink.retain").Default("false").Doc("Whether the broker keeps each topic's last message for later subscribers.")
)

// Connector is the `mqtt` connector.
var Connector = &connector.Connector{
	Name:       "mqtt",
	Doc:        "Subscribes and publishes to an MQTT broker, at least once.",
	Options:    slices.Concat(option.Spec{broker, topics, format, quality, username, password, clientID, timeout, retain}, tlsfiles.Options),
	FormatKeys: []string{format.Key()}, IdentityKeys: []string{topics.Key()},
	Columns: func(_ context.Context, table *connector.Table) ([]types.Field, error) {
		return message.Columns(table, format.Key())
	},
	Source: newSource,
	Sink:   newSink,
}

func parseBroker(text string) (*url.URL, error) {
	u, err := url.Parse(text)
	if err != nil || u.Hostname() == "" {
		return nil, errors.New("expected mqtt://HOST[:PORT]")
	}
	if u.User != nil {
		return nil, errors.New("give the login in the options 'username' and 'password'")
	}
	port, known := map[string]string{"mqtt": ":1883", "tcp": ":1883", "mqtts": ":8883", "ssl": ":8883", "ws": "", "wss": ""}[u.Scheme]
	if !known {
		return nil, errors.New("expected the scheme mqtt, mqtts, tcp, ssl, ws or wss")
	}
	if u.Port() == "" {
		u.Host += port
	}
	return u, nil
}

// definition is what the source and the sink both know of a table.
type definition struct {
	options option.Values
	codec   message.Codec
	broker  *url.URL
	filters []string
	quality byte
	timeout time.Duration
}

func define(table *connector.Table, reading bool) (definition, error) {
	values := table.Options
	d := definition{
		values, message.NewCodec(table, format.Key(), table.Columns), broker.Get(values), topics.Get(values),
		byte(quality.Get(values)), timeout.Get(values),
	}
	switch {
	case len(d.filters) == 0 || slices.ContainsFunc(d.filters, func(filter string) bool { return !validFilter(filter) }):
		return d, topics.Errorf("expected topics in which + stands for a whole level, and # for the last ones")
	case d.timeout <= 0:
		return d, timeout.Errorf("expected a duration above zero")
	case tlsfiles.Given(values) && !slices.Contains([]string{"mqtts", "ssl", "wss"}, d.broker.Scheme):
		return d, broker.Errorf("the 'tls.*' options need mqtts:// or wss://")
	}
	return d, d.codec.Check(reading)
}

// clientOptions are for a client that does not reconnect: the job restarts instead.
func (d definition) clientOptions(id string) (*paho.ClientOptions, error) {
	config, err := tlsfiles.Client(d.options)
	return paho.NewClientOptions().AddBroker(d.broker.String()).SetTLSConfig(config).SetProtocolVersion(4).SetClientID(id).
		SetUsername(username.Get(d.options)).SetPassword(password.Get(d.options)).
		SetAutoReconnect(false).SetConnectTimeout(d.timeout).SetWriteTimeout(d.timeout).SetPingTimeout(d.timeout), err
}

// randomID is as long as every broker must accept.
func randomID() string { return "runnel" + rand.Text()[:17] }

func (d definition) await(ctx context.Context, doing string, token paho.Token) error {
	select {
	case <-token.Done():
	default:
		select {
		case <-token.Done():
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(d.timeout):
			return d.failure(doing, fmt.Errorf("no answer in %s", d.timeout))
		}
	}
	if err := token.Error(); err != nil {
		return d.failure(doing, err)
	}
	return nil
}

func (d definition) failure(doing string, cause error) error {
	err := fmt.Errorf("mqtt at %s: %s: %w", d.broker.Host, doing, cause)
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](cause)
	refusals := []error{
		packets.ErrorRefusedBadProtocolVersion, packets.ErrorRefusedIDRejected,
		packets.ErrorRefusedBadUsernameOrPassword, packets.ErrorRefusedNotAuthorised,
	}
	if untrusted || slices.ContainsFunc(refusals, func(refusal error) bool { return errors.Is(cause, refusal) }) {
		return err
	}
	return connector.Transient(err)
}
