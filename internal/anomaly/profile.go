package anomaly

import (
	"math"

	"github.com/scanbench/scanbench/volume"
)

// An axis is the run of candidate levels through the brain.
type axis struct {
	normal      volume.Vec
	first, step float64 // mm
	count       int
}

// A profile has a value for each level of an axis.
type profile []float64

func (a axis) newProfile() profile { return make(profile, a.count) }

func (a axis) position(level int) float64 { return a.first + a.step*float64(level) }

// add shares a volume at a point between the areas of the two nearest levels.
func (a axis) add(p profile, point volume.Vec, mm3 float64) {
	at := (a.normal.Dot(point) - a.first) / a.step
	below := math.Floor(at)
	if n := int(below); n >= 0 && n+1 < len(p) {
		p[n] += (1 - (at - below)) * mm3 / a.step
		p[n+1] += (at - below) * mm3 / a.step
	}
}

// smooth returns p blurred by a Gaussian of sigma levels.
func (p profile) smooth(sigma float64) profile {
	out, reach := make(profile, len(p)), int(3*sigma)
	for d := -reach; d <= reach; d++ {
		weight := math.Exp(-float64(d*d)/(2*sigma*sigma)) / (sigma * math.Sqrt(2*math.Pi))
		for n := max(0, -d); n < min(len(p), len(p)-d); n++ {
			out[n] += weight * p[n+d]
		}
	}
	return out
}

// peak returns the level with the highest value, and that value.
func (p profile) peak() (level int, value float64) {
	for n, v := range p {
		if v > p[level] {
			level = n
		}
	}
	return level, p[level]
}
