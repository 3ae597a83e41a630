package deflate

import (
	"math/bits"
	"slices"
)

// A code is a Huffman code's bits, reversed as DEFLATE stores them.
type code struct {
	bits   uint32
	length uint32
}

// huffman returns the canonical code for the counts (section 3.2.2). Where a
// code would be too long, the counts are flattened until none is.
func huffman(counts *[symbols]int) *[symbols]code {
	lengths := codeLengths(counts)
	for slices.Max(lengths[:]) > longest {
		for s, n := range counts {
			counts[s] = (n + 3) / 4
		}
		lengths = codeLengths(counts)
	}
	codes, next := new([symbols]code), uint32(0)
	for length := uint32(1); length <= longest; length++ {
		for s, own := range lengths {
			if own == length {
				codes[s] = code{bits.Reverse32(next) >> (32 - length), length}
				next++
			}
		}
		next <<= 1
	}
	return codes
}

// codeLengths builds the Huffman tree with two queues: the leaves in order of
// weight, and the joined nodes, which are made in that order.
func codeLengths(counts *[symbols]int) (lengths [symbols]uint32) {
	keys := make([]int64, 0, symbols) // plain numbers sort several times faster than pairs
	for s, n := range counts {
		if n > 0 {
			keys = append(keys, int64(n)*symbols+int64(s))
		}
	}
	slices.Sort(keys)
	type node struct{ weight, symbol, parent, depth int }
	nodes := make([]node, 0, 2*symbols)
	for _, key := range keys {
		nodes = append(nodes, node{weight: int(key / symbols), symbol: int(key % symbols)})
	}
	leaves := len(nodes)
	for leaf, joined := 0, leaves; len(nodes) < 2*leaves-1; {
		var parent node
		for range 2 {
			queue := &joined
			if leaf < leaves && (joined == len(nodes) || nodes[leaf].weight <= nodes[joined].weight) {
				queue = &leaf
			}
			parent.weight += nodes[*queue].weight
			nodes[*queue].parent = len(nodes)
			*queue++
		}
		nodes = append(nodes, parent)
	}
	for i := len(nodes) - 2; i >= 0; i-- {
		nodes[i].depth = nodes[nodes[i].parent].depth + 1
		if i < leaves {
			lengths[nodes[i].symbol] = uint32(nodes[i].depth)
		}
	}
	return lengths
}
