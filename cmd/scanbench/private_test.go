package main

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/scanbench/scanbench/bench/suite"
	"github.com/scanbench/scanbench/encode"
	"github.com/scanbench/scanbench/internal/phantom"
	"github.com/scanbench/scanbench/internal/testenv/modeltest"
	"github.com/scanbench/scanbench/volume"
)

// planted stands for a patient's name. It is a plain word, so that nothing can
// tell it from the rest of a message by its shape.
const planted = "Quillfeather"

// plantedCases are cases, good and failing, with NAME wherever a user can put a
// name. Each has words that its stored reason or warning must keep.
var plantedCases = []struct{ fields, stored string }{
	{`"scan":"Mary NAME","mask":"NAME mask.nii.gz","attention":"NAME heat.nii.gz","patient":"p1","tags":{"Last_Name":"NAME"},` +
		`"sequences":{"NAME":"T2"},"ehr":{"name":"NAME","age":61,"visits":[{"mrn":"NAME","note":"well"}]}`, "fits no scan"},
	{`"visits":[{"scan":"Mary NAME","when":"2019-03-15"},{"scan":"files/NAME","when":"2020-03-15"}]`, "visit 2: left out: (name): "},
	{`"scan":"files/NAME"`, "a file of T1 is not shown"},
	{`"scan":"ward"`, "holds 2 patients"},
	{`"scan":"ward","study":"NAME"`, "has no study"},
	{`"scan":"ward","study":"1","sequences":{"t1":"NAME"}`, "unknown sequence"},
	{`"scan":"NAME is absent"`, "check the path"},
	{`"scan":"NAME.zip"`, "the archive is damaged"},
	{`"scan":"notes"`, "holds no scan"},
	{`"scan":"cut"`, "cut short"},
	{`"scan":"NAME mask.nii.gz"`, "has no scan to show"},
	{`"scan":"Mary NAME","mask":"ward"`, "name the file of one"},
	{`"scan":"Mary NAME","mask":"NAME mask.nii.gz","structures":["NAME"]`, "does not name its structures"},
	{`"scan":"Mary NAME","attention":"NAME is absent"`, "(name): "},
	{`"scan":"Mary NAME","parcellation":"NAME mask.nii.gz"`, "FreeSurfer"},
	{`"images":["NAME.png"]`, "cannot read the picture"},
	{`"turns":[{"text":"Later.","images":["Mary NAME"]}]`, "is not a picture"},
	{`"task":"NAME"`, "there is no task"},
}

// plantNames writes plantedCases and their files, and returns the file of cases.
func plantNames(t *testing.T) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), planted)
	at := func(name string) string { return filepath.Join(dir, strings.ReplaceAll(name, "NAME", planted)) }
	head := phantom.New(1, phantom.Options{VoxelMM: 5, Sequences: []volume.Sequence{volume.T1}})
	err := errors.Join(
		head.WriteDICOM(at("Mary NAME"), phantom.Marker(planted)), head.WriteDICOM(at("cut/NAME"), phantom.Marker(planted)),
		os.Truncate(at("cut/NAME/series-1/003.dcm"), 2000), head.WriteMask(at("NAME mask.nii.gz")), phantom.New(2, phantom.Options{VoxelMM: 5}).WriteMask(at("NAME heat.nii.gz")),
		head.WriteNIfTI(at("source")),
	)
	scan := contents(t, at("source"), "t1.nii.gz")
	var lines string
	for i, c := range plantedCases {
		lines += fmt.Sprintf(`{"id":"c%d","history":"Headache.","diagnosis":"glioma",%s}`+"\n", i, strings.ReplaceAll(c.fields, "NAME", planted))
	}
	for name, data := range map[string]string{
		"ward/Mary NAME/t1.nii.gz": scan, "ward/John NAME/t1.nii.gz": scan, "notes/NAME": "Seen today.", "NAME.zip": planted, "NAME.png": planted,
		"files/NAME/NAME t1.nii.gz": scan, "files/NAME/NAME t1.json": planted, "files/NAME/NAME t1 repeat.nii.gz": scan, "files/NAME/NAME t2.nii.gz": scan[:999],
		"cases.jsonl": lines, "NAME atlas/regions.nii.gz": contents(t, dir, planted+" mask.nii.gz"), "NAME atlas/regions.txt": "1 insula\n",
	} {
		err = errors.Join(err, os.MkdirAll(filepath.Dir(at(name)), 0o777), os.WriteFile(at(name), []byte(data), 0o666))
	}
	if err != nil {
		t.Fatal(err)
	}
	return at("cases.jsonl")
}

// wantAbsent fails if any file under dir, or its name, holds the word in any case.
func wantAbsent(t *testing.T, dir, word string, except ...string) {
	t.Helper()
	word = strings.ToLower(word)
	files := 0
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || slices.Contains(except, name) {
			return err
		}
		files++
		text := strings.ToLower(name + "\n" + contents(t, dir, name))
		at := strings.Index(text, word)
		if at >= 0 {
			t.Errorf("%s holds %q", name, text[max(0, at-80):min(len(text), at+80)])
		}
		return nil
	})
	if err != nil || files == 0 {
		t.Errorf("%d files were searched in %s: %v", files, dir, err)
	}
}

