package kafka

import (
	"bytes"
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"os"
	"regexp"
	"strings"

	"github.com/pavlo-v-chernykh/keystore-go/v4"
	"github.com/youmark/pkcs8"
	"software.sslmate.com/src/go-pkcs12"

	"github.com/runnel-sql/runnel/option"
)

var (
	trustStore = newStoreOptions("truststore", "the certificates to trust, in place of the system's")
	keyStore   = newStoreOptions("keystore", "the client's key and certificates")

	trustedText = option.String("properties.ssl.truststore.certificates").Doc("The certificates to trust, as PEM text.")
	keyText     = option.String("properties.ssl.keystore.key").Secret().Doc("The client's key, as PEM text.")
	chainText   = option.String("properties.ssl.keystore.certificate.chain").Doc("The client's certificates, as PEM text.")
	keyPassword = option.String("properties.ssl.key.password").Secret().Doc("The password of the client's key.")
	hostCheck   = option.Enum("properties.ssl.endpoint.identification.algorithm", "https", "").Default("https").
			Doc("Empty accepts a trusted certificate whatever host it names.")
	tlsVersion = option.Enum("properties.ssl.protocol", "TLS", "TLSv1.2", "TLSv1.3").Doc("Accepted for Flink; TLS 1.2 and 1.3 are offered.")

	pemBoundary = regexp.MustCompile(`\s*(-----(?:BEGIN|END) [A-Z0-9 ]+-----)\s*`)
)

// storeOptions name a file of keys or certificates.
type storeOptions struct{ location, kind, password *option.Option[string] }

func newStoreOptions(name, content string) storeOptions {
	prefix := "properties.ssl." + name
	return storeOptions{
		option.String(prefix + ".location").Doc("A file with " + content + "."),
		option.Enum(prefix+".type", "JKS", "PKCS12", "PEM").Default("JKS").Doc("That file's format. As in Java, JKS also reads PKCS12."),
		option.String(prefix + ".password").Secret().Doc("That file's password."),
	}
}

// read returns the store's content and format: the file's if there is one, else the PEM text.
func (s storeOptions) read(values option.Values, text string) (content []byte, kind string, err error) {
	path, given := s.location.Lookup(values)
	if !given {
		// Properties usually have PEM text on one line.
		return []byte(pemBoundary.ReplaceAllString(text, "\n$1\n")), "PEM", nil
	}
	content, err = os.ReadFile(path)
	if kind = s.kind.Get(values); kind == "JKS" && !bytes.HasPrefix(content, []byte("\xfe\xed\xfe\xed")) {
		kind = "PKCS12"
	}
	return content, kind, err
}

func tlsConfig(values option.Values) (*tls.Config, error) {
	config := &tls.Config{MinVersion: tls.VersionTLS12}
	var err error
	if config.RootCAs, err = trustedCertificates(values); err != nil {
		return nil, trustStore.location.Errorf("the certificates to trust cannot be read (see its .type and .password): %v", err)
	}
	if config.Certificates, err = clientCertificates(values); err != nil {
		return nil, keyStore.location.Errorf("the client's key cannot be read (see its .type and .password): %v", err)
	}
	if hostCheck.Get(values) == "" {
		config.InsecureSkipVerify = true
		config.VerifyConnection = func(state tls.ConnectionState) error {
			chain := state.PeerCertificates
			if _, err := chain[0].Verify(x509.VerifyOptions{Roots: config.RootCAs, Intermediates: poolOf(chain[1:])}); err != nil {
				return &tls.CertificateVerificationError{UnverifiedCertificates: chain, Err: err}
			}
			return nil
		}
	}
	return config, nil
}

func poolOf(certificates []*x509.Certificate) *x509.CertPool {
	pool := x509.NewCertPool()
	for _, certificate := range certificates {
		pool.AddCert(certificate)
	}
	return pool
}

// trustedCertificates returns nil for the system's.
func trustedCertificates(values option.Values) (*x509.CertPool, error) {
	content, kind, err := trustStore.read(values, trustedText.Get(values))
	if err != nil || kind == "PEM" && len(content) == 0 && trustStore.location.Get(values) == "" {
		return nil, err
	}
	password := trustStore.password.Get(values)
	switch kind {
	case "PKCS12":
		certificates, err := pkcs12.DecodeTrustStore(content, password)
		return poolOf(certificates), err
	case "JKS":
		if content, _, err = jksAsPEM(content, password, ""); err != nil {
			return nil, err
		}
	}
	pool := x509.NewCertPool()
	if !pool.AppendCertsFromPEM(content) {
		return nil, errors.New("there is no certificate")
	}
	return pool, nil
}

func clientCertificates(values option.Values) ([]tls.Certificate, error) {
	content, kind, err := keyStore.read(values, keyText.Get(values)+chainText.Get(values))
	if err != nil || len(content) == 0 && keyStore.location.Get(values) == "" {
		return nil, err
	}
	password := keyStore.password.Get(values)
	switch kind {
	case "PKCS12":
		key, leaf, issuers, err := pkcs12.DecodeChain(content, password)
		if err != nil {
			return nil, err
		}
		certificate := tls.Certificate{PrivateKey: key, Certificate: [][]byte{leaf.Raw}}
		for _, issuer := range issuers {
			certificate.Certificate = append(certificate.Certificate, issuer.Raw)
		}
		return []tls.Certificate{certificate}, nil
	case "JKS":
		_, content, err = jksAsPEM(content, password, cmp.Or(keyPassword.Get(values), password))
	default:
		content, err = decryptKey(content, keyPassword.Get(values))
	}
	if err != nil {
		return nil, err
	}
	certificate, err := tls.X509KeyPair(content, content)
	return []tls.Certificate{certificate}, err
}

// jksAsPEM returns a Java store's trusted certificates and, given a key's password, its first key with its chain.
func jksAsPEM(content []byte, password, keyPassword string) (trusted, identity []byte, err error) {
	store := keystore.New(keystore.WithOrderedAliases())
	if err := store.Load(bytes.NewReader(content), []byte(password)); err != nil {
		return nil, nil, err
	}
	for _, alias := range store.Aliases() {
		if entry, err := store.GetTrustedCertificateEntry(alias); err == nil {
			trusted = appendPEM(trusted, "CERTIFICATE", entry.Certificate.Content)
		} else if keyPassword != "" && identity == nil {
			entry, err := store.GetPrivateKeyEntry(alias, []byte(keyPassword))
			if err != nil {
				return nil, nil, err
			}
			identity = appendPEM(nil, "PRIVATE KEY", entry.PrivateKey)
			for _, certificate := range entry.CertificateChain {
				identity = appendPEM(identity, "CERTIFICATE", certificate.Content)
			}
		}
	}
	return trusted, identity, nil
}

// decryptKey returns PEM text with its key in the clear.
func decryptKey(text []byte, password string) (plain []byte, err error) {
	for block, rest := pem.Decode(text); block != nil; block, rest = pem.Decode(rest) {
		kind, encrypted := strings.CutPrefix(block.Type, "ENCRYPTED ")
		if encrypted {
			key, err := pkcs8.ParsePKCS8PrivateKey(block.Bytes, []byte(password))
			if err != nil {
				return nil, err
			}
			if block.Bytes, err = x509.MarshalPKCS8PrivateKey(key); err != nil {
				return nil, err
			}
		}
		plain = appendPEM(plain, kind, block.Bytes)
	}
	return plain, nil
}

func appendPEM(dst []byte, kind string, content []byte) []byte {
	return append(dst, pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: content})...)
}
