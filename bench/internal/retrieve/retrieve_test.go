package retrieve

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestRareWordsCountMost(t *testing.T) {
	dir := t.TempDir()
	for name, text := range map[string]string{
		"a.txt": "the brain the brain the brain", "b.md": "the abscess restricts diffusion", "c.TXT": "\xff\xfeb\x00r\x00a\x00i\x00n\x00",
		"d.pdf": "abscess", "e.txt": strings.Repeat("liver ", 400),
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	index, err := Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	got := index.Search("Abscess, restricts; brain?", 5)
	if want := []string{"the abscess restricts diffusion", "the brain the brain the brain", "brain"}; !slices.Equal(got, want) || index.Skipped != 1 {
		t.Errorf("got %q, with %d files skipped", got, index.Skipped)
	}
	if got := index.Search("liver", 5); len(got) != 3 {
		t.Errorf("400 words make %d passages", len(got))
	}
	if _, err := Open(t.TempDir()); err == nil {
		t.Error("an empty folder opens")
	}
}
