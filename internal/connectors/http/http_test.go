package http

import (
	"crypto/tls"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/runnel-sql/runnel/connector"
	ct "github.com/runnel-sql/runnel/internal/connectors/connectortest"
	"github.com/runnel-sql/runnel/internal/connectors/inbox"
	"github.com/runnel-sql/runnel/types"
)

var idOnly = []types.Field{ct.Field("id", types.Int)}

func tableOf(t *testing.T, options ...string) *connector.Table {
	return ct.Table(t, Connector, idOnly, append([]string{"format", "json", "token", "the-token"}, options...)...)
}

// serve starts a source on a free port, and returns its URL.
func serve(t *testing.T, dir string, options ...string) (r *ct.Reader, url string) {
	scan := connector.Scan{Columns: idOnly, Metadata: inbox.Metadata("path")[:1], Dir: dir}
	scan.Notify = func(note string) { url = strings.TrimPrefix(note, "listening on ") }
	r, err := ct.Read(t, Connector, tableOf(t, append(options, "listen", "0")...), scan, nil)
	ct.Check(t, err)
	return r, url
}

func TestSourceKeepsExactlyWhatItAccepts(t *testing.T) {
	dir := t.TempDir()
	r, url := serve(t, dir, "path", "/in", "max-body-size", "100")
	if !strings.HasPrefix(url, "http://127.0.0.1:") {
		t.Fatalf("listening on %s", url)
	}
	for _, test := range []struct {
		method, path, header, body string
		status                     int
		answer                     string
	}{
		{"POST", "", "", `{"id":1}`, 204, ""},
		{"POST", "/a", "", `[{"id":2}, {"id":3}]`, 204, ""},
		{"PUT", "", "", "{\"id\":4}\n{\"id\":5}\n", 204, ""},
		{"POST", "", "", "{\"id\":6}\n{\"id\":\"x\"}", 400, "body:2: field id"},
		{"POST", "", "", `[{"id":6}`, 400, "body"},
		{"POST", "", "", `{"id":6}` + strings.Repeat(" ", 100), 413, "max-body-size"},
		{"POST", "", "Authorization:Bearer wrong", `{"id":6}`, 401, "Bearer TOKEN"},
		{"POST", "", "Authorization:", `{"id":6}`, 401, ""},
		{"POST", "", "Sec-Fetch-Site:cross-site", `{"id":6}`, 403, ""},
		{"POST", "", "Content-Encoding:gzip", `{"id":6}`, 415, ""},
		{"POST", "valid", "", `{"id":6}`, 404, ""},
		{"GET", "", "", "", 405, ""},
	} {
		request, err := http.NewRequestWithContext(t.Context(), test.method, url+test.path, strings.NewReader(test.body))
		ct.Check(t, err)
		request.Header.Set("Authorization", "Bearer the-token")
		if name, value, given := strings.Cut(test.header, ":"); given {
			request.Header.Set(name, value)
		}
		response, err := http.DefaultClient.Do(request)
		ct.Check(t, err)
		answer, err := io.ReadAll(response.Body)
		ct.Check(t, errors.Join(err, response.Body.Close()))
		if response.StatusCode != test.status || !strings.Contains(string(answer), test.answer) {
			t.Errorf("%+v: got %d %s", test, response.StatusCode, answer)
		}
	}
	for range 2 { // The second time they come from the log.
		rows, err := r.CatchUp()
		ct.Check(t, errors.Join(err, r.Close()))
		ct.WantRows(t, rows, "1|/in", "2|/in/a", "3|/in/a", "4|/in", "5|/in")
		r, _ = serve(t, dir)
	}
}

func TestSinkToSourceOverMutualTLS(t *testing.T) {
	id := ct.NewIdentity(t, "127.0.0.1")
	certificate := ct.File(t, id.CertificatePEM)
	files := []string{"format", "csv", "tls.ca-file", certificate, "tls.certificate-file", certificate, "tls.key-file", ct.File(t, id.KeyPEM)}
	r, url := serve(t, "", files...)
	rows := ct.Batch(t, idOnly, `{"id":1}`, `{"id":2}`, `{"id":3}`)
	ct.Check(t, ct.WriteAll(t.Context(), Connector, tableOf(t, append(files, "url", url, batchRows.Key(), "2")...), connector.Load{}, rows))
	got, err := r.CatchUp()
	ct.Check(t, err)
	ct.WantRows(t, got, "1|/", "2|/", "3|/")
	err = ct.WriteAll(t.Context(), Connector, tableOf(t, "url", url), connector.Load{}, rows)
	if _, untrusted := errors.AsType[*tls.CertificateVerificationError](err); !untrusted || connector.IsTransient(err) {
		t.Errorf("an unknown certificate gave %v", err)
	}
}

func TestSinkFindsTheRowThatIsRefusedAndRetriesTheRest(t *testing.T) {
	var taken, refused []string
	busy := true
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		switch body, _ := io.ReadAll(request.Body); {
		case busy:
			busy = false
			w.WriteHeader(http.StatusServiceUnavailable)
		case strings.Contains(string(body), "2") || request.Header.Get("X-Key") != "k":
			w.WriteHeader(http.StatusUnprocessableEntity)
		default:
			taken = append(taken, strings.Fields(string(body))...)
		}
	}))
	defer server.Close()
	s, err := Connector.Sink(tableOf(t, "url", server.URL, "headers.X-Key", "k", batchRows.Key(), "10"))
	ct.Check(t, err)
	o, err := ct.Open(t.Context(), s, connector.Load{})
	ct.Check(t, err)
	o.Reject = func(bad *connector.BadRecord) error { refused = append(refused, string(bad.Raw)); return nil }
	ct.Check(t, errors.Join(o.Publish(ct.Batch(t, idOnly, `{"id":1}`, `{"id":2}`, `{"id":3}`, `{"id":4}`)), o.Close()))
	if !slices.Equal(taken, []string{`{"id":1}`, `{"id":3}`, `{"id":4}`}) || !slices.Equal(refused, []string{`{"id":2}`}) {
		t.Errorf("taken %q, refused %q", taken, refused)
	}
}

func TestSinkFailuresShowNoSecret(t *testing.T) {
	const hangUp = 0
	for status, passing := range map[int]bool{hangUp: true, 500: true, 429: true, 401: false, 302: false} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			if status == hangUp {
				panic(http.ErrAbortHandler)
			}
			w.Header().Set("Location", "/elsewhere")
			w.WriteHeader(status)
		}))
		table := tableOf(t, "url", server.URL+"/hook/secret", maxRetries.Key(), "0")
		err := ct.WriteAll(t.Context(), Connector, table, connector.Load{}, ct.Batch(t, idOnly, `{}`))
		if err == nil || connector.IsTransient(err) != passing || strings.Contains(err.Error(), "secret") {
			t.Errorf("status %d gave %v", status, err)
		}
		server.Close()
	}
}

func TestRefusals(t *testing.T) {
	_, err := Connector.Source(tableOf(t, "token", ""))
	ct.WantError(t, err, "needs a 'token'")
	_, err = Connector.Source(tableOf(t, "url", "http://127.0.0.1/"))
	ct.WantError(t, err, "does not fetch")
	_, err = Connector.Sink(tableOf(t))
	ct.WantError(t, err, "'url' is required")
}
