package dicom

import (
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/scanbench/scanbench/volume"
)

// timeSeries returns three slices at each time point, 1000 apart in signal.
func timeSeries(times int) (images []object) {
	for n := range 3 * times {
		c := axial(2 * float64(n%3))
		c.offset = 1000 * float64(n/3)
		images = append(images, c.image(n+1))
	}
	return images
}

func wantTimes(t *testing.T, s *Stack, times int) {
	t.Helper()
	v := load(t, s)
	if v.Times != times {
		t.Fatalf("%d time points, want %d", v.Times, times)
	}
	for time := range times {
		wantField(t, v.Time(time), slicesDeep(3), 1000*float64(time))
	}
}

func TestRepeatsAreTimePoints(t *testing.T) {
	images := timeSeries(4)
	slices.Reverse(images)
	wantTimes(t, stacksOf(t, 1, images...)[0], 4)
	// Anonymisers can make every UID, or every instance number, the same.
	wantTimes(t, stacksOf(t, 1, each(images, object{"SOPInstanceUID": "1.2"})...)[0], 4)
	wantTimes(t, stacksOf(t, 1, each(timeSeries(4), object{"InstanceNumber": 1})...)[0], 4)
}

func TestDuplicates(t *testing.T) {
	images := timeSeries(1)
	for name, copies := range map[string][]object{
		"one file":     images[1:2],
		"whole series": images,
		"new UIDs":     each(images, object{"SOPInstanceUID": "9.9"}),
	} {
		t.Run(name, func(t *testing.T) {
			s := stacksOf(t, 1, slices.Concat(images, copies)...)[0]
			wantTimes(t, s, 1)
			wantWarnings(t, s, "duplicate")
		})
	}
}

func TestUnequalRepeats(t *testing.T) {
	stopped := stacksOf(t, 1, timeSeries(3)[:8]...)[0]
	wantTimes(t, stopped, 2)
	wantWarnings(t, stopped, "2 of 8 were left out")

	// The later time points of the middle slice must not slide forward.
	holed := stacksOf(t, 1, slices.Delete(timeSeries(3), 1, 2)...)[0]
	wantWarnings(t, holed, "2 of 8 were left out")
	wantField(t, load(t, holed).Time(0), slicesDeep(2), 0)
}

func TestEchoesAndPartsAreSplit(t *testing.T) {
	first, second := timeSeries(2)[:3], timeSeries(2)[3:]
	for name, c := range map[string]struct {
		a, b object
		ok   func(a, b *Stack) bool
	}{
		"echo": {object{"EchoTime": 12}, object{"EchoTime": 96}, func(a, b *Stack) bool { return a.EchoTime == 12 && b.EchoTime == 96 }},
		"phase": {object{}, object{"ImageType": `ORIGINAL\PRIMARY\P\ND`},
			func(a, b *Stack) bool { return a.Part == "magnitude" && b.Part == "phase" }},
		"GE phase": {object{"Manufacturer": "GE MEDICAL SYSTEMS", "ImageType": `ORIGINAL\PRIMARY\OTHER`, "0043102F SS": 0}, object{"0043102F SS": 1},
			func(a, b *Stack) bool { return a.Part == "magnitude" && b.Part == "phase" }},
		"ADC": {object{}, object{"ImageType": `DERIVED\PRIMARY\DIFFUSION\ADC`}, func(_, b *Stack) bool { return b.ImageType[3] == "ADC" }},
	} {
		t.Run(name, func(t *testing.T) {
			stacks := stacksOf(t, 2, slices.Concat(each(first, c.a), each(second, c.a.With(c.b)))...)
			wantField(t, load(t, stacks[0]), slicesDeep(3), 0)
			wantField(t, load(t, stacks[1]), slicesDeep(3), 1000)
			if !c.ok(stacks[0], stacks[1]) {
				t.Errorf("got %+v and %+v", stacks[0], stacks[1])
			}
		})
	}
}

