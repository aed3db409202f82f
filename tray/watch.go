package tray

import (
	"context"
	"time"

	"vaultlink/sidecar/settings"
)

// changes holds at most one pending change, so a burst costs one look.
type changes chan struct{}

func (c changes) poke() {
	select {
	case c <- struct{}{}:
	default:
	}
}

// watch reports changes to the paths. While the system has no watcher to spare,
// it reports one at each new attempt to get one.
func (t *tray) watch(ctx context.Context, paths ...string) changes {
	changed := make(changes, 1)
	err := settings.Watch(ctx, changed.poke, paths...)
	if err == nil {
		return changed
	}
	t.say(err.Error())
	go func() {
		for err != nil && ctx.Err() == nil {
			time.Sleep(2 * time.Second)
			err = settings.Watch(ctx, changed.poke, paths...)
			changed.poke()
		}
	}()
	return changed
}

// awaitChange is false once ctx has ended.
func awaitChange(ctx context.Context, changed changes) bool {
	select {
	case <-ctx.Done():
	case <-changed:
	}
	return ctx.Err() == nil
}
