// Package deflate compresses data that is noise inside a head and zeros outside
// it, as an MRI and a filtered slice are. Searching the noise for repeats takes
// most of a general compressor's time and finds next to nothing. So this package
// writes blocks of Huffman codes (RFC 1951) in which the only matches are runs
// of zeros, found a word at a time.
package deflate

import (
	"encoding/binary"
	"math/bits"
	"slices"
)

const (
	endOfBlock = 256
	symbols    = 286 // literals, the end of the block, and match lengths
	longest    = 14  // bits in a code, so that four fit in a word beside 7 left over
	mostWords  = 32  // in one run: a literal zero, and a match of up to 255 bytes
)

// AppendZlib appends data as a zlib stream (RFC 1950).
func AppendZlib(out, data []byte) []byte {
	w := writeBlock(append(out, 0x78, 0x01), data, lastBlock)
	return binary.BigEndian.AppendUint32(w.wholeBytes(), adler32(data))
}

// AppendPiece appends data as blocks that end on a byte, for more to follow.
func AppendPiece(out, data []byte) []byte {
	// An empty stored block is the one way to skip to the end of a byte.
	w := writeBlock(out, data, notLastBlock).add(notLastBlock).add(storedBlock)
	return append(w.wholeBytes(), 0, 0, 0xff, 0xff)
}

// The two fields that open a block (section 3.2.3).
var (
	notLastBlock, lastBlock   = code{0, 1}, code{1, 1}
	storedBlock, dynamicBlock = code{0, 2}, code{2, 2}
)

// writeBlock writes data as one block, after out.
func writeBlock(out, data []byte, isLast code) bitWriter {
	codes := huffman(countSymbols(data))
	// Room for the header, the longest code for every byte, and a word's overhang.
	out = slices.Grow(out, 256+len(data)*longest/8)
	w := bitWriter{out: out[:cap(out)], at: len(out)}
	w = w.add(isLast).add(dynamicBlock).header(codes)
	rest := data
	for len(rest) >= 8 {
		words := zeroWords(rest)
		if words > 0 {
			symbol, extra := runLength(words)
			w = w.add(codes[0]).add(codes[symbol]).add(extra).add(code{0, 1}).flush() // the last is distance 1
			rest = rest[8*words:]
			continue
		}
		w, rest = w.literals(rest, codes)
	}
	for _, b := range rest {
		w = w.add(codes[b]).flush()
	}
	return w.add(codes[endOfBlock])
}

// zeroWords counts the words of zeros at the start of data, up to one run.
func zeroWords(data []byte) int {
	n := 0
	for ; n < mostWords && len(data) >= 32; n, data = n+4, data[32:] {
		le := binary.LittleEndian
		if le.Uint64(data)|le.Uint64(data[8:])|le.Uint64(data[16:])|le.Uint64(data[24:]) != 0 {
			break
		}
	}
	for n < mostWords && len(data) >= 8 && binary.LittleEndian.Uint64(data) == 0 {
		n, data = n+1, data[8:]
	}
	return n
}

// runLength returns the length symbol and the extra bits for the match that
// follows the first zero of a run (section 3.2.5).
func runLength(words int) (symbol int, extra code) {
	over := uint32(8*words - 1 - 3) // the shortest match is 3
	n := max(bits.Len32(over)-3, 0)
	return 257 + 4*n + int(over>>n), code{over & (1<<n - 1), uint32(n)}
}

func countSymbols(data []byte) *[symbols]int {
	var counts [symbols]int
	var lanes [4][256]int32 // apart, so that equal neighbours do not wait on each other
	for len(data) >= 8 {
		word := binary.LittleEndian.Uint64(data)
		if word == 0 {
			words := zeroWords(data)
			symbol, _ := runLength(words)
			counts[0]++
			counts[symbol]++
			data = data[8*words:]
			continue
		}
		lanes[0][byte(word)]++
		lanes[1][byte(word>>8)]++
		lanes[2][byte(word>>16)]++
		lanes[3][byte(word>>24)]++
		lanes[0][byte(word>>32)]++
		lanes[1][byte(word>>40)]++
		lanes[2][byte(word>>48)]++
		lanes[3][byte(word>>56)]++
		data = data[8:]
	}
	for _, b := range data {
		counts[b]++
	}
	for b := range 256 {
		counts[b] += int(lanes[0][b]) + int(lanes[1][b]) + int(lanes[2][b]) + int(lanes[3][b])
	}
	counts[0]++ // a code needs two symbols, even for no data
	counts[endOfBlock]++
	return &counts
}
