package suite

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/unicode/norm"

	"github.com/scanbench/scanbench/internal/jsonl"
)

func saved(t testing.TB, path, content string) *Suite {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(content), 0o666)); err != nil {
		t.Fatal(err)
	}
	return &Suite{path}
}

// spell gives a file's cases as JSON Lines, with its warnings and errors in their places.
func spell(s *Suite) string {
	var text strings.Builder
	for w, err := range s.rows() {
		if err != nil {
			fmt.Fprintln(&text, "fatal:", err)
			break
		}
		for _, warning := range w.warnings {
			fmt.Fprintln(&text, "warning:", warning)
		}
		for _, fault := range w.faults {
			fmt.Fprintln(&text, "error:", fault)
		}
		if len(w.faults) == 0 {
			_ = jsonl.Write(&text, w.Case)
		}
	}
	return strings.ReplaceAll(text.String(), s.path+": ", "")
}

const twoCases = `{"id":"007","scan":"studies/Müller","history":"Sjögren’s; \"worst\", ever.\nFell.","ehr":{"weight":70.5},"diagnosis":"glioma","accept":["GBM","astrocytoma, grade 4"],"level":2,"tags":{"body_system":"brain"}}
{"id":"8","task":"choice","question":"Which drug?","options":{"A":"Aspirin","B":"None"},"answer":"B"}
`

func twoRows() [][]string {
	return [][]string{
		{"id", "scan", "history", "ehr.weight", "diagnosis", "accept", "level", "question", "option A", "option B", "answer", "Body System"},
		{"007", `studies\Müller`, "Sjögren’s; \"worst\", ever.\nFell.", "70.5", "glioma", "GBM; astrocytoma, grade 4", "2", "", "", "", "", "brain"},
		{"8", "", "", "", "", "", "", "Which drug?", "Aspirin", "None", "None", ""},
	}
}

func delimited(rows [][]string, separator rune) string {
	var text strings.Builder
	w := csv.NewWriter(&text)
	w.Comma = separator
	_ = w.WriteAll(rows)
	return text.String()
}

func workbook(t *testing.T) string {
	book := excelize.NewFile()
	padded, _ := book.NewStyle(&excelize.Style{CustomNumFmt: new("000")})
	err := book.SetCellValue("Sheet1", "A1", "Our cases")
	for i, row := range twoRows() {
		err = errors.Join(err, book.SetSheetRow("Sheet1", fmt.Sprint("B", 3+2*i), &row))
	}
	err = errors.Join(err, book.SetCellValue("Sheet1", "B5", 7), book.SetCellStyle("Sheet1", "B5", "B5", padded), book.SetCellValue("Sheet1", "E5", 70.5))
	var data bytes.Buffer
	if err := errors.Join(err, book.Write(&data)); err != nil {
		t.Fatal(err)
	}
	return data.String()
}

func TestEveryWayOfSavingGivesTheSameCases(t *testing.T) {
	plain := delimited(twoRows(), ',')
	header, body, _ := strings.Cut(plain, "\n")
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(delimited(twoRows(), '\t'))
	western, _ := charmap.Windows1252.NewEncoder().String(plain)
	for name, content := range map[string]string{
		"plain.csv":       plain,
		"excel.csv":       "\ufeff" + strings.ReplaceAll(plain, "\n", "\r\n"),
		"utf16.tsv":       wide,
		"western.csv":     western,
		"decomposed.csv":  norm.NFD.String(plain),
		"pasted.csv":      strings.ReplaceAll(plain, "Which drug", "Which\u00a0drug"),
		"german.csv":      strings.Replace(delimited(twoRows(), ';'), "70.5", "70,5", 1),
		"title.csv":       "Our cases, 2024\n\n" + header + "\n,,,\n" + body + "\n\n",
		"capitals.csv":    " " + strings.ReplaceAll(strings.ToUpper(header), ",", " , ") + "\n" + body,
		"pandas.csv":      strings.Replace(plain, ",2,", ",2.0,", 1),
		"r.csv":           strings.Replace(plain, "8,,,,,,,", "8,NA,NA,NA,NA,NA,NA,", 1),
		"guarded.csv":     strings.Replace(plain, "007", `"=""007"""`, 1),
		"book.xlsx":       workbook(t),
		"lines.jsonl":     twoCases,
		"number-id.jsonl": strings.Replace(twoCases, `"8"`, "8.0", 1),
		"array.json":      "[" + strings.Replace(twoCases, "}\n{", "},\n{", 1) + "]",
		"wrapped.json":    `{"cases": [` + strings.Replace(twoCases, "}\n{", "},{", 1) + "]}",
	} {
		if got := spell(saved(t, filepath.Join(t.TempDir(), name), content)); got != twoCases {
			t.Errorf("%s:\n%s", name, got)
		}
	}
}

