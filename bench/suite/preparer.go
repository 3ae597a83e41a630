package suite

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"sync"

	"github.com/scanbench/scanbench/bench/internal/digest"
	"github.com/scanbench/scanbench/internal/memory"
	"github.com/scanbench/scanbench/internal/output"
	"github.com/scanbench/scanbench/internal/output/message"
	"github.com/scanbench/scanbench/internal/terms"
	"github.com/scanbench/scanbench/perception"
	"github.com/scanbench/scanbench/study"
)

// A Preparer makes cases ready to ask. It is safe for concurrent use.
type Preparer struct {
	suite  *Suite
	opts   Options
	images imageStore
	report func(*Problem)

	vocabulary *terms.Vocabulary // nil for the built-in one, which is parsed only once it is needed
	atlas      *perception.Atlas
	studies    *study.Cache
	stamps     *sync.Map // of the folders that cases select studies from, by name
	donors     func() ([]*donor, error)
	ahead      *sync.Map // by id, the cases that were prepared before their turn
}

// NewPreparer returns a Preparer that puts images under dir, or nowhere if dir
// is empty. Every fault and warning goes to report, which may be nil. A suite
// that was prepared otherwise than opts ask is an error.
func (s *Suite) NewPreparer(ctx context.Context, dir string, opts Options, report func(*Problem)) (*Preparer, error) {
	if err := opts.Validate(); err != nil {
		return nil, err
	}
	p := &Preparer{suite: s, opts: opts, images: imageStore{dir: dir}, report: func(*Problem) {}, ahead: new(sync.Map)}
	p.studies, p.stamps = new(study.Cache), new(sync.Map)
	if report != nil {
		var mu sync.Mutex
		p.report = func(problem *Problem) {
			mu.Lock()
			defer mu.Unlock()
			report(problem)
		}
	}
	p.donors = sync.OnceValues(p.findDonors)
	err := p.checkSuite()
	if err == nil && opts.Atlas != "" {
		p.atlas, err = ReadAtlas(ctx, opts.Atlas)
	}
	return p, err
}

// checkSuite lets the first valid case speak for a prepared suite, whose cases
// would otherwise fail one by one.
func (p *Preparer) checkSuite() error {
	for entry, err := range p.suite.Entries(Shard{}) {
		if err != nil {
			return err
		}
		was := entry.Case.Prepared
		if entry.Problem != nil || was != nil && was.Error != "" {
			continue
		} else if was == nil {
			break
		}
		if err := p.checkPrepared(entry.Case); err != nil {
			return fmt.Errorf("%s: %w", p.suite.path, err)
		}
		break
	}
	return nil
}

func (p *Preparer) checkPrepared(c *Case) error {
	if p.opts.slicing() != (Options{}).slicing() && p.opts.slicing() != c.Prepared.Slicing {
		return errors.New("it was prepared with other slice flags; leave them out, or start from the raw cases")
	}
	missing := p.Missing(c)
	if missing != "" {
		return fmt.Errorf("it was prepared without %s; prepare it again with that, or start from the raw cases", missing)
	}
	return nil
}

// Prepare returns the entry's case with its images and findings, and without
// its paths. A case that cannot be prepared comes back with Prepared.Error set;
// an error means that ctx ended or that the images could not be written.
func (p *Preparer) Prepare(ctx context.Context, entry Entry) (*Case, error) {
	raw, problem, cause := entry.Case, entry.Problem, entry.cause
	for _, warning := range entry.warnings {
		p.report(warning)
	}
	c := raw
	if problem == nil {
		var err error
		c, err = p.ownOnce(ctx, raw)
		if err == nil {
			err = p.borrow(ctx, c)
		}
		if err == nil {
			err = p.addBlank(c)
		}
		_, disk := errors.AsType[*output.WriteError](err)
		if disk || ctx.Err() != nil {
			return nil, cmp.Or(context.Cause(ctx), err)
		}
		if err != nil {
			cause = err
			problem = &Problem{File: p.suite.path, Line: raw.Line, Case: raw.ID, Cause: err.Error()}
		}
	}
	if problem != nil {
		p.report(problem)
		c, _ = portable(raw)
		reason := message.Sprintf("line %d: %v", raw.Line, cmp.Or(cause, error(problem)))
		c.Prepared = &Prepared{Slicing: p.opts.slicing(), Error: reason.Stored}
	}
	for _, warning := range c.Prepared.unreported {
		p.report(&Problem{File: p.suite.path, Line: raw.Line, Case: raw.ID, Cause: warning, Warning: true})
	}
	c.Prepared.unreported = nil
	c.Format, c.Prepared.Index, c.Prepared.Source = Format, entry.Index, entry.Source()
	return c, nil
}

