package dicom

import (
	"fmt"
	"strings"

	"github.com/scanbench/scanbench/dicom/internal/codec"
	"github.com/scanbench/scanbench/dicom/internal/codec/htj2k"
	"github.com/scanbench/scanbench/dicom/internal/codec/jpeg"
	"github.com/scanbench/scanbench/dicom/internal/codec/jpeg2000"
	"github.com/scanbench/scanbench/dicom/internal/codec/jpeglossless"
	"github.com/scanbench/scanbench/dicom/internal/codec/jpegls"
	"github.com/scanbench/scanbench/dicom/internal/codec/rle"
	"github.com/scanbench/scanbench/internal/memory"
)

// A compression is a transfer syntax of the JPEG family.
type compression struct {
	decode func(dst []uint16, src []byte, shape codec.Shape) (codec.Info, error)
	lossy  bool // or may be
}

// compressions is keyed by transfer syntax (PS3.6 A).
var compressions = map[string]compression{
	"1.2.840.10008.1.2.4.50":  {jpeg.Decode, true},
	"1.2.840.10008.1.2.4.51":  {jpeg.Decode, true},
	"1.2.840.10008.1.2.4.57":  {jpeglossless.Decode, false},
	"1.2.840.10008.1.2.4.70":  {jpeglossless.Decode, false},
	"1.2.840.10008.1.2.4.80":  {jpegls.Decode, false},
	"1.2.840.10008.1.2.4.81":  {jpegls.Decode, true},
	"1.2.840.10008.1.2.4.90":  {jpeg2000.Decode, false},
	"1.2.840.10008.1.2.4.91":  {jpeg2000.Decode, true},
	"1.2.840.10008.1.2.4.201": {htj2k.Decode, false},
	"1.2.840.10008.1.2.4.202": {htj2k.Decode, false},
	"1.2.840.10008.1.2.4.203": {htj2k.Decode, true},
}

const syntaxRLE = "1.2.840.10008.1.2.5"

// checkSyntax reports pixels that no decoder here can read.
func (f *format) checkSyntax() error {
	_, known := compressions[f.syntax]
	if !f.pixels.Encapsulated || known && f.allocated <= 16 || f.syntax == syntaxRLE && f.allocated >= 8 {
		return nil
	}
	name := "this transfer syntax"
	if len(f.syntax) <= 64 && strings.Trim(f.syntax, "0123456789.") == "" {
		name = "transfer syntax " + f.syntax
	}
	return fmt.Errorf("%w: %d-bit pixels in %s; decompress the file first, as with gdcmconv --raw", codec.ErrUnsupported, f.allocated, name)
}

func (f *format) decompress(dst, stream []byte) error {
	if err := f.checkSyntax(); err != nil {
		return err
	}
	if f.syntax == syntaxRLE {
		err := rle.Decode(dst, stream, f.Shape, f.sampleBytes())
		f.normalise(dst)
		return err
	}
	info, err := f.decodeJPEG(dst, stream)
	if err != nil {
		return err
	}
	// The header's sign wins over the stream's. Lossy coding may overshoot the
	// stored bits, and cutting those values would turn white to black.
	if !compressions[f.syntax].lossy || info.Signed != f.signed {
		bits := min(f.stored, info.Precision)
		keepBits(dst, f.sampleBytes(), bits, bits-1, f.signed)
	}
	if f.Components == 3 && (info.Colour == codec.YCbCr || info.Colour == codec.Unstated && f.luminanceChroma()) {
		f.toRGB(dst)
	}
	return nil
}

func (f *format) decodeJPEG(dst, stream []byte) (codec.Info, error) {
	decode := compressions[f.syntax].decode
	if f.sampleBytes() == 2 {
		return decode(valuesOf[uint16](dst), stream, f.Shape)
	}
	scratch, release := memory.Borrow(2 * len(dst))
	defer release()
	wide := valuesOf[uint16](scratch)
	info, err := decode(wide, stream, f.Shape)
	if err != nil {
		return info, err
	}
	for i, x := range wide {
		if x > 0xFF && !info.Signed {
			return info, fmt.Errorf("%w: samples of %d bits, where the header says 8", codec.ErrCorrupt, info.Precision)
		}
		dst[i] = byte(x)
	}
	return info, nil
}
