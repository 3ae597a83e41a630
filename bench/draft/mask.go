package draft

import (
	"context"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/scanbench/scanbench/bench/internal/sheet"
	"github.com/scanbench/scanbench/internal/lazy"
	"github.com/scanbench/scanbench/perception"
	"github.com/scanbench/scanbench/study"
)

var (
	digits      = lazy.Regexp(`\d+`)
	pictureName = lazy.Regexp(`(?i)\.(png|jpe?g|tiff?)$`)
	maskName    = lazy.Regexp(`(?i)mask|msk|seg|label|lesion|roi`)
	// notALesion matches the masks that brain extraction and parcellation leave beside a scan.
	notALesion = lazy.Regexp(`(?i)(brain|head|bet|skull|synthstrip|wm|gm|csf)[-_ ]?(mask|seg)|mask[-_ ]?brain|aseg|aparc|probseg`)
)

// spaced returns a path's words in lower case, each between spaces, so that p1 is not found in p10.
func spaced(name string) string {
	words := strings.FieldsFunc(strings.ToLower(sheet.Clean(name)), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return " " + strings.Join(words, " ") + " "
}

// asWritten gives a study's name the capitals and punctuation that it has in its file's path.
func asWritten(name, file string) string {
	pattern := "(?i)" + strings.Join(strings.Fields(spaced(name)), `[^\pL\pN/]?`)
	found := regexp.MustCompile(pattern).FindAllString(file, -1)
	if len(found) > 0 && found[len(found)-1] != "" {
		return found[len(found)-1]
	}
	return name
}

// adoptStrays gives each mask to the visit whose folder holds it, or else to the
// one whose name is the longest in the mask's path.
func (s *survey) adoptStrays() {
	names, keys := ids(s.visits), make([]string, len(s.visits))
	for i, name := range names {
		keys[i] = spaced(name)
	}
	var unplaced []string
	for _, mask := range s.strays {
		words := spaced(stem(strings.TrimPrefix(mask, s.root)))
		var owners []*visit
		best := 1
		for i, v := range s.visits {
			fit := 0
			if v.selector == "" && within(mask, v.scan) {
				fit = len(words) + 1
			} else if strings.Contains(words, keys[i]) {
				fit = len(keys[i])
			}
			if fit > best {
				best, owners = fit, nil
			}
			if fit == best {
				owners = append(owners, v)
			}
		}
		if len(owners) == 1 {
			owners[0].masks = append(owners[0].masks, mask)
		} else {
			unplaced = append(unplaced, mask)
		}
	}
	if len(unplaced) > 0 {
		s.warnf("no one study has the name of %d of the masks, such as %s; enter them in the column \"mask\"", len(unplaced), unplaced[0])
	}
}

// masksInArchive names a mask by its archive, which serves only if there is no other in it.
func (s *survey) masksInArchive(v *visit, visits int) {
	switch {
	case len(v.masks) == 1 && visits == 1 && !notALesion().MatchString(path.Base(v.masks[0])):
		v.masks[0] = v.scan
	case len(v.masks) > 0:
		s.warnf("%s cannot be named inside its archive; to use it as a mask, unpack the archive", v.masks[0])
		v.masks = nil
	}
}

// chooseMask returns a visit's one mask of lesions, and does not guess among several.
func (s *survey) chooseMask(id string, v *visit) string {
	masks := slices.DeleteFunc(v.masks, func(mask string) bool { return notALesion().MatchString(path.Base(mask)) })
	if len(masks) == 1 {
		return masks[0]
	}
	if len(masks) > 1 {
		s.warnf("%s has %d masks, such as %s and %s; enter one in the column \"mask\"", id, len(masks), masks[0], masks[1])
	}
	return ""
}

// draftLabels lists the values of a mask that has several, as "1=?; 2=?". Data
// sets number their labels differently, so it guesses no name.
func draftLabels(ctx context.Context, file string) string {
	const most = 16 // more are numbers of lesions, not kinds of tissue
	mask, err := study.ReadMask(ctx, filepath.FromSlash(file))
	if err != nil {
		return "" // checking the sheet reports it
	}
	labels := perception.MaskLabels(mask)
	isFraction := func(label string) bool { return strings.Contains(label, ".") }
	if len(labels) < 2 || len(labels) > most || slices.ContainsFunc(labels, isFraction) {
		return ""
	}
	return strings.Join(labels, "=?; ") + "=?"
}
