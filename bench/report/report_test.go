package report_test

import (
	"context"
	"encoding/base64"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/scanbench/scanbench/bench"
	"github.com/scanbench/scanbench/bench/model"
	"github.com/scanbench/scanbench/bench/record"
	"github.com/scanbench/scanbench/bench/report"
	"github.com/scanbench/scanbench/bench/score"
	"github.com/scanbench/scanbench/bench/suite"
	"github.com/scanbench/scanbench/perception"
)

const (
	right = `{"diagnoses": ["glioblastoma"]}`
	wrong = `{"diagnoses": ["multiple sclerosis"]}`
)

func fitsTerminal(t *testing.T, text string) {
	t.Helper()
	for line := range strings.SplitSeq(text, "\n") {
		if utf8.RuneCountInString(line) > 80 || strings.ContainsFunc(line, unicode.IsControl) {
			t.Errorf("a terminal cannot show %q", line)
		}
	}
}

func printed(t *testing.T, s *record.Summary) string {
	t.Helper()
	var out strings.Builder
	must(t, report.Print(&out, s))
	fitsTerminal(t, out.String())
	return strings.Join(strings.Fields(out.String()), " ")
}

func TestTextStaysTextInEveryFile(t *testing.T) {
	const hostile = "=1+1</script><img src=x>\\input{x}|\x1b[2J"
	cases := pictureCases(6)
	for i := range cases {
		cases[i].ID, cases[i].History = hostile+cases[i].ID, hostile+cases[i].History
		cases[i].Tags = map[string]string{"site": fmt.Sprint(hostile, i%2)}
	}
	suitePath, dir, compared := writeCases(t, cases), t.TempDir(), t.TempDir()
	first, summary := finished(t, suitePath, dir, using(strings.Repeat(hostile, 4), guesser(`{"diagnoses": ["=1+1</script><img src=x>"]}`)))
	second, _ := finished(t, suitePath, t.TempDir(), using("other", guesser(right)))
	comparison, err := score.Compare([]*record.Run{first, second})
	must(t, err)
	must(t, report.WriteComparison(compared, comparison))
	printed(t, summary)
	var terminal strings.Builder
	must(t, report.PrintComparison(&terminal, comparison))
	fitsTerminal(t, terminal.String())

	for _, dir := range []string{dir, compared} {
		reached := map[string]bool{}
		for name, text := range reportFiles(t, dir) {
			kind := filepath.Ext(name)
			reached[kind] = reached[kind] || strings.Contains(text, "=1")
			switch kind {
			case ".csv":
				for _, cell := range slices.Concat(readCSV(t, dir, name)...) {
					if strings.HasPrefix(cell, "=") {
						t.Errorf("%s has the formula %q", name, cell)
					}
				}
			case ".tex":
				if strings.Contains(text, `\input`) {
					t.Errorf("%s has a command of the user's", name)
				}
			case ".svg":
				for decoder, err := xml.NewDecoder(strings.NewReader(text)), error(nil); !errors.Is(err, io.EOF); {
					if _, err = decoder.Token(); err != nil && !errors.Is(err, io.EOF) {
						t.Fatalf("%s: %v", name, err)
					}
				}
				fallthrough
			case ".html", ".md":
				if strings.Contains(text, "<img") {
					t.Errorf("%s has the user's markup", name)
				}
			}
		}
		for _, kind := range []string{".csv", ".tex", ".svg", ".html", ".md"} {
			if !reached[kind] {
				t.Errorf("the text reached no %s file", kind)
			}
		}
	}
}

