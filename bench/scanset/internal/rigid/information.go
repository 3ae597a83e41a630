package rigid

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/scanbench/scanbench/internal/field"
	"github.com/scanbench/scanbench/volume"
)

// bins is the number of grey levels in the joint histogram, along each axis.
const bins = 32

// A spot is a point of the moving scan.
type spot struct {
	at  volume.Vec // in RAS
	bin int
}

// spots scatters points evenly over the body and the air next to it.
func (s *Scan) spots() []spot {
	const count = 24000
	random := rand.New(rand.NewPCG(1, 1))
	picture, region := s.picture(sharp), s.body.Dilate(1)
	perVoxel, owed := count/float64(region.Count()), 0.0
	spots := make([]spot, 0, count)
	region.Each(func(_, i, j, k int) {
		for owed += perVoxel; owed >= 1; owed-- {
			within := volume.Vec{random.Float64() - 0.5, random.Float64() - 0.5, random.Float64() - 0.5}
			point := s.toRAS.Apply(within.Add(volume.Vec{float64(i), float64(j), float64(k)}))
			spots = append(spots, spot{point, int(picture.at(point) * (bins - 1) / brightest)})
		}
	})
	return spots
}

// A histogram sets spots of the moving scan against a fixed scan.
type histogram struct {
	spots []spot
	fixed *picture
	seen  []sighting // for each spot
}

// A sighting is what the fixed scan shows at a spot. Its value is spread over
// three bins by a quadratic spline, so that the histogram changes smoothly.
type sighting struct {
	bin      int
	fraction float32
	gradient [3]float32
}

// newHistogram keeps the spots that the fixed scan covers after a motion.
func newHistogram(spots []spot, fixed *Scan, motion volume.Affine) *histogram {
	h := &histogram{fixed: fixed.picture(sharp)}
	h.spots = slices.DeleteFunc(slices.Clone(spots), func(s spot) bool { return !h.fixed.holds(motion.Apply(s.at)) })
	h.seen = make([]sighting, len(h.spots))
	return h
}

// binsPerUnit leaves room for the spline at the top of the range.
const binsPerUnit = (bins - 3) / brightest

// likeness returns the mutual information, in nats.
func (h *histogram) likeness(motion volume.Affine) (float64, volume.Affine) {
	information, logs := informationOf(h.count(motion), len(h.spots))
	var gradient volume.Affine
	for n := range h.spots {
		s, seen := &h.spots[n], &h.seen[n]
		t, row := seen.fraction, logs[s.bin][seen.bin:seen.bin+3]
		weight := ((t-1)*row[0] + (1-2*t)*row[1] + t*row[2]) * binsPerUnit
		for axis := range gradient {
			force := float64(weight * seen.gradient[axis])
			gradient[axis][0] += force * s.at[0]
			gradient[axis][1] += force * s.at[1]
			gradient[axis][2] += force * s.at[2]
			gradient[axis][3] += force
		}
	}
	return information, h.fixed.byMotion(gradient, len(h.spots))
}

// A table has a row for each bin of the moving scan, and a column for each of the fixed.
type table [bins][bins]float32

func (h *histogram) count(motion volume.Affine) *table {
	toVoxel, joint := h.fixed.toVoxel.Mul(motion), new(table)
	var points, gradients field.Points
	var values [field.Batch]float32
	for first := 0; first < len(h.spots); first += field.Batch {
		batch := h.spots[first:min(first+field.Batch, len(h.spots))]
		for a, row := range &toVoxel { // Affine.Apply, without its copying
			for n := range batch {
				p := &batch[n].at
				points[a][n] = float32(row[0]*p[0] + row[1]*p[1] + row[2]*p[2] + row[3])
			}
		}
		h.fixed.Slopes(&values, &gradients, &points)
		for n := range batch {
			bin := int(values[n] * binsPerUnit)
			t := values[n]*binsPerUnit - float32(bin)
			h.seen[first+n] = sighting{bin, t, [3]float32{gradients[0][n], gradients[1][n], gradients[2][n]}}
			row := joint[batch[n].bin][bin : bin+3]
			row[0] += (1 - t) * (1 - t) / 2
			row[1] += 0.5 + t*(1-t)
			row[2] += t * t / 2
		}
	}
	return joint
}

// informationOf also returns, for each cell, the log of its count over the count by chance.
func informationOf(joint *table, total int) (information float64, logs *table) {
	var rows, columns [bins]float64
	for row := range joint {
		for column, count := range joint[row] {
			rows[row] += float64(count)
			columns[column] += float64(count)
		}
	}
	logs = new(table)
	for row := range joint {
		for column, count := range joint[row] {
			if count > 0 {
				log := math.Log(float64(count) * float64(total) / (rows[row] * columns[column]))
				information += float64(count) * log / float64(total)
				logs[row][column] = float32(log)
			}
		}
	}
	return information, logs
}
