// Package tlsfiles has the TLS options that the mqtt and http connectors share.
package tlsfiles

import (
	"crypto/tls"
	"crypto/x509"
	"os"

	"github.com/runnel-sql/runnel/option"
)

var (
	authorities = option.String("tls.ca-file").Doc("PEM certificates to check the other side against, in place of the system's.")
	certificate = option.String("tls.certificate-file").Doc("This side's PEM certificates.")
	key         = option.String("tls.key-file").Doc("This side's PEM key.")

	// Options are for a connector's spec.
	Options = option.Spec{authorities, certificate, key}
)

// Given reports whether any of the options is set.
func Given(values option.Values) bool { return len(values.Under("tls.")) > 0 }

// Client reads the files that the options name.
func Client(values option.Values) (*tls.Config, error) {
	config := &tls.Config{MinVersion: tls.VersionTLS12}
	if path, given := authorities.Lookup(values); given {
		text, err := os.ReadFile(path)
		if err != nil {
			return nil, authorities.Errorf("%v", err)
		}
		if config.RootCAs = x509.NewCertPool(); !config.RootCAs.AppendCertsFromPEM(text) {
			return nil, authorities.Errorf("%s has no PEM certificate", path)
		}
	}
	if certificate.Get(values) != "" || key.Get(values) != "" {
		pair, err := tls.LoadX509KeyPair(certificate.Get(values), key.Get(values))
		if err != nil {
			return nil, certificate.Errorf("it and '%s' must name a pair: %v", key.Key(), err)
		}
		config.Certificates = []tls.Certificate{pair}
	}
	return config, nil
}

// Server is Client for a listener, which asks for its clients' certificates if it has some to check them against.
func Server(values option.Values) (*tls.Config, error) {
	config, err := Client(values)
	switch {
	case err != nil:
		return nil, err
	case config.Certificates == nil:
		return nil, certificate.Errorf("a listener with TLS needs it")
	case config.RootCAs != nil:
		config.ClientCAs, config.ClientAuth = config.RootCAs, tls.RequireAndVerifyClientCert
	}
	return config, nil
}