// Each is one column and its cell, beside an id. want is the rest of the case, or the start of a problem's cause.
var spellings = []struct{ column, cell, want string }{
	{"images", `a.png, "figs\b c.JPG" | c,d.png`, `"images":["a.png","figs/b c.JPG","c,d.png"]`},
	{"images", `['a.png', 'b.png']`, `"images":["a.png","b.png"]`},
	{"Image 2", "a.png", `"images":["a.png"]`},
	{"mask", "None", ``},
	{"findings", "None", `"findings":"None"`},
	{"history", "'- headache", `"history":"- headache"`},
	{"history", "[1] as above", `"history":"[1] as above"`},
	{"labels", "1=necrosis,2=oedema", `"labels":{"1":"necrosis","2":"oedema"}`},
	{"labels", "1: core, necrotic; 2: oedema", `"labels":{"1":"core, necrotic","2":"oedema"}`},
	{"labels", "{1: 'core'}", `"labels":{"1":"core"}`},
	{"labels", "tumour", `error: row 2, case "c", column "labels": "tumour" is not a value of the mask`},
	{"labels", "1=a; 1=b", `error: row 2, case "c", column "labels": "1" is given twice`},
	{"sequences", "scan2=t1ce", `"sequences":{"scan2":"T1c"}`},
	{"sequences", "T1, T2", `error: row 2, case "c", column "sequences": say which scan`},
	{"ehr", `{"b": 61.0, "a": "x < y"}`, `"ehr":{"a":"x < y","b":61}`},
	{"ehr", "BP 120/80", `"ehr":"BP 120/80"`},
	{"ehr", `{"age": 61`, `error: row 2, case "c", column "ehr": this is not valid JSON`},
	{"ehr: Platelets", "250,000", `"ehr":{"Platelets":"250,000"}`},
	{"tags", "Site=north; rare", `"tags":{"rare":"true","site":"north"}`},
	{"tags.level", "L4", `"tags":{"level":"L4"}`},
	{"format", "2", `"tags":{"format":"2"}`},
	{"prepared", "{}", `"tags":{"prepared":"{}"}`},
	{"tests", `{"MRI": "normal", "CSF": "clear"}`, `"tests":"CSF: clear\nMRI: normal"`},
	{"turns", "Weak; dizzy. | Worse.", `"turns":[{"text":"Weak; dizzy."},{"text":"Worse."}]`},
	{"turns", `["a", {"images": "b.png", "findings": "c"}]`, `"turns":[{"text":"a"},{"images":["b.png"],"findings":"c"}]`},
	{"turns", `[{"txt": "a"}]`, `warning: row 2, column "turns": "txt" is passed over`},
	{"Turn 2 images", "a.png", `"turns":[{"images":["a.png"]}]`},
	{"lesion", "type=infarct; side=Left; region=pons", `"lesion":{"type":"infarct","side":"left","region":"pons"}`},
	{"lesion", "infarct; left", `error: row 2, case "c", column "lesion": say which part is which`},
	{"Lesion side", "links", `error: row 2, case "c", column "Lesion side": "links" is not a side`},
	{"options", "A. flu; mild\nB. C. difficile", `"task":"choice","options":{"A":"flu; mild","B":"C. difficile"}`},
	{"options", "(a) yes (b) no", `"task":"choice","options":{"A":"yes","B":"no"}`},
	{"options", "A. fumigatus; E. coli", `"task":"choice","options":{"A":"A. fumigatus","B":"E. coli"}`},
	{"options", `["x", "", "z"]`, `"task":"choice","options":{"A":"x","C":"z"}`},
	{"options", "glioma, abscess", `error: row 2, case "c", column "options": a choice needs at least two`},
	{"task", "Lesion recognition", `"task":"lesion"`},
	{"task", "diagnossis", `error: row 2, case "c", column "task": there is no task "diagnossis"; did you mean "diagnosis"?`},
	{"task", "open", `error: row 2, case "c", column "question": an open task needs a question`},
	{"protocol", "MedR Free", `"protocol":"medr-free"`},
	{"protocol", "epilepsy", `error: row 2, case "c", column "protocol": there is no protocol "epilepsy"`},
	{"level", "Level 3", `"level":3`},
	{"level", "1.5", `error: row 2, case "c", column "level": "1.5" is not a level`},
	{"diagnosis", "['a', 'b']", `error: row 2, case "c", column "diagnosis": this is a list of 2`},
	{"diagnosis", "#REF!", `error: row 2, case "c", column "diagnosis": #REF! is a spreadsheet's error`},
	{"accept", "a, b", `warning: row 2, column "accept": text with commas is read as one answer`},
	{"ID", "d", `error: row 2, case "c", column "ID": an earlier column gives another value`},
	{"case", "d", `"tags":{"case":"d"}`},
	{"histroy", "a", `warning: row 1, column "histroy": did you mean "history"?`},
	{"EHR vendor", "a", `warning: row 1, column "EHR vendor": did you mean "ehr.vendor"?`},
	{"A", "a", `"tags":{"a":"a"}`},
}

