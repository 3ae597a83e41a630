// Package anomaly chooses the levels of a study that are most likely to show
// disease, without a mask, a template or a trained model.
package anomaly

import (
	"math"

	"github.com/scanbench/scanbench/internal/anatomy"
	"github.com/scanbench/scanbench/volume"
)

// A Level is a plane to show.
type Level struct {
	Position float64 // mm along the normal: normal·p for any point p of the plane
	Reason   string  // for people; it must not reach a prompt
}

// Levels returns count levels along a unit normal, most telling first: distinct
// findings, then coverage.
func Levels(scans []*volume.Volume, brain *anatomy.Brain, normal volume.Vec, count int) []Level {
	return Many(scans, brain, normal, count)[0]
}

func Many(scans []*volume.Volume, brain *anatomy.Brain, normal volume.Vec, counts ...int) (out [][]Level) {
	s := newSurvey(brain)
	low, high := brain.Span(normal)
	a := axis{normal, low, s.step / 2, int((high-low)/(s.step/2)) + 1}
	found := s.findings(s.spots(scans, brain), a)
	for _, count := range counts {
		out = append(out, choose(a, found, count))
	}
	return out
}

func choose(a axis, found []finding, count int) []Level {
	var levels []Level
	total := a.newProfile()
	for _, f := range found {
		for n, v := range f.area {
			total[n] += v
		}
	}
	shown, gap := make([]float64, len(found)), a.newProfile()
	for n := range gap {
		gap[n] = math.Inf(1)
	}
	_, most := total.peak()
	for len(levels) < count {
		gain := a.newProfile()
		for i, f := range found {
			_, top := f.area.peak()
			w := 1.0
			if len(levels) > 0 {
				w = math.Pow(top/most, float64(par("pw", 0.5))-1)
			}
			for n, v := range f.area {
				gain[n] += w * max(0, v-shown[i]) / most
			}
		}
		for n := range gain {
			if len(levels) > 0 {
				gain[n] += float64(par("hedge", 0.3)) * total[n] / max(most, 1e-9) * min(1, gap[n]/float64(par("hgap", 12)))
			}
			u := (float64(n) + 0.5) / float64(a.count)
			gain[n] += float64(par("cover", 0.1)) * 4 * u * (1 - u) * min(1, gap[n]/40)
			if gap[n] < float64(par("mingap", 3)) {
				gain[n] = 0
			}
		}
		best, _ := gain.peak()
		reason, lead := "coverage", 0.0
		for i, f := range found {
			if f.area[best]-shown[i] > lead {
				reason, lead = f.reason, f.area[best]-shown[i]
			}
			shown[i] = max(shown[i], f.area[best])
		}
		for n := range gap {
			gap[n] = min(gap[n], math.Abs(float64(n-best))*a.step)
		}
		levels = append(levels, Level{a.position(best), reason})
	}
	return levels
}
