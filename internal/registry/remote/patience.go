package remote

import (
	"net/http"
	"strconv"
	"time"

	"oras.land/oras-go/v2/registry/remote/retry"
)

// patience is the library's policy, which never waits over 3 seconds, but for as long as a server's Retry-After asks.
// A wait that would outlast the request's deadline fails at once.
type patience struct{}

func retrying(base http.RoundTripper) http.RoundTripper {
	return &retry.Transport{Base: base, Policy: func() retry.Policy { return patience{} }}
}

func (patience) Retry(attempt int, response *http.Response, failure error) (time.Duration, error) {
	wait, err := retry.DefaultPolicy.Retry(attempt, response, failure)
	if wait < 0 || response == nil {
		return wait, err
	}
	asked := response.Header.Get("Retry-After")
	if seconds, err := strconv.ParseUint(asked, 10, 32); err == nil {
		wait = max(wait, time.Duration(seconds)*time.Second)
	} else if date, err := http.ParseTime(asked); err == nil {
		wait = max(wait, time.Until(date))
	}
	if response.Request != nil {
		if deadline, has := response.Request.Context().Deadline(); has && wait > time.Until(deadline) {
			return -1, nil
		}
	}
	return wait, nil
}
