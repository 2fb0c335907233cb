package kafka

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"regexp"
	"strings"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/sasl"
	"github.com/twmb/franz-go/pkg/sasl/oauth"
	"github.com/twmb/franz-go/pkg/sasl/plain"
	"github.com/twmb/franz-go/pkg/sasl/scram"
	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"

	"github.com/runnel-sql/runnel/option"
)

var (
	protocol = option.Enum("properties.security.protocol", "PLAINTEXT", "SSL", "SASL_PLAINTEXT", "SASL_SSL").
			Default("PLAINTEXT").Doc("Whether to use TLS, and whether to log in.")
	mechanism = option.Enum("properties.sasl.mechanism", "PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512", "OAUTHBEARER").
			Doc("How to log in.")
	loginOption = option.New("properties.sasl.jaas.config", "string", parseLogin).Secret().
			Doc("`MODULE required username=\"…\" password=\"…\";`, or for OAUTHBEARER clientId, clientSecret, scope and extension_NAME.")
	tokenEndpoint = option.String("properties.sasl.oauthbearer.token.endpoint.url").
			Doc("Where client credentials are exchanged for a token, or file:PATH for a file that holds one.")

	securityOptions = option.Spec{
		protocol, mechanism, loginOption, tokenEndpoint,
		option.New("properties.sasl.login.callback.handler.class", "string", checkHandler).
			Doc("Only Kafka's OAuthBearerLoginCallbackHandler is accepted."),
		trustStore.location, trustStore.kind, trustStore.password, trustedText,
		keyStore.location, keyStore.kind, keyStore.password, keyText, chainText, keyPassword, hostCheck, tlsVersion,
	}

	loginSetting = regexp.MustCompile(`([\w.]+)\s*=\s*(?:"((?:[^"\\]|\\.)*)"|'((?:[^'\\]|\\.)*)'|([^\s;"']+))`)
	loginEscape  = regexp.MustCompile(`\\(.)`)
)

// parseLogin returns the settings of a JAAS entry. The mechanism says all that its module's name would.
func parseLogin(text string) (map[string]string, error) {
	settings := map[string]string{}
	for _, match := range loginSetting.FindAllStringSubmatch(text, -1) {
		settings[match[1]] = loginEscape.ReplaceAllString(match[2]+match[3], "$1") + match[4]
	}
	if len(strings.Fields(strings.TrimRight(loginSetting.ReplaceAllString(text, ""), "; \t\r\n"))) != 2 {
		return nil, errors.New(`expected MODULE required NAME="VALUE" ...;`)
	}
	return settings, nil
}

func checkHandler(class string) (string, error) {
	if !strings.HasSuffix(class, ".OAuthBearerLoginCallbackHandler") {
		return "", errors.New("Java classes cannot be loaded; only Kafka's OAuthBearerLoginCallbackHandler is built in") //nolint:staticcheck // A name.
	}
	return class, nil
}

func usesSASL(values option.Values) bool { return strings.HasPrefix(protocol.Get(values), "SASL") }

// checkSecurity refuses what is incomplete, without reading any file.
func checkSecurity(values option.Values) error {
	login, name := loginOption.Get(values), mechanism.Get(values)
	endpoint := tokenEndpoint.Get(values)
	switch {
	case !usesSASL(values) && login != nil:
		return loginOption.Errorf("it needs '%s' = 'SASL_SSL' or 'SASL_PLAINTEXT'", protocol.Key())
	case !usesSASL(values):
		return nil
	case name == "":
		return protocol.Errorf("it needs '%s'; Kafka's default, GSSAPI, is not supported", mechanism.Key())
	case name != "OAUTHBEARER" && (login["username"] == "" || login["password"] == ""):
		return mechanism.Errorf("it needs a username and a password in '%s'", loginOption.Key())
	case name == "OAUTHBEARER" && endpoint == "":
		return mechanism.Errorf("it needs '%s'", tokenEndpoint.Key())
	case name == "OAUTHBEARER" && !strings.HasPrefix(endpoint, "file:") && login["clientId"] == "":
		return mechanism.Errorf("it needs a clientId and a clientSecret in '%s'", loginOption.Key())
	}
	return nil
}

func secure(values option.Values, timeout time.Duration) ([]kgo.Opt, error) {
	var options []kgo.Opt
	if strings.HasSuffix(protocol.Get(values), "SSL") {
		config, err := tlsConfig(values)
		if err != nil {
			return nil, err
		}
		options = append(options, kgo.DialTLSConfig(config))
	}
	if usesSASL(values) {
		options = append(options, kgo.SASL(saslMechanism(values, timeout)))
	}
	return options, nil
}

func saslMechanism(values option.Values, timeout time.Duration) sasl.Mechanism {
	login := loginOption.Get(values)
	salted := scram.Auth{User: login["username"], Pass: login["password"], IsToken: login["tokenauth"] == "true"}
	switch mechanism.Get(values) {
	case "PLAIN":
		return plain.Auth{User: login["username"], Pass: login["password"]}.AsMechanism()
	case "SCRAM-SHA-256":
		return salted.AsSha256Mechanism()
	case "SCRAM-SHA-512":
		return salted.AsSha512Mechanism()
	}
	tokens := tokenSource(tokenEndpoint.Get(values), login, timeout)
	return oauth.Oauth(func(context.Context) (oauth.Auth, error) {
		token, err := tokens.Token()
		if refusal, ok := errors.AsType[*oauth2.RetrieveError](err); ok {
			refusal.Body, refusal.ErrorDescription = nil, "" // They may repeat the secret.
		}
		if err != nil {
			return oauth.Auth{}, fmt.Errorf("getting a token: %w", err)
		}
		return oauth.Auth{Token: token.AccessToken, Extensions: option.Values(login).Under("extension_")}, nil
	})
}

func tokenSource(endpoint string, login map[string]string, timeout time.Duration) oauth2.TokenSource {
	if path, isFile := strings.CutPrefix(endpoint, "file:"); isFile {
		return tokenFile(strings.TrimPrefix(path, "//"))
	}
	config := clientcredentials.Config{
		TokenURL: endpoint, ClientID: login["clientId"], ClientSecret: login["clientSecret"], Scopes: strings.Fields(login["scope"]),
	}
	return config.TokenSource(context.WithValue(context.Background(), oauth2.HTTPClient, &http.Client{Timeout: timeout}))
}

// tokenFile is read at each login, so that another program can renew it.
type tokenFile string

func (path tokenFile) Token() (*oauth2.Token, error) {
	text, err := os.ReadFile(string(path))
	return &oauth2.Token{AccessToken: strings.TrimSpace(string(text))}, err
}
