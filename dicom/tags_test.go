package dicom

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestTags(t *testing.T) {
	o := enhanced([]cut{axial(0)}, object{"MREchoSequence": object{"EffectiveEchoTime": 2.5}}).With(object{
		"PatientAge": "061Y", "PatientWeight": 7766, "StudyDate": "19770606", "InstitutionName": "Marker Hospital", "ImageComments": "Marker",
		"AccessionNumber": "Marker", "ReferringPhysicianName": "Marker", "00091001 LO": "Marker", "00091002 CS": "MARKER",
		"ReferencedImageSequence": object{"ReferencedSOPInstanceUID": "1.7766"}, "SeriesDescription": "T2 axial", "AcquisitionMatrix": []int{0, 12, 10, 0},
	})
	for _, s := range styles {
		stack := stacksIn(t, 1, folderOf(s, o))[0]
		tags, err := stack.Tags()
		if err != nil {
			t.Fatal(err)
		}
		for _, want := range []Tag{
			{"(0008,0008)", "ImageType", `ORIGINAL\PRIMARY\M\ND`, 0},
			{"(0008,103E)", "SeriesDescription", "T2 axial", 0},
			{"(0010,0010)", "PatientName", redacted, 0},
			{"(0018,1310)", "AcquisitionMatrix", `0\12\10\0`, 0},
			{"(0018,9082)", "EffectiveEchoTime", "2.5", 4},
		} {
			if !slices.Contains(tags, want) {
				t.Errorf("%+v: %v is not among %v", s, want, tags)
			}
		}
		all := strings.ToLower(fmt.Sprint(tags, stack.Patient, stack.Study))
		for _, secret := range []string{"marker", "061y", "7766", "1977", "1.2.3"} {
			if strings.Contains(all, secret) {
				t.Errorf("%+v: %q is shown", s, secret)
			}
		}
	}
}
