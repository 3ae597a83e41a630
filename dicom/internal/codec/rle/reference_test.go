//go:build reference

package rle

import (
	"math/rand/v2"
	"testing"

	"github.com/scanbench/scanbench/dicom/internal/codec/internal/codectest"
)

func TestReferenceTools(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for _, precision := range []int{8, 12, 16} {
		var cases []codectest.Case
		for range 8 {
			p := codectest.Random(random, 500, precision)
			cases = append(cases, codectest.Case{Picture: p, Compress: "dcmcrle"})
			p.Width += p.Width % 2 // gdcmconv aborts on an odd number of bytes
			cases = append(cases, codectest.Case{Picture: p, Compress: "gdcmconv --rle"})
		}
		decoder(precision).Agree(t, cases)
	}
}