func TestSpellings(t *testing.T) {
	for _, s := range spellings {
		got := spell(saved(t, filepath.Join(t.TempDir(), "cases.tsv"), delimited([][]string{{"id", s.column}, {"c", s.cell}}, '\t')))
		want := s.want
		if want == "" || want[0] == '"' {
			want = strings.TrimSuffix(`{"id":"c",`+want, ",") + "}\n"
		}
		if !strings.HasPrefix(got, want) {
			t.Errorf("%s %q:\n got %swant %s", s.column, s.cell, got, want)
		}
	}
}

func TestTheAnswerOfAChoice(t *testing.T) {
	options := map[string]string{"A": "B", "B": "None", "C": "10", "D": "C. difficile"}
	for answer, want := range map[string]string{
		"b": "B", "(C)": "C", "Option D": "D", "none": "B", "B. None": "B", "10.0": "C", "C. difficile": "D", "E": "", "2": "", "A. None": "",
	} {
		if got, err := letterOf(answer, options); got != want || (err != nil) != (want == "") {
			t.Errorf("%q: got %q, %v", answer, got, err)
		}
	}
}

var wholeFiles = []struct{ name, content, want string }{
	{"a.csv", "idd,history\n1,a", `fatal: the header in row 1 has no column "id"; is "idd" a misspelling`},
	{"a.csv", "id,history\n1,a, b\n2,c", "error: row 2: the row has 3 cells and the header has 2; put quotes round text that holds the separator\n" + `{"id":"2"`},
	{"a.csv", "id,history\n1,\"a\nb\"\n1,c", `{"id":"1","history":"a\nb"}` + "\n" + `error: row 3, case "1", column "id": "1" is also the id in row 2`},
	{"a.csv", "id\n1.23457E+11", `error: row 2, column "id": 1.23457E+11 is a long number`},
	{"a.csv", "Case ID,question,A,B,N,answer\n1,q,x,y,5,y", `{"id":"1","task":"choice","question":"q","options":{"A":"x","B":"y"},"answer":"B","tags":{"n":"5"}}`},
	{"a.csv", "id,scan,turn 10,turn 2,turn 2 scan\n1,s,b,a,yes", `{"id":"1","scan":"s","turns":[{"text":"a","scan":true},{"text":"b"}]}`},
	{"a.json", `{"c1": {"history": "a"}}`, `{"id":"c1","history":"a"}`},
	{"a.jsonl", "{\"history\": \"a\"}\n{\"id\": 2}", `error: line 1, column "id": there is no field "id" among "history"; add one` + "\n" + `{"id":"2"}`},
	{"a.jsonl", `{"format":1,"id":"a","History":" x "}`, `{"id":"a","history":"x"}`},
	{"a.jsonl", `{"format":2,"id":[],"prepared":5}`, "fatal: this is a suite of format 2, and this scanbench reads up to format 1; upgrade"},
}

func TestWholeFiles(t *testing.T) {
	for _, file := range wholeFiles {
		if got := spell(saved(t, filepath.Join(t.TempDir(), file.name), file.content)); !strings.HasPrefix(got, file.want) {
			t.Errorf("%q:\n got %swant %s", file.content, got, file.want)
		}
	}
}

// The quick way through a prepared suite agrees with the general one, and neither tidies a case.
func TestPreparedCasesAreReadExactly(t *testing.T) {
	line := func(id string) string {
		return `{"format":1,"id":"` + id + `","history":" NA\r\n","tags":{"A b":"2.0"},"prepared":{"index":0,"source":"s","slicing":"x"}}` + "\n"
	}
	content := line("a") + line("b") + `{"id":"raw"}` + "\n" + line("c")
	for _, start := range []string{"", "\ufeff"} {
		got := spell(saved(t, filepath.Join(t.TempDir(), casesFile), start+content+line("a")))
		if want := content + `error: line 5, case "a", column "id": "a" is also the id in line 1; give each case its own` + "\n"; got != want {
			t.Errorf("after %q:\n%s", start, got)
		}
	}
}

