package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/scanbench/scanbench/bench/internal/protocol"
	"github.com/scanbench/scanbench/bench/record"
	"github.com/scanbench/scanbench/bench/report/internal/table"
	"github.com/scanbench/scanbench/bench/suite"
	"github.com/scanbench/scanbench/perception"
)

// A caseRow is what the page needs to list and filter a case. It parses every
// row when it opens, and a caseSheet only when that case is shown.
type caseRow struct {
	ID      string             `json:"id"`
	Verdict perception.Verdict `json:"verdict"`
	Gold    string             `json:"gold"`
	Answer  string             `json:"answer"`
	Facets  map[string]string  `json:"facets"` // by the names of record.Group.By
}

// A caseSheet is what the page shows of a case. It names each field that it takes
// from the record, so that the patient, and whatever is added later, stays out.
type caseSheet struct {
	Reason   string   `json:"reason"`
	Caveats  []string `json:"caveats,omitempty"`
	Facts    []fact   `json:"facts,omitempty"`
	Findings []fact   `json:"findings,omitempty"`

	Galleries []gallery    `json:"galleries,omitempty"`
	Arms      []armReplies `json:"arms,omitempty"`
	Probes    []probeReply `json:"probes,omitempty"`

	// Arms, repeats and sequences share most of their prompts and outlines, so
	// these are stored once and referred to by number.
	Pictures []picture `json:"pictures,omitempty"`
	Texts    []string  `json:"texts"`

	textAt    map[string]int
	pictureAt map[string]int
	calls     []record.Call
}

// A fact is a name and its value.
type fact [2]string

// facts drops those that have no value.
func facts(all ...fact) []fact {
	return slices.DeleteFunc(all, func(f fact) bool { return f[1] == "" })
}

type picture struct {
	File    string `json:"file"`
	Width   int    `json:"width"`
	Height  int    `json:"height"`
	Outline int    `json:"outline,omitempty"` // in Texts
}

// A slide is a picture in the place where one arm was sent it.
type slide struct {
	Picture int `json:"picture"`
	Label   int `json:"label,omitempty"`  // in Texts
	Reason  int `json:"reason,omitempty"` // in Texts: why the slice was chosen
	Turn    int `json:"turn,omitempty"`
}

// A gallery is the images of one arm.
type gallery struct {
	Arm    perception.Arm `json:"arm"`
	Slides []slide        `json:"slides"`
	Sent   bool           `json:"sent"` // the journal has a call with them
	Audit  *audit         `json:"audit,omitempty"`
}

type audit struct {
	Capture string     `json:"capture"`
	Missed  bool       `json:"missed"`
	Best    int        `json:"best"` // the slide that shows the largest lesion, from 1; 0 for none
	Lesions [][]string `json:"lesions"`
	More    int        `json:"more,omitempty"` // smaller lesions that are not listed
}

func taskOf(c *suite.Case) string { return string(cmp.Or(c.Task, suite.TaskDiagnosis)) }

// goldOf returns the right answer as a reader needs it.
func goldOf(c *suite.Case) string {
	gold := c.Gold()
	switch {
	case c.Task == suite.TaskChoice && c.Options[c.Answer] != "":
		return c.Answer + ". " + c.Options[c.Answer]
	case c.Task == suite.TaskLesion && c.Lesion != nil:
		return strings.Join(slices.DeleteFunc([]string{gold, c.Lesion.Side, c.Lesion.Region}, func(part string) bool { return part == "" }), ", ")
	}
	return gold
}

func rowOf(c scoredCase) caseRow {
	const room = 160
	row := caseRow{ID: c.ID, Verdict: c.Attribution.Verdict, Gold: clip(goldOf(c.Case), room), Facets: map[string]string{"task": taskOf(c.Case)}}
	if c.Level != 0 {
		row.Facets["level"] = strconv.Itoa(c.Level)
	}
	for name, value := range c.Tags {
		row.Facets["tag:"+name] = clip(value, room)
	}
	if len(c.Results) > 0 {
		first := c.Results[0]
		if row.Answer = "(" + string(first.Status) + ")"; len(first.Answers) > 0 {
			row.Answer = clip(first.Answers[0], room)
		}
	}
	return row
}

