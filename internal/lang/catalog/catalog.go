package catalog

import (
	"cmp"
	"fmt"
	"slices"
	"sort"
	"strings"
	"sync"
	"time"
	"unicode"

	"github.com/bicepx/bicepx/internal/host/source"
	"github.com/bicepx/bicepx/internal/lang/types"
)

// Catalog is a types.Provider.
type Catalog struct {
	Summary
	Path string // empty unless it was read from a file

	store
	dialect   dialect
	table     offset
	docs      types.Docs
	extension *types.Extension // nil for Azure
	older     *Catalog         // answers for the versions that this one lacks; may be nil

	resources sync.Map // of *types.Resource, by types.ResourceName in lower case
	mutex     sync.Mutex
	decoded   map[view]*types.Lazy
}

// Summary says what a catalog holds.
type Summary struct {
	Source       string // what it was built from
	Newest       string // the date of its newest API version
	TypeCount    int
	VersionCount int
}

func (c *Catalog) readRoot(root offset, err error) error {
	if err != nil {
		return err
	}
	r := cursor{rest: c.record(root)}
	c.dialect, c.Source, c.Newest = dialect(r.uint()), c.record(r.offset()), c.record(r.offset())
	if c.format >= firstWithDocs {
		start := r.offset()
		c.docs.Text = func(at uint32) string { return c.record(start + offset(at)) }
	} else {
		c.docs.Text = func(uint32) string { return "" }
	}
	c.table, c.TypeCount, c.VersionCount = r.offset(), int(min(r.uint(), uint64(c.size/4))), int(r.offset())
	c.decoded = make(map[view]*types.Lazy)
	c.finish(&r)
	if c.dialect != azureDialect {
		c.readExtension(&r)
	}
	if failure := c.failure.Load(); failure != nil {
		return *failure
	}
	return nil
}

// Err returns the damage that reading has met so far. Types that came from a damaged catalog are incomplete, so check
// it before trusting what was worked out from them.
func (c *Catalog) Err() error {
	if failure := c.failure.Load(); failure != nil {
		return unusable(c.Path, *failure)
	}
	if c.older != nil {
		return c.older.Err()
	}
	return nil
}

func unusable(path string, err error) error {
	return fmt.Errorf(`the Azure types in %s cannot be used: %s; run "bicepx types update", or delete the file to use the built-in types`,
		cmp.Or(path, "memory"), source.Reason(err))
}

// entry returns the name of the i-th type, and a cursor at its versions.
func (c *Catalog) entry(i int) (string, cursor) {
	slot := c.slice(uint64(c.table)+4*uint64(i), 4)
	if slot == "" {
		return "", cursor{}
	}
	r := cursor{rest: c.record(offset(word(slot)))}
	return c.record(r.offset()), r
}

// release is one API version of a type.
type release struct {
	in                 *Catalog
	version            string
	spelling           offset // of the type's name, whose letter case varies between versions
	body, actions      offset
	readable, writable types.Scope
}

// releases returns the versions of a type, oldest first, with those that only the older catalog has.
func (c *Catalog) releases(resourceType string) []release {
	all := c.ownReleases(resourceType)
	if c.older == nil {
		return all
	}
	for _, r := range c.older.ownReleases(resourceType) {
		if at, found := slices.BinarySearchFunc(all, r.version, compareRelease); !found {
			all = slices.Insert(all, at, r)
		}
	}
	return all
}

func (c *Catalog) ownReleases(resourceType string) []release {
	at, found := sort.Find(c.TypeCount, func(i int) int {
		name, _ := c.entry(i)
		return compareFolded(resourceType, name)
	})
	if !found {
		return nil
	}
	_, r := c.entry(at)
	all := make([]release, 0, len(r.rest)/14+1)
	for r.rest != "" {
		all = append(all, release{c, c.record(r.offset()), r.offset(), r.offset(), r.offset(), types.Scope(r.uint()), types.Scope(r.uint())})
	}
	c.finish(&r)
	return all
}

