package remote

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/policy"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestRetryAfterIsHonouredUpToTheDeadline(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), time.Hour)
	defer cancel()
	wait := func(status int, asked string) time.Duration {
		response := &http.Response{StatusCode: status, Header: http.Header{"Retry-After": {asked}}, Request: new(http.Request).WithContext(ctx)}
		wait, err := patience{}.Retry(0, response, nil)
		require.NoError(t, err)
		return wait
	}
	assert.Equal(t, 40*time.Second, wait(http.StatusTooManyRequests, "40"))
	assert.Greater(t, wait(http.StatusServiceUnavailable, time.Now().Add(30*time.Minute).UTC().Format(http.TimeFormat)), 20*time.Minute)
	assert.Positive(t, wait(http.StatusTooManyRequests, "soon"))
	assert.Negative(t, wait(http.StatusTooManyRequests, "7200"))
	assert.Negative(t, wait(http.StatusNotFound, "1"))
}

func TestAStaleCredentialDoesNotHideAPublicModule(t *testing.T) {
	f := newFixture(t, func(w http.ResponseWriter, r *http.Request) bool {
		switch given := r.Header.Get("Authorization"); {
		case r.URL.Path == "/token" && given == "":
			fmt.Fprint(w, `{"token": "anyone"}`)
		case given == "Bearer anyone":
			return false
		default:
			w.Header().Set("WWW-Authenticate", fmt.Sprintf(`Bearer realm="http://%s/token",service="test"`, r.Host))
			w.WriteHeader(http.StatusUnauthorized)
		}
		return true
	})
	f.dockerLogin(f.host)
	assert.JSONEq(t, template, f.get(f.request("br:HOST/m:1")))
}

func TestSignInGoesOnPastAToolThatIsSignedOut(t *testing.T) {
	signedOut := cachedToken(func() (azcore.AccessToken, error) { return azcore.AccessToken{}, errors.New("run az login") })
	token, err := anySignIn{signedOut, &azureUser{}}.GetToken(t.Context(), policy.TokenRequestOptions{})
	require.NoError(t, err)
	assert.Equal(t, "azure-token", token.Token)
	_, err = anySignIn{signedOut}.GetToken(t.Context(), policy.TokenRequestOptions{})
	assert.ErrorContains(t, err, "az login")
}