func TestNoPatientAndNoPathIsInAReport(t *testing.T) {
	const secret = "XYZZY"
	home := filepath.Join(t.TempDir(), secret)
	documents := filepath.Join(home, "notes")
	must(t, os.MkdirAll(documents, 0o777))
	must(t, os.WriteFile(filepath.Join(documents, "a.txt"), []byte("Headache is common."), 0o666))
	cases := append(pictureCases(3), suite.Case{ID: "lost", Scan: filepath.Join(home, "scan"), Diagnosis: "glioblastoma"})
	for i := range cases {
		cases[i].Patient, cases[i].Tags = secret, map[string]string{"origin": filepath.Join(home, fmt.Sprint(i%2))}
	}
	cfg := using("exec/python "+filepath.Join(home, "pipeline.py"), model.Func(func(_ context.Context, request model.Request) (model.Reply, error) {
		if strings.Contains(textOf(request), "for 1 days") {
			return model.Reply{}, fmt.Errorf(`File "%s", line 3`, filepath.Join(home, "my code", "pipeline.py"))
		}
		return model.Reply{Text: right}, nil
	}))
	cfg.Grading.Documents, cfg.Settings.Retrieve, cfg.Settings.Model.BaseURL = documents, 1, "http://127.0.0.1/"+secret
	suitePath, compared := writeCases(t, cases), t.TempDir()
	first, _ := finished(t, suitePath, filepath.Join(home, "runs", "a"), cfg)
	second, _ := finished(t, suitePath, filepath.Join(home, "runs", "b"), using("other", guesser(wrong)))
	comparison, err := score.Compare([]*record.Run{first, second})
	must(t, err)
	must(t, report.WriteComparison(compared, comparison))
	for _, dir := range []string{first.Dir, compared} {
		files := reportFiles(t, dir)
		if !strings.Contains(files["report.html"], "pipeline.py") {
			t.Error("the page does not name the model")
		}
		for name, text := range files {
			if at := strings.Index(text, secret); at >= 0 {
				t.Errorf("%s has %q", name, text[max(0, at-120):at+len(secret)])
			}
		}
	}
}

func TestAnIncompleteRunSaysSo(t *testing.T) {
	cases, dir := append(pictureCases(8), suite.Case{ID: "lost", Scan: "missing"}), t.TempDir()
	slices.Reverse(cases)
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	calls := 0
	cfg := using("flaky", model.Func(func(context.Context, model.Request) (model.Reply, error) {
		switch calls++; calls {
		case 1:
			return model.Reply{}, errors.New("the server is away")
		case 8:
			interrupt()
		}
		return model.Reply{Text: right}, nil
	}))
	cfg.Concurrency = 1
	summary, err := bench.Run(ctx, writeCases(t, cases), dir, cfg)
	if err == nil || summary == nil {
		t.Fatalf("got %v and %v", summary, err)
	}
	for _, text := range []string{read(t, dir, "report.html"), printed(t, summary)} {
		for _, want := range []string{"This run is unfinished", "1 of 9 cases could not be prepared", "1 call failed"} {
			if !strings.Contains(text, want) {
				t.Errorf("%.40q does not say %q", text, want)
			}
		}
	}
}

func TestDepthAndBreadthStayApart(t *testing.T) {
	cases, compared := pictureCases(4), t.TempDir()
	cases[3].Diagnosis, cases[3].Tags = "multiple sclerosis", map[string]string{"axis": "breadth"}
	both, _ := finished(t, writeCases(t, cases), t.TempDir(), using("both", guesser(right)))
	if got := cellsOf(t, read(t, both.Dir, "report.html"), "axes"); !strings.HasPrefix(got["depth/pass@1"], "100.0%") || !strings.HasPrefix(got["breadth/pass@1"], "0.0%") {
		t.Errorf("got %v", got)
	}
	broad, _ := finished(t, writeCases(t, cases[3:]), t.TempDir(), using("broad", guesser(wrong)))
	comparison, err := score.Compare([]*record.Run{broad, both})
	must(t, err)
	must(t, report.WriteComparison(compared, comparison))
	page := read(t, compared, "report.html")
	if got := cellsOf(t, page, "leaderboard"); got["Axis depth/both/Cases"] != "3" || got["Axis breadth/broad/Cases"] != "1" || !strings.Contains(page, "cannot be compared") {
		t.Errorf("got %v", got)
	}
}

func TestARunWithNothingToScoreHasAReport(t *testing.T) {
	dir := t.TempDir()
	_, summary := finished(t, writeCases(t, []suite.Case{{ID: "open", History: "Headache."}}), dir, using("m", guesser(right)))
	if text := printed(t, summary); !strings.Contains(text, "no answer has been scored") || !strings.Contains(read(t, dir, "report.html"), "No answer has been scored") {
		t.Errorf("got %s", text)
	}
}

