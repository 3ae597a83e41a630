package dicom

import "unsafe"

// number is a type that DICOM stores pixels in.
type number interface {
	uint8 | int8 | uint16 | int16 | uint32 | int32 | float32 | float64
}

// A kind is the work that depends on the type of a voxel.
type kind interface {
	size() int
	// toReal maps the values in src through a table or, if it is nil, a rescale.
	toReal(dst []float32, src []byte, r rescale, table *lookup)
	// unpad replaces the padding of a frame with a stored value.
	unpad(frame []byte, width int, p padding, background float64)
	// newCanvas allocates a volume. Voxels that no slice covers get the value outside.
	newCanvas(l *layout, channels, times int, outside float64, allocate func(int) []byte) canvas
}

var (
	kindUint8   kind = typed[uint8]{}
	kindInt8    kind = typed[int8]{}
	kindUint16  kind = typed[uint16]{}
	kindInt16   kind = typed[int16]{}
	kindUint32  kind = typed[uint32]{}
	kindInt32   kind = typed[int32]{}
	kindFloat32 kind = typed[float32]{}
	kindFloat64 kind = typed[float64]{}
)

type typed[T number] struct{}

func (typed[T]) size() int { return int(unsafe.Sizeof(T(0))) }

func (typed[T]) toReal(dst []float32, src []byte, r rescale, table *lookup) {
	for i, x := range valuesOf[T](src) {
		if table != nil {
			dst[i] = float32(table.at(int(x)))
		} else {
			dst[i] = float32(r.slope*float64(x) + r.intercept)
		}
	}
}

// bytesOf and valuesOf give two views of the same memory, so that pixels are
// read straight into a volume. Every supported processor is little endian, as
// decoded frames are. The bytes given to valuesOf must be aligned for T.
func bytesOf[T number](values []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), len(values)*typed[T]{}.size())
}

func valuesOf[T number](b []byte) []T {
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(b))), len(b)/typed[T]{}.size())
}
