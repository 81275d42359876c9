package remote

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/policy"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bicepx/bicepx/internal/lang/config"
	"github.com/bicepx/bicepx/internal/registry"
	"github.com/bicepx/bicepx/internal/registry/remote/remotetest"
)

func TestMain(m *testing.M) {
	remotetest.StayOffline()
	m.Run()
}

const template = `{"resources": []}`

// fixture is a registry on loopback that holds m:1, and a client with an empty cache and no credentials.
type fixture struct {
	*Client
	t        *testing.T
	store    remotetest.Registry
	host     string
	digest   string
	settings *config.Config
}

// newFixture lets intercept, if there is one, answer a request in place of the registry by returning true.
func newFixture(t *testing.T, intercept func(http.ResponseWriter, *http.Request) bool) *fixture {
	f := &fixture{Client: NewClient(), t: t, settings: &config.Config{CacheRootDirectory: t.TempDir()}}
	f.signIn = func(*config.Cloud) (azcore.TokenCredential, error) { return nil, errors.New("nobody is signed in") }
	f.digest = f.store.Add("m", "1", moduleArtifact, moduleLayer, []byte(template))
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if intercept == nil || !intercept(w, r) {
			f.store.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(server.Close)
	f.host = server.Listener.Addr().String()
	t.Setenv("BICEP_TRUSTED_REGISTRIES", "other.invalid, 127.0.0.1")
	t.Setenv("DOCKER_CONFIG", t.TempDir())
	return f
}

func (f *fixture) request(text string) registry.Request {
	reference, problem := registry.Parse(strings.Replace(text, "HOST", f.host, 1), f.settings)
	require.Nil(f.t, problem)
	return registry.Request{Reference: reference, Config: f.settings}
}

// get restores a request, and returns the file or else the problem.
func (f *fixture) get(request registry.Request) string {
	if problem := f.Restore(f.t.Context(), []registry.Request{request})[0]; problem != nil {
		return problem.Error()
	}
	data, err := os.ReadFile(request.File())
	if err != nil {
		return err.Error()
	}
	return string(data)
}

func (f *fixture) cached(request registry.Request) (names []string) {
	entries, _ := os.ReadDir(request.Reference.Dir)
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}

func (f *fixture) dockerLogin(host string) {
	text := fmt.Sprintf(`{"auths": {%q: {"username": "user", "password": "secret"}}}`, host)
	require.NoError(f.t, os.WriteFile(filepath.Join(os.Getenv("DOCKER_CONFIG"), "config.json"), []byte(text), 0o600))
}

// inClear sends what is meant for HTTPS to the fixture's plain server.
type inClear struct{}

func (inClear) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.URL.Scheme = "http"
	return http.DefaultTransport.RoundTrip(r)
}

type azureUser struct{ scopes []string }

func (u *azureUser) GetToken(_ context.Context, options policy.TokenRequestOptions) (azcore.AccessToken, error) {
	u.scopes = append(u.scopes, options.Scopes...)
	return azcore.AccessToken{Token: "azure-token", ExpiresOn: time.Now().Add(time.Hour)}, nil
}

// beAzure makes the fixture's server stand for Azure's resource manager and for one of its registries.
func (f *fixture) beAzure() *azureUser {
	user := &azureUser{}
	f.transport, f.azureHosts = inClear{}, []string{"127.0.0.1"}
	f.signIn = func(*config.Cloud) (azcore.TokenCredential, error) { return user, nil }
	f.settings.Cloud.Profiles = map[string]config.CloudProfile{"": {ResourceManagerEndpoint: "https://" + f.host + "/"}}
	return user
}

func isBlob(r *http.Request) bool { return strings.Contains(r.URL.Path, "/blobs/") }

func TestPublishThenRestore(t *testing.T) {
	f := newFixture(t, nil)
	request := f.request("br:HOST/team/net:V1")
	first := Module{Template: []byte("first"), Sources: []byte("sources"), Description: "A network"}
	require.NoError(t, f.Publish(t.Context(), request.Reference, f.settings, first, false))
	assert.Equal(t, "first", f.get(request))
	assert.Equal(t, []string{"main.json", "manifest", "metadata", "source.tgz"}, f.cached(request))
	manifest, err := os.ReadFile(filepath.Join(request.Reference.Dir, "manifest"))
	require.NoError(t, err)
	assert.Contains(t, string(manifest), `"org.opencontainers.image.description":"A network"`)

	second := Module{Template: []byte("second")}
	require.ErrorContains(t, f.Publish(t.Context(), request.Reference, f.settings, second, false), "--force")
	assert.Equal(t, "first", f.get(request))
	require.NoError(t, f.Publish(t.Context(), request.Reference, f.settings, second, true))
	assert.Equal(t, "second", f.get(request))
	assert.Equal(t, []string{"main.json", "manifest", "metadata"}, f.cached(request))
}

