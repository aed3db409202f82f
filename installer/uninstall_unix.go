//go:build unix

package installer

// forgetNotifications has nothing to do, as notifications leave nothing here.
func forgetNotifications() {}
