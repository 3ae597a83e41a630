//go:build reference

package jpegls

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/scanbench/scanbench/dicom/internal/codec/internal/codectest"
)

var update = flag.Bool("update", false, "write the streams in testdata again")

func TestReferenceFixtures(t *testing.T) { fixtures.Verify(t, *update) }

// Depths start at 8 bits. DCMTK refuses fewer than 6, and at 6 and 7 its default
// thresholds are not the standard's, so that CharLS 2 cannot read its streams either.
func TestReferenceTools(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	var cases []codectest.Case
	for i := range 90 {
		c := codectest.Case{Picture: codectest.Random(random, 200, 8+i%9)}
		modes := []string{"+il", "+is", "+in"}
		if c.Components == 3 && c.Precision > 8 {
			modes = modes[:2] // DCMTK loses the samples of deeper colour in separate scans
		}
		c.Compress = "dcmcjpls +pc " + modes[random.IntN(len(modes))]
		if random.IntN(3) == 0 {
			c.Compress += " +t1 9 +t2 30 +t3 100"
			if c.Components == 1 { // DCMTK crashes on this with interleaved samples
				c.Compress += " +rs 32"
			}
		}
		if random.IntN(2) == 0 {
			c.Compress += fmt.Sprint(" +en +md ", 1+random.IntN(7))
			c.Decompress = decompress
		}
		cases = append(cases, c)
	}
	for i := range 12 {
		cases = append(cases, codectest.Case{Picture: codectest.Random(random, 300, 8+i%3*4), Compress: "gdcmconv --jpegls"})
	}
	decode.Agree(t, cases)
}

func BenchmarkDecode(b *testing.B) {
	codectest.Decoder(Decode).Benchmark(b, codectest.Case{Picture: codectest.Grey(512, 512, 12), Compress: "dcmcjpls"})
}
