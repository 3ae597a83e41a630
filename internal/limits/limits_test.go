package limits

import (
	"strings"
	"testing"
)

func TestCheck(t *testing.T) {
	if err := Voxels.Check(512, 512, 2000); err != nil {
		t.Errorf("a long CT is refused: %v", err)
	}
	for _, factors := range [][]int64{{1 << 32, 1 << 32}, {-1, -1}, {1<<31 + 1}} {
		if Voxels.Check(factors...) == nil {
			t.Errorf("%v passes", factors)
		}
	}
}

func TestALimitCanBeRaised(t *testing.T) {
	if err := Nesting.Check(100); err == nil || !strings.Contains(err.Error(), Nesting.Env) {
		t.Fatalf("got %v", err)
	}
	t.Setenv(Nesting.Env, "100")
	if Nesting.Check(100) != nil || CheckEnv() != nil {
		t.Error("the raised limit is not in force")
	}
	if t.Setenv(Nesting.Env, "1GB"); CheckEnv() == nil {
		t.Error("a value that is no number passes")
	}
}
