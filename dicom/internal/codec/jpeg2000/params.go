package jpeg2000

const maxLevels = 32 // of wavelet decomposition

// Code-block styles (table A.19). Predictable termination, 0x10, asks nothing
// of a decoder.
const (
	styleBypass       = 0x01
	styleReset        = 0x02
	styleTerminateAll = 0x04
	styleCausal       = 0x08
	styleSegmentation = 0x20
	styleHT           = 0x40
)

// params says how a tile is coded.
type params struct {
	order           order
	layers          int
	colourTransform bool
	endOfHeader     bool          // an EPH marker follows each packet header
	changes         []progression // from POC; they replace order
	components      [maxComponents]componentParams
}

type componentParams struct {
	coding
	quantisation
	roiShift int
}

// coding is the part of COD that COC overrides.
type coding struct {
	levels     int
	blockSize  point // as powers of two
	style      int
	reversible bool
	precincts  []byte // a size for each resolution; nil for the largest
}

// quantisation is the content of QCD or QCC.
type quantisation struct {
	kind, guardBits int
	steps           []byte
}

// apply takes in one header. Segments for one component override those for all,
// wherever they stand (A.6).
func (p *params) apply(segments []segment, components int) error {
	var changes []progression
	for _, marker := range [...]int{markerCOD, markerQCD, markerCOC, markerQCC, markerRGN, markerPOC} {
		for _, s := range segments {
			if s.marker != marker {
				continue
			}
			r, valid := &reader{data: s.data}, false
			switch marker {
			case markerCOD, markerQCD:
				valid = p.readDefault(marker, r)
			case markerPOC:
				changes, valid = appendChanges(changes, r)
			default:
				c := r.uint(1)
				valid = c < components && p.components[c].read(marker, r)
			}
			if !valid || r.short {
				return corrupt("invalid parameters after marker %#04x", marker)
			}
		}
	}
	if changes != nil {
		p.changes = changes
	}
	p.colourTransform = p.colourTransform && components >= 3
	return nil
}

// readDefault reads COD (A.6.1) or QCD (A.6.4).
func (p *params) readDefault(marker int, r *reader) bool {
	if marker == markerQCD {
		q := readQuantisation(r)
		for i := range p.components {
			p.components[i].quantisation = q
		}
		return true
	}
	flags := r.uint(1)
	p.order, p.layers = order(r.uint(1)), r.uint(2)
	transform := r.uint(1)
	p.colourTransform, p.endOfHeader = transform == 1, flags&4 != 0
	c, valid := readCoding(r, flags)
	for i := range p.components {
		p.components[i].coding = c
	}
	return valid && flags < 8 && p.order <= orderCPRL && p.layers > 0 && transform <= 1
}

// read reads the rest of COC (A.6.2), QCC (A.6.5) or RGN (A.6.3).
func (c *componentParams) read(marker int, r *reader) (valid bool) {
	switch marker {
	case markerCOC:
		c.coding, valid = readCoding(r, r.uint(1))
	case markerQCC:
		c.quantisation, valid = readQuantisation(r), true
	case markerRGN:
		valid, c.roiShift = r.uint(1) == 0, r.uint(1)
	}
	return valid
}

func readCoding(r *reader, flags int) (c coding, valid bool) {
	c.levels = r.uint(1)
	c.blockSize = point{r.uint(1) + 2, r.uint(1) + 2}
	c.style = r.uint(1)
	wavelet := r.uint(1)
	c.reversible = wavelet == 1
	if flags&1 != 0 {
		c.precincts = r.take(c.levels + 1)
	}
	for resolution, size := range c.precincts {
		if resolution > 0 && (size&0x0F == 0 || size>>4 == 0) {
			return c, false
		}
	}
	return c, c.levels <= maxLevels && c.blockSize.x+c.blockSize.y <= 12 && wavelet <= 1 &&
		(c.style < styleHT || c.style&styleHT != 0)
}

// precinctSize returns the size of a resolution's precincts, as powers of two.
func (c *coding) precinctSize(resolution int) point {
	if c.precincts == nil {
		return point{15, 15}
	}
	size := int(c.precincts[resolution])
	return point{size & 0x0F, size >> 4}
}

func readQuantisation(r *reader) quantisation {
	style := r.uint(1)
	return quantisation{kind: style & 0x1F, guardBits: style >> 5, steps: r.data}
}

// step returns the exponent and mantissa of a sub-band's step size (E.1.1).
// Bands are numbered from the lowest resolution: LL, then HL, LH and HH of each.
func (q *quantisation) step(band int) (exponent, mantissa int, valid bool) {
	const none, derived, expounded = 0, 1, 2
	r := reader{data: q.steps}
	switch q.kind {
	case none:
		r.take(band)
		exponent = r.uint(1) >> 3
	case derived:
		v := r.uint(2)
		exponent, mantissa = max(v>>11-max(band-1, 0)/3, 0), v&0x7FF
	case expounded:
		r.take(2 * band)
		v := r.uint(2)
		exponent, mantissa = v>>11, v&0x7FF
	}
	return exponent, mantissa, q.kind <= expounded && !r.short
}

// appendChanges reads POC (A.6.6).
func appendChanges(changes []progression, r *reader) ([]progression, bool) {
	for len(r.data) > 0 {
		g := progression{
			firstResolution: r.uint(1), firstComponent: r.uint(1),
			layers: r.uint(2), resolutions: r.uint(1), components: r.uint(1),
			order: order(r.uint(1)),
		}
		if g.components == 0 {
			g.components = 256
		}
		if g.order > orderCPRL {
			return nil, false
		}
		changes = append(changes, g)
	}
	return changes, true
}
