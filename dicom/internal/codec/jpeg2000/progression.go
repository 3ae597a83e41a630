package jpeg2000

import "slices"

// An order is the nesting of layer, resolution, component and position in
// which packets come (B.12.1).
type order int

const (
	orderLRCP order = iota
	orderRLCP
	orderRPCL
	orderPCRL
	orderCPRL
)

// A progression is a run of packets in one order. Its upper bounds are exclusive.
type progression struct {
	firstResolution, firstComponent int
	layers, resolutions, components int
	order                           order
}

// A precinct is a region of one resolution. It has one packet in each layer.
type precinct struct {
	component, resolution int
	cell                  point // in the resolution's partition
	position              point // on the reference grid
	layers                int   // packets read so far
	grids                 []blockGrid
}

// key places p among the precincts of a progression. Its first outer fields are
// the loops that enclose the loop over layers.
func (o order) key(p *precinct) (key [4]int, outer int) {
	r, c, y, x := p.resolution, p.component, p.position.y, p.position.x
	switch o {
	case orderLRCP:
		return [4]int{r, c, y, x}, 0
	case orderRLCP:
		return [4]int{r, c, y, x}, 1
	case orderRPCL:
		return [4]int{r, y, x, c}, 4
	case orderPCRL:
		return [4]int{y, x, c, r}, 4
	default:
		return [4]int{c, y, x, r}, 4
	}
}

func (o order) compare(p, q *precinct) int {
	a, _ := o.key(p)
	b, _ := o.key(q)
	return slices.Compare(a[:], b[:])
}

// shareLayers reports whether p and q lie within the same loop over layers.
func (o order) shareLayers(p, q *precinct) bool {
	a, outer := o.key(p)
	b, _ := o.key(q)
	return slices.Equal(a[:outer], b[:outer])
}

// findPrecincts lists the tile's precincts (B.6). A packet takes at least a
// byte, so the size of the data bounds their number.
func (d *decoder) findPrecincts(bytes int) error {
	d.precincts = d.precincts[:0]
	for i, step := range d.sampling {
		c := &d.components[i]
		for r := range c.resolutions {
			size := c.precinctSize(r)
			cells := c.resolutions[r].bounds.cells(size)
			if len(d.precincts)+cells.area() > bytes/d.params.layers {
				return corrupt("a tile is missing or cut short")
			}
			for y := cells.y0; y < cells.y1; y++ {
				for x := cells.x0; x < cells.x1; x++ {
					position := point{
						max(d.tile.x0, x<<(size.x+c.levels-r)*step.x),
						max(d.tile.y0, y<<(size.y+c.levels-r)*step.y),
					}
					d.precincts = append(d.precincts, precinct{component: i, resolution: r, cell: point{x, y}, position: position})
				}
			}
		}
	}
	return nil
}

// follow calls read for each packet of g that no earlier progression held.
// Sorting the precincts takes the place of the standard's loops over every
// point of the reference grid.
func (d *decoder) follow(g progression, read func(*precinct) error) error {
	if err := d.spend(1 + len(d.precincts)); err != nil {
		return err
	}
	layers := min(g.layers, d.params.layers)
	d.order = d.order[:0]
	for i := range d.precincts {
		p := &d.precincts[i]
		if p.layers < layers && g.firstResolution <= p.resolution && p.resolution < g.resolutions &&
			g.firstComponent <= p.component && p.component < g.components {
			d.order = append(d.order, p)
		}
	}
	slices.SortFunc(d.order, g.order.compare)
	for rest := d.order; len(rest) > 0; {
		n := 1
		for n < len(rest) && g.order.shareLayers(rest[0], rest[n]) {
			n++
		}
		if err := d.followLayers(rest[:n], layers, read); err != nil {
			return err
		}
		rest = rest[n:]
	}
	return nil
}

func (d *decoder) followLayers(precincts []*precinct, layers int, read func(*precinct) error) error {
	if err := d.spend(layers * len(precincts)); err != nil {
		return err
	}
	for layer := range layers {
		for _, p := range precincts {
			if p.layers != layer {
				continue
			}
			if err := read(p); err != nil {
				return err
			}
			p.layers++
		}
	}
	return nil
}
