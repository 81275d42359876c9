// Package remotetest has a registry for tests, and keeps tests off the network.
package remotetest

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"path"
	"strconv"
	"strings"
	"sync"
)

// StayOffline makes the default transport refuse every address but loopback. Call it from TestMain.
func StayOffline() {
	transport := http.DefaultTransport.(*http.Transport)
	transport.Proxy = nil
	transport.DialContext = func(ctx context.Context, network, address string) (net.Conn, error) {
		if target, err := netip.ParseAddrPort(address); err != nil || !target.Addr().IsLoopback() {
			return nil, fmt.Errorf("tests do not contact %s", address)
		}
		return new(net.Dialer).DialContext(ctx, network, address)
	}
}

// Registry is as much of an OCI registry as publishing and restoring use. Its zero value is empty and ready.
type Registry struct {
	content sync.Map // of []byte, by a digest or by a manifest's path
}

func digestOf(data []byte) string { return fmt.Sprintf("sha256:%x", sha256.Sum256(data)) }

// Add stores an artifact that has one layer, and returns the digest of its manifest.
func (r *Registry) Add(repository, tag, artifactType, layerType string, layer []byte) string {
	manifest, _ := json.Marshal(map[string]any{
		"schemaVersion": 2, "artifactType": artifactType,
		"layers": []any{map[string]any{"mediaType": layerType, "digest": digestOf(layer), "size": len(layer)}},
	})
	r.content.Store(digestOf(layer), layer)
	r.content.Store(digestOf(manifest), manifest)
	r.content.Store("/v2/"+repository+"/manifests/"+tag, manifest)
	return digestOf(manifest)
}

func (r *Registry) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	key := request.URL.Path
	if strings.HasPrefix(path.Base(key), "sha256:") {
		key = path.Base(key)
	}
	switch request.Method {
	case http.MethodPost:
		w.Header().Set("Location", key+"upload")
		w.WriteHeader(http.StatusAccepted)
	case http.MethodPut:
		data, _ := io.ReadAll(request.Body)
		r.content.Store(key, data)
		r.content.Store(digestOf(data), data)
		w.WriteHeader(http.StatusCreated)
	default:
		stored, found := r.content.Load(key)
		if !found {
			http.NotFound(w, request)
			return
		}
		data := stored.([]byte)
		w.Header().Set("Content-Type", "application/vnd.oci.image.manifest.v1+json")
		w.Header().Set("Content-Length", strconv.Itoa(len(data)))
		w.Header().Set("Docker-Content-Digest", digestOf(data))
		_, _ = w.Write(data)
	}
}
