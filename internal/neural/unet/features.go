package unet

import (
	"gorgonia.org/tensor"

	"github.com/scanbench/scanbench/internal/neural/kernel"
)

// Features are planes of activations, as a tensor [planes, pairs]. Each plane
// holds two channels. A border of zeros surrounds it, and one zero ends a row and
// starts the next. So a plane shifted by a pixel is the same values from another
// start, and each tap of a convolution is one run of memory.
type features struct {
	*tensor.Dense
	values                []kernel.Pair
	planes, width, height int
}

func newFeatures(planes, width, height int) *features {
	f := &features{planes: planes, width: width, height: height}
	length := planes * f.planeLength()
	f.values = make([]kernel.Pair, length+kernel.Block) // a convolution reads in whole blocks
	f.Dense = tensor.New(tensor.WithShape(planes, f.planeLength()), tensor.WithBacking(f.values[:length]))
	return f
}

// planesFor returns the number of planes that hold so many channels.
func planesFor(channels int) int { return (channels + 1) / 2 }

func (f *features) stride() int      { return f.width + 1 }
func (f *features) planeLength() int { return (f.height+2)*f.stride() + 2 }

// index takes x and y from −1.
func (f *features) index(plane, x, y int) int {
	return plane*f.planeLength() + (y+1)*f.stride() + x + 1
}

func (f *features) row(plane, y int) []kernel.Pair { return f.values[f.index(plane, 0, y):][:f.width] }

// splitPlane shares a plane of twice f's size between four of f's, by whether a
// pixel's row and column are odd.
func (f *features) splitPlane(plane int, larger []kernel.Pair, stride int) {
	for y := range 2 * f.height {
		quarter := 4*plane + 2*(y%2)
		deal(f.row(quarter, y/2), f.row(quarter+1, y/2), larger[y*stride:])
	}
}

// deal hands a row's values to even and odd in turn.
func deal(even, odd, row []kernel.Pair) {
	odd = odd[:len(even)]
	for x := range even {
		both := row[2*x : 2*x+2 : 2*x+2]
		even[x], odd[x] = both[0], both[1]
	}
}

func (f *features) split(larger *features) {
	for plane := range larger.planes {
		f.splitPlane(plane, larger.values[larger.index(plane, 0, 0):], larger.stride())
	}
}

// double repeats each pixel of smaller in a square of four.
func (f *features) double(smaller *features) {
	for plane := range f.planes {
		for y := range smaller.height {
			row := f.row(plane, 2*y)
			for x, value := range smaller.row(plane, y) {
				row[2*x], row[2*x+1] = value, value
			}
			copy(f.row(plane, 2*y+1), row)
		}
	}
}
