package installer

import "golang.org/x/sys/windows/registry"

// forgetNotifications removes the key that the tray's first notification made.
func forgetNotifications() {
	_ = registry.DeleteKey(registry.CURRENT_USER, `Software\Classes\AppUserModelId\vaultlink`) // there may have been none
}
