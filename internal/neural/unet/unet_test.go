package unet

import (
	"math"
	"math/rand/v2"
	"testing"

	"gorgonia.org/tensor"
)

// A picture is planes indexed [channel][y][x].
type picture [][][]float32

func newPicture(channels, width, height int, value func(channel, x, y int) float32) picture {
	p := make(picture, channels)
	for channel := range p {
		p[channel] = make([][]float32, height)
		for y := range height {
			for x := range width {
				p[channel][y] = append(p[channel][y], value(channel, x, y))
			}
		}
	}
	return p
}

func plainSteps(value float32) float32 {
	return float32(min(max(math.RoundToEven(float64(value)), 0), mostSteps))
}

// A plainLayer is a layer as its file holds it.
type plainLayer struct {
	weight, scale, bias []float32
	channels, size      int
}

// A plainNet has the plain form of each layer.
type plainNet map[*layer]plainLayer

func plainConvolution(in picture, l plainLayer, stride int, activate func(float32) float32) picture {
	width, height := len(in[0][0]), len(in[0])
	columns := l.channels * l.size * l.size
	return newPicture(len(l.scale), width/stride, height/stride, func(output, x, y int) float32 {
		sum := 0.0
		for n, weight := range l.weight[output*columns:][:columns] {
			column, row := x*stride+n%l.size-l.size/2, y*stride+n/l.size%l.size-l.size/2
			if column >= 0 && column < width && row >= 0 && row < height {
				sum += float64(weight) * float64(in[n/(l.size*l.size)][row][column])
			}
		}
		return activate(float32(float32(sum)*l.scale[output]) + l.bias[output])
	})
}

func (p plainNet) run(in picture, levels []level) picture {
	l := levels[0]
	encoded := plainConvolution(plainConvolution(in, p[l.halve], 2, plainSteps), p[l.encode], 1, plainSteps)
	if len(levels) == 1 {
		return encoded
	}
	narrowed := plainConvolution(p.run(encoded, levels[1:]), p[l.narrow], 1, plainSteps)
	sum := newPicture(len(encoded), len(encoded[0][0]), len(encoded[0]), func(channel, x, y int) float32 {
		return encoded[channel][y][x] + narrowed[channel][y/2][x/2]
	})
	return plainConvolution(sum, p[l.decode], 1, plainSteps)
}

func randomLayer(random *rand.Rand, inputs, outputs, size int) plainLayer {
	l, columns := plainLayer{channels: inputs, size: size}, inputs*size*size
	for range outputs {
		for range columns {
			l.weight = append(l.weight, float32(random.IntN(201)-100))
		}
		l.scale = append(l.scale, float32(0.02/math.Sqrt(float64(columns))))
		l.bias = append(l.bias, 60*random.Float32())
	}
	return l
}

func TestApplyEqualsThePlainNetworkExactly(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	plain := plainNet{}
	layer := func(inputs, outputs, size int) *layer {
		p := randomLayer(random, inputs, outputs, size)
		packed := newLayer(p.weight, p.scale, p.bias, inputs, size)
		plain[packed] = p
		return packed
	}
	net := &Net{logits: layer(7, 4, 1), levels: []level{
		{layer(3, 7, 3), layer(7, 7, 3), layer(8, 7, 1), layer(7, 7, 3)},
		{layer(7, 8, 3), layer(8, 8, 3), layer(13, 8, 1), layer(8, 8, 3)},
		{halve: layer(8, 13, 3), encode: layer(13, 13, 3)},
	}}
	const width, height = 40, 24
	values := make([]float32, 3*width*height)
	for i := range values {
		values[i] = 10*random.Float32() - 1
	}
	inputs := [][]int{{0, 1, 2}, {2, 0, 1}}
	got := net.Apply(tensor.New(tensor.WithShape(3, height, width), tensor.WithBacking(values)), inputs)
	for slice, planes := range inputs {
		in := newPicture(3, width, height, func(channel, x, y int) float32 {
			return plainSteps(stepsPerUnit * values[(planes[channel]*height+y)*width+x])
		})
		want := plainConvolution(plain.run(in, net.levels), plain[net.logits], 1, func(value float32) float32 { return value })
		for n, logit := range got.Float32s()[slice*width*height:][:width*height] {
			x, y := n%width, n/width
			if logit != want[2*(y%2)+x%2][y/2][x/2] {
				t.Fatalf("slice %d at %d, %d: got %v, want %v", slice, x, y, logit, want[2*(y%2)+x%2][y/2][x/2])
			}
		}
	}
}