func TestWhatIsRestored(t *testing.T) {
	f := newFixture(t, nil)
	f.store.Add("old", "1", "", moduleLayer, []byte("old"))
	f.store.Add("image", "1", "", "application/vnd.oci.image.layer.v1.tar", []byte("image"))
	f.store.Add("extension", "1", extensionArtifact, extensionLayer, []byte("types"))
	for text, want := range map[string]string{
		"br:HOST/m@" + f.digest: template,
		"br:HOST/old:1":         "old",
		"br:HOST/m:2":           "the registry does not have it",
		"br:HOST/image:1":       "it is not a Bicep module",
		"br:HOST/extension:1":   "it is not a Bicep module",
	} {
		assert.Contains(t, f.get(f.request(text)), want, text)
	}
	for text, want := range map[string]string{"br:HOST/extension:1": "types", "br:HOST/m:1": "it is not a Bicep extension"} {
		request := f.request(text)
		request.Extension = true
		assert.Contains(t, f.get(request), want, text)
	}
}

func TestUntrustedRegistryIsNotContacted(t *testing.T) {
	f := newFixture(t, func(http.ResponseWriter, *http.Request) bool {
		assert.Fail(t, "the registry was contacted")
		return true
	})
	t.Setenv("BICEP_TRUSTED_REGISTRIES", "*.team.invalid;Single.invalid:5000")
	assert.Contains(t, f.get(f.request("br:HOST/m:1")), "BCP446")
	for host, want := range map[string]bool{"a.team.invalid": true, "single.invalid": true, "team.invalid": false, "notteam.invalid": false, "a.team.invalid.example": false} {
		assert.Equal(t, want, isTrusted(host), host)
	}
}

func TestBadDownloadsLeaveNoEntry(t *testing.T) {
	for want, serve := range map[string]func(http.ResponseWriter, *http.Request){
		"does not match its digest": func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, strings.ToUpper(template)) },
		"the connection broke off": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Length", fmt.Sprint(len(template)))
			fmt.Fprint(w, template[:4])
		},
		"did not answer in time": func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() },
	} {
		f := newFixture(t, func(w http.ResponseWriter, r *http.Request) bool {
			if isBlob(r) {
				serve(w, r)
			}
			return isBlob(r)
		})
		if strings.Contains(want, "time") {
			f.timeout = 50 * time.Millisecond
		}
		request := f.request("br:HOST/m:1")
		assert.Contains(t, f.get(request), want)
		assert.Empty(t, f.cached(request), want)
	}
}

func TestPassingFailuresAreRetried(t *testing.T) {
	var blobs atomic.Int32
	f := newFixture(t, func(w http.ResponseWriter, r *http.Request) bool {
		if !isBlob(r) {
			return false
		}
		switch blobs.Add(1) {
		case 1:
			w.WriteHeader(http.StatusServiceUnavailable)
		case 2:
			w.Header().Set("Content-Length", fmt.Sprint(len(template)))
		default:
			return false
		}
		return true
	})
	assert.JSONEq(t, template, f.get(f.request("br:HOST/m:1")))
}

func TestRestoresAtOnceNeverShowHalfAFile(t *testing.T) {
	f := newFixture(t, nil)
	large := strings.Repeat("0123456789", 50_000)
	f.store.Add("large", "1", moduleArtifact, moduleLayer, []byte(large))
	request := f.request("br:HOST/large:1")
	var all sync.WaitGroup
	for range 8 {
		all.Go(func() { assert.Len(t, f.get(request), len(large)) })
	}
	all.Wait()
	assert.Equal(t, []string{"main.json", "manifest", "metadata"}, f.cached(request))
}

func askForPassword(w http.ResponseWriter, r *http.Request) bool {
	if user, password, _ := r.BasicAuth(); user == "user" && password == "secret" {
		return false
	}
	w.Header().Set("WWW-Authenticate", `Basic realm="test"`)
	w.WriteHeader(http.StatusUnauthorized)
	return true
}

func TestDockerCredentialsAreForTheirOwnRegistry(t *testing.T) {
	f := newFixture(t, askForPassword)
	f.dockerLogin("127.0.0.1:1")
	assert.Contains(t, f.get(f.request("br:HOST/m:1")), "docker login")

	f = newFixture(t, askForPassword)
	f.dockerLogin(f.host)
	assert.JSONEq(t, template, f.get(f.request("br:HOST/m:1")))
}

