package http

import (
	"bytes"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"time"

	"golang.org/x/net/http/httpguts"

	"github.com/runnel-sql/runnel/connector"
	"github.com/runnel-sql/runnel/internal/connectors/direct"
	"github.com/runnel-sql/runnel/internal/connectors/message"
	"github.com/runnel-sql/runnel/internal/connectors/tlsfiles"
	"github.com/runnel-sql/runnel/option"
	"github.com/runnel-sql/runnel/vector"
)

const (
	firstRetryPause = 100 * time.Millisecond
	// drainedBytes is how much of an answer is read so that its connection can be used again.
	drainedBytes = 64 << 10
)

var (
	target     = option.New("url", "URL", parseTarget).Secret().Doc("Where the sink sends its requests.")
	method     = option.Enum("method", http.MethodPost, http.MethodPut, http.MethodPatch).Default(http.MethodPost).Doc("The sink's method.")
	headers    = option.New("headers.*", "string", parseHeaderValue).Secret().Doc("A header that the sink sends.")
	maxRetries = option.Int("sink.max-retries", 0, 20).Default("3").Doc("How often a request is tried again before the job fails.")
	batchRows  = option.Int("sink.batch.max-rows", 1, 1<<20).Default("1").
			Doc("How many rows a request may hold, one on each line. No row waits for others.")
)

func parseTarget(text string) (*url.URL, error) {
	u, err := url.Parse(text)
	if err != nil || u.Hostname() == "" || u.Scheme != "http" && u.Scheme != "https" {
		return nil, errors.New("expected http://HOST/PATH or https://HOST/PATH")
	}
	return u, nil
}

func parseHeaderValue(text string) (string, error) {
	if !httpguts.ValidHeaderFieldValue(text) {
		return "", errors.New("expected text with no line breaks or control characters")
	}
	return text, nil
}

type sink struct {
	options   option.Values
	codec     message.Codec
	target    *url.URL
	header    http.Header
	batchRows int
}

func newSink(table *connector.Table) (connector.Sink, error) {
	codec, err := newCodec(table, false)
	s := &sink{table.Options, codec, target.Get(table.Options), http.Header{}, int(batchRows.Get(table.Options))}
	switch {
	case err != nil:
		return nil, err
	case s.target == nil:
		return nil, errors.New("the option 'url' is required for writing")
	case s.batchRows > 1 && !hasLines(codec):
		return nil, batchRows.Errorf("the format '%s' has one row in a request", codec.Name)
	case tlsfiles.Given(s.options) && s.target.Scheme != "https":
		return nil, target.Errorf("the 'tls.*' options need https://")
	}
	s.header.Set("Content-Type", s.contentType())
	if secret := token.Get(s.options); secret != "" {
		s.header.Set("Authorization", "Bearer "+secret)
	}
	for name, value := range headers.All(s.options) {
		if !httpguts.ValidHeaderFieldName(name) {
			return nil, &option.Error{Key: "headers." + name, Message: fmt.Sprintf("'%s' cannot be the name of a header", name)}
		}
		s.header.Set(name, value)
	}
	return s, nil
}

func (s *sink) contentType() string {
	switch {
	case !hasLines(s.codec):
		return "application/octet-stream"
	case s.codec.Name == "csv":
		return "text/csv"
	case s.batchRows > 1:
		return "application/x-ndjson"
	}
	return "application/json"
}

func (s *sink) Accepts() connector.Changes { return s.codec.Changes }
func (s *sink) ExactlyOnce() bool          { return false }

