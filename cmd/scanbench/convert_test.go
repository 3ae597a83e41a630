package main

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/scanbench/scanbench/internal/phantom"
	"github.com/scanbench/scanbench/internal/testenv"
	"github.com/scanbench/scanbench/volume"
	"github.com/scanbench/scanbench/volume/nifti"
)

const patientMarker = "Zyxwvut"

// markedExport writes a T1c and a FLAIR series with patientMarker in every identifying tag.
func markedExport(t *testing.T, seed int, dir string) *phantom.Head {
	t.Helper()
	head := phantom.New(seed, phantom.Options{VoxelMM: 8, Sequences: []volume.Sequence{volume.T1c, volume.FLAIR}})
	if err := head.WriteDICOM(dir, phantom.Marker(patientMarker)); err != nil {
		t.Fatal(err)
	}
	return head
}

func TestConvertKeepsVoxelsAndDropsIdentifiers(t *testing.T) {
	in, out := t.TempDir(), t.TempDir()
	head := markedExport(t, 1, in)
	for _, format := range []string{"nii", "npy", "nii.gz", "nii.gz"} { // the same command again is no error
		succeed(t, "convert", in, "--out", out, "--format", format)
	}
	got, err := nifti.Read(filepath.Join(out, "series-2_FLAIR.nii.gz"))
	if err != nil || !slices.Equal(got.Reorient().Float32(), head.Scans[1].Reorient().Float32()) {
		t.Errorf("the voxels differ from those written as DICOM (%v)", err)
	}
	entries, _ := fs.Glob(os.DirFS(out), "*")
	for _, name := range entries {
		if data, _ := os.ReadFile(filepath.Join(out, name)); bytes.Contains(bytes.ToLower(append(data, name...)), bytes.ToLower([]byte(patientMarker))) {
			t.Errorf("%s holds an identifier", name)
		}
	}
	if len(entries) != 9 {
		t.Errorf("wrote %v, want two volumes in three formats, their sidecars and the list of files", entries)
	}
}

func TestConvertDoesNotReadItsOwnOutput(t *testing.T) {
	in := t.TempDir()
	markedExport(t, 1, in)
	first := succeed(t, "convert", in, "--out", filepath.Join(in, "out"))
	if second := succeed(t, "convert", in, "--out", filepath.Join(in, "out")); second != first {
		t.Errorf("first %+v, then %+v", first, second)
	}
}

func TestConvertedStudiesReadBackApart(t *testing.T) {
	in, out := t.TempDir(), t.TempDir()
	markedExport(t, 1, filepath.Join(in, "a"))
	if err := phantom.New(2, phantom.Options{VoxelMM: 8, Sequences: []volume.Sequence{volume.CT}}).WriteDICOM(filepath.Join(in, "b")); err != nil {
		t.Fatal(err)
	}
	succeed(t, "convert", in, "--out", out)
	if before, after := inspectedSequences(t, in), inspectedSequences(t, out); before != after || !strings.Contains(after, "|") {
		t.Errorf("%q became %q", before, after)
	}
}

func TestConvertGoesOnPastADamagedSeries(t *testing.T) {
	in, out := t.TempDir(), t.TempDir()
	markedExport(t, 1, in)
	if err := os.Truncate(filepath.Join(in, "series-1", "003.dcm"), 1800); err != nil {
		t.Fatal(err)
	}
	got := scanbench(t, "convert", in, "--out", out)
	if got.code != exitPartial || strings.Count(got.stderr, "003.dcm") != 1 || !strings.HasSuffix(got.stdout, "series-2_FLAIR.nii.gz\n") || strings.Contains(got.stdout, "T1c") {
		t.Errorf("got %+v", got)
	}
}

func TestConvertRefusesToReplaceAUsersFile(t *testing.T) {
	in, out := t.TempDir(), t.TempDir()
	markedExport(t, 1, in)
	if err := os.WriteFile(filepath.Join(out, "series-2_FLAIR.json"), []byte("mine"), 0o666); err != nil {
		t.Fatal(err)
	}
	got := scanbench(t, "convert", in, "--out", out)
	if entries, _ := os.ReadDir(out); got.code != exitFailed || len(entries) != 1 {
		t.Errorf("got %+v and %d files", got, len(entries))
	}
}

func TestConvertUsage(t *testing.T) {
	for _, flags := range [][]string{{"--format", "mgz"}, {"--frames", "--format", "nii"}, {"--sequence", "a=T9"}, {"--sequence", "T1"}} {
		if got := scanbench(t, append([]string{"convert", ".", "--out", t.TempDir()}, flags...)...); got.code != exitUsage {
			t.Errorf("%v: got %+v", flags, got)
		}
	}
}

// The values are checked where they are read, in the dicom and nifti packages.
func TestConvertWritesEveryCaseOfTheCorpus(t *testing.T) {
	for _, c := range testenv.Corpus(t, "") {
		t.Run(c.Name, func(t *testing.T) {
			c.Decodable(t)
			flag := "--format=nii"
			if c.Volumes[0].Kind == "image" {
				flag = "--frames"
			}
			got := succeed(t, "convert", testenv.Data(t, "corpus", c.Name), "--out", t.TempDir(), flag)
			if written := strings.Count(got.stdout, "\n"); written < len(c.Volumes) {
				t.Errorf("%d files for %d volumes", written, len(c.Volumes))
			}
		})
	}
}
