package anatomy

import (
	_ "embed"
	"math"
	"sync"

	"gorgonia.org/tensor"

	"github.com/scanbench/scanbench/internal/field"
	"github.com/scanbench/scanbench/internal/neural/unet"
)

//go:embed brain.safetensors
var brainWeights []byte

var brainNetwork = sync.OnceValue(func() *unet.Net { return unet.MustLoad("brain.safetensors", brainWeights) })

// brainLogits returns the log odds that each voxel is brain. The network judges
// every second slice, from it and two such slices to either side, with the
// values that scripts/train/brain.py gives it. The slices between are averages.
func (c *cranium) brainLogits() field.Image {
	const reach = 2
	size := c.grid.Size
	area, judged := size[0]*size[1], (size[2]+1)/2
	offset, gain, ceiling := -c.air, 2/(c.level-c.air), float32(7.5)
	if c.hounsfield() {
		offset, gain, ceiling = 100, 1.0/70, 6
	}
	stack := tensor.New(tensor.WithShape(judged+2*reach, size[1], size[0]), tensor.Of(tensor.Float32))
	inputs := make([][]int, judged)
	for slice := range judged {
		// Where the scan has no value, the result is 0.
		field.Rescale(stack.Float32s()[(slice+reach)*area:], c.image.Data[2*slice*area:][:area], offset, gain, 0, ceiling)
		inputs[slice] = []int{slice, slice + 1, slice + 2, slice + 3, slice + 4}
	}
	planes := brainNetwork().Apply(stack, inputs).Float32s()
	logits := field.NewUncleared(size)
	for k := range size[2] {
		slice := logits.Data[k*area:][:area]
		copy(slice, planes[k/2*area:])
		if k%2 == 1 && k/2+1 < judged {
			for i, above := range planes[(k/2+1)*area:][:area] {
				slice[i] = (slice[i] + above) / 2
			}
		}
	}
	return logits
}

// extract returns the brain, and the share of its volume that the network was unsure of.
func (c *cranium) extract() (inside field.Bits, unsure float64) {
	const (
		hemisphere = 0.5 // of the largest part: in a slab near the top of the head, the two do not touch
		unsureOdds = 1   // a logit: a chance between 0.27 and 0.73
	)
	logits := c.brainLogits()
	inside = logits.Select(0, math.MaxFloat32).Minus(c.unseen).Bulk(hemisphere).FillSlices().Minus(c.unseen)
	doubtful := logits.Select(-unsureOdds, unsureOdds).Minus(c.unseen)
	return inside, float64(doubtful.Count()) / float64(max(inside.Count(), 1))
}
