package bench

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"github.com/scanbench/scanbench/bench/model"
	"github.com/scanbench/scanbench/bench/record"
	"github.com/scanbench/scanbench/bench/suite"
	"github.com/scanbench/scanbench/internal/jsonl"
	"github.com/scanbench/scanbench/internal/output"
	"github.com/scanbench/scanbench/perception"
)

// This file has the two ends of a run whose model is asked elsewhere: the requests
// go out in a file, and the replies come back in one.

// exportFile holds an exportNote.
const exportFile = "export.json"

// An exportNote says how a folder's requests were made, so that scoring needs no flags.
type exportNote struct {
	Format   int             `json:"format"`
	Settings record.Settings `json:"settings"`
	Prompts  string          `json:"prompts"` // a hash of the templates
}

// Exported counts what ExportRequests wrote.
type Exported struct {
	Cases      int  `json:"cases"`
	BadCases   int  `json:"bad_cases"`
	Requests   int  `json:"requests"`
	Unsendable int  `json:"unsendable"` // over a limit of the provider's, and left out
	Batch      bool `json:"batch"`      // there is a batch.jsonl too
}

// ExportRequests prepares the cases as a suite in the folder out, and adds
// requests.jsonl with the first request of every arm and repeat. It needs no key.
// ScoreAnswers takes that folder and the replies, and writes the requests of any
// later round. The agent of a protocol that has one is the model, unless it is named.
func ExportRequests(ctx context.Context, cases, out string, cfg Config) (exported *Exported, err error) {
	cfg.Grading = record.Grading{Prompts: cfg.Grading.Prompts, Documents: cfg.Grading.Documents, Ontology: cfg.Grading.Ontology}
	if err := cfg.Validate(); err != nil {
		return nil, err
	}
	for _, to := range []record.Endpoint{cfg.Settings.Model, cfg.Settings.Reader, cfg.Settings.Agent} {
		spec, _ := model.ParseSpec(to.Spec)
		if to.Spec != "" && !spec.Hosted() {
			return nil, fmt.Errorf("%s takes no request body; name a provider and a model, such as openai/medgemma", model.SafeSpec(to.Spec))
		}
	}
	manifest, err := prepareSuite(ctx, cases, out, cfg)
	if err != nil {
		return nil, err
	}
	temporary, err := output.NewScratch()
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, temporary.Remove()) }()
	scratch := temporary.Dir
	cfg.Warn, cfg.Progress = withoutProblems(cfg.Warn), nil
	e, source, err := start(ctx, out, scratch, cfg, openGraders)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, e.close(), e.run.Close()) }()
	if err := e.ask(ctx, source); err != nil { // with no model open, this only takes the cases in
		return nil, err
	}
	note := exportNote{record.Format, e.run.Manifest.Settings, e.run.Manifest.Hashes.Prompts}
	note.Settings.Atlas, note.Settings.Variants = manifest.Options.Atlas, manifest.Options.Variants // without their folders
	post := &courier{note: &note, replies: &replyFile{}}
	if err := post.deliver(ctx, e, out); err != nil {
		return nil, err
	}
	post.sent.Cases, post.sent.BadCases = manifest.Cases, manifest.BadCases
	folder, err := output.OpenFolder(out)
	if err != nil {
		return nil, err
	}
	return &post.sent, errors.Join(folder.Write(exportFile, jsonl.Indented(note)), folder.Close())
}

func prepareSuite(ctx context.Context, cases, out string, cfg Config) (*suite.Manifest, error) {
	source, err := suite.Open(cases)
	if err != nil {
		return nil, err
	}
	return source.Prepare(ctx, out, source.Inherit(cfg.Settings.Options), func(p *suite.Problem) {
		if cfg.Warn != nil {
			cfg.Warn(p)
		}
	}, func(done, total int) {
		if cfg.Progress != nil {
			cfg.Progress(Progress{Stage: "preparing", Done: done, Total: total})
		}
	})
}

