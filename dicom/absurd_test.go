package dicom

import (
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
)

// absurdValues are well formed, so they reach the geometry and the pixels,
// which changes to single bytes seldom do.
var absurdValues = map[string][]any{
	"ImagePositionPatient":      {nil, `0\0\0.011`, `-5\-7\2.02`, `-4.6\-6.5\1`, `-5\900\700`, `5e5\0\5e5`, `0\0\-9e5`, `1e300\0\0`, `-5\-7\4`},
	"ImageOrientationPatient":   {nil, `1\0\0\1\0\0`, `1\0\0\0\1\0.0005`, `0\1\0\0\0\-1`, `1\0\0\0.04\1\0`},
	"PixelSpacing":              {nil, `0\0`, `-2\1.5`, `2e-6\2e-6`, `9e5\9e5`, `2e-6\9e5`},
	"SliceThickness":            {0, 1e-5, 0.3, 9e5, -2},
	"SpacingBetweenSlices":      {nil, 1e-5, 0.7, 9e5, -4},
	"Rows":                      {1, 5, 9},
	"Columns":                   {1, 4, 6, 11},
	"NumberOfFrames":            {-1, 0, 2, 3, 16},
	"SamplesPerPixel":           {0, 3},
	"PlanarConfiguration":       {1},
	"PhotometricInterpretation": {nil, "RGB", "YBR_FULL_422", "PALETTE COLOR", "MONOCHROME1"},
	"BitsAllocated":             {1, 8, 32},
	"BitsStored":                {nil, 1, 7},
	"HighBit":                   {0, 6, 40},
	"PixelRepresentation":       {1},
	"RescaleSlope":              {0, 1e-300, -3, 1e300},
	"RescaleIntercept":          {-1e300, 5},
	"Modality":                  {"CT", nil},
	"InstanceNumber":            {1, nil},
	"ImageType":                 {nil, "MOSAIC", "VFRAME"},
	"0019100A US":               {0, 1, 3, 4, 60000},
	"DiffusionBValue":           {0, 1000},
	"SegmentationType":          {"LABELMAP", "BINARY"},
	"ModalityLUTSequence":       {object{"LUTDescriptor": []int{2, 0, 16}, "LUTData": []uint16{1, 2}}},
}

func TestAbsurdHeadersGiveAnErrorOrAValidVolume(t *testing.T) {
	t.Setenv("SCANBENCH_MAX_VOXELS", "1000000")
	random, keys := rand.New(rand.NewPCG(9, 10)), slices.Sorted(maps.Keys(absurdValues))
	sparse := segmentation([]float64{0, 2, 7}, []int{1, 2, 1}, object{"SegmentationType": "FRACTIONAL", "PixelData": make([]byte, 9)})
	loaded := 0
	for range 500 {
		images := [][]object{axials(0, 2, 4, 7), timeSeries(2), {mosaic(1)}, {sparse.With(nil)}}[random.IntN(4)]
		for range 1 + random.IntN(6) {
			key := keys[random.IntN(len(keys))]
			value := absurdValues[key][random.IntN(len(absurdValues[key]))]
			// Half of the changes are to every image.
			for _, o := range images[random.IntN(2)*random.IntN(len(images)):] {
				o[key] = value
			}
		}
		for _, s := range index(t, folderOf(styles[random.IntN(len(styles))], images...)).Stacks {
			if s.Err == nil {
				load(t, s)
				loaded++
			}
		}
	}
	if loaded < 100 {
		t.Errorf("only %d stacks were loaded", loaded)
	}
}
