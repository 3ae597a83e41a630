package jpeg

// fractionBits is the precision of the multipliers in transform.
const fractionBits = 13

// invert replaces quantised coefficients with samples (A.3.3).
func (b *block) invert(steps *[64]uint16, precision int) {
	kept := 2 // bits of fraction between the passes
	if precision > 8 {
		kept = 1
	}
	var rows [8][8]int
	for x := range 8 {
		var column [8]int
		for y := range column {
			column[y] = int(b[8*y+x]) * int(steps[8*y+x])
		}
		transform(&column, uint(fractionBits-kept))
		for y, v := range column {
			rows[y][x] = v
		}
	}
	middle, top := 1<<(precision-1), 1<<precision-1
	for y := range rows {
		transform(&rows[y], uint(fractionBits+kept+3))
		for x, v := range &rows[y] {
			b[8*y+x] = int16(max(0, min(v+middle, top)))
		}
	}
}

// transform is the inverse DCT of eight values, times √8 · 2^fractionBits and
// rounded to drop shift bits. It is the factorisation with 12 multiplications of
// Loeffler, Ligtenberg and Moschytz (1989). In the comments, cK is √2 cos(Kπ/16).
func transform(v *[8]int, shift uint) {
	shift &= 63
	level := v[0]<<fractionBits + 1<<shift>>1
	if v[1]|v[2]|v[3]|v[4]|v[5]|v[6]|v[7] == 0 {
		level >>= shift
		*v = [8]int{level, level, level, level, level, level, level, level}
		return
	}
	sum, difference := level+v[4]<<fractionBits, level-v[4]<<fractionBits
	turn := 4433 * (v[2] + v[6])                    // c6
	outer, inner := turn+6270*v[2], turn-15137*v[6] // c2-c6, c2+c6
	even := [4]int{sum + outer, difference + inner, difference - inner, sum - outer}

	all := 9633 * (v[1] + v[3] + v[5] + v[7]) // c3
	v15 := all - 3196*(v[1]+v[5])             // c3-c5
	v37 := all - 16069*(v[3]+v[7])            // c3+c5
	v17 := 7373 * (v[1] + v[7])               // c3-c7
	v35 := 20995 * (v[3] + v[5])              // c1+c3
	odd := [4]int{
		12299*v[1] + v15 - v17, // c1+c3-c5-c7
		25172*v[3] + v37 - v35, // c1+c3+c5-c7
		16819*v[5] + v15 - v35, // c1+c3-c5+c7
		2446*v[7] + v37 - v17,  // c3+c5-c1-c7
	}
	for i := range even {
		v[i], v[7-i] = (even[i]+odd[i])>>shift, (even[i]-odd[i])>>shift
	}
}