func TestThePageHoldsTheExactImages(t *testing.T) {
	run, _ := finished(t, writeCases(t, pictureCases(3)), t.TempDir(), using("m", guesser(right)))
	c, err := run.Case(0)
	must(t, err)
	file := c.Prepared.Views[perception.Image].Pictures[0].File
	exact := base64.StdEncoding.EncodeToString([]byte(read(t, run.Dir, file)))
	if n := strings.Count(read(t, run.Dir, "report.html"), ";base64,"+exact+"<"); n != 1 {
		t.Errorf("the image that three cases share is in the page %d times", n)
	}
	must(t, os.WriteFile(filepath.Join(run.Dir, file), []byte("another picture"), 0o666))
	must(t, report.Write(run))
	if strings.Contains(read(t, run.Dir, "report.html"), ";base64,") {
		t.Error("the page shows an image that was not the one sent")
	}
}

func TestRedactedFindingsAreShownAsSent(t *testing.T) {
	cases, dir := pictureCases(1), t.TempDir()
	cases[0].Findings = "A mass typical of glioblastoma."
	cfg := using("m", guesser(wrong))
	cfg.Settings.Redact = true
	finished(t, writeCases(t, cases), dir, cfg)
	if page := read(t, dir, "report.html"); strings.Contains(page, cases[0].Findings) || !strings.Contains(page, `"A mass typical of [redacted]."`) {
		t.Error("the page does not have the findings that were sent")
	}
}

func TestStaleExportsGoAndTheUsersFilesStay(t *testing.T) {
	suitePath, out := writeCases(t, pictureCases(4)), t.TempDir()
	whole, _ := finished(t, suitePath, t.TempDir(), using("m", guesser(right, wrong)))
	cfg := using("m", guesser(right, wrong))
	cfg.Settings.Arms = []perception.Arm{perception.Image}
	unsplit, _ := finished(t, suitePath, t.TempDir(), cfg)

	must(t, report.WriteCopy(out, whole))
	if _, made := reportFiles(t, out)["figures/waterfall.pdf"]; !made {
		t.Fatal("there is no waterfall")
	}
	must(t, os.WriteFile(filepath.Join(out, "tables", "split.tex"), []byte("edited"), 0o666))
	must(t, report.WriteCopy(out, unsplit))
	if files := reportFiles(t, out); files["figures/waterfall.pdf"] != "" || files["tables/split.tex"] != "edited" {
		t.Errorf("the waterfall has %d bytes, and the edited table is %q", len(files["figures/waterfall.pdf"]), files["tables/split.tex"])
	}
	page := read(t, out, "report.html")
	if err := report.WriteCopy(out, whole); err == nil || read(t, out, "tables", "split.tex") != "edited" || read(t, out, "report.html") != page {
		t.Errorf("an edited table did not stop the report before it began: %v", err)
	}
}

func TestResultsHaveARowForEachReply(t *testing.T) {
	cfg := using("m", guesser(right, wrong))
	cfg.Settings.Repeats = 2
	run, _ := finished(t, writeCases(t, pictureCases(3)), t.TempDir(), cfg)
	rows := readCSV(t, run.Dir, "results.csv")[1:]
	for r, err := range run.Results() {
		must(t, err)
		if want := fmt.Sprint([]any{r.Case, r.Arm, r.Repeat, r.Status, *r.Match, *r.PassAt1, *r.PassAt5, "glioblastoma", r.Answers[0]}); fmt.Sprint(rows[0][:9]) != want {
			t.Errorf("got %v, want %s", rows[0], want)
		}
		rows = rows[1:]
	}
	if len(rows) > 0 {
		t.Errorf("%d rows too many", len(rows))
	}
}

func BenchmarkWrite(b *testing.B) {
	for _, n := range []int{10, 2000} {
		run, _ := finished(b, writeCases(b, pictureCases(n)), b.TempDir(), using("m", guesser(right, wrong)))
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			for b.Loop() {
				must(b, report.Write(run))
			}
		})
	}
}
