package jpeg2000

import (
	"bytes"
	"encoding/binary"
	"slices"
	"testing"
)

// A draft is a codestream taken apart, so that tests can use the syntax that
// opj_compress does not write.
type draft struct {
	main  []segment
	parts []draftPart
}

type draftPart struct {
	tile, number int
	segments     []segment
	body         []byte
}

// edited returns a fixture after a change.
func edited(t testing.TB, name string, edit func(*draft)) (picture, []byte) {
	t.Helper()
	p, src := fixture(t, name)
	r := &reader{data: src[2:]}
	header := func(r *reader, end int) []segment {
		segments, err := readSegments(r, end)
		if err != nil {
			t.Fatal(err)
		}
		return segments
	}
	d := &draft{main: header(r, markerSOT)}
	for more := true; more; more = r.skip(markerSOT) {
		_, tile, length, number, _ := r.uint(2), r.uint(2), r.uint(4), r.uint(1), r.uint(1)
		part := &reader{data: r.take(length - 12)}
		segments := header(part, markerSOD)
		d.parts = append(d.parts, draftPart{tile, number, segments, part.data})
	}
	edit(d)
	return p, d.bytes()
}

func (d *draft) bytes() []byte {
	out := appendSegments([]byte{0xFF, 0x4F}, d.main...)
	for _, p := range d.parts {
		rest := slices.Concat(appendSegments(nil, p.segments...), []byte{0xFF, 0x93}, p.body)
		sot := binary.BigEndian.AppendUint32([]byte{0, byte(p.tile)}, uint32(12+len(rest)))
		out = append(appendSegments(out, segment{markerSOT, append(sot, byte(p.number), 0)}), rest...)
	}
	return append(out, 0xFF, 0xD9)
}

func appendSegments(out []byte, segments ...segment) []byte {
	for _, s := range segments {
		out = binary.BigEndian.AppendUint32(out, uint32(s.marker<<16|(len(s.data)+2)))
		out = append(out, s.data...)
	}
	return out
}

// find returns the parameters of a segment of the main header.
func (d *draft) find(marker int) *[]byte {
	return &d.main[slices.IndexFunc(d.main, func(s segment) bool { return s.marker == marker })].data
}

// set overwrites parameters of a segment of the main header.
func set(marker, at int, values ...byte) func(*draft) {
	return func(d *draft) { copy((*d.find(marker))[at:], values) }
}

// takeHeaders removes the packet headers, which lie between SOP and EPH markers.
func (p *draftPart) takeHeaders() (headers []byte) {
	sop, eph := []byte{0xFF, 0x91}, []byte{0xFF, 0x92}
	var body []byte
	for _, packet := range bytes.Split(p.body, sop)[1:] {
		end := 4 + bytes.Index(packet[4:], eph) + 2
		headers, body = append(headers, packet[4:end]...), slices.Concat(body, sop, packet[:4], packet[end:])
	}
	p.body = body
	return headers
}

// packed spreads data over two segments, the second one first.
func packed(marker int, data []byte) []segment {
	return []segment{{marker, append([]byte{1}, data[7:]...)}, {marker, append([]byte{0}, data[:7]...)}}
}

// rewrites change a fixture's syntax but not its picture.
var rewrites = []struct {
	name, fixture string
	edit          func(*draft)
}{
	{"PPT", "markers.j2k", func(d *draft) {
		for i := range d.parts {
			d.parts[i].segments = packed(markerPPT, d.parts[i].takeHeaders())
		}
	}},
	{"PPM", "markers.j2k", func(d *draft) {
		var all []byte
		for i := range d.parts {
			headers := d.parts[i].takeHeaders()
			all = append(binary.BigEndian.AppendUint32(all, uint32(len(headers))), headers...)
		}
		d.main = append(d.main, packed(markerPPM, all)...)
	}},
	{"interleaved tile-parts", "tiles.j2k", func(d *draft) {
		slices.SortStableFunc(d.parts, func(a, b draftPart) int { return a.number - b.number })
	}},
	{"COC and QCC", "plain.j2k", func(d *draft) {
		cod, qcd := *d.find(markerCOD), *d.find(markerQCD)
		d.main = append(d.main, segment{markerCOC, append([]byte{0, 0}, cod[5:]...)}, segment{markerQCC, append([]byte{0}, qcd...)})
		cod[6], qcd[1] = 0, 0
	}},
	{"COD and QCD of a tile", "plain.j2k", func(d *draft) {
		cod, qcd := *d.find(markerCOD), *d.find(markerQCD)
		d.parts[0].segments = []segment{{markerCOD, slices.Clone(cod)}, {markerQCD, slices.Clone(qcd)}}
		cod[6], qcd[1] = 0, 0
	}},
	{"overlapping progressions", "markers.j2k", func(d *draft) {
		d.main = append(d.main, segment{markerPOC, []byte{0, 0, 0, 1, 1, 1, byte(orderCPRL), 0, 0, 0, 2, 2, 1, byte(orderRLCP)}})
	}},
	// With a shift and no other change, every coefficient lies in the region.
	{"region of interest", "plain.j2k", func(d *draft) {
		d.main = append(d.main, segment{markerRGN, []byte{0, 0, 9}})
	}},
}
