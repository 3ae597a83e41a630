package jpeg2000

type point struct{ x, y int }

// A rect runs from (x0, y0) up to, but not including, (x1, y1).
type rect struct{ x0, y0, x1, y1 int }

func (r rect) width() int  { return r.x1 - r.x0 }
func (r rect) height() int { return r.y1 - r.y0 }
func (r rect) area() int   { return r.width() * r.height() }
func (r rect) empty() bool { return r.x1 <= r.x0 || r.y1 <= r.y0 }

func (r rect) intersect(s rect) rect {
	return rect{max(r.x0, s.x0), max(r.y0, s.y0), min(r.x1, s.x1), min(r.y1, s.y1)}
}

// divide returns the samples of r that lie on a coarser grid (B-12, B-14).
func (r rect) divide(step point) rect {
	return rect{ceilDiv(r.x0, step.x), ceilDiv(r.y0, step.y), ceilDiv(r.x1, step.x), ceilDiv(r.y1, step.y)}
}

// half returns the samples of r whose coordinates have the given parities: one
// of the four sub-bands of a resolution (B-15).
func (r rect) half(odd point) rect {
	return rect{r.x0 - odd.x, r.y0 - odd.y, r.x1 - odd.x, r.y1 - odd.y}.divide(point{2, 2})
}

// cells returns which cells of a partition r touches. Their size is given as
// powers of two.
func (r rect) cells(size point) rect {
	if r.empty() {
		return rect{}
	}
	return rect{r.x0 >> size.x, r.y0 >> size.y, (r.x1-1)>>size.x + 1, (r.y1-1)>>size.y + 1}
}

// cell returns the part of r in one cell of such a partition.
func (r rect) cell(at, size point) rect {
	return r.intersect(rect{at.x << size.x, at.y << size.y, (at.x + 1) << size.x, (at.y + 1) << size.y})
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }

// zeroed returns n zero elements, in the memory of s if that is large enough.
func zeroed[T any](s []T, n int) []T {
	if cap(s) < n {
		return make([]T, n)
	}
	s = s[:n]
	clear(s)
	return s
}
