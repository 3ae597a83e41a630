package deflate

import (
	"encoding/binary"
	"math/bits"
	"slices"
)

// A bitWriter is passed by value, so that it can stay in registers.
type bitWriter struct {
	out     []byte
	at      int
	pending uint64
	count   uint32 // of pending bits
}

func (w bitWriter) add(c code) bitWriter {
	w.pending |= uint64(c.bits) << (w.count & 63)
	w.count += c.length
	return w
}

// flush writes the pending bits, and keeps those short of a whole byte.
func (w bitWriter) flush() bitWriter {
	binary.LittleEndian.PutUint64(w.out[w.at:], w.pending)
	w.at, w.pending, w.count = w.at+int(w.count/8), w.pending>>(w.count&56), w.count%8
	return w
}

// wholeBytes pads what has been written with zeros to the end of a byte, and returns it.
func (w bitWriter) wholeBytes() []byte {
	w = w.add(code{0, 7}).flush()
	return w.out[:w.at]
}

// literals writes whole words of data up to the next word of zeros. It is add
// and flush, written out because this loop is most of the work.
func (w bitWriter) literals(data []byte, codes *[symbols]code) (bitWriter, []byte) {
	out, at, pending, count := w.out, w.at, w.pending, w.count
	for len(data) >= 8 && binary.LittleEndian.Uint64(data) != 0 {
		for range 2 {
			a, b, c, d := codes[data[0]], codes[data[1]], codes[data[2]], codes[data[3]]
			first, second := uint64(a.bits|b.bits<<(a.length&31)), uint64(c.bits|d.bits<<(c.length&31))
			pending |= (first | second<<((a.length+b.length)&63)) << (count & 63)
			count += a.length + b.length + c.length + d.length
			binary.LittleEndian.PutUint64(out[at:at+8], pending)
			at, pending, count = at+int(count/8), pending>>(count&56), count%8
			data = data[4:]
		}
	}
	return bitWriter{out, at, pending, count}, data
}

// header lists a block's code lengths (section 3.2.7), each
// in four bits. Compressing that list would save about 80 bytes.
func (w bitWriter) header(codes *[symbols]code) bitWriter {
	const distances, lengthCodes = 2, 19
	w = w.add(code{symbols - 257, 5}).add(code{distances - 1, 5}).add(code{lengthCodes - 4, 4})
	w = w.add(code{0, 3 * 3}) // the three codes for repeats are unused
	for range 16 {
		w = w.add(code{4, 3}).flush()
	}
	for _, c := range slices.Concat(codes[:], []code{{0, 1}, {1, 1}}) {
		w = w.add(code{bits.Reverse32(c.length) >> 28, 4}).flush()
	}
	return w
}
