// Package typesupdate builds the user's catalog of Azure's types from a folder or an archive of types.json files.
package typesupdate

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/bicepx/bicepx/internal/cli"
	"github.com/bicepx/bicepx/internal/host"
	"github.com/bicepx/bicepx/internal/host/atomicfile"
	"github.com/bicepx/bicepx/internal/host/source"
	"github.com/bicepx/bicepx/internal/lang/catalog"
)

// DefaultSource is where Microsoft publishes the types.
const DefaultSource = "https://github.com/Azure/bicep-types-az/archive/refs/heads/main.tar.gz"

const downloadTimeout = 30 * time.Minute

// Update replaces the user's catalog with one built from a path or URL. On an error the old one stays.
func Update(ctx context.Context, from string, progress io.Writer) error {
	target, err := catalog.UpdatedPath(host.OS{})
	if err != nil {
		return fmt.Errorf("there is no cache folder (%w); set BICEPX_CACHE", err)
	}
	r := reader{ctx: ctx, builder: catalog.NewBuilder(), bar: newBar(progress)}
	if address, invalid := url.Parse(from); invalid == nil && (address.Scheme == "http" || address.Scheme == "https") {
		err = r.download(address)
		address.User, address.RawQuery = nil, "" // either may hold a secret
		from = address.String()
	} else if from, err = filepath.Abs(from); err == nil {
		err = r.local(from)
	}
	r.bar.clear()
	var data []byte
	if err == nil {
		data, err = r.builder.Finish(from)
	}
	if err != nil {
		return fmt.Errorf("cannot take types from %s: %s", from, source.Reason(err))
	}
	return atomicfile.WriteFile(target, data)
}

func (r *reader) download(address *url.URL) error {
	ctx, cancel := context.WithTimeout(r.ctx, downloadTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
	if err != nil {
		return err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err.(*url.Error).Err //nolint:errorlint // Do always wraps its error with the URL, which may hold a secret.
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("the server answered %s", response.Status)
	}
	r.bar.total = response.ContentLength
	return r.archive(address.Path, response.Body)
}

func (r *reader) local(path string) error {
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	if info.IsDir() {
		return r.folder(os.DirFS(path))
	}
	if !info.Mode().IsRegular() {
		return source.ErrNotRegular
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	r.bar.total = info.Size()
	return r.archive(path, file)
}

// Describe says which catalog is in use and how new it is.
func Describe(out io.Writer) error {
	c, err := catalog.Open(host.OS{})
	if err != nil {
		return err
	}
	if err := c.Verify(); err != nil {
		return err
	}
	var text strings.Builder
	fmt.Fprintf(&text, "Catalog: %s\n", cli.Line(cmp.Or(c.Path, "built in")))
	fmt.Fprintf(&text, "Source:  %s\nTypes:   %d, in %d API versions\nNewest:  %s\n", cli.Line(c.Source), c.TypeCount, c.VersionCount, cli.Line(c.Newest))
	if older := c.Older(); older != nil {
		fmt.Fprintf(&text, "Behind:  %s, up to %s, for the versions that only it has\n", cli.Line(cmp.Or(older.Path, "built in")), cli.Line(older.Newest))
	}
	_, err = io.WriteString(out, text.String())
	return err
}
