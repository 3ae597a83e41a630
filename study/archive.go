package study

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/klauspost/compress/flate"

	"github.com/scanbench/scanbench/internal/limits"
	"github.com/scanbench/scanbench/internal/output/message"
	"github.com/scanbench/scanbench/volume"
)

const (
	// maxDeflateRatio is the most that deflate can expand: 258 bytes from two bits.
	maxDeflateRatio = 1032

	// Readers allocate by an entry's stated size. Above largeEntry it is counted first.
	largeEntry = 256 << 20

	// No scan of over hugeEntry bytes is as empty as to shrink hugeRatio times.
	hugeEntry = 1 << 30
	hugeRatio = 100
)

func isArchive(name string) bool { return strings.EqualFold(path.Ext(name), ".zip") }

// openArchive lists a zip file of the given size. Nothing is ever extracted, so
// the names of its entries can do no harm.
func (src *source) openArchive(size int64) error {
	archive, err := zip.OpenReader(src.root)
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return limits.Refusef(volume.ErrCorrupt, "the archive is damaged or truncated (%w); copy it again", message.PlainError(cause(err)))
	}
	archive.RegisterDecompressor(zip.Deflate, flate.NewReader)
	src.archive, src.entries = archive, map[string]*zip.File{}
	var packed, expanded float64
	for _, entry := range archive.File {
		packed, expanded = packed+float64(entry.CompressedSize64), expanded+float64(entry.UncompressedSize64)
		inside := path.Clean("/" + strings.ReplaceAll(entry.Name, `\`, "/"))
		if !entry.Mode().IsRegular() || slices.ContainsFunc(strings.Split(inside, "/"), hidden) {
			continue
		}
		name := src.root + inside
		reason := refusal(entry)
		if reason != "" {
			src.skipped = append(src.skipped, Skipped{File: name, Reason: reason, Damaged: true})
		} else if src.entries[name] != nil {
			src.skipped = append(src.skipped, Skipped{File: name, Reason: "the archive has two entries of this name, and the second is passed over", Damaged: true})
		} else {
			src.files, src.entries[name] = append(src.files, name), entry
		}
	}
	if expanded > float64(limits.Archive.Max()) {
		return limits.Archive.Exceeded()
	}
	if packed > float64(size) {
		return limits.Refusef(volume.ErrCorrupt, "the archive is damaged: its entries overlap; make it again")
	}
	return nil
}

// refusal returns why an entry cannot be read, or "".
func refusal(entry *zip.File) string {
	const encrypted = 1 // APPNOTE 4.4.4
	size, packed := entry.UncompressedSize64, entry.CompressedSize64
	switch {
	case entry.Flags&encrypted != 0:
		return "it is encrypted; unpack the archive with its password first"
	case entry.Method != zip.Store && entry.Method != zip.Deflate:
		return fmt.Sprintf("zip method %d is not supported; unpack the archive first", entry.Method)
	case size/maxDeflateRatio > packed, size > hugeEntry && size/hugeRatio > packed:
		return fmt.Sprintf("it claims to expand from %d to %d bytes; if it is valid, unpack the archive first", packed, size)
	}
	return ""
}

// An entryFile is an open entry. The zip package holds it to its stated size and checksum.
type entryFile struct {
	io.ReadCloser
	entry *zip.File
}

func (f entryFile) Stat() (fs.FileInfo, error) { return f.entry.FileInfo(), nil }

func (src *source) openEntry(name string) (fs.File, error) {
	if _, err := src.Stat(name); err != nil {
		return nil, err
	}
	entry := src.entries[name]
	if entry.UncompressedSize64 > largeEntry {
		check, _ := src.counted.LoadOrStore(name, sync.OnceValue(func() error { return count(entry) }))
		if err := check.(func() error)(); err != nil {
			return nil, &fs.PathError{Op: "open", Path: name, Err: err}
		}
	}
	r, err := entry.Open()
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: name, Err: err}
	}
	return entryFile{r, entry}, nil
}

// count reads an entry through, which fails unless it is as long as it claims.
func count(entry *zip.File) error {
	r, err := entry.Open()
	if err != nil {
		return err
	}
	defer r.Close()
	_, err = io.Copy(io.Discard, r)
	return err
}
