//go:build reference

package jpeg

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/scanbench/scanbench/dicom/internal/codec/internal/codectest"
)

var update = flag.Bool("update", false, "write the streams in testdata again")

func TestReferenceFixtures(t *testing.T) { fixtures.Verify(t, *update) }

func TestReferenceTools(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	pick := func(options ...string) string { return options[random.IntN(len(options))] + " " }
	var cases []codectest.Case
	for i := range 72 {
		p := codectest.Random(random, []int{6, 40, 200}[i%3], 8+i%2*4)
		command := "dcmcjpeg " + pick("+ee", "+es", "+ep")
		if p.Precision == 8 && random.IntN(2) == 0 {
			command = "dcmcjpeg +eb " + pick("", "-ho")
		}
		if i%5 < 2 {
			p.Components = 3
		}
		command += pick("+s2", "+s4", "+n1", "+cr +s4") + fmt.Sprint("+q ", 25+random.IntN(76))
		cases = append(cases, codectest.Case{Picture: p, Compress: command, Decompress: decompress})
	}
	decode.Agree(t, cases)
}

func BenchmarkDecode(b *testing.B) {
	decode.Benchmark(b, codectest.Case{Picture: codectest.Grey(512, 512, 12), Compress: "dcmcjpeg +ee"})
}
