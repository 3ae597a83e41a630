package study_test

import (
	"archive/zip"
	"os"
	"path/filepath"
	"testing"

	"github.com/scanbench/scanbench/study"
	"github.com/scanbench/scanbench/volume"
)

func TestCacheReadsAFolderOnceAndSharesNoChoice(t *testing.T) {
	dir := tree(t, map[string]any{"p1/t1.nii": ball(0, 100), "p1/t2.nii": ball(0, 100), "p2/t1.nii": ball(0, 100), "p2/t2.nii": ball(0, 100)})
	cache := new(study.Cache)
	check := func(opts study.Options, want string) {
		t.Helper()
		opts.Cache = cache
		s, _ := open(t, dir, &opts)
		if shown(s) != want {
			t.Errorf("%+v shows %s, want %s", opts, shown(s), want)
		}
	}
	check(study.Options{Select: "p1", Sequences: map[string]volume.Sequence{"t2": volume.FLAIR}}, "t1=T1 t2=FLAIR")
	check(study.Options{Select: "p1", Mask: filepath.Join(dir, "p1/t2.nii")}, "t1=T1")
	check(study.Options{Select: "p1", Ignore: []string{filepath.Join(dir, "p1/t1.nii")}}, "t2=T2")
	check(study.Options{Select: "p1"}, "t1=T1 t2=T2")

	// Only a second reading of the folder could find this file.
	must(t, os.WriteFile(filepath.Join(dir, "p2/flair.nii"), encoded(t, ball(0, 100)), 0o666))
	check(study.Options{Select: "2"}, "t1=T1 t2=T2")
}

func TestCacheReadsAnArchiveOnceAndKeepsItOpen(t *testing.T) {
	dir := tree(t, map[string]any{"p1/t1.nii": ball(0, 100), "p2/t2.nii": ball(0, 100)})
	path := archive(t, func(z *zip.Writer) { must(t, z.AddFS(os.DirFS(dir))) })
	cache := new(study.Cache)
	first, err := study.Open(t.Context(), path, &study.Options{Cache: cache, Select: "p1"})
	must(t, err)
	must(t, first.Close())

	// A second reading would find this in the archive's place.
	must(t, os.Remove(path))
	must(t, os.WriteFile(path, []byte("no archive"), 0o666))
	second, _ := open(t, path, &study.Options{Cache: cache, Select: "p2"})
	volumes, err := second.Volumes(t.Context())
	if err != nil || len(volumes) != 1 || shown(second) != "t2=T2" {
		t.Errorf("%d volumes of %s: %v", len(volumes), shown(second), err)
	}
}
