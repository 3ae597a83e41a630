package nifti

import (
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"reflect"
	"slices"

	"github.com/scanbench/scanbench/internal/memory"
	"github.com/scanbench/scanbench/volume"
)

// Write writes v as a .nii file, in its stored type and with no free text.
// It is NIfTI-1, unless an axis is too long for that.
func Write(w io.Writer, v *volume.Volume) error {
	header, voxels, err := encode(v)
	if err != nil {
		return err
	}
	if _, err := w.Write(header); err != nil {
		return err
	}
	_, err = w.Write(voxels)
	return err
}

// WriteGzip writes v as a .nii.gz file. It uses every core, and the bytes do
// not depend on how many there are.
func WriteGzip(w io.Writer, v *volume.Volume) error {
	header, voxels, err := encode(v)
	if err != nil {
		return err
	}
	return writeGzip(w, header, voxels)
}

func encode(v *volume.Volume) (header, voxels []byte, err error) {
	if err := v.Validate(); err != nil {
		return nil, nil, err
	}
	spacing := v.Affine.Spacing()
	fields := header2{
		Size: size2, Magic: [8]byte([]byte(magic2)), Offset: size2 + 4, Units: unitMillimetre,
		Dim:    [8]int64{3, int64(v.Size[0]), int64(v.Size[1]), int64(v.Size[2]), 1, 1, 1, 1},
		Pixdim: [8]float64{1, spacing[0], spacing[1], spacing[2], 1, 1, 1, 1},
		Slope:  1, Intercept: v.Intercept,
	}
	if v.Slope != 0 {
		fields.Slope = v.Slope
	}
	if v.Times > 1 {
		fields.Dim[0], fields.Dim[4] = 4, int64(v.Times)
	}
	if !v.Unoriented {
		fields.setAffine(v.Affine)
	}
	voxels, err = fields.setVoxels(v)
	if err != nil {
		return nil, nil, err
	}
	var layout any = fields
	if slices.Max(fields.Dim[:]) <= math.MaxInt16 {
		layout = fields.narrow()
	}
	header, err = binary.Append(nil, binary.LittleEndian, layout)
	return append(header, 0, 0, 0, 0), voxels, err // no extensions
}

// setVoxels records the type of v's voxels and returns them as they are stored.
func (h *header2) setVoxels(v *volume.Volume) ([]byte, error) {
	voxels := memory.Bytes(v.Data)
	stored := datatype{reflect.TypeOf(v.Data).Elem(), 1}
	switch {
	case v.Channels <= 1:
	case v.Channels != 3:
		return nil, fmt.Errorf("a volume of %d channels cannot be written as NIfTI", v.Channels)
	case stored.elem.Kind() == reflect.Uint8 && h.Slope == 1 && h.Intercept == 0:
		stored.parts = 3
	default: // RGB24 is only for plain bytes
		h.Dim[0], h.Dim[5], h.Intent = 5, 3, intentRGB
		voxels = transpose(voxels, len(voxels)/stored.width()/3, stored.width())
	}
	for code, d := range datatypes {
		if d == stored {
			h.Datatype, h.Bitpix = code, int16(8*d.parts*d.width())
		}
	}
	return voxels, nil
}
