package http

import (
	"cmp"
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/runnel-sql/runnel/connector"
	"github.com/runnel-sql/runnel/internal/connectors/inbox"
	"github.com/runnel-sql/runnel/internal/connectors/message"
	"github.com/runnel-sql/runnel/internal/connectors/tlsfiles"
	"github.com/runnel-sql/runnel/option"
	"github.com/runnel-sql/runnel/types"
	"github.com/runnel-sql/runnel/vector"
)

const (
	// bodiesBytes bounds the bodies that are held at once; further requests wait.
	bodiesBytes    = 256 << 20
	maxBodies      = 256
	maxHeaderBytes = 64 << 10
	farewell       = time.Second
)

var (
	listen = option.New("listen", "address", parseAddress).Default("127.0.0.1:8080").
		Doc("Where the source listens: PORT, on loopback, or HOST:PORT.")
	pathOption     = option.String("path").Default("/").Doc("The source takes requests for this path and those below it.")
	authentication = option.Enum("auth", "token", "none").Default("token").Doc("Whether the source asks for the token.")
	maxBody        = option.Size("max-body-size").Default("1mb").Doc("The largest body that the source takes, up to 64 MiB.")
)

// parseAddress takes a missing host for loopback; all interfaces must be asked for as 0.0.0.0.
func parseAddress(text string) (string, error) {
	if !strings.Contains(text, ":") {
		text = ":" + text
	}
	host, port, err := net.SplitHostPort(text)
	if _, portErr := strconv.ParseUint(port, 10, 16); err != nil || portErr != nil {
		return "", errors.New("expected PORT or HOST:PORT")
	}
	return net.JoinHostPort(cmp.Or(host, "127.0.0.1"), port), nil
}

type source struct {
	options option.Values
	codec   message.Codec
}

func newSource(table *connector.Table) (connector.Source, error) {
	values := table.Options
	switch asks, size := authentication.Get(values) == "token", maxBody.Get(values); {
	case target.Get(values) != nil && len(values[listen.Key()]) == 0:
		return nil, target.Errorf("it is for writing; the source does not fetch, but takes what is posted to the address in '%s'", listen.Key())
	case asks && token.Get(values) == "":
		return nil, errors.New("the source needs a 'token', such as '${INGEST_TOKEN}', or else 'auth' = 'none'")
	case !strings.HasPrefix(pathOption.Get(values), "/"):
		return nil, pathOption.Errorf("expected a path that starts with /")
	case size < 1 || size > 64<<20:
		return nil, maxBody.Errorf("expected a size from 1 byte to 64 MiB")
	}
	codec, err := newCodec(table, true)
	return source{values, codec}, err
}

func (source) Bounded() bool                { return false }
func (s source) Changes() connector.Changes { return s.codec.Changes }
func (source) Metadata() []types.Field      { return inbox.Metadata("path") }

func (s source) Open(ctx context.Context, scan connector.Scan) (connector.Reading, error) {
	decoders, err := message.NewPool(func() (connector.Decoder, error) { return newBodyDecoder(s.codec, scan) })
	if err != nil {
		return nil, err
	}
	return inbox.Open(ctx, "http", scan, decoders, func(in *inbox.Inbox) (func(), error) {
		r := &receiver{
			in: in, decoders: decoders, columns: types.TypesOf(scan.Columns), path: strings.TrimSuffix(pathOption.Get(s.options), "/"),
			open: authentication.Get(s.options) == "none", token: sha256.Sum256([]byte(token.Get(s.options))),
			maxBody: maxBody.Get(s.options), timeout: timeout.Get(s.options),
		}
		r.slots = make(chan struct{}, min(bodiesBytes/r.maxBody, maxBodies))
		return s.serve(ctx, r, scan.Notify)
	})
}

