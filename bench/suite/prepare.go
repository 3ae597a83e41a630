package suite

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"

	"github.com/scanbench/scanbench/bench/internal/ordered"
	"github.com/scanbench/scanbench/internal/jsonl"
	"github.com/scanbench/scanbench/internal/output"
)

// The files of a prepared suite, beside images/.
const (
	casesFile    = "cases.jsonl"
	manifestFile = "suite.json"
)

// A Manifest is suite.json, which is written when a prepared suite is whole.
type Manifest struct {
	Format   int     `json:"format"`
	Cases    int     `json:"cases"`     // in this shard, bad ones included
	BadCases int     `json:"bad_cases"` // could not be read or prepared
	Hash     string  `json:"hash"`      // of the cases as they were read, every shard
	Options  Options `json:"options"`

	SlicedBy []string `json:"sliced_by,omitempty"` // the versions of scanbench that cut its slices
}

// Prepare writes a portable suite that needs no scans into dir. A run sends the
// same requests from it as from the raw cases. Bad cases are reported and
// counted, and do not stop the rest. Either callback may be nil.
func (s *Suite) Prepare(ctx context.Context, dir string, opts Options, report func(*Problem), progress func(done, total int)) (*Manifest, error) {
	count, hash, err := s.Survey(opts.Shard)
	if err != nil {
		return nil, err
	}
	preparer, err := s.NewPreparer(ctx, dir, opts, report)
	if err != nil {
		return nil, err
	}
	manifest := &Manifest{Format: Format, Cases: count, Hash: hash, Options: opts.withoutFolders(), SlicedBy: s.SlicedBy()}
	done := 0
	err = writeSuite(dir, manifest, func(w io.Writer) error {
		return ordered.Map(ctx, s.Entries(opts.Shard), runtime.GOMAXPROCS(0), preparer.Prepare, func(c *Case) error {
			if c.Prepared.Error != "" {
				manifest.BadCases++
			}
			done++
			if progress != nil {
				progress(done, count)
			}
			return jsonl.Write(w, c)
		})
	})
	return manifest, err
}

// writeSuite writes the cases, and then the manifest as fill has left it.
func writeSuite(dir string, manifest *Manifest, fill func(io.Writer) error) error {
	folder, err := output.OpenFolder(dir)
	if err == nil {
		err = folder.Check(manifestFile)
	}
	if err == nil {
		err = folder.Write(casesFile, fill)
	}
	if err == nil {
		err = folder.Write(manifestFile, jsonl.Indented(manifest))
	}
	if err != nil {
		return err
	}
	return folder.Close()
}

func readManifest(dir string) (*Manifest, error) {
	path := filepath.Join(dir, manifestFile)
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("%s is unfinished, or is not a prepared suite: %w", dir, err)
	}
	manifest := new(Manifest)
	err = json.Unmarshal(data, manifest)
	if manifest.Format > Format {
		err = fmt.Errorf("it has format %d, and this scanbench reads up to format %d; upgrade scanbench", manifest.Format, Format)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return manifest, nil
}
