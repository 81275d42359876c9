//go:build integration

package main

import (
	"crypto/sha256"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/crypto/bcrypt"

	"github.com/bicepx/bicepx/internal/arm/ojson"
	"github.com/bicepx/bicepx/internal/tools/peertest"
)

// startDockerRegistry runs Debian's docker-registry on loopback, for the user "user" alone if there is a password.
func startDockerRegistry(t *testing.T, password string) (host, storage string) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	host, storage = listener.Addr().String(), t.TempDir()
	require.NoError(t, listener.Close())
	settings := fmt.Sprintf("version: 0.1\nstorage: {filesystem: {rootdirectory: %q}}\nhttp: {addr: %q}\n", storage, host)
	if password != "" {
		hash, err := bcrypt.GenerateFromPassword([]byte(password), bcrypt.MinCost)
		require.NoError(t, err)
		users := filepath.Join(storage, "htpasswd")
		require.NoError(t, os.WriteFile(users, fmt.Appendf(nil, "user:%s\n", hash), 0o600))
		settings += fmt.Sprintf("auth: {htpasswd: {realm: test, path: %q}}\n", users)
	}
	path := filepath.Join(storage, "config.yml")
	require.NoError(t, os.WriteFile(path, []byte(settings), 0o600))
	server := exec.CommandContext(t.Context(), "docker-registry", "serve", path)
	require.NoError(t, server.Start())
	t.Cleanup(func() { _ = server.Wait() })
	require.Eventually(t, func() bool {
		connection, err := net.Dial("tcp", host)
		return err == nil && connection.Close() == nil
	}, 30*time.Second, 20*time.Millisecond)
	return host, storage
}

var moduleAndConsumer = map[string]string{"identity.bicep": moduleWithArms, "main.bicep": consumer}

func TestRegistryFillsACacheThatMicrosoftsCompilerReads(t *testing.T) {
	host, _ := startDockerRegistry(t, "")
	workWithRegistry(t, host, moduleAndConsumer)
	publish := []string{"publish", "identity.bicep", "--target", "br/team:identity:V1", "--with-source"}
	succeed(t, publish...)
	failWith(t, "--force", publish...)
	succeed(t, "restore", "main.bicep")
	ours := succeed(t, "build", "main.bicep", "--stdout", "--no-restore")

	theirs, err := peertest.Build(t, "main.bicep")
	require.NoError(t, err)
	nested := func(text string) string {
		template, err := ojson.Parse(text)
		require.NoError(t, err)
		return ojson.Marshal(ojson.At(ojson.ArrayAt(template, "resources")[0], "properties", "template"))
	}
	assert.Contains(t, nested(ours), "userAssignedIdentities")
	assert.JSONEq(t, nested(ours), nested(theirs))
}

func TestRegistryWithAPassword(t *testing.T) {
	host, _ := startDockerRegistry(t, "secret")
	workWithRegistry(t, host, moduleAndConsumer)
	login := func(password string) {
		require.NoError(t, os.WriteFile("config.json", fmt.Appendf(nil, `{"auths": {%q: {"username": "user", "password": %q}}}`, host, password), 0o600))
	}
	publish := []string{"publish", "identity.bicep", "--target", "br/team:identity:V1"}
	failWith(t, "docker login", publish...)
	login("secret")
	succeed(t, publish...)
	login("wrong")
	failWith(t, "refused access", "build", "main.bicep")
	login("secret")
	assert.Contains(t, succeed(t, "build", "main.bicep", "--stdout"), "userAssignedIdentities")
}

func TestRegistryWithADamagedBlob(t *testing.T) {
	host, storage := startDockerRegistry(t, "")
	workWithRegistry(t, host, moduleAndConsumer)
	succeed(t, "publish", "identity.bicep", "--target", "br/team:identity:V1")
	template := succeed(t, "build", "identity.bicep", "--stdout")
	digest := fmt.Sprintf("%x", sha256.Sum256([]byte(template)))
	blob := filepath.Join(storage, "docker/registry/v2/blobs/sha256", digest[:2], digest, "data")
	require.FileExists(t, blob)

	require.NoError(t, os.WriteFile(blob, []byte(strings.Replace(template, "westeurope", "easteurope", 1)), 0o600))
	failWith(t, "does not match its digest", "build", "main.bicep")
	assert.NoDirExists(t, "cache")
	require.NoError(t, os.WriteFile(blob, []byte(template), 0o600))
	assert.Contains(t, succeed(t, "build", "main.bicep", "--stdout"), "westeurope")
}

func TestRegistryThatDropsTheConnection(t *testing.T) {
	host, _ := startDockerRegistry(t, "")
	proxy := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: host})
	proxy.FlushInterval = -1
	proxy.ModifyResponse = func(response *http.Response) error {
		if slices.Contains(strings.Split(response.Request.URL.Path, "/"), "blobs") {
			response.Body = io.NopCloser(io.MultiReader(io.LimitReader(response.Body, 100), iotest.ErrReader(io.ErrUnexpectedEOF)))
		}
		return nil
	}
	front := httptest.NewServer(proxy)
	defer front.Close()
	workWithRegistry(t, front.Listener.Addr().String(), moduleAndConsumer)
	succeed(t, "publish", "identity.bicep", "--target", "br:"+host+"/bicep/identity:V1")
	failWith(t, "the connection broke off", "build", "main.bicep")
	assert.NoDirExists(t, "cache")
}
