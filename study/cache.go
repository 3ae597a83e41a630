package study

import (
	"context"
	"os"
	"slices"
	"sync"
)

// A Cache keeps the headers of the last few folders or archives that a study was
// selected from. It does not notice files that change, so keep one only for one
// piece of work. An archive stays open until the cache and its studies are
// garbage. The zero value is ready, and it is safe for concurrent use.
type Cache struct {
	mu     sync.Mutex
	recent []cached // the latest first
}

type cached struct {
	path, output string
	list         func() (*listing, error)
}

// A listing is a folder's studies, which are only ever copied.
type listing struct {
	*Collection
	byFile map[string]*Scan // the scans of one file, by its true path
}

// cachedFolders is enough for the cases of several sites to be mixed in one suite.
const cachedFolders = 16

// find is collect, from the cache where that gives the same. The cache may be nil.
func (cache *Cache) find(ctx context.Context, path string, opts *Options) (*Collection, error) {
	info, err := os.Stat(path)
	if cache == nil || opts.Select == "" || err != nil || !info.IsDir() && !isArchive(path) {
		return collect(ctx, path, opts)
	}
	all, err := cache.entry(ctx, path, opts.Output).list()
	if err != nil || all.regroupedBy(opts) {
		return collect(ctx, path, opts) // an error may have been another caller's cancellation
	}
	c := *all.Collection
	c.shared = true
	if err := c.keep(opts.Select); err != nil {
		return nil, err
	}
	s := *c.Studies[0]
	s.Scans, s.collection = slices.Clone(s.Scans), &c
	for i, scan := range s.Scans {
		s.Scans[i] = new(*scan)
		s.Scans[i].Warnings = slices.Clone(scan.Warnings)
		s.Scans[i].warnings = slices.Clone(scan.warnings)
	}
	s.Scans = slices.DeleteFunc(s.Scans, func(scan *Scan) bool { return slices.ContainsFunc(opts.Ignore, scan.isFile) })
	setMaskAside(s.Scans, opts.Mask)
	c.Studies = []*Study{&s}
	return &c, nil
}

func (cache *Cache) entry(ctx context.Context, path, output string) cached {
	cache.mu.Lock()
	defer cache.mu.Unlock()
	entry := cached{path, output, sync.OnceValues(func() (*listing, error) { return newListing(ctx, path, output) })}
	at := slices.IndexFunc(cache.recent, func(c cached) bool { return c.path == path && c.output == output })
	if at >= 0 {
		entry = cache.recent[at]
		cache.recent = slices.Delete(cache.recent, at, at+1)
	}
	cache.recent = slices.Insert(cache.recent[:min(len(cache.recent), cachedFolders-1)], 0, entry)
	return entry
}

func newListing(ctx context.Context, path, output string) (*listing, error) {
	c, err := collect(ctx, path, &Options{Output: output})
	if err != nil {
		return nil, err
	}
	l := &listing{c, map[string]*Scan{}}
	for _, s := range c.Studies {
		for _, scan := range s.Scans {
			target, err := resolve(scan.Files[0])
			if err == nil && len(scan.Files) == 1 {
				l.byFile[target] = scan
			}
		}
	}
	return l, nil
}

// regroupedBy reports whether the options take a scan out, which may change how the rest are sorted into studies.
func (l *listing) regroupedBy(opts *Options) bool {
	scanAt := func(file string) *Scan {
		target, _ := resolve(file) // a file that is not there is no scan
		return l.byFile[target]
	}
	mask := scanAt(opts.Mask)
	return mask != nil && mask.mayShow() || slices.ContainsFunc(opts.Ignore, func(file string) bool { return scanAt(file) != nil })
}
