package connectortest

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"net"
	"os"
	"path/filepath"
	"testing"
	"time"
)

// Identity is a self-signed certificate and its key.
type Identity struct {
	tls.Certificate
	CertificatePEM, KeyPEM []byte
	// Mutual is for a server or client that shows this certificate and trusts only it.
	Mutual *tls.Config
}

// NewIdentity returns an identity for an IP address.
func NewIdentity(t testing.TB, address string) Identity {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	Check(t, err)
	template := &x509.Certificate{IPAddresses: []net.IP{net.ParseIP(address)}, NotAfter: time.Now().Add(time.Hour)}
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	Check(t, err)
	keyBytes, err := x509.MarshalPKCS8PrivateKey(key)
	Check(t, err)
	id := Identity{
		CertificatePEM: pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate}),
		KeyPEM:         pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: keyBytes}),
	}
	id.Certificate, err = tls.X509KeyPair(id.CertificatePEM, id.KeyPEM)
	Check(t, err)
	pool := x509.NewCertPool()
	pool.AddCert(id.Leaf)
	id.Mutual = &tls.Config{Certificates: []tls.Certificate{id.Certificate}, RootCAs: pool, ClientCAs: pool, ClientAuth: tls.RequireAndVerifyClientCert}
	return id
}

// File writes a temporary file and returns its path.
func File(t testing.TB, content []byte) string {
	path := filepath.Join(t.TempDir(), "file")
	Check(t, os.WriteFile(path, content, 0o600))
	return path
}
