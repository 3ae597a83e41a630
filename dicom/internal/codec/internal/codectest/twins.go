package codectest

import (
	"fmt"
	"slices"

	"github.com/scanbench/scanbench/dicom/internal/codec"
)

// Twins returns a decoder that runs the portable code and the accelerated, which
// the flag chooses between, and panics if they differ.
func Twins(decode Decoder, accelerated *bool) Decoder {
	return func(dst []uint16, src []byte, shape codec.Shape) (codec.Info, error) {
		twin, usual := slices.Clone(dst), *accelerated
		*accelerated = false
		_, twinErr := decode(twin, src, shape)
		*accelerated = usual
		info, err := decode(dst, src, shape)
		if fmt.Sprint(err) != fmt.Sprint(twinErr) || !slices.Equal(dst, twin) {
			panic(fmt.Sprintf("portable and accelerated decoding differ: %v, %v", twinErr, err))
		}
		return info, err
	}
}
