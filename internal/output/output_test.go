package output

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func TestAFailedWriteLeavesTheOldFile(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "a")
	if err := Write(path, Bytes([]byte("old"))); err != nil {
		t.Fatal(err)
	}
	broken := errors.New("broken")
	err := Write(path, func(w io.Writer) error { return errors.Join(Bytes(make([]byte, 1<<20))(w), broken) })
	data, _ := os.ReadFile(path)
	if entries, _ := os.ReadDir(dir); !errors.Is(err, broken) || string(data) != "old" || len(entries) != 1 {
		t.Errorf("error %v, %d bytes, %d files", err, len(data), len(entries))
	}
}

func TestFolderReplacesOnlyItsOwnFiles(t *testing.T) {
	dir := t.TempDir()
	write := func(name, text string) error {
		folder, err := OpenFolder(dir)
		if err != nil {
			t.Fatal(err)
		}
		return errors.Join(folder.Write(name, Bytes([]byte(text))), folder.Close())
	}
	if err := errors.Join(write("sub/ours", "1"), write("sub/ours", "2"), write("edited", "1")); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"theirs", "edited"} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte("precious"), 0o666); err != nil {
			t.Fatal(err)
		}
		err := write(name, "3")
		if data, _ := os.ReadFile(filepath.Join(dir, name)); err == nil || string(data) != "precious" {
			t.Errorf("%s: error %v, and it holds %q", name, err, data)
		}
	}
	for _, name := range []string{"../out", "/out", "a/../../out", "a\nb"} {
		if write(name, "4") == nil {
			t.Errorf("%q was written", name)
		}
	}
}

func TestAFullDiskIsExplained(t *testing.T) {
	err := Explain("run/journal.jsonl", &fs.PathError{Op: "write", Path: "temp", Err: syscall.ENOSPC})
	if text := err.Error(); !strings.Contains(text, "run/journal.jsonl: the disk is full") || strings.Contains(text, "temp") {
		t.Error(text)
	}
}