// withoutProblems drops the faults of single cases, which have been reported once.
func withoutProblems(warn func(error)) func(error) {
	return func(err error) {
		_, isProblem := errors.AsType[*suite.Problem](err)
		if warn != nil && !isProblem {
			warn(err)
		}
	}
}

// readExportNote returns nil for cases that ExportRequests did not write.
func readExportNote(cases string) (*exportNote, error) {
	source, err := suite.Open(cases)
	if err != nil {
		return nil, err
	}
	path := source.Path(exportFile)
	for entry, err := range source.Entries(suite.Shard{}) {
		if err != nil || entry.Case.Prepared == nil { // raw cases may lie in the same folder
			return nil, err
		}
		break
	}
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	note := new(exportNote)
	if err == nil {
		err = json.Unmarshal(data, note)
	}
	if err == nil && note.Format != record.Format {
		err = fmt.Errorf("it has format %d, and this scanbench reads format %d", note.Format, record.Format)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w; export the requests again", path, err)
	}
	return note, nil
}

// scoreEveryArm grades replies that say which request they answer.
func scoreEveryArm(ctx context.Context, cases, out string, cfg Config, note *exportNote, replies *replyFile) (*record.Summary, error) {
	chosen := cfg.Settings
	if note == nil {
		cfg.Settings = replies.settings()
		cfg.Settings.Model.Spec, cfg.Settings.Protocol = answersSpec, chosen.Protocol
	} else {
		cfg.Settings = note.Settings
		cfg.Settings.Atlas = "" // the findings are made, and the file may be on another machine
		if chosen.Protocol != "" && chosen.Protocol != note.Settings.Protocol {
			return nil, fmt.Errorf("the requests in %s were not exported with --protocol %s; leave it out", cases, chosen.Protocol)
		}
	}
	cfg.Settings.Model.Spec = cmp.Or(chosen.Model.Spec, cfg.Settings.Model.Spec)
	// The addresses in a folder from elsewhere must not draw the judges' calls and keys.
	cfg.Settings.Model.BaseURL, cfg.Settings.Reader.BaseURL, cfg.Settings.Agent.BaseURL = "", "", ""
	e, source, err := start(ctx, cases, out, cfg, openGraders)
	if err != nil {
		return nil, err
	}
	if note != nil && note.Prompts != e.run.Manifest.Hashes.Prompts {
		e.warn(errors.New("the requests were exported with other prompts, so the report and any later round have another wording; give the same --prompts"))
	}
	return e.finish(ctx, e.takeReplies(ctx, source, &courier{note: note, replies: replies}))
}

func (e *engine) takeReplies(ctx context.Context, source *suite.Suite, post *courier) error {
	judges := e.judges
	e.judges = nil // with no model open either, asking only takes the cases in
	err := e.ask(ctx, source)
	e.judges = judges
	if err == nil {
		err = post.deliver(ctx, e, e.run.Dir)
	}
	if err != nil {
		return err
	}
	if unused := post.replies.unused(); unused != nil {
		e.warn(unused)
	}
	if advice := post.advice(e.run.Dir); advice != nil {
		e.warn(advice)
	}
	return e.judge()
}

// settings returns those of a run that has a place for each reply.
func (f *replyFile) settings() record.Settings {
	s := record.Settings{Repeats: 1}
	s.Arms = []perception.Arm{perception.Image}
	for _, reply := range f.all {
		place := reply.place
		_, unknown := perception.ParseArm(string(place.Arm))
		if unknown != nil || max(place.Repeat, place.Vote) >= maxRepeats {
			s.Probes = s.Probes || place.Arm == record.ProbeArm
			continue
		}
		if !slices.Contains(s.Arms, place.Arm) {
			s.Arms = append(s.Arms, place.Arm)
		}
		s.Repeats = max(s.Repeats, place.Repeat+1)
		if place.Vote > 0 {
			s.Votes = max(s.Votes, place.Vote+1)
		}
	}
	return s
}
