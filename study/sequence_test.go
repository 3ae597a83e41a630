package study

import (
	"slices"
	"strings"
	"testing"

	"github.com/scanbench/scanbench/volume"
)

func TestFileNames(t *testing.T) {
	for want, names := range map[volume.Sequence]string{
		volume.T1: "t1 sub-01_T1w BraTS-GLI-00001-000-t1n MPRAGE sT1W_3D_TFE 3DT1 t1_pre_contrast T1_no_gad sub-01_ses-post_T1w " +
			"T1_post_op t1_to_flair sub-01_ce-none_T1w P14_T2_T1 Ax_T1_FLAIR T1_FA15 brain_masked_t1 FSPGR_BRAVO",
		volume.T1c:    "t1c BraTS20_Training_001_t1ce T1+C T1_Gd T1POST sub-01_ce-gadolinium_T1w t1_km AxT1wCE T1-C post_T1",
		volume.T2:     "t2 sub-CT_T2w BraTS-MET-00110-000-t2w t2_tse_tra T2_post P14_T1_T2 rT2",
		volume.FLAIR:  "flair BraTS-GLI-00001-000-t2f AxT2FLAIR t2_tirm_dark-fluid t2_space_flair flair2t1 P14_T1_FLAIR FLAIR_T2 sub-1_space-T1w_FLAIR VSD.Brain.XX.O.MR_Flair.70614",
		volume.DWI:    "sub-strokecase0001_ses-0001_dwi ep2d_diff_TRACEW b1000 DTI_30dir",
		volume.ADC:    "adc DWI_ADC dADC ep2d_diff_tra_ADC",
		volume.SWI:    "swi t2_swi3d_tra SWAN",
		volume.T2star: "sub-01_T2starw T2* t2_fl2d_tra_hemo Ax_T2_GRE T2_FFE t2_star",
		volume.BOLD:   "sub-01_task-rest_bold",
		volume.CT:     "ct sub-stroke0001_ses-01_ncct HeadCT",
		volume.Other:  "image contact subject1 set1 test2 patient1 pt1 DTI_FA sub-01_T1map pd gre_field_mapping eADC",
	} {
		for name := range strings.FieldsSeq(names) {
			s := &Scan{Times: 1}
			if s.recognise(parse(name), nil); s.Sequence != want {
				t.Errorf("%s is %s (%s), want %s", name, s.Sequence, s.Reason, want)
			}
		}
	}
}

func TestTagsAndNamesAreWeighed(t *testing.T) {
	timed := func(scanning string, tr, te, ti float64, description string) Acquisition {
		return Acquisition{ScanningSequence: strings.Fields(scanning), RepetitionTime: tr, EchoTime: te, InversionTime: ti, FlipAngle: 15, Description: description}
	}
	withAgent := func(a Acquisition) Acquisition { a.Contrast = true; return a }
	for n, c := range []struct {
		acquisition Acquisition
		file        string
		want        volume.Sequence
		confidence  Confidence
	}{
		{timed("SE", 500, 12, 0, ""), "", volume.T1, Medium},
		{timed("SE", 4500, 100, 0, "AX T2"), "", volume.T2, High},
		{timed("SE IR", 9000, 110, 2500, ""), "", volume.FLAIR, Medium},
		{timed("SE IR", 9000, 110, 2500, ""), "t2", volume.FLAIR, Uncertain}, // the name lies
		{timed("SE", 4000, 100, 0, ""), "flair", volume.T2, Uncertain},
		{timed("SE", 11000, 125, 0, "FLAIR"), "", volume.FLAIR, Medium}, // no inversion time is recorded
		{timed("SE", 4800, 300, 0, "3D FLAIR"), "", volume.FLAIR, Medium},
		{timed("SE IR", 2000, 20, 860, "Ax T1 FLAIR"), "", volume.T1, High},
		{timed("GR IR", 2300, 3, 900, "MPRAGE post"), "", volume.T1c, High},
		{withAgent(timed("SE", 500, 12, 0, "")), "", volume.T1c, Medium},
		{withAgent(timed("SE", 500, 12, 0, "T1 pre")), "", volume.T1, High}, // the agent is entered for the whole visit
		{withAgent(timed("SE", 4500, 100, 0, "")), "", volume.T2, Medium},
		{timed("GR", 700, 20, 0, ""), "", volume.T2star, Medium},
		{timed("GR", 700, 20, 0, "T2 axial"), "", volume.T2star, Medium},
		{timed("GR", 28, 20, 0, "SWI"), "", volume.SWI, High},
		{timed("GR", 22, 3.6, 0, "TOF 3D"), "", volume.Other, Medium},
		{timed("EP SE", 5000, 90, 0, "Apparent Diffusion Coefficient"), "", volume.ADC, High},
		{timed("SE", 3000, 15, 0, ""), "", volume.Other, Medium},
		{Acquisition{BValues: []float64{0, 1000}}, "", volume.DWI, High},
		{Acquisition{ImageType: []string{"DERIVED", "DIFFUSION", "FA"}, Description: "DTI"}, "", volume.Other, Medium},
		{Acquisition{Modality: "CT", Description: "T1-T4 perfusion"}, "", volume.CT, High},
		{Acquisition{Modality: "MR"}, "", volume.Other, Uncertain},
	} {
		s := &Scan{Acquisition: c.acquisition, Times: 1}
		if s.recognise(parse(c.file), nil); s.Sequence != c.want || s.Confidence != c.confidence {
			t.Errorf("case %d is %s, %s (%s); want %s, %s", n, s.Sequence, s.Confidence, s.Reason, c.want, c.confidence)
		}
	}
}

func TestParseSequence(t *testing.T) {
	for name, want := range map[string]volume.Sequence{"flair": volume.FLAIR, "T1CE": volume.T1c, "t2*": volume.T2star, "OTHER": volume.Other, "t3": "", "": "", "t1 x": ""} {
		if got, err := ParseSequence(name); got != want || (err != nil) != (want == "") {
			t.Errorf("%q: got %q, %v", name, got, err)
		}
	}
}

func TestNaturalOrder(t *testing.T) {
	want := []string{"a", "a01", "a1", "a2", "a2b", "a10", "b1"}
	got := slices.Clone(want)
	slices.Reverse(got)
	if slices.SortFunc(got, compareNaturally); !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}

func FuzzNames(f *testing.F) {
	f.Add("sub-01/anat/sub-01_T1w", "patient 2/AxT2FLAIR+C_0001")
	f.Fuzz(func(t *testing.T, a, b string) {
		var scans []*Scan
		for _, name := range []string{a, b} {
			s := &Scan{Name: name, place: name, Format: NIfTI, Times: 1}
			s.recognise(parse(name), nil)
			scans = append(scans, s)
		}
		kept := 0
		for _, c := range group(scans) {
			kept += len(c.scans)
		}
		if kept != len(scans) {
			t.Errorf("%d of %d scans are in a study", kept, len(scans))
		}
	})
}
