package study_test

import (
	"math"
	"path/filepath"
	"strings"
	"testing"

	"github.com/scanbench/scanbench/internal/phantom"
	"github.com/scanbench/scanbench/study"
	"github.com/scanbench/scanbench/volume"
)

func TestWhatIsShown(t *testing.T) {
	mr, ct := ball(0, 300), ball(-1000, 30)
	soft := drawn(1, func(_ int, radius float64) float32 { return float32(max(0, 1-radius/2.4)) })
	for name, c := range map[string]struct {
		files         map[string]any
		want, warning string
	}{
		"a mask by name":        {map[string]any{"flair.nii": mr, "t1.nii": mr, "seg.nii": spot(1)}, "t1=T1 flair=FLAIR", ""},
		"a mask named dwi":      {map[string]any{"adc.nii": mr, "dwi.nii": spot(255)}, "adc=ADC", "set aside as a mask"},
		"a mask and its scan":   {map[string]any{"a_dwi.nii": mr, "ground-truth/a_dwi.nii": spot(1)}, "a_dwi=DWI", ""},
		"an unnamed soft mask":  {map[string]any{"t2.nii": mr, "out.nii": soft}, "t2=T2", ""},
		"a masked scan":         {map[string]any{"brain_masked.nii": mr}, "brain_masked=other", ""},
		"a scan named lesion":   {map[string]any{"lesion_flair.nii": mr, "flair_lesion.nii": spot(2)}, "lesion_flair=FLAIR", "named like a mask"},
		"a lone lesion.nii":     {map[string]any{"lesion.nii": mr}, "lesion=other", "named like a mask"},
		"CT by its values":      {map[string]any{"a.nii": mr, "b.nii": ct}, "b=CT a=other", ""},
		"CT named t1":           {map[string]any{"t1.nii": ct}, "t1=T1", "--sequence t1=CT"},
		"the folder's name":     {map[string]any{"FLAIR/a.nii": mr, "T1/b.nii": mr}, "b=T1 a=FLAIR", ""},
		"magnitude over phase":  {map[string]any{"sub-1_part-phase_swi.nii": mr, "sub-1_part-mag_swi.nii": mr}, "sub-1_part-mag_swi=SWI", "not a magnitude"},
		"original over derived": {map[string]any{"swi_mip.nii": mr, "swi_tra.nii": mr}, "swi_tra=SWI", "is original"},
		"no b0, map or scout":   {map[string]any{"dwi_b0.nii": mr, "dti_FA.nii": mr, "localizer.nii": mr, "t2.nii": mr}, "t2=T2", "it is a scout"},
		"a sidecar over a name": {map[string]any{"t2.nii": mr, "t2.json": `{"RepetitionTime": 9, "EchoTime": 0.1, "InversionTime": 2.5}`}, "t2=FLAIR", "though the file name"},
		"dcm2niix's correction": {map[string]any{"a_2.nii": mr, "a_2.json": `{"Modality": "CT", "SeriesNumber": 2}`, "a_2_Tilt_Eq_1.nii": mr}, "a_2_Tilt_Eq_1=CT", "corrected"},
		"an odd sidecar":        {map[string]any{"a.nii": mr, "a.json": `{"EchoTime": [1], "ScanningSequence": "SE_IR", "SeriesDescription": "T1 +C"}`}, "a=T1c", ""},
		"a broken sidecar":      {map[string]any{"t2.nii": mr, "t2.json": `{"Echo`}, "t2=T2", "t2.json is ignored"},
		"stray files":           {map[string]any{"x/y/t2.nii": mr, "notes.txt": "hello", "._t1.nii": "junk", "preview.png": "junk"}, "t2=T2", ""},
	} {
		t.Run(name, func(t *testing.T) {
			s, volumes := open(t, tree(t, c.files), nil)
			if got := shown(s); got != c.want || len(volumes) != len(s.Shown()) || len(s.Failures()) > 0 {
				t.Errorf("shows %s in %d volumes, want %s; failures %v", got, len(volumes), c.want, s.Failures())
			}
			if got := strings.Join(s.Warnings(), "\n"); !strings.Contains(got, c.warning) {
				t.Errorf("warnings %q, want %q", got, c.warning)
			}
		})
	}
}

func TestAMaskAloneIsAnError(t *testing.T) {
	s, err := study.Open(t.Context(), tree(t, map[string]any{"dwi.nii": spot(1)}), nil)
	must(t, err)
	_, err = s.Volumes(t.Context())
	wantError(t, err, "no scan to show", "dwi", "mask")
}