func TestBValues(t *testing.T) {
	for vendor, key := range map[string]string{"Canon": "DiffusionBValue", "SIEMENS": "0019100C IS", "GE": "00431039 IS", "Philips": "20011003 FL", "UIH": "00651009 FD"} {
		images := each(timeSeries(2), object{"Manufacturer": vendor, "ScanningSequence": `EP\SE`})
		copy(images[3:], each(images[3:], object{key: 1000}))
		// One slice has its weightings numbered the other way round.
		images[1]["InstanceNumber"] = 99
		s := stacksIn(t, 1, folderOf(style{Implicit: true}, images...))[0]
		wantTimes(t, s, 2)
		if !slices.Equal(s.BValues, []float64{0, 1000}) {
			t.Errorf("%s: b-values %v", vendor, s.BValues)
		}
	}
	named := each(timeSeries(2), object{"Manufacturer": "SIEMENS", "ImageType": `DERIVED\PRIMARY\DIFFUSION\TRACEW`, "SequenceName": "*ep_b0"})
	copy(named[3:], each(named[3:], object{"SequenceName": "*ep_b800t"}))
	if got := stacksOf(t, 1, named...)[0].BValues; !slices.Equal(got, []float64{0, 800}) {
		t.Errorf("b-values from sequence names: %v", got)
	}
	if s := stacksOf(t, 1, each(timeSeries(2), object{"DiffusionBValue": 0})...)[0]; s.BValues != nil {
		t.Errorf("an unweighted series has b-values %v", s.BValues)
	}
}

func TestScoutsAndScreenshotsStandApart(t *testing.T) {
	sagittal := cut{across: volume.Vec{0, 1, 0}, down: volume.Vec{0, 0, -1}}
	const capture = "1.2.840.10008.5.1.4.1.1.7"
	for name, c := range map[string]struct {
		extra             object
		scout, screenshot bool
	}{
		"another plane": {sagittal.image(50), true, false},
		"a localiser":   {axial(9).image(50).With(object{"ImageType": `ORIGINAL\PRIMARY\LOCALIZER`}), true, false},
		"a dose sheet":  {bareImage(50, axial(0).pixels()).With(object{"SOPClassUID": capture}), false, true},
		"with a place":  {axial(8).image(50).With(object{"SOPClassUID": capture}), false, true},
		"a screen save": {axial(8).image(50).With(object{"ImageType": `DERIVED\SECONDARY\SCREEN SAVE`}), false, true},
	} {
		t.Run(name, func(t *testing.T) {
			stacks := stacksOf(t, 2, append(axials(0, 2, 4, 6), c.extra)...)
			wantField(t, load(t, stacks[0]), slicesDeep(4), 0)
			if scan := stacks[0]; scan.Scout || scan.Screenshot || scan.BurnedIn {
				t.Errorf("the scan is flagged: %+v", scan)
			}
			if s := stacks[1]; s.Scout != c.scout || s.Screenshot != c.screenshot || !strings.Contains(strings.Join(s.Warnings, ""), "kept apart") {
				t.Errorf("the extra image gave %+v", s)
			}
		})
	}
	if s := stacksOf(t, 1, each(axials(0, 2), object{"SOPClassUID": capture})...)[0]; s.Screenshot {
		t.Error("a volume written as secondary captures is taken for a screenshot")
	}
}

func TestScoutSeries(t *testing.T) {
	planes := []object{axial(0).image(1), cut{across: volume.Vec{0, 1, 0}, down: volume.Vec{0, 0, -1}}.image(2), cut{across: volume.Vec{1, 0, 0}, down: volume.Vec{0, 0, -1}}.image(3)}
	for _, s := range stacksOf(t, 3, planes...) {
		if !s.Scout {
			t.Errorf("%v is not a scout", s.Files)
		}
	}
	for description, want := range map[string]bool{"AAHead_Scout": true, "3-Plane Loc": true, "SURVEY": true, "T2 block 2": false, "locus coeruleus": false} {
		if s := stacksOf(t, 1, each(axials(0, 2), object{"SeriesDescription": description})...)[0]; s.Scout != want {
			t.Errorf("%q: Scout is %v", description, s.Scout)
		}
	}
}

func TestBurnedInTextOnOneSliceFlagsTheStack(t *testing.T) {
	images := axials(0, 2, 4)
	images[2]["BurnedInAnnotation"] = "YES"
	if !stacksOf(t, 1, images...)[0].BurnedIn {
		t.Error("not flagged")
	}
}