// own prepares what comes from the case's own files, once there is memory for them.
func (p *Preparer) own(ctx context.Context, raw *Case) (*Case, error) {
	return memory.Admit(ctx, func(ctx context.Context) (*Case, error) { return p.fromFiles(ctx, raw) })
}

// fromFiles lets a decoder's panic fail this case alone.
func (p *Preparer) fromFiles(ctx context.Context, raw *Case) (c *Case, err error) {
	defer func() {
		cause := recover()
		if cause != nil {
			err = message.Errorf("scanbench failed on this case, which is a bug worth reporting: %v", cause)
		}
	}()
	if raw.Prepared != nil {
		return p.adopt(raw)
	}
	c, warnings := portable(raw)
	c.Prepared = &Prepared{Slicing: p.opts.slicing(), Views: map[perception.Arm]View{}}
	c.Prepared.warn(message.PlainAll(warnings)...)
	source, err := p.open(ctx, raw)
	if err != nil {
		return nil, err
	}
	if err := source.prepare(c); err != nil {
		return nil, err
	}
	c.Prepared.warn(source.warnings()...)
	if c.Task == TaskTreatment || c.History == "" && len(c.EHR) == 0 {
		return c, nil
	}
	words := orBuiltin(p.vocabulary).Leaks(c.History+"\n"+string(c.EHR), c.goldNames())
	if len(words) > 0 {
		c.Prepared.warn(message.Sprintf("the history names the answer (%q)", message.Plain(words[0])))
	}
	return c, nil
}

// adopt takes over a case of a prepared suite, and copies its images.
func (p *Preparer) adopt(raw *Case) (*Case, error) {
	was := raw.Prepared
	if was.Error != "" {
		return nil, message.Errorf("it could not be prepared: %s", message.Plain(was.Error))
	}
	if err := p.checkPrepared(raw); err != nil {
		return nil, message.PlainError(err)
	}
	c, prepared := *raw, *was
	c.Prepared, prepared.Stamp, prepared.Warnings = &prepared, "", nil
	prepared.warn(message.PlainAll(was.Warnings)...)
	return &c, was.pictures(func(picture Picture) error { return p.images.copy(p.suite.Path("."), picture) })
}

// Missing names something that the options call for and a prepared case lacks,
// or returns "". An arm that does not apply to a case has an empty view.
func (p *Preparer) Missing(c *Case) string {
	for _, arm := range p.opts.Arms {
		_, made := c.Prepared.Views[arm]
		onRequest := arm.Spec().Slices != nil && arm.Spec().Default == nil
		if onRequest && !made {
			return "--arms " + string(arm)
		}
	}
	for _, variant := range p.opts.Variants {
		if _, made := c.Prepared.Views[variant.Arm()]; !made {
			return "--vary " + variant.Name
		}
	}
	if p.opts.Probes && c.Prepared.Probes == nil {
		return "--probes"
	}
	return ""
}

// Stamp returns a hash of the sizes and times of a raw case's files. It changes
// when one of them does.
func (p *Preparer) Stamp(raw *Case) string {
	stamp := ""
	for _, name := range raw.paths() {
		if stamp != "" || raw.Study == "" {
			stamp = p.addToStamp(stamp, name)
			continue
		}
		// Many cases may share this folder, so it is walked once.
		once, _ := p.stamps.LoadOrStore(name, sync.OnceValue(func() string { return p.addToStamp("", name) }))
		stamp = once.(func() string)()
	}
	return stamp
}

func (p *Preparer) addToStamp(stamp, name string) string {
	root, err := filepath.EvalSymlinks(p.suite.Path(name))
	if err != nil {
		return stamp // preparing reports it
	}
	_ = filepath.WalkDir(root, func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			info, err := entry.Info()
			if err == nil {
				stamp = digest.Bytes(fmt.Append([]byte(stamp), info.Size(), info.ModTime().UnixNano()))
			}
		}
		return nil
	})
	return stamp
}
