package jpegls

import (
	"encoding/binary"
	"math/bits"

	"github.com/scanbench/scanbench/dicom/internal/codec/internal/codectest"
	"github.com/scanbench/scanbench/dicom/internal/codec/internal/t81"
)

// An encoder follows the code segments of annex A to the letter, for one
// component. It shares nothing with the decoder but the table of run orders.
type encoder struct {
	codectest.Picture
	preset
	near int

	w                 codectest.Writer
	span, qbpp, limit int
	a, b, c, n, nn    [367]int
	index             int
}

func abs(v int) int { return max(v, -v) }

// encode returns a stream, and the samples that it must decode to.
func (e encoder) encode(values []uint16) (src []byte, decoded []uint16) {
	e.w.LS, e.span = true, (e.maxValue+2*e.near)/(2*e.near+1)+1
	bpp := max(2, bits.Len(uint(e.maxValue)))
	e.qbpp, e.limit = bits.Len(uint(e.span-1)), 2*(bpp+max(8, bpp))
	for q := range e.a {
		e.a[q], e.n[q] = max(2, (e.span+32)/64), 1
	}
	above := make([]int, e.Width+2)
	for y := range e.Height {
		line := make([]int, e.Width+2)
		for x, v := range values[y*e.Width:][:e.Width] {
			line[x+1] = int(v)
		}
		line[0], above[e.Width+1] = above[1], above[e.Width]
		for x := 1; x <= e.Width; x++ {
			x = e.step(line, above, x)
		}
		for _, v := range line[1 : e.Width+1] {
			decoded = append(decoded, uint16(v))
		}
		above = line
	}
	lse := []byte{1}
	for _, v := range []int{e.maxValue, e.thresholds[0], e.thresholds[1], e.thresholds[2], e.reset} {
		lse = binary.BigEndian.AppendUint16(lse, uint16(v))
	}
	scan := codectest.Segment(t81.SOS, 1, 1, 0, byte(e.near), 0, 0)
	return codectest.Stream(e.Header(t81.LS), codectest.Segment(t81.LSE, lse...), scan, e.w.Bytes()), decoded
}

func (e *encoder) quantise(d int) (q int) {
	for _, t := range append([]int{e.near + 1}, e.thresholds[:]...) {
		if abs(d) >= t {
			q += d / abs(d)
		}
	}
	return q
}

// residual returns the error to code, and replaces the sample with what a decoder will see.
func (e *encoder) residual(sample *int, px, sign int) int {
	err := sign * (*sample - px)
	if err > 0 {
		err = (err + e.near) / (2*e.near + 1)
	} else {
		err = -(e.near - err) / (2*e.near + 1)
	}
	*sample = max(0, min(px+sign*err*(2*e.near+1), e.maxValue))
	if err < 0 {
		err += e.span
	}
	if err >= (e.span+1)/2 {
		err -= e.span
	}
	return err
}

func (e *encoder) put(mapped, k, limit int) {
	if escape := limit - e.qbpp - 1; mapped>>k >= escape {
		e.w.Put(1, escape+1)
		e.w.Put(mapped-1, e.qbpp)
		return
	}
	e.w.Put(1, mapped>>k+1)
	e.w.Put(mapped, k)
}

func (e *encoder) parameter(q, total int) (k int) {
	for e.n[q]<<k < total {
		k++
	}
	return k
}

func (e *encoder) count(q int) {
	if e.n[q] == e.reset {
		e.a[q], e.b[q], e.n[q], e.nn[q] = e.a[q]>>1, e.b[q]>>1, e.n[q]>>1, e.nn[q]>>1
	}
	e.n[q]++
}

// step codes a sample or a run, and returns the last position coded.
func (e *encoder) step(line, above []int, x int) int {
	ra, rb, rc, rd := line[x-1], above[x], above[x-1], above[x+1]
	q := 81*e.quantise(rd-rb) + 9*e.quantise(rb-rc) + e.quantise(rc-ra)
	if q == 0 {
		return e.run(line, above, x)
	}
	sign, px := q/abs(q), ra+rb-rc
	if q = abs(q); rc >= max(ra, rb) {
		px = min(ra, rb)
	} else if rc <= min(ra, rb) {
		px = max(ra, rb)
	}
	err := e.residual(&line[x], max(0, min(px+sign*e.c[q], e.maxValue)), sign)
	k, mapped := e.parameter(q, e.a[q]), max(2*err, -2*err-1)
	if e.near == 0 && k == 0 && 2*e.b[q] <= -e.n[q] {
		mapped = max(2*err+1, -2*(err+1))
	}
	e.put(mapped, k, e.limit)
	e.a[q], e.b[q] = e.a[q]+abs(err), e.b[q]+err*(2*e.near+1)
	if e.count(q); e.b[q] <= -e.n[q] {
		e.b[q], e.c[q] = max(e.b[q]+e.n[q], 1-e.n[q]), max(e.c[q]-1, -128)
	} else if e.b[q] > 0 {
		e.b[q], e.c[q] = min(e.b[q]-e.n[q], 0), min(e.c[q]+1, 127)
	}
	return x
}

func (e *encoder) run(line, above []int, x int) int {
	ra, length := line[x-1], 0
	for ; x <= e.Width && abs(line[x]-ra) <= e.near; x++ {
		line[x] = ra
		length++
	}
	for ; length >= 1<<runOrder[e.index]; e.index = min(e.index+1, 31) {
		e.w.Put(1, 1)
		length -= 1 << runOrder[e.index]
	}
	if x > e.Width {
		e.w.Put(1, min(length, 1))
		return x
	}
	e.w.Put(length, 1+runOrder[e.index])
	kind, px, sign := 0, above[x], 1
	if abs(ra-px) <= e.near {
		kind, px = 1, ra
	} else if ra > px {
		sign = -1
	}
	q, err := 365+kind, e.residual(&line[x], px, sign)
	k, mapped := e.parameter(q, e.a[q]+kind*(e.n[q]>>1)), 2*abs(err)-kind
	if k == 0 && err > 0 && 2*e.nn[q] < e.n[q] || err < 0 && (2*e.nn[q] >= e.n[q] || k != 0) {
		mapped--
	}
	e.put(mapped, k, e.limit-runOrder[e.index]-1)
	if err < 0 {
		e.nn[q]++
	}
	e.a[q] += (mapped + 1 - kind) >> 1
	e.count(q)
	e.index = max(e.index-1, 0)
	return x
}
