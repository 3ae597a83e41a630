package dicom

import (
	"fmt"
	"io/fs"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/scanbench/scanbench/internal/testenv"
	"github.com/scanbench/scanbench/volume"
)

// A reference is what independent readers made of one volume in the corpus.
type reference testenv.CorpusVolume

func corpusFolder(t testing.TB, name string) fs.FS { return os.DirFS(testenv.Data(t, "corpus", name)) }

func TestCorpus(t *testing.T) {
	for _, c := range testenv.Corpus(t, "dicom/") {
		t.Run(strings.TrimPrefix(c.Name, "dicom/"), func(t *testing.T) {
			t.Parallel()
			c.Decodable(t)
			volumes := readCase(t, c)
			if !c.Partial && len(volumes) != len(c.Volumes) {
				t.Errorf("got %d volumes, want %d", len(volumes), len(c.Volumes))
			}
			for _, want := range c.Volumes {
				var faults []error
				for _, v := range volumes {
					faults = append(faults, reference(want).check(v))
				}
				if !slices.Contains(faults, nil) {
					t.Errorf("no volume matches: %v", faults)
				}
			}
		})
	}
}

func readCase(t *testing.T, c testenv.CorpusCase) (volumes []*volume.Volume) {
	fsys := corpusFolder(t, c.Name)
	catalogue := index(t, fsys)
	for _, skipped := range catalogue.Skipped {
		if skipped.Damaged {
			t.Errorf("%s: %s", skipped.File, skipped.Reason)
		}
	}
	for _, s := range catalogue.Stacks {
		v := load(t, s)
		if _, err := s.Tags(); err != nil {
			t.Error(err)
		}
		if s.Segmentation {
			reference(c.Volumes[0]).checkLabels(t, v)
		}
		if c.Volumes[0].Kind == "image" {
			var err error
			if v, err = Frames(fsys, s.Files[0]); err != nil {
				t.Fatal(err)
			}
		}
		volumes = append(volumes, v)
	}
	return volumes
}

func (want reference) checkLabels(t *testing.T, v *volume.Volume) {
	for _, p := range want.Probes {
		got := valueAt(v, p.RAS, volume.Nearest)
		// A segment with a higher number may cover this one.
		if p.Value == want.Max && (got < float64(p.Segment) || got > float64(len(want.Segments))) {
			t.Errorf("label at %v is %v, want %d", p.RAS, got, p.Segment)
		}
	}
	count := 0
	for _, label := range v.Data.([]uint16) {
		if int(label) == len(want.Segments) {
			count++
		}
	}
	if last := want.Segments[len(want.Segments)-1]; want.Max == 1 && count != last.Voxels {
		t.Errorf("segment %d has %d voxels, want %d", last.Number, count, last.Voxels)
	}
}

func (want reference) check(v *volume.Volume) error {
	if want.Kind == "points" {
		for _, p := range want.Probes {
			if got := valueAt(v, p.RAS, volume.Linear); math.Abs(got-p.Value.(float64)) > want.Tolerance {
				return fmt.Errorf("%v reads %v", p, got)
			}
		}
		return nil
	}
	shape := [4]int{want.Cols, want.Rows, want.Frames, 1}
	if want.Kind == "volume" {
		v, shape = v.Reorient(), want.Shape
	}
	if got := [4]int{v.Size[0], v.Size[1], v.Size[2], v.Times}; got != shape || v.Channels != max(want.Channels, 1) {
		return fmt.Errorf("shape %v × %d, want %v", got, v.Channels, shape)
	}
	for corner := 0; corner < 8 && want.Kind == "volume"; corner++ {
		at := volume.Vec{float64(corner & 1 * (shape[0] - 1)), float64(corner >> 1 & 1 * (shape[1] - 1)), float64(corner >> 2 * (shape[2] - 1))}
		if off := v.Affine.Apply(at).Sub(volume.Affine(want.Affine).Apply(at)).Norm(); off > 0.05 {
			return fmt.Errorf("a corner lies %.2f mm from its place", off)
		}
	}
	return want.checkValues(v)
}

func (want reference) checkValues(v *volume.Volume) error {
	values := v.Float32()
	slack := want.Tolerance + 1e-5*max(math.Abs(want.Min), math.Abs(want.Max))
	toVoxel, _ := v.Affine.Inverse()
	for _, p := range want.Probes {
		i, j, k := p.Col, p.Row, p.Frame
		if at := toVoxel.Apply(p.RAS); want.Kind == "volume" {
			i, j, k = int(math.Round(at[0])), int(math.Round(at[1])), int(math.Round(at[2]))
		}
		channels, colour := p.Value.([]any)
		if !colour {
			channels = []any{p.Value}
		}
		for c, value := range channels {
			got := values[(i+v.Size[0]*(j+v.Size[1]*(k+v.Size[2]*p.T)))*v.Channels+c]
			if math.Abs(float64(got)-value.(float64)) > slack {
				return fmt.Errorf("%v reads %v", p, got)
			}
		}
	}
	low, high, sum := values[0], values[0], 0.0
	for _, x := range values {
		low, high, sum = min(low, x), max(high, x), sum+float64(x)
	}
	mean := sum / float64(len(values))
	if math.Abs(mean-want.Mean) > slack || !want.Lossy && max(math.Abs(float64(low)-want.Min), math.Abs(float64(high)-want.Max)) > slack {
		return fmt.Errorf("min, mean and max are %v, %v and %v, want %v, %v and %v", low, mean, high, want.Min, want.Mean, want.Max)
	}
	return nil
}
