package jpeglossless

import "github.com/scanbench/scanbench/dicom/internal/codec/internal/t81"

// readInterleaved stores one row's differences, for the members of a scan.
func readInterleaved(row []uint16, step int, bits *t81.Bits, members []t81.Member, tables *[t81.MaxComponents]*t81.Table) error {
	for x := 0; x < len(row); x += step {
		for i, m := range members {
			word := bits.Peek()
			c := tables[i].Find(word)
			if c == 0 {
				return t81.ErrCode
			}
			row[x+m.Index] = uint16(c.Value(word))
			bits.At += c.Length()
		}
	}
	return bits.Err()
}

// readGrey does the work of readInterleaved and addLeft at once, for a plain scan.
func readGrey(row []uint16, bits *t81.Bits, table *t81.Table, quick *groups, left uint16) error {
	for x := 0; x < len(row); x++ {
		x, left = quick.read(row, x, bits, left)
		word := bits.Peek()
		c := table.Find(word)
		if c == 0 {
			return t81.ErrCode
		}
		left += uint16(c.Value(word))
		row[x] = left
		bits.At += c.Length()
	}
	return bits.Err()
}

// addLeft turns differences into samples by predictor 1, given the prediction
// for the first.
func addLeft(row []uint16, step int, left uint16) {
	for x := 0; uint(x) < uint(len(row)); x += step {
		left += row[x]
		row[x] = left
	}
}

// predict turns every step'th difference into a sample, modulo 2^16. As in
// table H.1, a is the sample to the left, b is above and c is above a.
func predict(row, above []uint16, step, predictor int) {
	if predictor == 1 {
		addLeft(row, step, above[0])
		return
	}
	row[0] += above[0]
	a, c := int(row[0]), int(above[0])
	for x := step; x < len(row); x += step {
		b := int(above[x])
		switch predictor {
		case 2:
			a = b
		case 3:
			a = c
		case 4:
			a += b - c
		case 5:
			a += (b - c) >> 1
		case 6:
			a = b + (a-c)>>1
		case 7:
			a = (a + b) >> 1
		}
		row[x] += uint16(a)
		a, c = int(row[x]), b
	}
}
