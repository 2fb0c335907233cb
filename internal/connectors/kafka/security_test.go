package kafka

import (
	"bytes"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/pavlo-v-chernykh/keystore-go/v4"
	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/youmark/pkcs8"
	"software.sslmate.com/src/go-pkcs12"

	"github.com/runnel-sql/runnel/connector"
	ct "github.com/runnel-sql/runnel/internal/connectors/connectortest"
	"github.com/runnel-sql/runnel/option"
)

func javaStore(t *testing.T, id ct.Identity, password []byte) []byte {
	key, _ := pem.Decode(id.KeyPEM)
	certificate := keystore.Certificate{Type: "X509", Content: id.Leaf.Raw}
	store := keystore.New()
	var content bytes.Buffer
	ct.Check(t, errors.Join(
		store.SetTrustedCertificateEntry("ca", keystore.TrustedCertificateEntry{Certificate: certificate}),
		store.SetPrivateKeyEntry("me", keystore.PrivateKeyEntry{PrivateKey: key.Bytes, CertificateChain: []keystore.Certificate{certificate}}, password),
		store.Store(&content, password)))
	return content.Bytes()
}

func TestMutualTLSWithEachKindOfStore(t *testing.T) {
	t.Parallel()
	id := ct.NewIdentity(t, "127.0.0.2") // Not the broker's address.
	f := &fixture{T: t, topic: "t", address: fakeCluster(t, kfake.TLS(id.Mutual)).ListenAddrs()[0]}
	const password = "store-secret"
	trusted, err := pkcs12.Modern.EncodeTrustStore([]*x509.Certificate{id.Leaf}, password)
	ct.Check(t, err)
	own, err := pkcs12.Modern.Encode(id.PrivateKey, id.Leaf, nil, password)
	ct.Check(t, err)
	encrypted, err := pkcs8.MarshalPrivateKey(id.PrivateKey, []byte(password), nil)
	ct.Check(t, err)
	oneLine := func(text []byte) string { return strings.ReplaceAll(string(text), "\n", " ") }
	files := func(kind string, trusted, own []byte) []string {
		return []string{
			"truststore.type=" + kind, "truststore.location=" + ct.File(t, trusted), "truststore.password=" + password,
			"keystore.type=" + kind, "keystore.location=" + ct.File(t, own), "keystore.password=" + password, "key.password=" + password,
		}
	}
	jks, anyHost := javaStore(t, id, []byte(password)), "endpoint.identification.algorithm="
	for i, test := range []struct {
		options []string
		want    string
	}{
		{append(files("JKS", jks, jks), anyHost), ""},
		{append(files("JKS", trusted, own), anyHost), ""},
		{append(files("PEM", id.CertificatePEM, appendPEM(id.CertificatePEM, "ENCRYPTED PRIVATE KEY", encrypted)), anyHost), ""},
		{[]string{anyHost, "truststore.certificates=" + oneLine(id.CertificatePEM), "keystore.key=" + oneLine(id.KeyPEM), "keystore.certificate.chain=" + oneLine(id.CertificatePEM)}, ""},
		{files("JKS", jks, jks), "not 127.0.0.1"},
		{[]string{anyHost}, "unknown authority"},
		{append(files("PKCS12", trusted, own), "keystore.password=wrong"), "the client's key cannot be read"},
	} {
		options := []string{protocol.Key() + "=SSL", "sink.delivery-guarantee=none"}
		for _, each := range test.options {
			options = append(options, "properties.ssl."+each)
		}
		_, err := f.open(t.Context(), f.newLoad(), options...)
		if (err == nil) != (test.want == "") || err != nil && (!strings.Contains(err.Error(), test.want) || connector.IsTransient(err)) {
			t.Errorf("case %d: got error %v, want %q", i, err, test.want)
		}
	}
}

func TestOAuthSendsTheTokenAndExtensions(t *testing.T) {
	issuer := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		user, secret, _ := r.BasicAuth()
		w.Header().Set("Content-Type", "application/json")
		_, _ = fmt.Fprintf(w, `{"access_token":"%s.%s.%s"}`, user, secret, r.FormValue("scope"))
	}))
	defer issuer.Close()
	for _, endpoint := range []string{issuer.URL, "file://" + ct.File(t, []byte("me.s3.all\n"))} {
		values := option.Values{
			protocol.Key(): "SASL_SSL", mechanism.Key(): "OAUTHBEARER", tokenEndpoint.Key(): endpoint,
			loginOption.Key(): `a.Module required clientId='me' clientSecret="s\3" scope=all extension_pool="p";`,
		}
		ct.Check(t, checkSecurity(values))
		_, first, err := saslMechanism(values, time.Minute).Authenticate(t.Context(), "")
		if want := "n,,\x01auth=Bearer me.s3.all\x01pool=p\x01\x01"; err != nil || string(first) != want {
			t.Errorf("got %q, %v", first, err)
		}
	}
}
