package jpeglossless

import "github.com/scanbench/scanbench/dicom/internal/codec/internal/t81"

// difference returns the value of a code. Category 16 has no extra bits, and
// stands for 32768 (table H.2).
func difference(c t81.Code, word uint64) uint16 {
	return uint16(c.Value(word)) | uint16(c.Symbol&16)<<11
}

// readInterleaved stores one row's differences, for the members of a scan.
func readInterleaved(row []uint16, step int, bits *t81.Bits, members []t81.Member, tables *[t81.MaxComponents]*t81.Table) error {
	for x := 0; x < len(row); x += step {
		for i, m := range members {
			word := bits.Peek()
			c := tables[i].Find(word)
			if c.Length == 0 {
				return t81.ErrCode
			}
			row[x+m.Index] = difference(c, word)
			bits.At += uint(c.Length)
		}
	}
	return bits.Err()
}

// readGrey is readInterleaved for a frame of one component.
func readGrey(row []uint16, bits *t81.Bits, table *t81.Table) error {
	for len(row) > 0 {
		if row = readPairs(row, bits, table); len(row) == 0 {
			break
		}
		word := bits.Peek()
		c := table.Find(word)
		if c.Length == 0 {
			return t81.ErrCode
		}
		row[0], row = difference(c, word), row[1:]
		bits.At += uint(c.Length)
	}
	return bits.Err()
}

// readPairs reads differences until it meets a long code, and returns the rest
// of the row. Two short codes fit in one window, and a loop without calls keeps
// its state in registers.
func readPairs(row []uint16, bits *t81.Bits, table *t81.Table) []uint16 {
	data, at, x := bits.Data, bits.At, 0
	for ; x < len(row)-1; x += 2 {
		word := t81.Window(data, at)
		first := table.Quick(word)
		next := word << (first.Length & 63)
		second := table.Quick(next)
		if second.Length == 0 { // as it is whenever first.Length is
			break
		}
		at += uint(first.Length + second.Length)
		row[x], row[x+1] = difference(first, word), difference(second, next)
	}
	bits.At = at
	return row[x:]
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
