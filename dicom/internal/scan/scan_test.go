package scan

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"slices"
	"testing"
	"testing/iotest"

	"github.com/scanbench/scanbench/dicom/internal/fixture"
)

var sample = fixture.Object{
	"SOPClassUID": "1.2.840.10008.5.1.4.1.1.4", "Modality": "MR", "Rows": 2, "PixelSpacing": []float64{0.5, 2},
	"ReferencedImageSequence": []fixture.Object{{"EffectiveEchoTime": 1.5}, {}, {"SourceImageSequence": fixture.Object{"Columns": 7}}},
	"00291010 OB":             bytes.Repeat([]byte{1}, 1000), "PixelData": []uint16{0x0101, 0x0202},
}

var styles = []fixture.Style{
	{}, {Delimited: true}, {Implicit: true}, {Implicit: true, Delimited: true}, {BigEndian: true}, {Deflate: true},
	{Unknown: true}, {Unknown: true, Delimited: true}, {Bare: true}, {Bare: true, Implicit: true},
}

// counter counts the bytes that are read.
type counter struct {
	io.Reader
	n int
}

func (c *counter) Read(b []byte) (int, error) {
	n, err := c.Reader.Read(b)
	c.n += n
	return n, err
}

func TestOnlyTheHeadIsRead(t *testing.T) {
	file := fixture.Style{}.File(sample.With(fixture.Object{"PixelData": make([]uint16, 1<<18)}))
	source := &counter{Reader: bytes.NewReader(file)}
	if h, err := new(Scanner).Scan(source, int64(len(file))); err != nil || h.Pixels.Length != 1<<19 || source.n > readAhead {
		t.Errorf("read %d bytes to find %+v: %v", source.n, h.Pixels, err)
	}
}

func TestValuesAndPixelsAreFound(t *testing.T) {
	var scanner Scanner
	for _, style := range styles {
		file := style.File(sample)
		h, err := scanner.Scan(iotest.OneByteReader(bytes.NewReader(file)), int64(len(file)))
		items, itemsErr := h.Data.Find(0x0008_1140).Items()
		if err != nil || itemsErr != nil || len(items) != 3 {
			t.Fatalf("%+v: %d items; %v, %v", style, len(items), err, itemsErr)
		}
		got, pixels := make([]float64, 4), make([]byte, 2)
		_, rowsErr := h.Data.Find(0x0028_0010).Numbers(got, US)
		_, spacingErr := h.Data.Find(0x0028_0030).Numbers(got[1:], DS)
		_, echoErr := items[0].Find(0x0018_9082).Numbers(got[3:], FD)
		r, err := h.Pixels.Open(bytes.NewBuffer(file))
		if err := errors.Join(rowsErr, spacingErr, echoErr, err, r.Fill(pixels, 2), r.Finish()); err != nil {
			t.Fatal(err)
		}
		if !slices.Equal(got, []float64{2, 0.5, 2, 1.5}) || string(pixels) != "\x02\x02" {
			t.Errorf("%+v: values %v, pixels %v", style, got, pixels)
		}
	}
}

func encapsulate(fragments ...string) (value []byte) {
	for _, f := range fragments {
		value = append(binary.LittleEndian.AppendUint32(append(value, 0xFE, 0xFF, 0, 0xE0), uint32(len(f))), f...)
	}
	return append(value, 0xFE, 0xFF, 0xDD, 0xE0, 0, 0, 0, 0)
}

func TestFrames(t *testing.T) {
	const soi = "\xFF\xD8\xFF\xC3"
	for name, c := range map[string]struct {
		value []byte
		count int
		want  []string
	}{
		"one in pieces":   {encapsulate("", "ab", "cd", "ef"), 1, []string{"abcdef"}},
		"one each":        {encapsulate("", "ab", "cd"), 2, []string{"ab", "cd"}},
		"offset table":    {encapsulate("\x00\x00\x00\x00\x14\x00\x00\x00", "ab", "cd", "ef"), 2, []string{"abcd", "ef"}},
		"start markers":   {encapsulate("", soi, "ab", soi, "cd", "ef"), 2, []string{soi + "ab", soi + "cdef"}},
		"wrong table":     {encapsulate("\x00\x00\x00\x00\x15\x00\x00\x00", soi, "ab", soi), 2, []string{soi + "ab", soi}},
		"too few":         {encapsulate("", soi), 2, nil},
		"too many":        {encapsulate("", soi, soi), 1, nil},
		"none":            {encapsulate(""), 1, nil},
		"lacks delimiter": {encapsulate("", "ab")[:18], 1, nil},
	} {
		frames, err := Frames(c.value, c.count)
		if (err != nil) != (c.want == nil) || !slices.EqualFunc(frames, c.want, func(a []byte, b string) bool { return string(a) == b }) {
			t.Errorf("%s: got %q, %v", name, frames, err)
		}
	}
}

func FuzzScan(f *testing.F) {
	for _, style := range styles {
		f.Add(style.File(sample.With(fixture.Object{"00291010 OB": nil})))
	}
	f.Add(encapsulate("", "ab", "cd"))
	var walk func(set Set, depth int)
	walk = func(set Set, depth int) {
		for i := 0; i < len(set) && depth < 8; i++ {
			_, _ = set[i].Numbers(make([]float64, 3), DS)
			items, _ := set[i].Items()
			for _, item := range items {
				walk(item, depth+1)
			}
		}
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		h, err := new(Scanner).Scan(bytes.NewReader(file), int64(len(file)))
		walk(h.Data, 0)
		if err == nil && !h.Pixels.Deflated() && h.Pixels.offset+h.Pixels.Length > int64(len(file)) {
			t.Errorf("pixels at %+v in a file of %d bytes", h.Pixels, len(file))
		}
		_, _ = Frames(slices.Clone(file), 2)
	})
}