func TestCredentialsDoNotFollowARedirect(t *testing.T) {
	storage := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		assert.Empty(t, r.Header.Get("Authorization"))
		fmt.Fprint(w, template)
	}))
	defer storage.Close()
	f := newFixture(t, func(w http.ResponseWriter, r *http.Request) bool {
		if askForPassword(w, r) {
			return true
		}
		if isBlob(r) {
			http.Redirect(w, r, storage.URL, http.StatusTemporaryRedirect)
		}
		return isBlob(r)
	})
	f.dockerLogin(f.host)
	assert.JSONEq(t, template, f.get(f.request("br:HOST/m:1")))
}

// azureRegistry answers as the documented token exchange of an Azure Container Registry does.
func azureRegistry(w http.ResponseWriter, r *http.Request) bool {
	switch {
	case r.URL.Path == "/oauth2/exchange" && r.PostFormValue("access_token") == "azure-token" && r.PostFormValue("service") == r.Host:
		fmt.Fprint(w, `{"refresh_token": "refresh"}`)
	case r.URL.Path == "/oauth2/token" && r.PostFormValue("refresh_token") == "refresh":
		fmt.Fprint(w, `{"access_token": "access"}`)
	case r.Header.Get("Authorization") == "Bearer access":
		return false
	default:
		w.Header().Set("WWW-Authenticate", fmt.Sprintf(`Bearer realm="http://%s/oauth2/token",service=%q`, r.Host, r.Host))
		w.WriteHeader(http.StatusUnauthorized)
	}
	return true
}

func TestAzureSignIn(t *testing.T) {
	f := newFixture(t, azureRegistry)
	user := f.beAzure()
	assert.JSONEq(t, template, f.get(f.request("br:HOST/m:1")))
	assert.JSONEq(t, template, f.get(f.request("br:HOST/m@"+f.digest)))
	assert.Equal(t, []string{"https://" + f.host + "/.default"}, user.scopes)
}

func TestFailedSignInIsNamed(t *testing.T) {
	f := newFixture(t, azureRegistry)
	f.azureHosts = []string{"127.0.0.1"}
	assert.Contains(t, f.get(f.request("br:HOST/m:1")), "(nobody is signed in)")
}

func TestOtherRegistriesGetNoAzureToken(t *testing.T) {
	f := newFixture(t, azureRegistry)
	user := f.beAzure()
	f.azureHosts = azureRegistries
	assert.Contains(t, f.get(f.request("br:HOST/m:1")), "refused access")
	assert.Empty(t, user.scopes)
}

func TestUnsupportedSignIn(t *testing.T) {
	_, err := azureCredential(&config.Cloud{CredentialPrecedence: []string{"VisualStudio"}})
	assert.ErrorContains(t, err, "cannot sign in with VisualStudio")
}

func TestTemplateSpecs(t *testing.T) {
	const subscription, spec = "00000000-0000-0000-0000-000000000001", `{"id": "x", "properties": {"mainTemplate": {}}}`
	f := newFixture(t, func(w http.ResponseWriter, r *http.Request) bool {
		assert.Equal(t, "Bearer azure-token", r.Header.Get("Authorization"))
		switch strings.TrimPrefix(r.URL.Path, "/subscriptions/"+subscription+"/resourceGroups/g/providers/Microsoft.Resources/templateSpecs/net/versions/") {
		case "1":
			fmt.Fprint(w, spec)
		case "2":
			fmt.Fprint(w, "<html>")
		default:
			http.Error(w, `{"error": {"message": "No such version."}}`, http.StatusNotFound)
		}
		return true
	})
	f.beAzure()
	for version, want := range map[string]string{"1": spec, "2": "holds no template", "3": "404 Not Found. No such version."} {
		request := f.request("ts:" + subscription + "/g/net:" + version)
		assert.Contains(t, f.get(request), want)
		assert.Equal(t, version == "1", f.cached(request) != nil)
	}
}

func TestNothingIsRestoredThroughALink(t *testing.T) {
	for _, linked := range []string{"manifest", ".", ".."} {
		f, own := newFixture(t, nil), t.TempDir()
		request := f.request("br:HOST/m:1")
		link := filepath.Join(request.Reference.Dir, linked)
		require.NoError(t, os.MkdirAll(filepath.Dir(link), 0o777))
		if os.Symlink(own, link) != nil {
			t.Skip("this user cannot make links")
		}
		assert.Contains(t, f.get(request), "is a link")
		entries, err := os.ReadDir(own)
		require.NoError(t, err)
		assert.Empty(t, entries)
	}
}