// Types returns the names of all resource types, sorted whatever their letter case.
func (c *Catalog) Types() []string {
	names := make([]string, c.TypeCount)
	for i := range names {
		names[i], _ = c.entry(i)
	}
	if c.older != nil {
		names = append(names, c.older.Types()...)
		slices.SortStableFunc(names, compareFolded)
	}
	return slices.CompactFunc(names, strings.EqualFold)
}

// Versions returns the known API versions of a type, oldest first.
func (c *Catalog) Versions(resourceType string) []string {
	var versions []string
	for _, r := range c.releases(resourceType) {
		versions = append(versions, r.version)
	}
	return versions
}

// Resource returns a type, or nil. A version that may have come out since the catalog was made gets the shape of the
// one before it.
func (c *Catalog) Resource(name types.ResourceName) *types.Resource {
	key := folded(name)
	known, found := c.resources.Load(key)
	if !found {
		key = key.Clone()
		resource := c.find(key)
		if resource == nil { // not kept, since an editor asks for every name on the way to a right one
			return nil
		}
		known, _ = c.resources.LoadOrStore(key, resource)
	}
	return known.(*types.Resource)
}

func (c *Catalog) find(name types.ResourceName) *types.Resource {
	all := c.releases(name.Type)
	at, found := slices.BinarySearchFunc(all, name.Version, compareRelease)
	switch {
	case found:
		return all[at].in.resource(all[at], all[at].version, types.Exact)
	case len(all) > 0 && c.mayBeNewer(name.Version, all[at:]):
		before := all[max(at-1, 0)]
		return before.in.resource(before, name.Version, types.Newer)
	}
	return nil
}

// API versions come out long after the dates that they bear, so the catalog may lack one that is older than its newest.
const (
	monthsOfLag   = 24
	yearsOfFuture = 5
)

// mayBeNewer reports whether a version that the catalog lacks could have been published since, rather than be wrong.
// later holds the type's known versions that follow it: a stable one among them would have come out after it.
func (c *Catalog) mayBeNewer(version string, later []release) bool {
	date, dated := dateOf(version)
	newest, _ := dateOf(c.Newest)
	return c.dialect == azureDialect && dated &&
		date.After(newest.AddDate(0, -monthsOfLag, 0)) && date.Before(newest.AddDate(yearsOfFuture, 0, 0)) &&
		!slices.ContainsFunc(later, func(r release) bool { return len(r.version) == len(time.DateOnly) })
}

// dateOf reads a version such as 2024-05-01 or 2024-05-01-preview.
func dateOf(version string) (time.Time, bool) {
	day, suffix := splitVersion(version)
	date, err := time.Parse(time.DateOnly, day)
	switch strings.ToLower(suffix) {
	case "", "-preview", "-privatepreview", "-alpha", "-beta", "-rc":
		return date, err == nil
	}
	return date, false
}

func splitVersion(version string) (day, suffix string) {
	end := min(len(version), len(time.DateOnly))
	return version[:end], version[end:]
}

// compareRelease orders versions by date, and the previews of a date before its stable version.
func compareRelease(r release, version string) int {
	dayA, suffixA := splitVersion(r.version)
	dayB, suffixB := splitVersion(version)
	const stable = "\x7f"
	return cmp.Or(compareFolded(dayA, dayB), compareFolded(cmp.Or(suffixA, stable), cmp.Or(suffixB, stable)))
}

// compareFolded orders names whatever the case of their letters, without allocating.
func compareFolded(a, b string) int {
	for i := range min(len(a), len(b)) {
		if a[i] == b[i] {
			continue
		}
		if order := cmp.Compare(unicode.ToLower(rune(a[i])), unicode.ToLower(rune(b[i]))); order != 0 {
			return order
		}
	}
	return cmp.Compare(len(a), len(b))
}
