//go:build reference

package perception_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/scanbench/scanbench/bench/suite"
	"github.com/scanbench/scanbench/perception"
	"github.com/scanbench/scanbench/volume"
)

const templates = "/usr/share/mricron/templates" // Debian's mricron-data

// lobes groups the regions of AAL (Tzourio-Mazoyer and others, 2002). Those
// that span two lobes, such as the cingulate and fusiform gyri, are left out.
var lobes = map[string]*regexp.Regexp{
	"frontal lobe":   regexp.MustCompile(`Frontal|Precentral|Supp Motor|Rectus|Olfactory`),
	"parietal lobe":  regexp.MustCompile(`Parietal|Postcentral|SupraMarginal|Angular|Precuneus`),
	"temporal lobe":  regexp.MustCompile(`Temporal|Heschl|Hippocamp|Amygdala`),
	"occipital lobe": regexp.MustCompile(`Occipital|Calcarine|Cuneus|Lingual`),
	"insula":         regexp.MustCompile(`Insula`),
	"basal ganglia":  regexp.MustCompile(`Caudate|Putamen|Pallidum`),
	"thalamus":       regexp.MustCompile(`Thalamus`),
	"cerebellum":     regexp.MustCompile(`Cerebelum|Vermis`),
}

func TestReferenceRegionsAgreeWithAAL(t *testing.T) {
	if _, err := os.Stat(templates); err != nil {
		t.Skip("mricron-data is not installed")
	}
	atlas, err := suite.ReadAtlas(t.Context(), filepath.Join(templates, "aal.nii.gz"))
	if err != nil {
		t.Fatal(err)
	}
	mask, truth := plantSpheres(atlas, 25)
	poses := map[string]volume.Affine{
		"upright":        pose(0, 0, 0, 1),
		"chin up, small": pose(18, 0, 6, 0.85),
		"chin down":      pose(-15, 8, -12, 1.05),
	}
	for _, file := range []string{"ch2.nii.gz", "ch2bet.nii.gz"} {
		head := readScan(t, filepath.Join(templates, file), volume.T1)
		for name, by := range poses {
			exam := examine(t, []*volume.Volume{moved(head, by)}, moved(mask, by), perception.Options{})
			right, missed := 0, map[string]int{}
			for _, l := range exam.Findings().Lesions {
				// Each sphere is told by its number of voxels.
				if want := truth[int(math.Round(1000*l.VolumeML/by.Det()))]; l.Region == want {
					right++
				} else {
					missed[want+" as "+l.Region]++
				}
			}
			t.Logf("%s, %s: %d of %d right; %s", file, name, right, len(truth), strings.TrimPrefix(fmt.Sprint(missed), "map"))
			if 100*right < 80*len(truth) {
				t.Errorf("%s, %s: under 80%% of regions are right", file, name)
			}
		}
	}
}

// plantSpheres centres up to each spheres on random voxels of every lobe, apart
// from one another. It returns the lobe of each by its number of voxels.
func plantSpheres(atlas *perception.Atlas, each int) (*volume.Volume, map[int]string) {
	const radius = 4
	var offsets [][3]int
	for squared := range radius*radius + 1 {
		for n := range 9 * 9 * 9 {
			if o := [3]int{n%9 - radius, n/9%9 - radius, n/81 - radius}; o[0]*o[0]+o[1]*o[1]+o[2]*o[2] == squared {
				offsets = append(offsets, o)
			}
		}
	}
	lobeOf := map[int]string{}
	for value, name := range atlas.Names {
		for lobe, pattern := range lobes {
			if pattern.MatchString(name) {
				lobeOf[value] = lobe
			}
		}
	}
	size, dice := atlas.Labels.Size, rand.New(rand.NewPCG(1, 2))
	data, truth, planted := make([]uint8, atlas.Labels.Len()), map[int]string{}, map[string]int{}
	var centres []volume.Vec
	for range 300000 {
		i, j, k := radius+dice.IntN(size[0]-2*radius), radius+dice.IntN(size[1]-2*radius), radius+dice.IntN(size[2]-2*radius)
		lobe, centre := lobeOf[int(atlas.Labels.At(i, j, k))], volume.Vec{float64(i), float64(j), float64(k)}
		free := lobe != "" && planted[lobe] < each
		for _, other := range centres {
			free = free && other.Sub(centre).Norm() > 2*radius+2
		}
		if free {
			count := len(offsets) - len(truth)
			for _, o := range offsets[:count] {
				data[i+o[0]+size[0]*(j+o[1]+size[1]*(k+o[2]))] = 1
			}
			truth[count], centres = lobe, append(centres, centre)
			planted[lobe]++
		}
	}
	return &volume.Volume{Grid: atlas.Labels.Grid, Data: data}, truth
}
