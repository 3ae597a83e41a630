package deflate

import (
	"bytes"
	"compress/flate"
	"compress/zlib"
	"io"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/scanbench/scanbench/internal/simd"
)

func inflatesTo(t *testing.T, data []byte) {
	t.Helper()
	simd.EachPath(func() {
		r, err := zlib.NewReader(bytes.NewReader(AppendZlib(nil, data)))
		if err != nil {
			t.Fatal(err)
		}
		if got, err := io.ReadAll(r); err != nil || !bytes.Equal(got, data) {
			t.Fatalf("%d bytes came back as %d, with error %v", len(data), len(got), err)
		}
	})
}

func TestZlibChecksumDoesNotOverflow(t *testing.T) { inflatesTo(t, bytes.Repeat([]byte{255}, 1<<20+5)) }

func TestZlibRunsOfEveryLength(t *testing.T) {
	for n := range 600 {
		inflatesTo(t, slices.Concat([]byte("12345678")[:n%9], make([]byte, n), []byte{7}))
	}
}

// Fibonacci counts give the deepest tree, which must be cut to 14 bits.
func TestZlibLimitsCodeLengths(t *testing.T) {
	var data []byte
	for symbol, a, b := 1, 1, 2; symbol < 25; symbol, a, b = symbol+1, b, a+b {
		data = append(data, bytes.Repeat([]byte{byte(symbol)}, a)...)
	}
	inflatesTo(t, data)
}

func FuzzZlib(f *testing.F) {
	f.Add([]byte{})
	f.Add(make([]byte, 300))
	f.Add([]byte("\x00\x00\x00\x00\x00\x00\x00\x00noise\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00"))
	f.Fuzz(inflatesTo)
}

func TestPiecesJoinIntoOneStream(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var stream, want []byte
	for length := range 200 {
		piece := make([]byte, length)
		for i := range random.IntN(length + 1) {
			piece[i] = byte(random.IntN(40))
		}
		stream = AppendPiece(stream, piece)
		want = append(want, piece...)
	}
	emptyLastBlock := []byte{3, 0}
	got, err := io.ReadAll(flate.NewReader(bytes.NewReader(append(stream, emptyLastBlock...))))
	if err != nil || !bytes.Equal(got, want) {
		t.Errorf("%d bytes came back as %d: %v", len(want), len(got), err)
	}
}
