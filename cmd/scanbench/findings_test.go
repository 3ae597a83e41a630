package main

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/scanbench/scanbench/internal/phantom"
	"github.com/scanbench/scanbench/perception"
	"github.com/scanbench/scanbench/volume"
	"github.com/scanbench/scanbench/volume/nifti"
)

func TestFindingsCommand(t *testing.T) {
	head := phantom.New(1, phantom.Options{Disease: phantom.Glioblastoma, Side: phantom.Right, VoxelMM: 3})
	dir := t.TempDir()
	if err := head.WriteNIfTI(dir); err != nil {
		t.Fatal(err)
	}
	write := func(v *volume.Volume) string {
		var file bytes.Buffer
		path := filepath.Join(t.TempDir(), "outline.nii")
		if err := nifti.Write(&file, v); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, file.Bytes(), 0o600); err != nil {
			t.Fatal(err)
		}
		return path
	}
	mask := write(head.Mask)

	var f perception.Findings
	if err := json.Unmarshal([]byte(succeed(t, "findings", dir, "--mask", mask, "--json").stdout), &f); err != nil {
		t.Fatal(err)
	}
	if f.Count != 1 || f.Side != "right" || f.VolumeML == 0 || strings.Contains(f.Text, "oedema") {
		t.Errorf("got %+v", f)
	}
	text := succeed(t, "findings", dir, "--mask", mask, "--labels", "1=glioblastoma,2=oedema").stdout
	if !strings.Contains(text, "surrounding oedema") || strings.Contains(text, "glioblastoma") {
		t.Errorf("got %q", text)
	}

	if got := scanbench(t, "findings", dir, "--mask", mask, "--labels", "oedema=2"); got.code != exitUsage {
		t.Errorf("labels the wrong way round: %+v", got)
	}
	head.Mask.Affine[2][3] += 500
	if got := scanbench(t, "findings", dir, "--mask", write(head.Mask)); got.code != 1 || !strings.Contains(got.stderr, "outline.nii: the mask lies outside") {
		t.Errorf("a mask that misses: %+v", got)
	}
}
