//go:build !cgo

package tray

import (
	"context"
	"errors"
)

var errNoCgo = errors.New("this build has no tray, which on macOS needs cgo; use the released app, or build with CGO_ENABLED=1")

func findDesktop(context.Context) error { return errNoCgo }

func showIcon(context.Context, *view) error { return errNoCgo }