func TestPatientsAndStudiesAreNeverMixed(t *testing.T) {
	images := axials(0, 2)
	stacks := stacksOf(t, 4, slices.Concat(images,
		each(images, object{"SeriesInstanceUID": "1.2.3.2", "SeriesNumber": 2}),
		each(images, object{"StudyInstanceUID": "1.2.4"}),
		each(images, object{"PatientID": "Other"}))...)
	var patients, studies []bool
	for _, s := range stacks[1:] {
		patients, studies = append(patients, s.Patient == stacks[0].Patient), append(studies, s.Study == stacks[0].Study)
	}
	if !slices.Equal(patients, []bool{true, true, false}) || !slices.Equal(studies, []bool{true, false, false}) {
		t.Errorf("same patient %v, same study %v", patients, studies)
	}
}

func TestStrayFilesAreNotDamage(t *testing.T) {
	fsys := folderOf(style{}, axials(0, 2)...)
	for name, data := range map[string][]byte{
		"DICOMDIR":    style{}.File(object{"SOPClassUID": "1.2.840.10008.1.3.10", "DirectoryRecordSequence": object{"DirectoryRecordType": "IMAGE"}}),
		"report.dcm":  style{}.File(object{"SOPClassUID": "1.2.840.10008.5.1.4.1.1.88.11", "Modality": "SR"}),
		"README.TXT":  []byte(strings.Repeat("Open the viewer. ", 20)),
		"._IM0001":    {0, 5, 0x16, 7, 0, 2, 0, 0},
		"LOCKFILE":    nil,
		"viewer.data": {8, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10},
	} {
		fsys[name] = &fstest.MapFile{Data: data}
	}
	c := index(t, fsys)
	if len(c.Skipped) != 6 || slices.ContainsFunc(c.Skipped, func(s Skipped) bool { return s.Damaged }) {
		t.Errorf("skipped %v", c.Skipped)
	}
	wantWarnings(t, c.Stacks[0])
	wantField(t, load(t, c.Stacks[0]), slicesDeep(2), 0)
}

func TestEnhancedAttributesFillClassicFields(t *testing.T) {
	frame := object{
		"MREchoSequence":                       object{"EffectiveEchoTime": 120},
		"MRTimingAndRelatedParametersSequence": object{"RepetitionTime": 9000, "FlipAngle": 150},
		"MRModifierSequence":                   object{"InversionRecovery": "YES", "InversionTimes": 2500},
		"MRImageFrameTypeSequence":             object{"FrameType": `ORIGINAL\PRIMARY\T2\NONE`, "ComplexImageComponent": "MAGNITUDE", "AcquisitionContrast": "FLUID_ATTENUATED"},
		"ContrastBolusUsageSequence":           object{"ContrastBolusAgentAdministered": "YES"},
	}
	s := stacksOf(t, 1, enhanced([]cut{axial(0)}, frame).With(object{
		"EchoPulseSequence": "SPIN", "SegmentedKSpaceTraversal": "PARTIAL", "SpectrallySelectedSuppression": "FAT", "PulseSequenceName": "tir2d",
		"MagneticFieldStrength": 3, "SpecificCharacterSet": "ISO_IR 100", "SeriesDescription": "Sch\xe4del", "ProtocolName": "head",
	}))[0]
	got := []any{s.Description, s.Protocol, s.SequenceName, s.ImageType, s.ScanningSequence, s.SequenceVariant, s.ScanOptions, s.AcquisitionContrast,
		s.Part, s.Contrast, []float64{s.RepetitionTime, s.EchoTime, s.InversionTime, s.FlipAngle, s.FieldStrength}}
	want := []any{"Schädel", "head", "tir2d", []string{"ORIGINAL", "PRIMARY", "T2", "NONE"}, []string{"SE", "IR"}, []string{"SK"}, []string{"FS"}, "FLUID_ATTENUATED",
		"magnitude", true, []float64{9000, 120, 2500, 150, 3}}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %v\nwant %v", got, want)
	}
}
