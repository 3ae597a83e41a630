package testenv

import (
	"encoding/json"
	"errors"
	"os"
	"slices"
	"strings"
	"testing"
)

// A CorpusCase is a folder of the corpus, and what independent readers made of it.
type CorpusCase struct {
	Name    string `json:"case"` // its path under corpus/
	Partial bool   // the folder may hold more volumes than are listed
	Volumes []CorpusVolume
}

// A CorpusVolume describes one volume. Kind says which fields are filled.
type CorpusVolume struct {
	Kind, File, Sequence         string
	Shape                        [4]int       `json:"shape_ras"`
	Affine                       [][4]float64 `json:"affine_ras"`
	Frames, Rows, Cols, Channels int
	Min, Max, Mean, Tolerance    float64
	Lossy                        bool
	Segments                     []struct{ Number, Voxels int }
	Probes                       []struct {
		RAS                         [3]float64 `json:"ras_mm"`
		T, Frame, Row, Col, Segment int
		Value                       any // a number, or one for each channel
	}
}

// Corpus returns the cases of corpus/expected.json whose names start with
// prefix. There is at least one.
func Corpus(t testing.TB, prefix string) []CorpusCase {
	t.Helper()
	text, err := os.ReadFile(Data(t, "corpus", "expected.json"))
	var cases []CorpusCase
	if err := errors.Join(err, json.Unmarshal(text, &cases)); err != nil {
		t.Fatal(err)
	}
	cases = slices.DeleteFunc(cases, func(c CorpusCase) bool { return !strings.HasPrefix(c.Name, prefix) })
	if len(cases) == 0 {
		t.Fatalf("no case of the corpus starts with %q", prefix)
	}
	return cases
}

// Decodable skips the test if the case's pixels need a program that is absent.
func (c CorpusCase) Decodable(t testing.TB) {
	t.Helper()
	if strings.Contains(c.Name, "htj2k") {
		Tool(t, "opj_decompress")
	}
}