func (s *sink) Open(_ context.Context, load connector.Load) (connector.Writing, error) {
	config, err := tlsfiles.Client(s.options)
	if err != nil {
		return nil, err
	}
	w := &writing{sink: s, client: &http.Client{
		Transport: &http.Transport{Proxy: http.ProxyFromEnvironment, TLSClientConfig: config, MaxIdleConnsPerHost: load.Writers},
		Timeout:   timeout.Get(s.options),
		// Following a redirect could drop the body, or take the rows and the headers elsewhere.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
	w.Writing = func(int) (connector.Writer, error) {
		encoder, err := s.codec.Encoder()
		return direct.Writer(func(ctx context.Context, b *vector.Batch, reject connector.Reject) error {
			return w.write(ctx, encoder, b, reject)
		}), err
	}
	return w, nil
}

type writing struct {
	direct.Writing
	*sink
	client *http.Client
}

func (w *writing) Close() error {
	w.client.CloseIdleConnections()
	return nil
}

func (w *writing) write(ctx context.Context, encoder connector.Encoder, b *vector.Batch, reject connector.Reject) error {
	var rows [][]byte
	for row := range b.Len {
		encoded, err := encoder.Encode(nil, b, row)
		if err == nil {
			rows = append(rows, encoded)
		} else if err := message.RejectRow(err, reject); err != nil {
			return err
		}
	}
	for some := range slices.Chunk(rows, w.batchRows) {
		if err := w.deliver(ctx, some, reject); err != nil {
			return err
		}
	}
	return nil
}

// deliver halves a request that the server refuses for its content, to find the rows at fault.
func (w *writing) deliver(ctx context.Context, rows [][]byte, reject connector.Reject) error {
	body := bytes.Join(rows, []byte("\n"))
	if w.batchRows > 1 {
		body = append(body, '\n')
	}
	err := w.postWithRetries(ctx, body)
	bad, refused := errors.AsType[*connector.BadRecord](err)
	switch {
	case !refused:
		return err
	case len(rows) == 1:
		if bad.Raw = rows[0]; hasLines(w.codec) {
			bad.Value = string(rows[0])
		}
		return reject(bad)
	}
	if err := w.deliver(ctx, rows[:len(rows)/2], reject); err != nil {
		return err
	}
	return w.deliver(ctx, rows[len(rows)/2:], reject)
}

func (w *writing) postWithRetries(ctx context.Context, body []byte) error {
	for try, pause := int64(0), firstRetryPause; ; try, pause = try+1, pause*2 {
		asked, err := w.post(ctx, body)
		if !connector.IsTransient(err) || try == maxRetries.Get(w.options) {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(min(max(pause, asked), w.client.Timeout)):
		}
	}
}

// post also returns the pause that the server asks for. Its errors show only the URL's host, since the rest may be secret.
func (w *writing) post(ctx context.Context, body []byte) (pause time.Duration, err error) {
	request, err := http.NewRequestWithContext(ctx, method.Get(w.options), w.target.String(), bytes.NewReader(body))
	var response *http.Response
	if err == nil {
		request.Header, request.Host = w.header, w.header.Get("Host")
		response, err = w.client.Do(request)
	}
	if err != nil {
		if withURL, ok := errors.AsType[*url.Error](err); ok {
			err = withURL.Err
		}
		err = fmt.Errorf("posting to %s: %w", w.target.Host, err)
		if _, untrusted := errors.AsType[*tls.CertificateVerificationError](err); untrusted {
			return 0, err
		}
		return 0, connector.Transient(err)
	}
	_, _ = io.CopyN(io.Discard, response.Body, drainedBytes)
	_ = response.Body.Close()
	seconds, _ := strconv.ParseUint(response.Header.Get("Retry-After"), 10, 31)
	return time.Duration(seconds) * time.Second, w.judge(response.StatusCode)
}

func (w *writing) judge(status int) error {
	if status/100 == 2 {
		return nil
	}
	err := fmt.Errorf("%s answered %d %s", w.target.Host, status, http.StatusText(status))
	switch {
	case status == http.StatusRequestTimeout, status == http.StatusTooManyRequests, status >= 500:
		return connector.Transient(err)
	case status == http.StatusBadRequest, status == http.StatusConflict,
		status == http.StatusRequestEntityTooLarge, status == http.StatusUnprocessableEntity:
		return &connector.BadRecord{Cause: err}
	}
	return err
}