func TestPlantedNamesReachOnlyTheTerminal(t *testing.T) {
	modeltest.Isolate(t)
	server := modeltest.NewServer(t, func(encode.Prompt) string { return "1. Glioma" })
	cases, out := plantNames(t), t.TempDir()
	at := func(name string) string { return filepath.Join(out, name) }
	small := []string{"--size", "32", "--count", "1", "--strategy", "middle"}

	prepared := scanbench(t, append([]string{"prepare", cases, "--out", at("suite")}, small...)...)
	stored := strings.Split(contents(t, at("suite"), "cases.jsonl"), "\n")
	for i, c := range plantedCases {
		if !strings.Contains(stored[i], c.stored) || strings.Contains(stored[i], "only the terminal") {
			t.Errorf("case %d lacks %q: %.900s", i, c.stored, stored[i][strings.Index(stored[i], `"prepared"`):])
		}
		_, said, _ := strings.Cut(prepared.stderr, fmt.Sprintf(`case "c%d"`, i))
		said, _, _ = strings.Cut(said, fmt.Sprintf(`case "c%d"`, i+1))
		if !strings.Contains(said, planted) {
			t.Errorf("the terminal does not name the files of case %d: %q", i, said)
		}
	}

	// A suite and an export go to other people, so they keep no folder of their options.
	paths := []string{"--atlas", filepath.Join(filepath.Dir(cases), planted+" atlas", "regions.nii.gz"), "--vary", "folder=" + filepath.Join(filepath.Dir(cases), "ward")}
	withPaths := slices.Concat(small, paths)

	signedIn := strings.Replace(server.URL, "//", "//user:"+planted+"@", 1) + "/v1?key=" + planted
	commands := [][]string{
		append([]string{"run", cases, "--model", "openai/m", "--judge", "openai/j", "--base-url", signedIn, "--out", at("run")}, small...),
		{"run", at("suite"), "--model", "exec/" + os.Args[0] + " -test.list=^$ -- --api-key " + planted, "--out", at("pipeline")},
		{"report", at("run")},
		append([]string{"export", "requests", cases, "--for", "openai", "--model", "m", "--out", at("requests")}, withPaths...),
		append([]string{"prepare", cases, "--out", at("varied")}, withPaths...),
		append([]string{"export", "inspect", cases, "--out", at("inspect")}, small...),
		{"export", "vlmevalkit", at("suite"), "--out", at("vlmevalkit")},
		{"export", "parquet", at("suite"), "--out", at("parquet")},
		{"slices", filepath.Join(filepath.Dir(cases), "Mary "+planted), "--size", "32", "--out", at("slices")},
		{"convert", filepath.Join(filepath.Dir(cases), "Mary "+planted), "--format", "nii", "--out", at("converted")},
	}
	for _, args := range commands {
		got := scanbench(t, args...)
		if got.code == exitUsage {
			t.Errorf("%s: %s", args[0], got.stderr)
		}
	}
	for _, name := range []string{"suite", "varied", "run", "pipeline", "requests", "inspect", "vlmevalkit", "parquet", "slices", "converted"} {
		wantAbsent(t, at(name), planted)
	}
	requests := bytes.ToLower(bytes.Join(server.Bodies(), nil))
	if server.Calls() == 0 || bytes.Contains(requests, bytes.ToLower([]byte(planted))) {
		t.Errorf("the name is in one of %d requests", server.Calls())
	}
}

func TestAFailedCallStoresNoAddress(t *testing.T) {
	modeltest.Isolate(t)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasPrefix(r.URL.Path, "/broken") {
			modeltest.Reset(w)
			return
		}
		http.Error(w, `{"error":{"message":"the worker behind `+r.Host+` has crashed"}}`, http.StatusInternalServerError)
	}))
	defer server.Close()
	address := strings.TrimPrefix(server.URL, "http://")
	cases := casesFile(t, t.TempDir(), suite.Case{ID: "a", History: "Headache.", Diagnosis: "glioma"})
	for path, reason := range map[string]string{"/v1": "the server answered 500: the worker behind (address) has crashed", "/broken": "the connection to the server broke"} {
		out := t.TempDir()
		got := scanbench(t, "run", cases, "--model", "openai/m", "--base-url", server.URL+path, "--retries", "0", "--out", out)
		if !strings.Contains(got.stderr, address) || !strings.Contains(contents(t, out, "results.jsonl"), reason) {
			t.Errorf("%s: printed %s\nand stored %s", path, got.stderr, contents(t, out, "results.jsonl"))
		}
		wantAbsent(t, out, "127.0.0.1", "run.json") // the run's settings, which score reads
	}
}