func TestPathFindsEitherFormOfAnAccent(t *testing.T) {
	for _, forms := range [][2]norm.Form{{norm.NFC, norm.NFD}, {norm.NFD, norm.NFC}} {
		dir := t.TempDir()
		saved(t, filepath.Join(dir, forms[0].String("Zoë"), forms[0].String("é.png")), "")
		for c, err := range saved(t, filepath.Join(dir, "cases.csv"), forms[1].String("id,scan\n1,Zoë\\é.png")).Cases() {
			if err == nil {
				_, err = os.Stat((&Suite{filepath.Join(dir, "cases.csv")}).Path(c.Scan))
			}
			if err != nil {
				t.Error(err)
			}
		}
	}
}

func TestOpenDoesNotChooseAmongSheets(t *testing.T) {
	dir := t.TempDir()
	only := saved(t, filepath.Join(dir, "cases.csv"), "")
	if s, err := Open(dir); err != nil || s.path != only.path {
		t.Errorf("got %v, %v", s, err)
	}
	saved(t, filepath.Join(dir, "cases.xlsx"), "")
	if _, err := Open(dir); err == nil || !strings.Contains(err.Error(), "cases.csv and cases.xlsx") {
		t.Errorf("got %v", err)
	}
}

func TestBadCasesOnOneLineHaveTheirOwnIDs(t *testing.T) {
	ids := map[string]bool{}
	for entry := range saved(t, filepath.Join(t.TempDir(), "a.json"), `[{},{},{"id":1}]`).Entries(Shard{}) {
		ids[entry.Case.ID] = true
	}
	if len(ids) != 3 {
		t.Errorf("got %v", ids)
	}
}

func TestReadAnswers(t *testing.T) {
	for content, want := range map[string]string{
		"Replies\n\nCase ID;Response\n007;None\n8;":             "007=None 8=",
		"id,answer,reply\n1,gold,'=mine":                        "1==mine",
		`{"id": 1, "reply": {"diagnoses": ["a"]}}`:              `1={"diagnoses":["a"]}`,
		`{"a": {"output": "x"}}`:                                "a=x",
		"{\"id\":1,\"reply\":null}\n{\"id\":2,\"reply\":\"b\"}": "problem:reply 2=b",
		"id,answer,prediction\n1,gold,mine":                     "problem:reply",
		"id,repyl\n1,a\n2,b":                                    `the header in row 1 has no column "reply"; is "repyl" a misspelling of it?`,
	} {
		path := saved(t, filepath.Join(t.TempDir(), "answers"), content).path
		var got []string
		for answer, err := range ReadAnswers(path) {
			if problem, one := errors.AsType[*Problem](err); one {
				got = append(got, "problem:"+problem.Column)
			} else if err != nil {
				got = append(got, strings.TrimPrefix(err.Error(), path+": "))
			} else {
				got = append(got, answer.ID+"="+answer.Reply)
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q: got %q, want %q", content, got, want)
		}
	}
}

// Whatever is read as a case can be stored, and has an answer that is one of its options.
func FuzzCases(f *testing.F) {
	for _, s := range spellings {
		f.Add(delimited([][]string{{"id", s.column}, {"c", s.cell}}, ','))
	}
	for _, file := range wholeFiles {
		f.Add(file.content)
	}
	f.Add(twoCases)
	path := filepath.Join(f.TempDir(), "cases")
	f.Fuzz(func(t *testing.T, content string) {
		for c, err := range saved(t, path, content).Cases() {
			if err != nil || c.Prepared != nil {
				continue
			}
			if _, err := json.Marshal(c); err != nil || c.ID == "" || c.Task == TaskChoice && c.Answer != "" && c.Gold() == "" {
				t.Fatalf("%+v: %v", c, err)
			}
		}
		for answer, err := range ReadAnswers(path) {
			if err == nil && answer.ID == "" {
				t.Fatal("an answer has no id")
			}
		}
	})
}

func TestAnAnswerMayBeAListOfBoxes(t *testing.T) {
	for fields, want := range map[string]string{
		`"answer":[[1,2,30,40],[5,6,70,80]],"task":"boxes"`: `"answer":"[[1,2,30,40],[5,6,70,80]]"`,
		`"task":"boxes","answer":"[1, 2, 30, 40]"`:          `"answer":"[1,2,30,40]"`,
		`"task":"boxes","answer":[]`:                        `"answer":"[]"`,
		`"task":"boxes","answer":[1,2,30]`:                  "give four numbers",
		`"question":"Where?","answer":["Left"]`:             `"answer":"Left"`,
		`"question":"Where?","answer":[1,2,30,40]`:          "this is a list of 4",
	} {
		got := spell(saved(t, filepath.Join(t.TempDir(), "cases.jsonl"), `{"id":"a","images":["a.png"],`+fields+"}"))
		if !strings.Contains(got, want) {
			t.Errorf("%s gives %s", fields, got)
		}
	}
}