func (s source) serve(ctx context.Context, r *receiver, notify func(string)) (stop func(), err error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", listen.Get(s.options))
	if err != nil {
		return nil, listen.Errorf("%v", err)
	}
	scheme := "http"
	if tlsfiles.Given(s.options) {
		config, err := tlsfiles.Server(s.options)
		if err != nil {
			return nil, errors.Join(err, listener.Close())
		}
		scheme, listener = "https", tls.NewListener(listener, config)
	}
	server := &http.Server{
		// Without this, any web page that the user opens could post to a source that asks for no token.
		Handler:     http.NewCrossOriginProtection().Handler(r),
		ReadTimeout: r.timeout, WriteTimeout: 2 * r.timeout, MaxHeaderBytes: maxHeaderBytes, ErrorLog: log.New(io.Discard, "", 0),
	}
	served := make(chan struct{})
	go func() {
		defer close(served)
		r.in.Fail(connector.Transient(server.Serve(listener)))
	}()
	notify(fmt.Sprintf("listening on %s://%s%s", scheme, listener.Addr(), pathOption.Get(s.options)))
	return func() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), farewell)
		defer cancel()
		if server.Shutdown(ctx) != nil {
			_ = server.Close() // The requests that remain have not been acknowledged.
		}
		<-served
	}, nil
}

// receiver answers a request with success only once its body is in the inbox.
type receiver struct {
	in       *inbox.Inbox
	decoders *message.Pool[connector.Decoder]
	columns  []types.Type
	path     string
	open     bool
	token    [sha256.Size]byte
	maxBody  int64
	timeout  time.Duration
	slots    chan struct{}
}

func (r *receiver) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	switch encoding := request.Header.Get("Content-Encoding"); {
	case !r.admits(request):
		w.Header().Set("WWW-Authenticate", "Bearer")
		http.Error(w, "send the header Authorization: Bearer TOKEN", http.StatusUnauthorized)
	case !strings.HasPrefix(request.URL.Path+"/", r.path+"/") || !utf8.ValidString(request.URL.Path):
		http.NotFound(w, request)
	case request.Method != http.MethodPost && request.Method != http.MethodPut:
		w.Header().Set("Allow", "POST, PUT")
		http.Error(w, "rows are sent with POST", http.StatusMethodNotAllowed)
	case encoding != "" && encoding != "identity":
		http.Error(w, "a compressed body is not supported", http.StatusUnsupportedMediaType)
	default:
		if status, err := r.take(w, request); err != nil {
			http.Error(w, err.Error(), status)
		} else {
			w.WriteHeader(status)
		}
	}
}

func (r *receiver) admits(request *http.Request) bool {
	scheme, given, _ := strings.Cut(request.Header.Get("Authorization"), " ")
	hash := sha256.Sum256([]byte(given))
	return r.open || strings.EqualFold(scheme, "Bearer") && subtle.ConstantTimeCompare(hash[:], r.token[:]) == 1
}

var errUnavailable = errors.New("the job is behind or stopping; send the request again later")

func (r *receiver) take(w http.ResponseWriter, request *http.Request) (status int, err error) {
	ctx, cancel := context.WithTimeout(request.Context(), r.timeout)
	defer cancel()
	select {
	case r.slots <- struct{}{}:
		defer func() { <-r.slots }()
	case <-ctx.Done():
		return http.StatusServiceUnavailable, errUnavailable
	}
	body, err := io.ReadAll(http.MaxBytesReader(w, request.Body, r.maxBody))
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return http.StatusRequestEntityTooLarge, fmt.Errorf("the body is larger than '%s', which is %d bytes", maxBody.Key(), r.maxBody)
	}
	if err == nil {
		err = r.check(body)
	}
	if err != nil {
		return http.StatusBadRequest, err
	}
	if r.in.Add(ctx, inbox.Message{Origin: request.URL.Path, Body: body}) != nil {
		return http.StatusServiceUnavailable, errUnavailable
	}
	return http.StatusNoContent, nil
}

// check tells the sender of a bad record, who can mend it, rather than let it stop the job.
func (r *receiver) check(body []byte) error {
	decoder, err := r.decoders.Get()
	if err != nil {
		return err
	}
	defer r.decoders.Put(decoder)
	return decoder.Decode(body, vector.NewBatch(r.columns), func(bad *connector.BadRecord) error {
		if bad.Tolerated {
			return nil
		}
		return bad
	})
}
