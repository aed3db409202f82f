package settings

import (
	"path/filepath"
	"testing"
)

func TestFinalPathAgreesWhereThereIsNoJunction(t *testing.T) {
	want, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	if got, err := finalPath(want); got != want {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}
