package study_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/scanbench/scanbench/internal/testenv"
	"github.com/scanbench/scanbench/study"
)

// In this data set each file is named for what it holds.
func TestRealHeadsShowEveryScanAndNoMask(t *testing.T) {
	heads, _ := filepath.Glob(filepath.Join(testenv.Data(t, "lesions"), "d[0-9]*"))
	for _, head := range heads {
		files, _ := filepath.Glob(filepath.Join(head, "*.nii.gz"))
		var want, got []string
		for _, file := range files {
			if name := strings.TrimSuffix(filepath.Base(file), ".nii.gz"); name != "mask" {
				want = append(want, name)
			}
		}
		s, err := study.Open(t.Context(), head, nil)
		if err != nil {
			t.Fatal(err)
		}
		volumes, err := s.Volumes(t.Context())
		for _, v := range volumes {
			got = append(got, strings.ToLower(string(v.Sequence)))
		}
		slices.Sort(got)
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("%s shows %v, want %v (%v)", head, got, want, err)
		}
		for _, scan := range s.Shown() {
			if scan.Confidence == study.Uncertain {
				t.Errorf("%s: %s is doubted: %s", head, scan.Name, scan.Reason)
			}
		}
	}
}
