package nifti

import (
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"gonum.org/v1/gonum/spatial/r3"

	"github.com/scanbench/scanbench/internal/memory"
	"github.com/scanbench/scanbench/volume"
)

var unit = volume.Affine{{0: 1}, {1: 1}, {2: 1}}

func small() *volume.Volume {
	return &volume.Volume{Grid: volume.Grid{Size: [3]int{2, 2, 2}, Affine: volume.Affine{{0: 2}, {1: 3}, {2: 4}}}, Data: []int16{1, 2, 3, 4, 5, 6, 7, -8}}
}

func written(t testing.TB, v *volume.Volume, write func(io.Writer, *volume.Volume) error) []byte {
	t.Helper()
	var out bytes.Buffer
	if err := write(&out, v); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func files(contents map[string][]byte) fstest.MapFS {
	fsys := fstest.MapFS{}
	for name, data := range contents {
		fsys[name] = &fstest.MapFile{Data: data}
	}
	return fsys
}

func read(data []byte) (*volume.Volume, error) {
	return ReadFS(files(map[string][]byte{"scan.nii": data}), "scan.nii")
}

// edited returns the file of small with its header changed.
func edited(t testing.TB, edit func(*header1)) []byte {
	data := written(t, small(), Write)
	var h header1
	_, _ = binary.Decode(data, binary.LittleEndian, &h)
	edit(&h)
	_, _ = binary.Encode(data, binary.LittleEndian, h)
	return data
}

func zipped(data []byte) []byte {
	var out bytes.Buffer
	z := gzip.NewWriter(&out)
	_, _ = z.Write(data)
	_ = z.Close()
	return out.Bytes()
}

func TestEveryTypeRoundTrips(t *testing.T) {
	for _, d := range datatypes {
		for _, channels := range []int{1, 3} {
			stored := aligned(0, int64(3*2*2*2*channels*d.width()))
			for i := range stored {
				stored[i] = byte(i % 61)
			}
			want := &volume.Volume{Grid: volume.Grid{Size: [3]int{3, 2, 2}, Affine: unit}, Times: 2, Channels: channels, Data: memory.Numbers(d.elem, stored)}
			if channels == 1 {
				want.Slope, want.Intercept = 0.5, -1024
			}
			for _, write := range []func(io.Writer, *volume.Volume) error{Write, WriteGzip} {
				got, err := read(written(t, want, write))
				if err != nil || got.Grid != want.Grid || got.Times != 2 || got.Channels != channels ||
					!reflect.DeepEqual(got.Data, want.Data) || !slices.Equal(got.Float32(), want.Float32()) {
					t.Errorf("%v in %d channels: got %+v, %v", d.elem, channels, got, err)
				}
			}
		}
	}
}

func TestLongAxisIsWrittenAsNIfTI2(t *testing.T) {
	data := written(t, &volume.Volume{Grid: volume.Grid{Size: [3]int{40000, 1, 1}, Affine: unit}, Data: make([]uint8, 40000)}, Write)
	if v, err := read(data); err != nil || v.Size[0] != 40000 || string(data[4:7]) != "n+2" {
		t.Errorf("got %v with signature %q", err, data[4:7])
	}
}

func TestQformEqualsSformUnderAnyRotation(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for n := range 300 {
		angle := []float64{random.Float64() * 2 * math.Pi, math.Pi}[n%2] // a half turn is the hard case
		turn := r3.NewRotation(angle, r3.Vec{X: random.NormFloat64(), Y: random.NormFloat64(), Z: random.NormFloat64()})
		axis := func(v r3.Vec) volume.Vec { v = turn.Rotate(v); return volume.Vec{v.X, v.Y, v.Z} }
		want := volume.NewAffine(axis(r3.Vec{X: 2}), axis(r3.Vec{Y: 0.5}), axis(r3.Vec{Z: float64(n%3*4 - 3)}), volume.Vec{1, 2, 3})
		spacing := want.Spacing()
		h := header2{Pixdim: [8]float64{1, spacing[0], spacing[1], spacing[2]}}
		h.setAffine(want)
		for c := range 4 {
			if h.qform().Column(c).Sub(want.Column(c)).Norm() > 1e-6 {
				t.Fatalf("qform %v, want %v", h.qform(), want)
			}
		}
	}
}

func TestGzipIsStandardSmallAndIndependentOfCores(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for name, voxel := range map[string]func(i int) uint16{
		"noise in a head": func(i int) uint16 { return uint16(i / 50 % 2 * (600 + int(40*random.NormFloat64()))) },
		"repeats":         func(i int) uint16 { return uint16(i * i % 1009) },
		"labels":          func(i int) uint16 { return uint16(i / 300 % 7) },
	} {
		data := make([]uint16, 100*100*90)
		for i := range data {
			data[i] = voxel(i)
		}
		v := &volume.Volume{Grid: volume.Grid{Size: [3]int{100, 100, 90}, Affine: unit}, Data: data}
		plain, many := written(t, v, Write), written(t, v, WriteGzip)
		cores := runtime.GOMAXPROCS(1)
		one := written(t, v, WriteGzip)
		runtime.GOMAXPROCS(cores)
		if !bytes.Equal(many, one) {
			t.Errorf("%s: the bytes depend on the number of cores", name)
		}
		usual := len(zipped(plain))
		if len(many) > usual+len(plain)/10 {
			t.Errorf("%s: %d bytes, where the standard library writes %d", name, len(many), usual)
		}
		z, err := gzip.NewReader(bytes.NewReader(many))
		if err != nil {
			t.Fatal(err)
		}
		z.Multistream(false)
		inflated, err := io.ReadAll(z)
		if err != nil || !bytes.Equal(inflated, plain) {
			t.Errorf("%s: the first member is not the .nii file: %v", name, err)
		}
	}
}

func TestUntidyFilesAreRead(t *testing.T) {
	plain := written(t, small(), Write)
	header := edited(t, func(h *header1) { h.Offset, h.Magic = 0, [4]byte{'n', 'i', '1'} })[:size1]
	odd := edited(t, func(h *header1) { h.Offset = 355 })
	for name, contents := range map[string]map[string][]byte{
		"members.nii.gz":  {"members.nii.gz": slices.Concat(zipped(plain[:100]), zipped(plain[100:360]), zipped(plain[360:]))},
		"padded.nii.gz":   {"padded.nii.gz": append(zipped(plain), make([]byte, 512)...)},
		"surplus.nii.gz":  {"surplus.nii.gz": zipped(append(slices.Clone(plain), 1, 2, 3))},
		"unzipped.nii.gz": {"unzipped.nii.gz": plain},
		"odd.nii.gz":      {"odd.nii.gz": zipped(slices.Concat(odd[:352], []byte{9, 9, 9}, odd[352:]))},
		"unset.nii":       {"unset.nii": edited(t, func(h *header1) { h.Offset, h.Slope = 0, float32(math.NaN()) })},
		"pair.img.gz":     {"pair.hdr": header, "pair.img.gz": zipped(plain[352:])},
		"PAIR.HDR":        {"PAIR.HDR": header, "PAIR.IMG": plain[352:]},
	} {
		if v, err := ReadFS(files(contents), name); err != nil || !slices.Equal(v.Float32(), small().Float32()) {
			t.Errorf("%s: got %+v, %v", name, v, err)
		}
	}
}

func TestComplexAndRGBAVoxels(t *testing.T) {
	for code, c := range map[int16]struct{ stored, want any }{
		32:   {[]float32{3, 4, 0, -2}, []float32{5, 2}},
		2304: {[]uint8{1, 2, 3, 255, 4, 5, 6, 255}, []uint8{1, 2, 3, 4, 5, 6}},
	} {
		header := edited(t, func(h *header1) { h.Datatype, h.Dim = code, [8]int16{1, 2} })[:352]
		if v, err := read(append(header, memory.Bytes(c.stored)...)); err != nil || !reflect.DeepEqual(v.Data, c.want) {
			t.Errorf("type %d: got %+v, %v", code, v, err)
		}
	}
}

func TestDoubtfulGeometryIsReported(t *testing.T) {
	for _, c := range []struct {
		edit    func(*header1)
		step    float64 // along x
		warning string
	}{
		{func(*header1) {}, 2, ""},
		{func(h *header1) { h.Sform[3] = 9 }, 2, "differ by up to 9.0 mm"},
		{func(h *header1) { h.Sform[0] = -2 }, -2, "LEFT AND RIGHT"},
		{func(h *header1) { h.Sform = [12]float32{} }, 2, "sform is singular"},
		{func(h *header1) { h.SformCode, h.QformCode = 0, 0 }, 2, "left cannot be told from right"},
		{func(h *header1) { h.Units = unitMetre }, 2, "millimetres are assumed"},
		{func(h *header1) { h.Units, h.SformCode, h.Pixdim = unitMetre, 0, [8]float32{1, 0.125, 0.125, 0.125} }, 125, ""},
	} {
		h, err := parseHeader(edited(t, c.edit), false)
		if err != nil {
			t.Fatal(err)
		}
		if got := strings.Join(h.Warnings, "\n"); h.Affine[0][0] != c.step || !strings.Contains(got, c.warning) || c.warning == "" && got != "" {
			t.Errorf("step %v and warnings %q, want %v and %q", h.Affine[0][0], got, c.step, c.warning)
		}
	}
}

func TestDamageIsNamedWithoutALargeAllocation(t *testing.T) {
	plain := written(t, small(), Write)
	badSum := zipped(plain)
	badSum[len(badSum)-6] ^= 1
	huge := edited(t, func(h *header1) { h.Dim = [8]int16{3, 1000, 1000, 500} })
	noise := make([]byte, 1<<20)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	for n, c := range []struct {
		data []byte
		want string
	}{
		{nil, "empty"},
		{[]byte("hello"), "not a NIfTI file"},
		{[]byte("version https://git-lfs.github.com/spec/v1"), "git lfs pull"},
		{plain[:200], "truncated"},
		{plain[:len(plain)-1], "truncated"},
		{zipped(plain[:len(plain)-1]), "truncated"},
		{badSum[:len(badSum)-8], "truncated"},
		{badSum, "damaged"},
		{huge, "truncated"},
		{zipped(huge), "truncated"},
		{zipped(append(huge, noise...)), "truncated"}, // large enough that it could hold the claim
		{edited(t, func(h *header1) { h.Dim = [8]int16{3, 30000, 30000, 30000} }), "SCANBENCH_MAX_VOXELS"},
		{edited(t, func(h *header1) { h.Dim[2] = -2 }), "damaged"},
		{edited(t, func(h *header1) { h.Offset = 1e20 }), "damaged"},
		{edited(t, func(h *header1) { h.Datatype = 1536 }), "not supported"},
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := read(c.data)
		runtime.ReadMemStats(&after)
		if got := fmt.Sprint(err); !strings.HasPrefix(got, "scan.nii: ") || !strings.Contains(got, c.want) {
			t.Errorf("case %d: got %q, want %q", n, got, c.want)
		}
		if used := after.TotalAlloc - before.TotalAlloc; used > 16<<20 {
			t.Errorf("case %d allocated %d bytes", n, used)
		}
	}
}

func FuzzRead(f *testing.F) {
	plain := written(f, small(), Write)
	var h header1
	_, _ = binary.Decode(plain, binary.LittleEndian, &h)
	wide := h.widen()
	wide.Size, wide.Offset, wide.Magic = size2, size2+4, [8]byte([]byte(magic2))
	second, _ := binary.Append(nil, binary.BigEndian, wide)
	for _, seed := range [][]byte{plain, zipped(plain), append(second, plain[size1:]...)} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		v, err := read(data)
		if err != nil {
			return
		}
		if err := v.Validate(); err != nil {
			t.Fatalf("an invalid volume was read: %v", err)
		}
		back, err := read(written(t, v, Write))
		if err != nil || back.Size != v.Size || !bytes.Equal(memory.Bytes(back.Data), memory.Bytes(v.Data)) {
			t.Fatalf("the voxels changed on being written: %v", err)
		}
	})
}