func TestOverrides(t *testing.T) {
	mr := ball(0, 300)
	dir := tree(t, map[string]any{"a.nii": mr, "b.nii": mr, "b.json": `{"SeriesNumber": 7}`, "t1.nii": mr, "t2.nii": mr})
	s, _ := open(t, dir, &study.Options{
		Mask:      filepath.Join(dir, "t2.nii"),
		Sequences: map[string]volume.Sequence{"A.nii": "flair", "7": volume.ADC, "t1": volume.T1c, "t2": volume.T2, "typo": volume.CT},
	})
	if got := shown(s); got != "t1=T1c a=FLAIR b=ADC" {
		t.Errorf("shows %s", got)
	}
	if got := strings.Join(s.Warnings(), "\n"); !strings.Contains(got, "typo fits no scan") {
		t.Errorf("warnings %q", got)
	}
}

func TestDiffusionShowsTheMeanOfItsHighestShell(t *testing.T) {
	dwi := ball(0, 1000, 300, 600, 340)
	for name, files := range map[string]map[string]any{
		"with b-values":       {"dwi.nii": dwi, "dwi.bval": "0 1000 500 995\n"},
		"without":             {"dwi.nii": dwi},
		"with too few":        {"dwi.nii": dwi, "dwi.bval": "1000 0"},
		"in files of its own": {"dwi_a.nii": ball(0, 1000), "dwi_a.bval": "0", "dwi_b.nii": ball(0, 320), "dwi_b.bval": "1000"},
	} {
		_, volumes := open(t, tree(t, files), nil)
		if v := volumes[0]; len(volumes) != 1 || v.Times > 1 || v.Validate() != nil || math.Abs(v.At(6, 6, 6)-325) > 5 {
			t.Errorf("%s: the centre is %v, want about 325", name, v.At(6, 6, 6))
		}
	}
}

func TestColourIsShownAsGrey(t *testing.T) {
	grey := ball(0, 100)
	colour := &volume.Volume{Grid: grey.Grid, Channels: 3}
	var data []float32
	for _, x := range grey.Float32() {
		data = append(data, 0, x, 2*x)
	}
	colour.Data = data
	_, volumes := open(t, tree(t, map[string]any{"a.nii": colour}), nil)
	if v := volumes[0]; v.Channels != 1 || v.Validate() != nil || math.Abs(v.At(6, 6, 6)-grey.At(6, 6, 6)) > 1e-3 {
		t.Errorf("%d channels, and %v at the centre; want %v", v.Channels, v.At(6, 6, 6), grey.At(6, 6, 6))
	}
}

func TestADamagedScanGivesWayToTheNext(t *testing.T) {
	mr := ball(0, 300)
	s, _ := open(t, tree(t, map[string]any{"t1_a.nii": encoded(t, mr)[:900], "t1_b.nii": mr, "t2.nii": ""}), nil)
	if got := shown(s); got != "t1_b=T1" || len(s.Failures()) != 2 {
		t.Fatalf("shows %s with the failures %v", got, s.Failures())
	}
	wantError(t, s.Failures()[0], "t1_a.nii", "truncated")
	wantError(t, s.Failures()[1], "t2.nii", "empty")
}

func TestFluidRaisesADoubtOnlyAboutAWrongName(t *testing.T) {
	head := phantom.New(6, phantom.Options{Disease: phantom.Normal, VoxelMM: 3, Sequences: []volume.Sequence{volume.T2, volume.FLAIR}})
	t2, flair := head.Scans[0], head.Scans[1]
	for want, files := range map[study.Confidence]map[string]any{
		study.Medium:    {"t2.nii": t2, "flair.nii": flair},
		study.Uncertain: {"t2.nii": flair, "flair.nii": t2},
	} {
		s, _ := open(t, tree(t, files), nil)
		for _, scan := range s.Scans {
			if scan.Confidence != want || !strings.EqualFold(scan.Name, string(scan.Sequence)) {
				t.Errorf("%s is %s, %s (%s); want %s", scan.Name, scan.Sequence, scan.Confidence, scan.Reason, want)
			}
		}
	}
}

func TestReadMask(t *testing.T) {
	oneHot := drawn(3, func(t int, radius float64) float32 {
		if t == 2-min(int(radius/1.5), 2) {
			return 1
		}
		return 0
	})
	dir := tree(t, map[string]any{"p/t1.nii": ball(0, 300), "p/seg.nii": spot(3), "onehot.nii": oneHot})
	mask, err := study.ReadMask(t.Context(), filepath.Join(dir, "p"))
	if must(t, err); mask.At(6, 6, 6) != 3 {
		t.Errorf("the folder's mask has %v at its centre", mask.At(6, 6, 6))
	}
	mask, err = study.ReadMask(t.Context(), filepath.Join(dir, "onehot.nii"))
	if must(t, err); mask.At(6, 6, 6) != 2 || mask.At(8, 6, 6) != 1 || mask.At(0, 0, 0) != 0 {
		t.Errorf("labels %v, %v and %v, want 2, 1 and 0", mask.At(6, 6, 6), mask.At(8, 6, 6), mask.At(0, 0, 0))
	}
	_, err = study.ReadMask(t.Context(), filepath.Join(dir, "absent.nii"))
	wantError(t, err, "absent.nii")
}