func sheetOf(c scoredCase, settings *record.Settings) *caseSheet {
	if settings.Redact {
		c.Case = c.Redact()
	}
	s := &caseSheet{
		Reason: withoutFolders(c.Attribution.Reason), Caveats: caveatsOf(c),
		Texts: []string{""}, textAt: map[string]int{"": 0}, pictureAt: map[string]int{}, calls: latest(c.calls),
	}
	var options []string
	for _, letter := range slices.Sorted(maps.Keys(c.Options)) {
		options = append(options, letter+". "+c.Options[letter])
	}
	s.Facts = facts(fact{"History", c.History}, fact{"Record", protocol.RecordText(c.EHR)}, fact{"Tests", c.Tests})
	source := "Findings, as given"
	if c.Prepared.FindingsSource == suite.FindingsFromMask {
		source = "Findings, made from the mask"
	}
	s.Findings = facts(fact{source, c.Findings})
	for i, turn := range c.Turns {
		s.Facts = append(s.Facts, facts(fact{fmt.Sprint("Turn ", i+1), turn.Text})...)
		s.Findings = append(s.Findings, facts(fact{fmt.Sprint("Findings of turn ", i+1), turn.Findings})...)
	}
	s.Facts = append(s.Facts, facts(fact{"Question", c.Question}, fact{"Options", strings.Join(options, "\n")},
		fact{"Gold answer", goldOf(c.Case)}, fact{"Also accepted", strings.Join(c.Accept, "; ")}, fact{"Reference rationale", c.Rationale})...)
	s.addGalleries(c)
	s.addProbes(c)
	s.addArms(c)
	return s
}

func caveatsOf(c scoredCase) (all []string) {
	a := c.Attribution
	if a.Provisional && a.Verdict != perception.Unknown {
		all = append(all, "The verdict rests on one repeat, so it is provisional.")
	}
	if a.Excluded != "" {
		all = append(all, "The split leaves out cases "+cmp.Or(exclusions[a.Excluded], spaced(a.Excluded))+", as this is.")
	}
	if a.Redacted {
		all = append(all, "Redacted from the findings before they were sent: "+strings.Join(a.Leaks, ", ")+".")
	} else if len(a.Leaks) > 0 {
		all = append(all, "The findings name the diagnosis: "+strings.Join(a.Leaks, ", ")+".")
	}
	for _, warning := range c.Prepared.Warnings {
		all = append(all, "Warning: "+withoutFolders(warning))
	}
	return all
}

// addGalleries adds the images of each arm that was asked, once.
func (s *caseSheet) addGalleries(c scoredCase) {
	for _, result := range c.Results {
		arm := result.Arm.Evidence().Images
		view := c.Prepared.Views[arm]
		if len(view.Pictures) == 0 || slices.ContainsFunc(s.Galleries, func(g gallery) bool { return g.Arm == arm }) {
			continue
		}
		sent := slices.ContainsFunc(s.calls, func(call record.Call) bool {
			return call.Arm.Evidence().Images == arm && slices.Contains(call.Sent, record.Part{Image: view.Pictures[0].File})
		})
		s.Galleries = append(s.Galleries, gallery{arm, s.slides(view.Pictures), sent, auditOf(view.Audit)})
	}
}

func (s *caseSheet) slides(pictures []suite.Picture) []slide {
	slides := make([]slide, len(pictures))
	for i, p := range pictures {
		at, known := s.pictureAt[p.File]
		if !known {
			at, s.Pictures = len(s.Pictures), append(s.Pictures, picture{File: p.File, Width: p.Width, Height: p.Height})
			s.pictureAt[p.File] = at
		}
		if p.Outline != "" {
			s.Pictures[at].Outline = s.text(p.Outline)
		}
		if slides[i] = (slide{Picture: at, Label: s.text(p.Label), Turn: p.Turn}); len(p.Panels) > 0 {
			slides[i].Reason = s.text(p.Panels[0].Reason)
		}
	}
	return slides
}

// text returns the place of a text in Texts, where 0 is the empty one.
func (s *caseSheet) text(text string) int {
	at, known := s.textAt[text]
	if !known {
		at, s.Texts = len(s.Texts), append(s.Texts, text)
		s.textAt[text] = at
	}
	return at
}

// auditOf returns nil where there is no lesion to miss.
func auditOf(a *perception.Audit) *audit {
	const listed = 5
	if a == nil || len(a.Lesions) == 0 {
		return nil
	}
	shown := &audit{Capture: table.Percent.Of(a.Capture).Main(), Missed: a.Missed(), Best: a.Lesions[0].Image, More: max(0, len(a.Lesions)-listed)}
	for _, lesion := range a.Lesions[:len(a.Lesions)-shown.More] {
		row := []string{"none", table.Percent.Of(lesion.Capture).Main(), "–", "–", "–", "–"}
		if lesion.Image > 0 {
			row[0], row[2], row[3] = strconv.Itoa(lesion.Image), table.Count.Round(lesion.AreaMM2), table.Int(lesion.Pixels).Main()
			row[4], row[5] = table.Typeset(table.Decimal.Round(lesion.Contrast)), table.Percent.Of(lesion.Saturation).Main()
		}
		shown.Lesions = append(shown.Lesions, row)
	}
	return shown
}

// clip cuts text to about limit bytes.
func clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit], "") + "…"
}
