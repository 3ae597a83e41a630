//go:build reference

package htj2k

import (
	"bytes"
	"encoding/binary"
	"errors"
	"os/exec"
	"slices"
	"testing"

	"github.com/scanbench/scanbench/dicom/internal/codec"
	"github.com/scanbench/scanbench/dicom/internal/codec/jpeg2000"
	"github.com/scanbench/scanbench/internal/testenv"
)

func TestReferenceAgreesWithPart1(t *testing.T) {
	testenv.Tool(t, program)
	for name, shape := range map[string]codec.Shape{
		"plain.j2k":  plain,
		"signed.j2k": {Width: 19, Height: 18, Components: 1},
		"colour.jp2": {Width: 17, Height: 13, Components: 3},
	} {
		got, want := make([]uint16, shape.Samples()), make([]uint16, shape.Samples())
		info, err := Decode(got, stream(t, name), shape)
		wantInfo, wantErr := jpeg2000.Decode(want, stream(t, name), shape)
		if err != nil || wantErr != nil || info != wantInfo || !slices.Equal(got, want) {
			t.Errorf("%s differs: %+v, %v against %+v, %v", name, info, err, wantInfo, wantErr)
		}
	}
}

// OpenJPEG cannot write high-throughput streams; imagecodecs does, with OpenJPH.
func TestReferenceHighThroughput(t *testing.T) {
	testenv.Tool(t, program)
	const encode = `import sys, numpy, imagecodecs
pixels = numpy.frombuffer(sys.stdin.buffer.read(), "<i2").reshape(70, 90)
sys.stdout.buffer.write(imagecodecs.htj2k_encode(pixels, reversible=True))`
	shape := codec.Shape{Width: 90, Height: 70, Components: 1}
	got, want := make([]uint16, shape.Samples()), make([]uint16, shape.Samples())
	var raw []byte
	for i := range want {
		want[i] = uint16(i*i%3001 - 1024)
		raw = binary.LittleEndian.AppendUint16(raw, want[i])
	}
	cmd := exec.CommandContext(t.Context(), testenv.Python(t, "imagecodecs"), "-c", encode)
	cmd.Stdin = bytes.NewReader(raw)
	src, err := cmd.Output()
	if err != nil {
		t.Fatal(err)
	}
	if _, err := jpeg2000.Decode(got, src, shape); !errors.Is(err, jpeg2000.ErrHT) {
		t.Errorf("the part 1 decoder gave %v, want ErrHT", err)
	}
	if info, err := Decode(got, src, shape); err != nil || !info.Signed || !slices.Equal(got, want) {
		t.Errorf("the picture differs: %+v, %v", info, err)
	}
}
