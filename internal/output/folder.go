package output

import (
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// manifestName lists the files that scanbench made in a folder, a line each:
// checksum, space, name.
const manifestName = ".scanbench-files"

// A Folder is an output folder that may hold the user's files too. It replaces
// a file only if scanbench made it and nobody has changed it since. It is safe
// for concurrent use.
type Folder struct {
	dir  string
	mu   sync.Mutex
	made map[string]bool // lines of the manifest
}

// OpenFolder opens dir, which is created when the first file is written.
func OpenFolder(dir string) (*Folder, error) {
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		return nil, fmt.Errorf("%s is a file; the output must be a folder", dir)
	}
	data, err := os.ReadFile(filepath.Join(dir, manifestName))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	f := &Folder{dir: dir, made: map[string]bool{}}
	for line := range strings.Lines(string(data)) {
		f.made[strings.TrimSpace(line)+"\n"] = true
	}
	return f, nil
}

// Path returns where the file called name lies.
func (f *Folder) Path(name string) string { return filepath.Join(f.dir, filepath.FromSlash(name)) }

// Check returns the error that Write would give for a name that is taken, so
// that a command can refuse before it does any work.
func (f *Folder) Check(name string) error {
	if !filepath.IsLocal(filepath.FromSlash(name)) || strings.ContainsAny(name, "\r\n") {
		return fmt.Errorf("%q cannot name a file inside %s", name, f.dir)
	}
	old, err := os.Open(f.Path(name))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return Explain(f.Path(name), err)
	}
	defer old.Close()
	sum := crc32.NewIEEE()
	_, err = io.Copy(sum, old)
	f.mu.Lock()
	defer f.mu.Unlock()
	if err != nil || !f.made[manifestLine(sum.Sum32(), name)] {
		return fmt.Errorf("%s exists, and scanbench did not write it as it is now; move it, or choose another output folder", f.Path(name))
	}
	return nil
}

// Write makes the file called name, a relative path with forward slashes.
func (f *Folder) Write(name string, fill func(io.Writer) error) error {
	if err := f.Check(name); err != nil {
		return err
	}
	path := f.Path(name)
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return Explain(path, err)
	}
	return Write(path, func(w io.Writer) error {
		sum := crc32.NewIEEE()
		if err := fill(io.MultiWriter(w, sum)); err != nil {
			return err
		}
		// Listed before it is renamed, so that a kill leaves no unlisted file.
		return f.list(manifestLine(sum.Sum32(), name))
	})
}

// Remove deletes a file that Write could replace, and leaves any other.
func (f *Folder) Remove(name string) {
	if f.Check(name) == nil {
		_ = os.Remove(f.Path(name)) // it may be gone already
	}
}

// Close puts the list of files in order, so that equal work leaves equal folders.
func (f *Folder) Close() error {
	f.mu.Lock()
	defer f.mu.Unlock()
	if len(f.made) == 0 {
		return nil
	}
	return Write(f.Path(manifestName), Bytes([]byte(strings.Join(slices.Sorted(maps.Keys(f.made)), ""))))
}

func (f *Folder) list(line string) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.made[line] = true
	manifest, err := os.OpenFile(f.Path(manifestName), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	if err == nil {
		_, err = manifest.WriteString(line)
		err = errors.Join(err, manifest.Close())
	}
	return Explain(f.Path(manifestName), err)
}

func manifestLine(sum uint32, name string) string { return fmt.Sprintf("%08x %s\n", sum, name) }
