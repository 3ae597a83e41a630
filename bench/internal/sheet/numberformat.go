package sheet

import (
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/scanbench/scanbench/internal/lazy"
)

// A numberFormat is the part of a cell's format that changes what its number
// means. Rounding and thousands marks do not, and are left out.
type numberFormat struct {
	date, clock, percent bool

	prefix string // with digits, a format such as "case-"000
	digits int
}

func (b *workbook) readFormats(part string) error {
	type styles struct {
		Codes []struct {
			ID   int    `xml:"numFmtId,attr"`
			Code string `xml:"formatCode,attr"`
		} `xml:"numFmts>numFmt"`
		Cells []struct {
			ID int `xml:"numFmtId,attr"`
		} `xml:"cellXfs>xf"`
	}
	return each(b, part, "styleSheet", func(s styles) error {
		custom := map[int]numberFormat{}
		for _, format := range s.Codes {
			custom[format.ID] = parseFormat(format.Code)
		}
		for _, cell := range s.Cells {
			format, found := custom[cell.ID]
			if !found {
				format = builtinFormat(cell.ID)
			}
			b.formats = append(b.formats, format)
		}
		return nil
	})
}

// builtinFormat follows ECMA-376 part 1, 18.8.30.
func builtinFormat(id int) numberFormat {
	between := func(low, high int) bool { return low <= id && id <= high }
	return numberFormat{
		percent: between(9, 10),
		date:    between(14, 17) || id == 22 || between(27, 31) || between(34, 36) || between(50, 58),
		clock:   between(18, 22) || between(32, 33) || between(45, 47),
	}
}

var (
	paddedFormat = lazy.Regexp(`^((?:"[^"]*"|\\.)*)(0{2,30})$`)
	literal      = lazy.Regexp(`"[^"]*"|[\\_*].|\[[^\]]*\]`)
)

func parseFormat(code string) numberFormat {
	padded := paddedFormat().FindStringSubmatch(code)
	if padded != nil {
		return numberFormat{prefix: strings.NewReplacer(`"`, "", `\`, "").Replace(padded[1]), digits: len(padded[2])}
	}
	code = strings.ToLower(literal().ReplaceAllString(code, ""))
	if strings.Contains(code, "general") || strings.Contains(code, "standard") {
		return numberFormat{}
	}
	return numberFormat{date: strings.ContainsAny(code, "yd"), clock: strings.ContainsAny(code, "hs"), percent: strings.Contains(code, "%")}
}

// show writes a stored number as text. Dates are in ISO 8601, whatever the locale.
func (f numberFormat) show(stored string, from1904 bool) string {
	number, err := strconv.ParseFloat(strings.TrimSpace(stored), 64)
	switch {
	case err != nil:
		return stored
	case (f.date || f.clock) && number >= 0 && number < 3e6:
		return f.moment(number, from1904)
	case f.percent:
		return significant(100*number) + "%"
	case strings.Trim(stored, "0123456789") == "":
		return f.prefix + strings.Repeat("0", max(0, f.digits-len(stored))) + stored
	case f.digits > 0 && number >= 0 && number < 1e15 && number == math.Trunc(number):
		return f.show(significant(math.Abs(number)), from1904)
	}
	return significant(number)
}

// significant keeps the 15 digits that a spreadsheet shows: 0.3, not 0.30000000000000004.
func significant(number float64) string {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(number, 'e', 14, 64), 64) // it is a number
	return formatNumber(rounded)
}

func (f numberFormat) moment(days float64, from1904 bool) string {
	epoch := time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC)
	if from1904 {
		epoch = time.Date(1904, 1, 1, 0, 0, 0, 0, time.UTC)
	}
	seconds := int64(math.Round(days * 86400))
	moment := time.Unix(epoch.Unix()+seconds, 0).UTC()
	switch {
	case !f.date:
		return strconv.FormatInt(seconds/3600, 10) + strings.TrimSuffix(moment.Format(":04:05"), ":00")
	case !f.clock || seconds%86400 == 0:
		return moment.Format(time.DateOnly)
	}
	return moment.Format(time.DateTime)
}
