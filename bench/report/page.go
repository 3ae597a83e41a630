package report

import (
	"encoding/base64"
	"html/template"
	"io"
	"strings"

	"github.com/scanbench/scanbench/bench/record"
	"github.com/scanbench/scanbench/perception"
)

const pageText = `{{define "top"}}<!doctype html><html lang="en"><meta charset="utf-8"><title>scanbench</title><pre>{{.}}</pre>{{end}}
{{define "case"}}<h2>{{.ID}}</h2><p>{{.History}}</p>{{range .Images}}<img width="160" alt="" src="{{.}}">{{end}}{{end}}`

func writePage(w io.Writer, run *record.Run, summary *record.Summary) error {
	page := template.Must(template.New("").Parse(pageText))
	var text strings.Builder
	if err := Print(&text, summary); err != nil {
		return err
	}
	if err := page.ExecuteTemplate(w, "top", text.String()); err != nil {
		return err
	}
	for c, err := range run.Cases() {
		if err != nil {
			return err
		}
		var images []template.URL
		for _, picture := range c.Prepared.Views[perception.Image].Pictures {
			if img, err := picture.Load(run.Dir); err == nil {
				images = append(images, template.URL("data:"+img.MIME+";base64,"+base64.StdEncoding.EncodeToString(img.Data)))
			}
		}
		if err := page.ExecuteTemplate(w, "case", map[string]any{"ID": c.ID, "History": c.History, "Images": images}); err != nil {
			return err
		}
	}
	return nil
}
