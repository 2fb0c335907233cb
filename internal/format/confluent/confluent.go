// Package confluent is the schema registry: its options, its client, and the framing of messages.
package confluent

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/twmb/franz-go/pkg/sr"

	"github.com/runnel-sql/runnel/connector"
	"github.com/runnel-sql/runnel/option"
)

const (
	requestTimeout = 15 * time.Second
	// A message starts with a zero byte and its schema's ID.
	headerBytes = 5
)

var (
	address = option.New("url", "URLs", parseURLs).Alias("schema-registry.url").Required().Secret().
		Doc("The schema registry's address, or several separated by commas.")
	subject = option.String("subject").Alias("schema-registry.subject").
		Doc("The subject under which the schema is registered. By default it is the topic's name and `-value` or `-key`.")
	userInfo = option.String("basic-auth.user-info").Secret().Doc("The login, as `user:password`.")
	token    = option.String("bearer-auth.token").Secret().Doc("The bearer token.")

	// Options are those of every format that uses the registry.
	Options = option.Spec{
		address, subject, userInfo, token,
		option.Enum("basic-auth.credentials-source", "USER_INFO", "URL").Doc("Accepted for Flink; a login is taken from either place."),
		option.Enum("bearer-auth.credentials-source", "STATIC_TOKEN").Doc("Accepted for Flink."),
	}
)

func parseURLs(text string) (urls []*url.URL, _ error) {
	for each := range strings.SplitSeq(text, ",") {
		parsed, err := url.Parse(strings.TrimSpace(each))
		if err != nil || parsed.Host == "" || parsed.Scheme != "http" && parsed.Scheme != "https" {
			return nil, errors.New("expected an address such as http://localhost:8081")
		}
		urls = append(urls, parsed)
	}
	return urls, nil
}

// Registry is a client of a schema registry.
type Registry struct {
	client  *sr.Client
	host    string
	subject string
}

// Open makes a client, and sends nothing.
func Open(config connector.FormatConfig) (*Registry, error) {
	options := []sr.ClientOpt{sr.HTTPClient(&http.Client{Timeout: requestTimeout})}
	urls, plain := address.Get(config.Options), []string(nil)
	for _, each := range urls {
		if password, has := each.User.Password(); has {
			options = append(options, sr.BasicAuth(each.User.Username(), password))
		}
		each.User = nil
		plain = append(plain, strings.TrimSuffix(each.String(), "/"))
	}
	if user, password, given := strings.Cut(userInfo.Get(config.Options), ":"); given {
		options = append(options, sr.BasicAuth(user, password))
	}
	if bearer, given := token.Lookup(config.Options); given {
		options = append(options, sr.BearerToken(bearer))
	}
	client, err := sr.NewClient(append(options, sr.URLs(plain...))...)
	return &Registry{client, urls[0].Host, cmp.Or(subject.Get(config.Options), config.Subject)}, err
}

// explain marks every failure as passing, but for the registry's own refusals.
func (r *Registry) explain(what string, err error) error {
	if err == nil {
		return nil
	}
	refusal, refused := errors.AsType[*sr.ResponseError](err)
	err = fmt.Errorf("schema registry %s: %s: %w", r.host, what, err)
	if refused && refusal.StatusCode < 500 && refusal.StatusCode != http.StatusTooManyRequests && refusal.StatusCode != http.StatusRequestTimeout {
		return err
	}
	return connector.Transient(err)
}

// Referenced returns the schema that another refers to.
func (r *Registry) Referenced(reference sr.SchemaReference) (sr.Schema, error) {
	found, err := r.client.SchemaByVersion(context.Background(), reference.Subject, reference.Version)
	return found.Schema, r.explain("subject "+reference.Subject, err)
}

func (r *Registry) needSubject() error {
	if r.subject == "" {
		return subject.Errorf("it is needed, as the table has no single topic")
	}
	return nil
}

// Latest returns the subject's newest schema.
func (r *Registry) Latest() (sr.SubjectSchema, error) {
	if err := r.needSubject(); err != nil {
		return sr.SubjectSchema{}, err
	}
	found, err := r.client.SchemaByVersion(context.Background(), r.subject, -1)
	return found, r.explain("subject "+r.subject, err)
}

// Register adds a schema to the subject, unless it is there, and returns the header of its messages.
func (r *Registry) Register(schema sr.Schema) ([]byte, error) {
	if err := r.needSubject(); err != nil {
		return nil, err
	}
	id, err := r.client.RegisterSchema(context.Background(), r.subject, schema, -1, -1)
	return Header(id), r.explain("register the schema under "+r.subject, err)
}

// Header returns the start of the messages of a schema.
func Header(id int) []byte { return binary.BigEndian.AppendUint32([]byte{0}, uint32(id)) }

// Cache holds what Compile makes of each schema that messages name. It is used by one goroutine at a time.
type Cache[T any] struct {
	Registry *Registry
	// Compile fails for a schema that does not suit the table, whose messages are then bad records.
	Compile func(schema sr.Schema) (T, error)
	known   map[uint32]compiled[T]
}

type compiled[T any] struct {
	value T
	err   error
}

// Unframe returns a message's compiled schema and its payload. An error that is the message's
// fault is a *connector.BadRecord.
func (c *Cache[T]) Unframe(message []byte) (schema T, payload []byte, err error) {
	if len(message) < headerBytes || message[0] != 0 {
		return schema, nil, &connector.BadRecord{Cause: errors.New("the message does not start with a schema registry's header")}
	}
	id := binary.BigEndian.Uint32(message[1:])
	known, ok := c.known[id]
	if !ok {
		if known, err = c.fetch(id); err != nil {
			return schema, nil, err
		}
		if c.known == nil {
			c.known = map[uint32]compiled[T]{}
		}
		c.known[id] = known
	}
	if known.err != nil {
		return schema, nil, &connector.BadRecord{Cause: known.err}
	}
	return known.value, message[headerBytes:], nil
}

func (c *Cache[T]) fetch(id uint32) (known compiled[T], _ error) {
	schema, err := c.Registry.client.SchemaByID(context.Background(), int(id))
	refusal, refused := errors.AsType[*sr.ResponseError](err)
	if err = c.Registry.explain(fmt.Sprint("schema ", id), err); refused && refusal.StatusCode == http.StatusNotFound {
		return compiled[T]{err: err}, nil
	} else if err != nil {
		return known, err
	}
	if known.value, err = c.Compile(schema); connector.IsTransient(err) {
		return known, err
	} else if err != nil {
		known.err = fmt.Errorf("schema %d: %w", id, err)
	}
	return known, nil
}

// WalkReferences visits the schemas that a schema refers to, each once and after those that it refers to.
func (r *Registry) WalkReferences(schema sr.Schema, seen map[string]bool, visit func(name string, schema sr.Schema) error) error {
	for _, reference := range schema.References {
		if seen[reference.Name] {
			continue
		}
		seen[reference.Name] = true
		referenced, err := r.Referenced(reference)
		if err == nil {
			err = r.WalkReferences(referenced, seen, visit)
		}
		if err == nil {
			err = visit(reference.Name, referenced)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
