package table

import (
	"io"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/scanbench/scanbench/perception"
)

func TestRounding(t *testing.T) {
	for want, cell := range map[string]Cell{
		"83.3% (64.1 to 93.3)": Percent.Figure(&perception.Figure{Value: 5. / 6, Low: 0.6414, High: 0.9332}),
		"0.0 (-3.5 to +36.0)":  Points.Figure(&perception.Figure{Value: -0.0001, Low: -0.035, High: 0.36}),
		"1,234,567":            Int(1234567),
		"-123":                 Int(-123),
		"<0.001":               P.Of(0.0009),
		"0.0012":               Money.Of(0.00123),
		"-":                    Percent.Figure(nil),
	} {
		if got := cell.String(); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestFormats(t *testing.T) {
	table := &Table{Name: "t", Title: "50% & more", Caption: "a_b", Columns: []Column{Col("Name", Plain), Col("Gap", Plotted), Col("Failed", Sparse)}}
	table.Add(Text("=a|b\n\\c{<d>}"), Points.Figure(&perception.Figure{Value: -0.125, Low: -0.25, High: 0.5}), Int(0))
	for want, write := range map[string]func(io.Writer) error{
		"Name,Gap,Gap low,Gap high,Failed\n\"'=a|b\n\\c{<d>}\",-0.125,-0.25,0.5,0\n":                                       table.WriteCSV,
		"| Name | Gap |\n|:---|---:|\n| =a\\|b \\\\c{&lt;d&gt;} | -12.5 (-25.0 to +50.0) |\n\n**50% &amp; more.** a\\_b\n": table.WriteMarkdown,
		`=a\textbar{}b \textbackslash{}c\{\textless{}d\textgreater{}\} & $-$12.5 ($-$25.0 to +50.0) \\`:                    table.WriteLaTeX,
		`\caption{50\% \& more. a\_b}`: table.WriteLaTeX,
	} {
		var got strings.Builder
		if err := write(&got); err != nil || !strings.Contains(got.String(), want) {
			t.Errorf("got %v and\n%s\nwant\n%s", err, &got, want)
		}
	}
}

func TestATerminalTableFitsAndKeepsItsText(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		name := rapid.StringOfN(rapid.RuneFrom([]rune("xy 脳\x1b\n")), 0, 200, -1).Draw(t, "name")
		wide := Percent.Figure(&perception.Figure{Value: 1, Low: 1, High: 1})
		table := &Table{Columns: []Column{Col("Run", Plain), Col("Cases", Plain), Col("pass@1", Plotted), Col("pass@5", Plain), Col("Failed", Plain), Col("Undecided", Plain)}}
		table.Add(Text(name), Int(10000), wide, wide, Int(10000), Int(10000))
		text := table.Terminal()
		for line := range strings.SplitSeq(text, "\n") {
			if columns := len([]rune(line)) + strings.Count(line, "脳"); columns > Width || strings.Contains(line, "\x1b") {
				t.Fatalf("%d columns: %q", columns, line)
			}
		}
		for _, letter := range []string{"x", "y", "脳"} {
			if strings.Count(text, letter) != strings.Count(name, letter) {
				t.Fatalf("%q lost a %s", text, letter)
			}
		}
	})
}
