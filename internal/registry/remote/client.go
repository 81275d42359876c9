// Package remote moves modules, extensions and template specs between their servers and the module cache.
package remote

import (
	"cmp"
	"context"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore"
	oras "oras.land/oras-go/v2/registry/remote" // the root package would add half a millisecond to every start
	"oras.land/oras-go/v2/registry/remote/auth"
	"oras.land/oras-go/v2/registry/remote/credentials"

	"github.com/bicepx/bicepx/internal/lang/config"
	"github.com/bicepx/bicepx/internal/lang/messages"
	"github.com/bicepx/bicepx/internal/registry"
	"github.com/bicepx/bicepx/internal/version"
)

// Client talks to registries and to Azure, and keeps its sign-ins. It is safe for concurrent use.
type Client struct {
	transport  http.RoundTripper
	timeout    time.Duration // for one module, sign-in and retries included
	azureHosts []string      // the registries that take an Azure sign-in
	signIn     func(*config.Cloud) (azcore.TokenCredential, error)

	sessions sync.Map // of *session, by sessionKey
	tokens   sync.Map // of cachedToken, by *config.Cloud
}

// NewClient returns a Client that has contacted nothing yet.
func NewClient() *Client {
	return &Client{transport: http.DefaultTransport, timeout: 3 * time.Minute, azureHosts: azureRegistries, signIn: azureCredential}
}

type sessionKey struct {
	registry string
	cloud    *config.Cloud
}

// session is the sign-in to one registry. It gives its credential to that host alone.
type session struct {
	auth.Client
	anonymous auth.Client // for a registry that refuses the credential

	once       sync.Once
	credential auth.Credential
	missing    error // why there is no credential, where looking for one failed
}

func (c *Client) open(reference registry.Reference, settings *config.Config) (*oras.Repository, *session, error) {
	host := hostname(reference.Registry)
	if !isTrusted(host) {
		return nil, nil, &registry.Problem{Message: messages.UntrustedRegistry, Args: []string{reference.Registry}}
	}
	repository, err := oras.NewRepository(reference.Registry + "/" + reference.Repository)
	if err != nil {
		return nil, nil, err
	}
	s := c.session(sessionKey{reference.Registry, &settings.Cloud})
	repository.Client, repository.PlainHTTP = &s.Client, isLoopback(host)
	return repository, s, nil
}

func (c *Client) session(key sessionKey) *session {
	s := &session{}
	s.Client.Client, s.Cache = &http.Client{Transport: retrying(c.transport)}, auth.NewCache()
	s.SetUserAgent("bicepx/" + version.Bicepx)
	s.anonymous = auth.Client{Client: s.Client.Client, Header: s.Header, Cache: auth.NewCache()}
	s.Credential = func(ctx context.Context, host string) (auth.Credential, error) {
		if !strings.EqualFold(host, key.registry) {
			return auth.EmptyCredential, nil
		}
		s.once.Do(func() { s.credential, s.missing = c.findCredential(ctx, key) })
		return s.credential, nil
	}
	kept, _ := c.sessions.LoadOrStore(key, s)
	return kept.(*session)
}

func (s *session) hasCredential() bool {
	s.once.Do(func() {})
	return s.credential != auth.EmptyCredential
}

// findCredential tries Azure's sign-in for an Azure Container Registry, and then Docker's credentials. Without either,
// the registry may still let anyone read.
func (c *Client) findCredential(ctx context.Context, key sessionKey) (auth.Credential, error) {
	var azureErr error
	if matchesAny(hostname(key.registry), c.azureHosts) {
		var credential auth.Credential
		if credential, azureErr = c.exchangeToken(ctx, key); azureErr == nil {
			return credential, nil
		}
	}
	store, err := credentials.NewStoreFromDocker(credentials.StoreOptions{})
	if err != nil {
		return auth.EmptyCredential, err
	}
	credential, err := credentials.Credential(store)(ctx, key.registry)
	return credential, cmp.Or(err, azureErr)
}

var (
	azureRegistries = []string{"*.azurecr.io", "*.azurecr.cn", "*.azurecr.us"}
	otherTrusted    = []string{"mcr.microsoft.com", "mcr.azure.cn", "ghcr.io"}
)

// isTrusted keeps a source file from making bicepx contact any host that it likes.
func isTrusted(host string) bool {
	own := strings.FieldsFunc(strings.ToLower(os.Getenv("BICEP_TRUSTED_REGISTRIES")), func(r rune) bool { return strings.ContainsRune(",; \t", r) })
	for i, entry := range own {
		own[i] = hostname(entry)
	}
	return matchesAny(host, slices.Concat(azureRegistries, otherTrusted, own))
}

func matchesAny(host string, patterns []string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		return host == pattern || strings.HasPrefix(pattern, "*.") && strings.HasSuffix(host, pattern[1:])
	})
}

func hostname(hostAndPort string) string {
	return strings.TrimSuffix((&url.URL{Host: hostAndPort}).Hostname(), ".")
}

func isLoopback(host string) bool {
	address, err := netip.ParseAddr(host)
	return host == "localhost" || err == nil && address.IsLoopback()
}
