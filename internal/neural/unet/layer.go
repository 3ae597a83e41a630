package unet

import (
	"fmt"

	"github.com/scanbench/scanbench/internal/neural/kernel"
	"github.com/scanbench/scanbench/internal/neural/weights"
)

// A layer is a convolution. Each output is a ramp of sum(weight × input).
type layer struct {
	weight                []kernel.Pair // a row for each output, and a column for each input plane and tap
	ramps                 []kernel.Ramp // for each output
	inputs, outputs, size int           // planes in and out, and taps along a side
}

func readLayer(file *weights.File, name string) (*layer, error) {
	shape := file.Shape(name + ".weight")
	if len(shape) != 4 {
		return nil, fmt.Errorf("%s has no convolution %s", file.Name(), name)
	}
	weight, err := file.Append(nil, name+".weight", shape...)
	if err != nil {
		return nil, err
	}
	scale, err := file.Append(nil, name+".scale", shape[0])
	if err != nil {
		return nil, err
	}
	bias, err := file.Append(nil, name+".bias", shape[0])
	if err != nil {
		return nil, err
	}
	return newLayer(weight, scale, bias, shape[1], shape[2]), nil
}

// newLayer takes weights in the order [output, channel, y, x]. An odd number of
// channels, in or out, gets one more that is always 0.
func newLayer(weight, scale, bias []float32, channels, size int) *layer {
	l := &layer{inputs: planesFor(channels), outputs: planesFor(len(scale)), size: size}
	taps := size * size
	l.weight = make([]kernel.Pair, 2*l.outputs*l.inputs*taps)
	l.ramps = make([]kernel.Ramp, 2*l.outputs)
	for output := range scale {
		l.ramps[output] = kernel.Ramp{Scale: scale[output], Bias: bias[output]}
		row := make([]float32, 2*l.inputs*taps)
		copy(row, weight[output*channels*taps:][:channels*taps])
		for plane := range l.inputs {
			for tap := range taps {
				first := 2*plane*taps + tap
				l.weight[(output*l.inputs+plane)*taps+tap] = kernel.NewPair(row[first], row[first+taps])
			}
		}
	}
	return l
}

// A workspace holds what the convolutions of one pass reuse.
type workspace struct {
	starts map[*layer][]int
	sums   kernel.Matrix
}

// sum sets w.sums, with a row for each output channel that is laid out as a plane
// of in is. If in has four planes for each of the layer's inputs, they are the
// quarters of a larger plane, and the stride is two.
func (w *workspace) sum(in *features, l *layer) {
	if w.starts[l] == nil {
		w.starts[l] = findTaps(in, l)
	}
	pixels := in.height * in.stride()
	w.sums.Resize(2*l.outputs, (pixels+kernel.Block-1)/kernel.Block*kernel.Block)
	kernel.Convolve(w.sums, l.weight, in.values, w.starts[l])
}

// convolve applies a layer, and rectifies its outputs.
func (w *workspace) convolve(out, in *features, l *layer) {
	w.sum(in, l)
	pixels := in.height * in.stride()
	for plane := range l.outputs {
		pairs := out.values[out.index(plane, 0, 0):][:pixels]
		kernel.Quantise(pairs, w.sums.Row(2*plane), w.sums.Row(2*plane+1), [2]kernel.Ramp(l.ramps[2*plane:]), mostSteps)
		for border := out.width; border < pixels; border += out.stride() {
			pairs[border] = 0
		}
	}
}

// enlarge applies a layer whose four outputs are the 2 × 2 pixels of out under each pixel of in.
func (w *workspace) enlarge(out []float32, in *features, l *layer) {
	w.sum(in, l)
	for channel, ramp := range l.ramps {
		for y := range in.height {
			row := out[(2*y+channel/2)*2*in.width+channel%2:]
			for x, sum := range w.sums.Row(channel)[y*in.stride():][:in.width] {
				row[2*x] = ramp.At(sum)
			}
		}
	}
}

// findTaps lists where each column of the weights meets its input at the first pixel.
func findTaps(in *features, l *layer) (starts []int) {
	reach := l.size / 2
	for plane := range l.inputs {
		for y := -reach; y <= reach; y++ {
			for x := -reach; x <= reach; x++ {
				start := in.index(plane, x, y)
				if in.planes == 4*l.inputs {
					start = in.index(4*plane+2*(y&1)+(x&1), x>>1, y>>1)
				}
				starts = append(starts, start)
			}
		}
	}
	return starts
}
