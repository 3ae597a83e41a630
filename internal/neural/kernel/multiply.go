package kernel

import (
	"unsafe"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/gonum"
)

// An engine is one way to do the arithmetic.
type engine struct {
	name   string
	panel  int // the columns that its kernel takes at once
	kernel func(*tile)

	// The same for Convolve.
	tapsPanel int
	taps      func(*tile)
}

var (
	portable = &engine{name: "gonum"}
	active   = engines()[0]
)

const (
	widestPanel = 64
	tileRows    = 6    // with a panel's columns, as many sums as fit in the registers
	maxDepth    = 1024 // the rows of a panel that are used at once, so that they stay in the L2 cache
)

// Packed is the right-hand side of a product, in the order that the kernel
// reads it: panels of a few columns each, row by row. The zero value is ready to be set.
type Packed struct {
	rows, cols, panel int
	data              []float32
}

func (p *Packed) resize(rows, cols int) {
	panel := active.panel
	if active == portable {
		panel = cols
	}
	*p = Packed{rows, cols, panel, aligned(p.data, (cols+panel-1)/panel*panel*rows)}
	if cols%panel != 0 {
		clear(p.data[cols/panel*panel*rows:])
	}
}

// Set makes p a copy of m.
func (p *Packed) Set(m Matrix) {
	p.resize(m.Rows, m.Cols)
	for first := 0; first < p.cols; first += p.panel {
		for i := range p.rows {
			copy(p.data[first*p.rows+i*p.panel:][:p.panel], m.Row(i)[first:])
		}
	}
}

// SetTransposed makes p a copy of m's transpose.
func (p *Packed) SetTransposed(m Matrix) {
	p.resize(m.Cols, m.Rows)
	const run = 64 // so that the lines being written stay in the L1 cache
	panel := p.panel
	for first := 0; first < p.cols; first += panel {
		for top := 0; top < p.rows; top += run {
			for j := range min(panel, p.cols-first) {
				column := p.data[first*p.rows+top*panel+j:]
				for i, x := range m.Row(first + j)[top:min(top+run, p.rows)] {
					column[i*panel] = x
				}
			}
		}
	}
}

// Multiply sets dst to a × b, plus bias in each row unless that is nil.
func Multiply(dst, a Matrix, b *Packed, bias []float32) {
	if a.Cols != b.rows || dst.Rows != a.Rows || dst.Cols != b.cols || bias != nil && len(bias) != b.cols {
		panic("kernel: the shapes of a product do not fit")
	}
	_, _ = a.Row(a.Rows-1), dst.Row(dst.Rows-1) // the kernels check no bounds
	if active != portable {
		multiplyTiles(dst, a, b, bias)
		return
	}
	for i := range dst.Rows {
		clear(dst.Row(i))
		copy(dst.Row(i), bias)
	}
	gonum.Implementation{}.Sgemm(blas.NoTrans, blas.NoTrans, a.Rows, b.cols, b.rows, 1, a.Data, a.Stride, b.data, b.cols, 1, dst.Data, dst.Stride)
}

// A tile tells a kernel to set dst to start + a × b, for up to tileRows rows
// and one panel. Strides are in bytes.
type tile struct {
	rows, depth                     int
	a, b                            unsafe.Pointer // to floats, or for a convolution to pairs
	start, dst                      *float32
	aStride, startStride, dstStride int
	// The kernel prefetches from ahead, moving on by aheadStep for each row of b.
	ahead     *float32
	aheadStep int
	// For a convolution, the rows of b lie this many values on from b.
	starts *int
}

func multiplyTiles(dst, a Matrix, b *Packed, bias []float32) {
	var (
		start [widestPanel]float32
		edge  [tileRows * widestPanel]float32 // stands in for dst where a panel overhangs it
	)
	tiles := (a.Rows + tileRows - 1) / tileRows
	// Weights come from main memory. Each tile fetches a share of the next panel.
	share := min(line, (b.panel+tiles-1)/tiles)
	t := tile{aStride: 4 * a.Stride, aheadStep: 4 * share}
	for top := 0; top < b.rows; top += maxDepth {
		t.depth = min(maxDepth, b.rows-top)
		for first := 0; first < b.cols; first += b.panel {
			cols := min(b.panel, b.cols-first)
			if bias != nil {
				copy(start[:], bias[first:first+cols])
			}
			at := first*b.rows + top*b.panel
			t.b = unsafe.Pointer(&b.data[at])
			for row := 0; row < a.Rows; row += tileRows {
				t.rows, t.a = min(tileRows, a.Rows-row), unsafe.Pointer(&a.Data[row*a.Stride+top])
				t.ahead = &b.data[min(at+b.panel*b.rows+row/tileRows*share*t.depth, len(b.data)-1)]
				target := Matrix{t.rows, cols, dst.Stride, dst.Data[row*dst.Stride+first:]}
				out := target
				if cols < b.panel {
					out.Stride, out.Data = widestPanel, edge[:]
					if top > 0 {
						out.set(target)
					}
				}
				t.dst, t.dstStride = &out.Data[0], 4*out.Stride
				t.start, t.startStride = t.dst, t.dstStride
				if top == 0 {
					t.start, t.startStride = &start[0], 0
				}
				active.kernel(&t)
				if cols < b.panel {
					target.set(out)
				}
			}
		}
	}
}

func (m Matrix) set(from Matrix) {
	for i := range m.Rows {
		copy(m.Row(i), from.Row(i))
	}
}
