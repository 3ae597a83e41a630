package protocol

import (
	"context"
	"slices"
	"strings"

	"github.com/scanbench/scanbench/bench/record"
	"github.com/scanbench/scanbench/internal/lazy"
)

// regionNames gives the whole words that name a region or a part of it. A phrase
// is used up by the first row that has it, so "medulla spinalis" is not the brainstem.
var regionNames = []struct {
	region string
	names  lazy.Pattern
}{
	{"", wholeWords(`cerebello pontine(?: angle| cistern)?|ponto cerebellar (?:angle|cistern)|(?:frontal|temporal|parietal|occipital) bones?|cortico ?spinal|cerebro spinal`)},
	{"spinal cord", wholeWords(`medulla spinalis|conus(?: medullaris)?|intramedullary|spinal|cord`)},
	{"ventricle", wholeWords(`(?:frontal|temporal|occipital) horns?|intraventricular|ventricles?`)},
	{"cerebellum", wholeWords(`dentate nucle(?:us|i)|(?:deep )?cerebellar nucle(?:us|i)|cerebell(?:um|ar|i|o)|verm(?:is|ian)`)},
	{"brainstem", wholeWords(`brain ?stem|pons|pont(?:ine|o)|mid ?brain|medulla(?:ry)?|mesencephal(?:on|ic)|tect(?:um|al)|tegment(?:um|al)`)},
	{"frontal", wholeWords(`front(?:al|o)|precentral|broca|brocas`)},
	{"parietal", wholeWords(`pariet(?:al|o)|postcentral|precune(?:us|al)|supramarginal|angular`)},
	{"temporal", wholeWords(`tempor(?:al|o)|(?:para)?hippocamp(?:us|al|i)|amygdal(?:a|ae|ar)|fusiform|uncus`)},
	{"occipital", wholeWords(`occipit(?:al|o)|calcarine|lingual|cuneus`)},
	{"insula", wholeWords(`insul(?:a|ae|ar|o)`)},
	{"deep", wholeWords(`gangli(?:a|o)|(?:basal|deep|gr[ae]y|matter) nuclei|thalam(?:us|i|ic|o)|putam(?:en|ina|inal)|caudate|pallid(?:us|um|al|i)|lenti(?:form|cular)|striat(?:um|al|o)|(?:internal|external) capsules?|capsul(?:ar|o)`)},
	{"callosum", wholeWords(`callos(?:um|al)|spleni(?:um|al)`)},
	{"white", wholeWords(`periventricular|semiovale|radiata`)},
	{"sella", wholeWords(`(?:supra|para)?sellar?|pituitary`)},
}

// wholeWords matches the names, with or without a prefix that keeps them in the region.
func wholeWords(names string) lazy.Pattern {
	return lazy.Regexp(`\b(?:bi|pre|intra|hemi|orbito|medio|mesio|antero|postero|infero|supero)?(?:` + names + `)\b`)
}

// combiningForm matches the first parts of a word such as "frontoparietal".
var combiningForm = lazy.Regexp(`fronto|parieto|temporo|occipito|insulo|thalamo|capsulo|striato|ganglio|ponto|cerebello`)

func regionsIn(text string) (regions []string) {
	text = strings.Join(words(text), " ")
	text = combiningForm().ReplaceAllString(strings.ReplaceAll(text, "ganglion", "ganglia "), "$0 ")
	text = strings.Join(strings.Fields(text), " ")
	for _, row := range regionNames {
		if row.region != "" && row.names().MatchString(text) {
			regions = append(regions, row.region)
		}
		text = row.names().ReplaceAllString(text, ",")
	}
	return regions
}

// matchRegion accepts an answer that names a gold region and at most one other,
// so that "frontoparietal" passes for either lobe and a list of all does not.
func (w *grading) matchRegion(ctx context.Context, answer, gold string) record.Match {
	want, got := regionsIn(gold), regionsIn(answer)
	switch {
	case plain(answer) == plain(gold):
		return record.Yes
	case answer == "":
		return record.No
	case len(want) > 0 && len(got) > 0:
		others := slices.DeleteFunc(slices.Clone(got), func(region string) bool { return slices.Contains(want, region) })
		return matchOf(len(others) < len(got) && len(others) <= 1)
	}
	var reply struct{ Verdict string }
	question := data{"question": "In which region does the lesion lie?", "gold": gold, "accept": nil, "answer": answer}
	if len(w.Grading.Judges) > 0 && w.judge(ctx, 0, "judge-match", question, &reply, func() bool { return oneOf(&reply.Verdict, "correct", "wrong") }) {
		return matchOf(reply.Verdict == "correct")
	}
	return record.Undecided
}
