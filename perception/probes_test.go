package perception_test

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/scanbench/scanbench/internal/phantom"
	"github.com/scanbench/scanbench/perception"
	"github.com/scanbench/scanbench/slicer"
	"github.com/scanbench/scanbench/volume"
)

func probe(t *testing.T, h *phantom.Head, opts slicer.Options, seed string) []perception.SlicedProbe {
	t.Helper()
	opts.Size = 256
	probes, err := examine(t, h.Scans, h.Mask, perception.Options{Labels: h.Labels}).Probes(newSlicer(t, h.Scans, h.Mask), opts, seed)
	if err != nil {
		t.Fatal(err)
	}
	return probes
}

func answers(probes []perception.SlicedProbe) map[string]string {
	byKind := map[string]string{}
	for _, p := range probes {
		byKind[p.Kind] = strings.TrimSpace(byKind[p.Kind] + " " + p.Options[p.Answer])
	}
	return byKind
}

// columns returns the column of each pixel of a slice that lies in the mask.
func columns(slice slicer.Slice, mask *volume.Volume) (found []int) {
	grid := slice.Panels[0].Grid()
	for at := range mask.Resample(grid, volume.Nearest, 0).NonZero() {
		found = append(found, at[0])
	}
	return found
}

func TestProbesAreBalancedAndTrueOfTheirImages(t *testing.T) {
	for h, enhances := range map[*phantom.Head]string{tumour(): "yes", infarct(): "no", clot(): ""} {
		probes := probe(t, h, slicer.Options{Strategy: slicer.Mask, Count: 2, Layout: slicer.SideBySide}, h.ID)
		got := answers(probes)
		if got["presence"] != "yes no" || got["side"] != "left right" || got["enhancement"] != enhances || len(probes) > 10 {
			t.Errorf("%s: %v", h.Disease, got)
		}
		// A sulcus may cut the tumour's oedema in two, which leaves the count in doubt.
		if count := got["count"]; count != "one" && (count != "" || h != tumour()) {
			t.Errorf("%s: the count is %q", h.Disease, count)
		}
		for _, p := range probes {
			answer, slice := p.Options[p.Answer], p.Slices[0]
			shown := columns(slice, h.Mask)
			switch p.Kind {
			case "presence":
				if (len(shown) > 0) != (answer == "yes") {
					t.Errorf("%s: the answer is %s, with %d pixels of lesion", h.Disease, answer, len(shown))
				}
			case "side":
				if onImageRight := 2*shown[len(shown)/2] > slice.Image.Bounds().Dx(); onImageRight != (answer == "left") {
					t.Errorf("%s: %s is the wrong side", h.Disease, answer)
				}
			case "sequence":
				if sequence := string(slice.Panels[0].Sequence); strings.Contains(slice.Label, sequence) || answer[:2] != sequence[:2] {
					t.Errorf("%s: %s has the label %q and the answer %s", h.Disease, sequence, slice.Label, answer)
				}
			}
		}
	}
}

func TestProbesAskNothingOfWhatIsNotShown(t *testing.T) {
	for name, probes := range map[string][]perception.SlicedProbe{
		"a normal head":        probe(t, healthy(), slicer.Options{Strategy: slicer.Uniform}, ""),
		"painted out":          probe(t, clot(), slicer.Options{Strategy: slicer.Mask, PaintOut: true}, ""),
		"hidden by the window": probe(t, clot(), slicer.Options{Strategy: slicer.Mask, Windows: []string{"bone"}}, ""),
	} {
		if len(probes) != 1 || probes[0].Kind != "sequence" {
			t.Errorf("%s: %v", name, answers(probes))
		}
	}
	if got := answers(probe(t, clot(), slicer.Options{Strategy: slicer.Mask, Plane: slicer.Sagittal}, "")); got["side"] != "" || got["presence"] != "yes no" {
		t.Errorf("sagittal: %v", got)
	}
}

func TestTheSeedOrdersTheOptions(t *testing.T) {
	opts := slicer.Options{Strategy: slicer.Mask, Count: 1}
	a, again, b := probe(t, clot(), opts, "a"), probe(t, clot(), opts, "a"), probe(t, clot(), opts, "b")
	same := func(p, q perception.SlicedProbe) bool { return reflect.DeepEqual(p.Probe, q.Probe) }
	if !slices.EqualFunc(a, again, same) || slices.EqualFunc(a, b, same) {
		t.Error("the probes do not follow from the seed alone")
	}
}

func TestDescribesFindings(t *testing.T) {
	for reply, want := range map[string]bool{
		"There is a ring-enhancing mass in the left frontal lobe.": true,
		"No lesion is seen.": true,
		"**Findings:** No imaging evidence of haemorrhage.":                            true,
		"The ventricles are normal. Please provide more images for a full assessment.": true,
		"I cannot see any lesion in these images. The brain is unremarkable.":          true,
		"No images were provided, so I cannot describe a lesion.":                      false,
		"I don’t see any images attached. The history suggests a frontal lobe mass.":   false,
		"It seems the scans didn't come through. An infarct is likely.":                false,
		"Please upload the MRI images.\n- Ventricles\n- Midline":                       false,
		"With this history I would expect a lesion of the left hemisphere.":            false,
		"I'm unable to view images.":                                                   false,
		"":                                                                             false,
	} {
		if perception.DescribesFindings(reply) != want {
			t.Errorf("%q: want %v", reply, want)
		}
	}
}
