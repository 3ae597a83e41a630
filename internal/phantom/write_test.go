package phantom

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/suyashkumar/dicom"
	"github.com/suyashkumar/dicom/pkg/tag"

	"github.com/scanbench/scanbench/study"
	"github.com/scanbench/scanbench/volume"
)

func TestHeadsReadBackTheOrdinaryWay(t *testing.T) {
	for _, sequences := range [][]volume.Sequence{contrasts[:6], {volume.CT}} {
		h := New(1, Options{VoxelMM: 4, SliceMM: 8, Sequences: sequences})
		for format, write := range map[string]func(string) error{
			"NIfTI":        h.WriteNIfTI,
			"DICOM":        func(dir string) error { return h.WriteDICOM(dir) },
			"marked DICOM": func(dir string) error { return h.WriteDICOM(dir, Marker("ZEBRA")) },
		} {
			dir := t.TempDir()
			if err := write(dir); err != nil {
				t.Fatal(err)
			}
			s, err := study.Open(t.Context(), dir, nil)
			if err != nil {
				t.Fatal(err)
			}
			scans, err := s.Volumes(t.Context())
			if err := errors.Join(err, s.Close()); err != nil || len(scans) != len(h.Scans) {
				t.Fatalf("%s: %d scans of %d: %v", format, len(scans), len(h.Scans), err)
			}
			for i, v := range scans {
				got, want := v.Reorient(), h.Scans[i].Reorient()
				if got.Sequence != want.Sequence || got.Grid != want.Grid || !slices.Equal(got.Float32(), want.Float32()) {
					t.Errorf("%s: %s on %v came back as %s on %v, or with other values", format, want.Sequence, want.Grid, got.Sequence, got.Grid)
				}
			}
		}
	}
}

func TestMarkerFillsTheTextTags(t *testing.T) {
	dir := t.TempDir()
	if err := New(4, Options{VoxelMM: 8}).WriteDICOM(dir, Marker("ZEBRA")); err != nil {
		t.Fatal(err)
	}
	set, err := dicom.ParseFile(filepath.Join(dir, "series-1", "001.dcm"), nil)
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range []tag.Tag{tag.PatientName, tag.PatientID, tag.InstitutionName, tag.SeriesDescription, tag.ImageComments} {
		if e, err := set.FindElementByTag(want); err != nil || !bytes.Contains([]byte(e.Value.String()), []byte("ZEBRA")) {
			t.Errorf("%v: %v, %v", want, e, err)
		}
	}
}

func TestWriteSuite(t *testing.T) {
	dir, coarse := t.TempDir(), Options{VoxelMM: 8}
	var done int
	for range 2 { // it may replace its own files
		if _, err := WriteSuiteWith(t.Context(), dir, 6, coarse, func() { done++ }); err != nil {
			t.Fatal(err)
		}
	}
	data, err := os.ReadFile(filepath.Join(dir, "cases.jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	formats := map[string]int{}
	for text := range bytes.Lines(data) {
		var line caseLine
		if err := json.Unmarshal(text, &line); err != nil {
			t.Fatal(err)
		}
		formats[line.Tags["format"]]++
		for _, name := range []string{line.Scan, line.Mask} {
			if _, err := os.Stat(filepath.Join(dir, name)); err != nil {
				t.Error(err)
			}
		}
	}
	if done != 12 || formats["DICOM"] != 3 || formats["NIfTI"] != 3 {
		t.Errorf("%d calls of progress; formats %v", done, formats)
	}

	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := WriteSuiteWith(cancelled, t.TempDir(), 6, coarse, nil); !errors.Is(err, context.Canceled) {
		t.Errorf("after cancelling: %v", err)
	}
}

func TestWriteSuiteKeepsAUsersCases(t *testing.T) {
	cases := filepath.Join(t.TempDir(), "cases.jsonl")
	if err := os.WriteFile(cases, []byte("mine"), 0o666); err != nil {
		t.Fatal(err)
	}
	_, err := WriteSuite(t.Context(), filepath.Dir(cases), 1, nil)
	if data, _ := os.ReadFile(cases); err == nil || string(data) != "mine" {
		t.Errorf("error %v, and the file holds %q", err, data)
	}
}
