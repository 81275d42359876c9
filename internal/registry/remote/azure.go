package remote

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"sync"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/cloud"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/policy"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/runtime"
	"github.com/Azure/azure-sdk-for-go/sdk/azidentity"
	"oras.land/oras-go/v2/registry/remote/auth"

	"github.com/bicepx/bicepx/internal/arm/ojson"
	"github.com/bicepx/bicepx/internal/host/source"
	"github.com/bicepx/bicepx/internal/lang/config"
	"github.com/bicepx/bicepx/internal/registry"
	"github.com/bicepx/bicepx/internal/version"
)

const specAPIVersion = "2022-02-01"

// azureCredential chains the ways of signing in that credentialPrecedence lists, and no others.
func azureCredential(settings *config.Cloud) (azcore.TokenCredential, error) {
	options := azcore.ClientOptions{Cloud: cloud.Configuration{ActiveDirectoryAuthorityHost: settings.Profiles[settings.CurrentProfile].ActiveDirectoryAuthority}}
	var chain anySignIn
	var unavailable []error
	add := func(credential azcore.TokenCredential, err error) {
		if err != nil {
			unavailable = append(unavailable, err)
		} else {
			chain = append(chain, credential)
		}
	}
	for _, way := range settings.CredentialPrecedence {
		switch strings.ToLower(way) {
		case "azurecli":
			add(azidentity.NewAzureCLICredential(nil))
		case "azurepowershell":
			add(azidentity.NewAzurePowerShellCredential(nil))
		case "environment":
			add(azidentity.NewEnvironmentCredential(&azidentity.EnvironmentCredentialOptions{ClientOptions: options}))
		case "managedidentity":
			add(azidentity.NewManagedIdentityCredential(&azidentity.ManagedIdentityCredentialOptions{ClientOptions: options, ID: managedIdentity(settings)}))
		default:
			add(nil, fmt.Errorf("bicepx cannot sign in with %s", way))
		}
	}
	if len(chain) == 0 {
		return nil, errors.Join(append(unavailable, errors.New("cloud.credentialPrecedence names no usable way to sign in"))...)
	}
	return chain, nil
}

// anySignIn takes the first token that it gets. The library's chain stops at a tool that is installed but signed out.
type anySignIn []azcore.TokenCredential

func (chain anySignIn) GetToken(ctx context.Context, options policy.TokenRequestOptions) (azcore.AccessToken, error) {
	var failures []error
	for _, credential := range chain {
		token, err := credential.GetToken(ctx, options)
		if err == nil || ctx.Err() != nil {
			return token, err
		}
		failures = append(failures, err)
	}
	return azcore.AccessToken{}, errors.Join(failures...)
}

func managedIdentity(settings *config.Cloud) azidentity.ManagedIDKind {
	switch identity := settings.CredentialOptions.ManagedIdentity; {
	case !strings.EqualFold(identity.Type, "UserAssigned"):
		return nil
	case identity.ClientID != "":
		return azidentity.ClientID(identity.ClientID)
	default:
		return azidentity.ResourceID(identity.ResourceID)
	}
}

func managerEndpoint(settings *config.Cloud) string {
	return strings.TrimSuffix(settings.Profiles[settings.CurrentProfile].ResourceManagerEndpoint, "/")
}

// cachedToken is the one token for a cloud's resource manager that a run needs. Asking the Azure CLI takes a second.
type cachedToken func() (azcore.AccessToken, error)

func (t cachedToken) GetToken(context.Context, policy.TokenRequestOptions) (azcore.AccessToken, error) {
	return t()
}

func (c *Client) token(ctx context.Context, settings *config.Cloud) cachedToken {
	token, _ := c.tokens.LoadOrStore(settings, cachedToken(sync.OnceValues(func() (azcore.AccessToken, error) {
		credential, err := c.signIn(settings)
		if err != nil {
			return azcore.AccessToken{}, err
		}
		return credential.GetToken(ctx, policy.TokenRequestOptions{Scopes: []string{managerEndpoint(settings) + "/.default"}})
	})))
	return token.(cachedToken)
}

// direct returns a client that follows no redirect, for requests that carry an Azure token.
func direct(transport http.RoundTripper) *http.Client {
	return &http.Client{Transport: transport, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
}

// exchangeToken trades an Azure token for one that is good at one Azure Container Registry.
func (c *Client) exchangeToken(ctx context.Context, key sessionKey) (auth.Credential, error) {
	token, err := c.token(ctx, key.cloud)()
	if err != nil {
		return auth.EmptyCredential, err
	}
	form := url.Values{"grant_type": {"access_token"}, "service": {key.registry}, "access_token": {token.Token}}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, "https://"+key.registry+"/oauth2/exchange", strings.NewReader(form.Encode()))
	if err != nil {
		return auth.EmptyCredential, err
	}
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	response, err := direct(retrying(c.transport)).Do(request)
	if err != nil {
		return auth.EmptyCredential, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return auth.EmptyCredential, fmt.Errorf("the registry answered %s to your Azure sign-in", response.Status)
	}
	var answer struct {
		RefreshToken string `json:"refresh_token"`
	}
	err = json.NewDecoder(io.LimitReader(response.Body, 1<<20)).Decode(&answer)
	return auth.Credential{RefreshToken: answer.RefreshToken}, err
}

// fetchSpec returns a template spec's version as ARM gives it, which is what the cache holds.
func (c *Client) fetchSpec(ctx context.Context, reference registry.Reference, settings *config.Cloud) ([]byte, error) {
	pipeline := runtime.NewPipeline("bicepx", version.Bicepx,
		runtime.PipelineOptions{PerRetry: []policy.Policy{runtime.NewBearerTokenPolicy(c.token(ctx, settings), nil, nil)}},
		&policy.ClientOptions{Transport: direct(c.transport)})
	request, err := runtime.NewRequest(ctx, http.MethodGet, managerEndpoint(settings)+(&url.URL{Path: reference.SpecID}).EscapedPath()+"?api-version="+specAPIVersion)
	if err != nil {
		return nil, err
	}
	runtime.SkipBodyDownload(request)
	response, err := pipeline.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, source.MaxSize+1))
	if err != nil {
		return nil, err
	}
	if len(body) > source.MaxSize {
		return nil, source.ErrTooLarge
	}
	answer, _ := ojson.Parse(string(body)) // what is no JSON holds neither a message nor a template
	if response.StatusCode != http.StatusOK {
		return nil, errors.New(strings.TrimSpace("Azure answered " + response.Status + ". " + ojson.StringAt(answer, "error", "message")))
	}
	if _, ok := registry.SpecTemplate(ojson.ObjectAt(answer)); !ok {
		return nil, errors.New("the answer holds no template")
	}
	return body, nil
}
