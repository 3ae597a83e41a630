package study

import (
	"archive/zip"
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"

	"github.com/scanbench/scanbench/internal/limits"
	"github.com/scanbench/scanbench/internal/output/message"
)

// A source is the files under one path: a folder, a zip archive or a single file.
// It opens them by the names that a user would write, so that errors do too.
type source struct {
	root    string   // the folder or the archive
	files   []string // each starts with root
	skipped []Skipped

	archive *zip.ReadCloser
	entries map[string]*zip.File
	counted sync.Map // for each large entry, a func() error that checks its size once
	closed  bool
}

func openSource(ctx context.Context, name, output string) (*source, error) {
	info, err := os.Stat(name)
	if err != nil {
		return nil, message.Errorf("%s: %w; check the path", name, cause(err))
	}
	src := &source{root: filepath.ToSlash(filepath.Clean(name))}
	switch {
	case info.IsDir():
	case !info.Mode().IsRegular():
		return nil, message.Errorf("%s is not a file or a folder; save the scan to a file first", name)
	case strings.EqualFold(info.Name(), "DICOMDIR"): // an index of the files around it
		src.root = path.Dir(src.root)
	case isArchive(src.root):
		if err := src.openArchive(info.Size()); err != nil {
			return nil, errors.Join(message.Errorf("%s: %w", name, err), src.Close())
		}
		return src, nil
	default:
		src.files, src.root = []string{src.root}, path.Dir(src.root)
		return src, nil
	}
	if err := src.walk(ctx, output); err != nil {
		return nil, err
	}
	return src, nil
}

// walk lists the folder. Links are followed after everything else, and only to
// what has not been seen, so that a loop ends and no file is listed twice.
func (src *source) walk(ctx context.Context, output string) error {
	seen := map[string]bool{}
	top, _ := resolve(src.root)
	if target, err := resolve(output); err == nil && output != "" && target != top {
		seen[target] = true
	}
	for pending := []string{src.root}; len(pending) > 0; pending = pending[1:] {
		name := pending[0]
		target, err := resolve(name)
		var info fs.FileInfo
		if err == nil {
			info, err = os.Stat(target)
		}
		if err != nil {
			src.skipped = append(src.skipped, Skipped{File: name, Reason: "the link leads nowhere; fetch the file that it stands for", Damaged: kindOf(name) == volumeFile})
			continue
		}
		// Links to one file under different names are different scans: git-annex stores equal files once.
		if info.Mode().IsRegular() && kindOf(name) != otherFile {
			target = name
		}
		links, err := src.visit(ctx, name, target, info.Mode().Type(), seen, 0)
		if err != nil {
			return err
		}
		pending = append(pending, links...)
	}
	return nil
}

// resolve returns the one true path of a file.
func resolve(name string) (string, error) {
	absolute, err := filepath.Abs(name)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(absolute)
}

// visit adds a file or a tree that truly lies at target, and returns the links in it.
func (src *source) visit(ctx context.Context, name, target string, mode fs.FileMode, seen map[string]bool, depth int) (links []string, err error) {
	if mode&fs.ModeSymlink != 0 {
		return []string{name}, nil
	}
	if seen[target] {
		return nil, nil
	}
	seen[target] = true
	if !mode.IsDir() {
		if mode.IsRegular() {
			src.files = append(src.files, name)
		} else {
			src.skipped = append(src.skipped, Skipped{File: name, Reason: "not a regular file"})
		}
		return nil, nil
	}
	if err := errors.Join(ctx.Err(), limits.Nesting.Check(int64(depth))); err != nil {
		return nil, message.Errorf("%s: %w", name, err)
	}
	entries, err := os.ReadDir(name)
	if err != nil {
		src.skipped = append(src.skipped, Skipped{File: name, Reason: cause(err).Error(), Damaged: true, cause: err})
	}
	for _, entry := range entries {
		if hidden(entry.Name()) {
			continue
		}
		more, err := src.visit(ctx, path.Join(name, entry.Name()), filepath.Join(target, entry.Name()), entry.Type(), seen, depth+1)
		if err != nil {
			return nil, err
		}
		links = append(links, more...)
	}
	return links, nil
}

// hidden reports whether a name belongs to the operating system or to version control.
func hidden(name string) bool {
	return strings.HasPrefix(name, ".") || name == "__MACOSX" || name == "$RECYCLE.BIN" || name == "System Volume Information" || name == "lost+found"
}

// relative returns the path of a file from the root.
func (src *source) relative(file string) string {
	if src.root == "." {
		return file
	}
	return strings.TrimPrefix(strings.TrimPrefix(file, src.root), "/")
}

func (src *source) Open(name string) (fs.File, error) {
	if src.archive != nil {
		return src.openEntry(name)
	}
	return os.Open(name)
}

func (src *source) Stat(name string) (fs.FileInfo, error) {
	if src.archive == nil {
		return os.Stat(name)
	}
	entry := src.entries[name]
	if entry != nil {
		return entry.FileInfo(), nil
	}
	return nil, &fs.PathError{Op: "stat", Path: name, Err: fs.ErrNotExist}
}

func (src *source) Close() error {
	archive := src.archive
	if archive == nil || src.closed {
		return nil
	}
	src.closed = true
	return archive.Close()
}

// cause strips the operation and the path from an error of the file system.
func cause(err error) error {
	if inner, ok := errors.AsType[*fs.PathError](err); ok {
		return inner.Err
	}
	return err
}
