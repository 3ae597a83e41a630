package nifti

import "reflect"

// The two headers, byte for byte as in nifti1.h and nifti2.h. Free text is left
// out on purpose: converters put patients' names in it.
const (
	size1 = 348
	size2 = 540

	magic1 = "n+1\x00"
	magic2 = "n+2\x00\r\n\x1a\n"
)

type header1 struct {
	Size                 int32
	_                    [36]byte
	Dim                  [8]int16
	_                    [12]byte
	Intent               int16
	Datatype, Bitpix     int16
	_                    [2]byte
	Pixdim               [8]float32
	Offset               float32
	Slope, Intercept     float32
	_                    [3]byte
	Units                uint8
	_                    [128]byte
	QformCode, SformCode int16
	Quaternion           [6]float32 // b, c, d, then the origin
	Sform                [12]float32
	_                    [16]byte
	Magic                [4]byte
}

type header2 struct {
	Size                 int32
	Magic                [8]byte
	Datatype, Bitpix     int16
	Dim                  [8]int64
	_                    [24]byte
	Pixdim               [8]float64
	Offset               int64
	Slope, Intercept     float64
	_                    [152]byte
	QformCode, SformCode int32
	Quaternion           [6]float64
	Sform                [12]float64
	_                    [4]byte
	Units, Intent        int32
	_                    [32]byte
}

// widen returns h in the form of the second version, which can hold all of it.
func (h *header1) widen() header2 {
	wide := header2{
		Size: h.Size, Datatype: h.Datatype, Bitpix: h.Bitpix, Offset: -1,
		Slope: float64(h.Slope), Intercept: float64(h.Intercept),
		QformCode: int32(h.QformCode), SformCode: int32(h.SformCode), Units: int32(h.Units), Intent: int32(h.Intent),
	}
	if h.Offset >= 0 && h.Offset < 1<<62 {
		wide.Offset = int64(h.Offset)
	}
	copy(wide.Magic[:], h.Magic[:])
	convert(wide.Dim[:], h.Dim[:])
	convert(wide.Pixdim[:], h.Pixdim[:])
	convert(wide.Quaternion[:], h.Quaternion[:])
	convert(wide.Sform[:], h.Sform[:])
	return wide
}

// narrow returns h as the header of a single file of the first version.
func (h *header2) narrow() header1 {
	small := header1{
		Size: size1, Magic: [4]byte([]byte(magic1)), Datatype: h.Datatype, Bitpix: h.Bitpix, Offset: size1 + 4,
		Slope: float32(h.Slope), Intercept: float32(h.Intercept),
		QformCode: int16(h.QformCode), SformCode: int16(h.SformCode), Units: uint8(h.Units), Intent: int16(h.Intent),
	}
	convert(small.Dim[:], h.Dim[:])
	convert(small.Pixdim[:], h.Pixdim[:])
	convert(small.Quaternion[:], h.Quaternion[:])
	convert(small.Sform[:], h.Sform[:])
	return small
}

func convert[To, From int16 | int64 | float32 | float64](dst []To, src []From) {
	for i, x := range src {
		dst[i] = To(x)
	}
}

// Values of the intent and units fields.
const (
	intentLabel     = 1002
	intentNeuroName = 1003
	intentRGB       = 2003 // the fifth axis holds red, green and blue

	unitMetre      = 1
	unitMillimetre = 2
	unitMicron     = 3
)

// A datatype says how one voxel is stored: as parts numbers of type elem.
// Two parts are a complex number, three RGB and four RGBA.
type datatype struct {
	elem  reflect.Type
	parts int
}

var datatypes = map[int16]datatype{
	2:    {reflect.TypeFor[uint8](), 1},
	4:    {reflect.TypeFor[int16](), 1},
	8:    {reflect.TypeFor[int32](), 1},
	16:   {reflect.TypeFor[float32](), 1},
	32:   {reflect.TypeFor[float32](), 2},
	64:   {reflect.TypeFor[float64](), 1},
	128:  {reflect.TypeFor[uint8](), 3},
	256:  {reflect.TypeFor[int8](), 1},
	512:  {reflect.TypeFor[uint16](), 1},
	768:  {reflect.TypeFor[uint32](), 1},
	1024: {reflect.TypeFor[int64](), 1},
	1280: {reflect.TypeFor[uint64](), 1},
	1792: {reflect.TypeFor[float64](), 2},
	2304: {reflect.TypeFor[uint8](), 4},
}

// width returns the bytes in one number.
func (d datatype) width() int { return int(d.elem.Size()) }

// transpose returns a matrix of numbers, each width bytes, with its rows as columns.
func transpose(src []byte, rows, width int) []byte {
	dst := make([]byte, len(src))
	columns := len(src) / width / rows
	for r := range rows {
		for c := range columns {
			copy(dst[(c*rows+r)*width:][:width], src[(r*columns+c)*width:])
		}
	}
	return dst
}
