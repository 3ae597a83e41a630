package main

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/scanbench/scanbench/bench/score"
)

func sheetFile(t *testing.T, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "sheet.csv")
	if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

// tenReplies scores ten cases, of which 01 to 05 are answered rightly and the
// rest wrongly, against a given gold answer.
func tenReplies(t *testing.T, gold string) string {
	cases, answers := "id;history;diagnosis\n", "Case ID\tResponse\n"
	for i := 1; i <= 10; i++ {
		cases += fmt.Sprintf("%02d;=Headache;%s\n", i, gold)
		answers += fmt.Sprintf("%02d\t%s\n", i, map[bool]string{true: "glioblastoma", false: "multiple sclerosis"}[i <= 5])
	}
	run := filepath.Join(t.TempDir(), "run")
	succeed(t, "score", sheetFile(t, cases), "--answers", sheetFile(t, answers), "--out", run)
	return run
}

func TestASampleIsBlindToTheGrades(t *testing.T) {
	sample := func(run string, flags ...string) string {
		out := filepath.Join(t.TempDir(), "sample.csv")
		succeed(t, append([]string{"calibrate", run, "--out", out}, flags...)...)
		if again := scanbench(t, "calibrate", run, "--out", out, "--sample", "1"); again.code != 1 {
			t.Errorf("a sample was replaced: %+v", again)
		}
		return contents(t, out)
	}
	run := tenReplies(t, "glioblastoma")
	six := sample(run, "--sample", "6")
	// The other gold answer turns every grade round, and nothing else may change.
	turned := sample(tenReplies(t, "multiple sclerosis"), "--sample", "6")
	if strings.ReplaceAll(turned, ",0,,multiple sclerosis,", ",0,,glioblastoma,") != six || strings.Count(six, ",'=Headache,") != 6 {
		t.Errorf("got\n%s\nand\n%s", six, turned)
	}
	if all := sample(run, "--sample", "99"); !strings.HasPrefix(all, six) || strings.Count(all, "\n") != 11 || sample(run, "--sample", "6", "--seed", "1") == six {
		t.Errorf("got\n%s", all)
	}
	if got := succeed(t, "calibrate", run, "--labels", sheetFile(t, strings.ReplaceAll(six, ",0,,", ",0,yes,"))); !strings.Contains(got.stdout, "6 labels") {
		t.Errorf("got %+v", got)
	}
}

func TestCalibrateReadsLabels(t *testing.T) {
	run := tenReplies(t, "glioblastoma")
	// Both say yes 4 times and no 3 times; only the grader says yes once, and only people twice.
	labels := "Case,Arm,Repeat,Label\n"
	for i, label := range strings.Fields("yes Y TRUE 1 no Yes. correct wrong 0 N") {
		labels += fmt.Sprintf("%d,image,0,%s\n", i+1, label) // as a spreadsheet saves them, without zeros
	}
	got := scanbench(t, "calibrate", run, "--json", "--labels", sheetFile(t, labels+"1,image,0,\n11,image,0,yes\n2,blind,0,yes\n3,image,0,perhaps\n"))
	var c score.Calibration
	if err := json.Unmarshal([]byte(got.stdout), &c); err != nil || got.code != 3 || c.N != 10 || c.BadRows != 3 {
		t.Fatalf("%v: %+v", err, got)
	}
	phi := (4*3 - 1*2) / math.Sqrt(5*5*6*4)
	if math.Abs(c.Pearson.Value-phi)+math.Abs(c.Spearman.Value-phi)+math.Abs(c.Kappa.Value-0.4)+math.Abs(c.Agreement.Value-0.7) > 1e-9 {
		t.Errorf("got %s", got.stdout)
	}
	if !strings.Contains(got.stderr, `row 15, case "03", column "label": "perhaps" is not a label`) {
		t.Errorf("got %s", got.stderr)
	}
	for content, want := range map[string]string{
		labels + "1,image,0,no":            "rows 2 and 12 label the same reply differently",
		"case,label\n1,yes\n2,4":           "use one scale",
		"case,lable\n1,yes":                `is "lable" a misspelling`,
		"case,amr,label\n1,oracle,yes":     `no column "arm"`,
		"case,arm,repeat,label\n1,image,0": "has no label",
	} {
		if got := scanbench(t, "calibrate", run, "--labels", sheetFile(t, content)); got.code != 1 || !strings.Contains(got.stderr, want) {
			t.Errorf("%q: got %+v", content, got)
		}
	}
	if got := scanbench(t, "calibrate", run, "--labels", sheetFile(t, labels), "--metric", "bertscore"); !strings.Contains(got.stderr, "choose from pass_at_1, pass_at_5") {
		t.Errorf("got %+v", got)
	}
}
