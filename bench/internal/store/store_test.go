package store_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/scanbench/scanbench/bench/internal/store"
	"github.com/scanbench/scanbench/bench/record"
	"github.com/scanbench/scanbench/bench/suite"
)

func folder(t testing.TB, files map[string]string) string {
	dir := t.TempDir()
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func TestWhatIsNotARunOfOursIsRefused(t *testing.T) {
	for want, files := range map[string]map[string]string{
		"not a run folder":         {},
		"upgrade scanbench":        {"run.json": `{"format": 2, "cases": "another shape"}`},
		"not written by scanbench": {"run.json": `{"name": "theirs"}`},
		"journal.jsonl: line 2":    {"run.json": `{"format": 1}`, "journal.jsonl": "{}\nnot JSON\n{}\n"},
		"cases.jsonl: line 1":      {"run.json": `{"format": 1}`, "cases.jsonl": `{"id": "raw"}` + "\n"},
	} {
		dir := folder(t, files)
		_, readErr := record.Open(dir)
		_, writeErr := store.Lock(dir, nil)
		for _, err := range []error{readErr, writeErr} {
			if err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("want %q, got %v", want, err)
			}
		}
	}
}

func TestALaterCaseReplacesAnEarlierOne(t *testing.T) {
	dir := t.TempDir()
	w, err := store.Lock(dir, &record.Manifest{Format: record.Format})
	if err != nil {
		t.Fatal(err)
	}
	for index, id := range []string{"old", "second", "new"} {
		err = errors.Join(err, w.PutCase(&suite.Case{ID: id, Prepared: &suite.Prepared{Index: index % 2}}))
	}
	if err = errors.Join(err, w.Close()); err != nil {
		t.Fatal(err)
	}
	data, _ := os.ReadFile(filepath.Join(dir, "cases.jsonl"))
	if lines := strings.Split(string(data), "\n"); len(lines) != 3 || !strings.Contains(lines[0], "new") || !strings.Contains(lines[1], "second") {
		t.Errorf("cases.jsonl is %s", data)
	}
}

func FuzzOpen(f *testing.F) {
	f.Add(`{"format":1}`, `{"id":"a","prepared":{"index":0}}`+"\n", `{"index":0,"role":"model","reply":{"text":"x"}}`+"\n{")
	f.Fuzz(func(t *testing.T, manifest, cases, journal string) {
		run, err := record.Open(folder(t, map[string]string{"run.json": manifest, "cases.jsonl": cases, "journal.jsonl": journal}))
		if err != nil {
			return
		}
		defer run.Close()
		for c, err := range run.Cases() {
			if err == nil && c.Prepared == nil {
				t.Fatal("a case is not prepared")
			} else if err == nil {
				_, _ = run.Calls(c.Prepared.Index)
			}
		}
	})
}
