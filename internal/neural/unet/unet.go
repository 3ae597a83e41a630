// Package unet runs the small U-Nets that scripts/train makes.
//
// Weights and activations are whole numbers, and no sum reaches 2²⁴. Such sums
// are exact in any order, so every processor gives the same result.
package unet

import (
	"fmt"

	"gorgonia.org/tensor"

	"github.com/scanbench/scanbench/internal/neural/kernel"
	"github.com/scanbench/scanbench/internal/neural/weights"
)

// Activations count steps of 1/stepsPerUnit, from 0 to mostSteps.
const (
	stepsPerUnit = 32
	mostSteps    = 255
)

// A Net maps a few planes, such as neighbouring slices, to a logit for each
// pixel. It is safe for concurrent use.
type Net struct {
	levels []level // each has half the resolution of the one before
	logits *layer  // its four outputs are the 2 × 2 input pixels under a pixel of the first level
}

// A level's last two layers, which bring in the level below, are nil at the bottom.
type level struct{ halve, encode, narrow, decode *layer }

// MustLoad reads a network from a safetensors file that is built into the program.
func MustLoad(name string, content []byte) *Net {
	file := must(weights.Parse(name, content))
	read := func(name string) *layer { return must(readLayer(file, name)) }
	net := &Net{logits: read("logits")}
	for depth := 0; file.Has(fmt.Sprintf("halve%d.weight", depth)); depth++ {
		l := level{halve: read(fmt.Sprint("halve", depth)), encode: read(fmt.Sprint("encode", depth))}
		if file.Has(fmt.Sprintf("narrow%d.weight", depth)) {
			l.narrow = read(fmt.Sprint("narrow", depth))
			l.decode = read(fmt.Sprint("decode", depth))
		}
		net.levels = append(net.levels, l)
	}
	return net
}

// must is for errors that no input can cause, only a mistake in the program.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// Fit rounds a width or height up to one that the network takes.
func (n *Net) Fit(pixels int) int {
	multiple := 1 << len(n.levels)
	return (pixels + multiple - 1) / multiple * multiple
}

// Apply runs the network once for each of some slices. The stack has the shape
// [planes, rows, columns], with sizes that Fit returned and no NaN. Each element
// of inputs lists the planes that one slice is judged from.
// The logits have the shape [len(inputs), rows, columns].
func (n *Net) Apply(stack *tensor.Dense, inputs [][]int) *tensor.Dense {
	shape := stack.Shape()
	if len(shape) != 3 || n.Fit(shape[1]) != shape[1] || n.Fit(shape[2]) != shape[2] {
		panic(fmt.Sprintf("unet: a stack of the shape %v does not fit", shape))
	}
	height, width := shape[1], shape[2]
	logits := tensor.New(tensor.WithShape(len(inputs), height, width), tensor.Of(tensor.Float32))
	pass := newPass(n, width, height)
	for slice, planes := range inputs {
		pass.load(stack.Float32s(), planes)
		pass.run(logits.Float32s()[slice*width*height:])
	}
	return logits
}

// A pass holds the activations of one slice.
type pass struct {
	*Net
	workspace
	levels []activations
	input  []kernel.Pair // one plane at full size
}

type activations struct{ quarters, halved, encoded, narrowed, doubled, decoded *features }

func newPass(n *Net, width, height int) *pass {
	p := &pass{Net: n, workspace: workspace{starts: map[*layer][]int{}}, input: make([]kernel.Pair, width*height)}
	for _, l := range n.levels {
		width, height = width/2, height/2
		planes := l.encode.outputs
		a := activations{
			quarters: newFeatures(4*l.halve.inputs, width, height),
			halved:   newFeatures(planes, width, height),
			encoded:  newFeatures(planes, width, height),
		}
		a.decoded = a.encoded
		if l.decode != nil {
			a.narrowed = newFeatures(planes, width/2, height/2)
			a.doubled = newFeatures(planes, width, height)
			a.decoded = a.halved // which is free by then
		}
		p.levels = append(p.levels, a)
	}
	return p
}

// load puts some planes of a stack in the first level's quarters, two by two. An
// odd one is paired with itself, and the weights ignore its copy.
func (p *pass) load(stack []float32, planes []int) {
	quarters, area := p.levels[0].quarters, len(p.input)
	toSteps := kernel.Ramp{Scale: stepsPerUnit}
	for n := range planesFor(len(planes)) {
		first, second := planes[2*n], planes[min(2*n+1, len(planes)-1)]
		kernel.Quantise(p.input, stack[first*area:], stack[second*area:], [2]kernel.Ramp{toSteps, toSteps}, mostSteps)
		quarters.splitPlane(n, p.input, 2*quarters.width)
	}
}

// run takes the input from the first level's quarters.
func (p *pass) run(logits []float32) {
	for depth, l := range p.Net.levels {
		a := p.levels[depth]
		if depth > 0 {
			a.quarters.split(p.levels[depth-1].encoded)
		}
		p.convolve(a.halved, a.quarters, l.halve)
		p.convolve(a.encoded, a.halved, l.encode)
	}
	for depth := len(p.levels) - 2; depth >= 0; depth-- {
		l, a := p.Net.levels[depth], p.levels[depth]
		p.convolve(a.narrowed, p.levels[depth+1].decoded, l.narrow)
		a.doubled.double(a.narrowed)
		// No sum of two activations carries into the other half of a pair.
		must(a.doubled.Add(a.encoded.Dense, tensor.UseUnsafe()))
		p.convolve(a.decoded, a.doubled, l.decode)
	}
	p.enlarge(logits, p.levels[0].decoded, p.logits)
}
