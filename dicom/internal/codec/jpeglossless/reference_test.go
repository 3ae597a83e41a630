//go:build reference

package jpeglossless

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/scanbench/scanbench/dicom/internal/codec/internal/codectest"
)

func TestReferenceTools(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	var cases []codectest.Case
	for i := range 49 {
		c := codectest.Case{Picture: codectest.Random(random, 200, []int{8, 12, 16, 5, 10}[i%5]), Compress: fmt.Sprint("dcmcjpeg +el +sv ", 1+i%7)}
		switch i % 4 {
		case 0:
			c.Compress += fmt.Sprint(" +pt ", 1+random.IntN(4))
			c.Decompress = "dcmdjpeg +cn +px"
		case 1:
			c.Compress += " +fs 1"
		}
		cases = append(cases, c)
	}
	for i := range 12 {
		cases = append(cases, codectest.Case{Picture: codectest.Random(random, 300, 8+i%3*4), Compress: "gdcmconv --jpeg"})
	}
	decode.Agree(t, cases)
}

func BenchmarkDecode(b *testing.B) {
	decode.Benchmark(b, codectest.Case{Picture: codectest.Grey(512, 512, 12), Compress: "dcmcjpeg"})
}
