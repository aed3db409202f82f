package tray

import (
	"maps"
	"time"

	"vaultlink/tray/overview"
)

type alarm struct{ vault, text string }

// alarms remembers when each fault went away; the zero time while it lasts.
type alarms map[alarm]time.Time

// quiet is how long a fault must stay away to be news again, since that of a
// crash loop comes and goes with each restart.
const quiet = 10 * time.Minute

// fresh gives the faults of which the user has not been told. A vault that stays
// at fault is no news in other words: when its drive returns, its sidecar still
// says for a moment that it is unreachable.
func (a alarms) fresh(all overview.Overview, now time.Time) (news []alarm) {
	var present []alarm
	for _, problem := range all.Problems {
		present = append(present, alarm{"", problem})
	}
	for _, vault := range all.Vaults {
		if vault.Fault != "" {
			present = append(present, alarm{vault.Name, vault.Fault})
		}
	}
	maps.DeleteFunc(a, func(_ alarm, gone time.Time) bool { return !gone.IsZero() && now.Sub(gone) > quiet })
	stillFaulty := map[string]bool{}
	for known, gone := range a {
		if gone.IsZero() {
			a[known], stillFaulty[known.vault] = now, known.vault != ""
		}
	}
	for _, fault := range present {
		if _, told := a[fault]; !told && !stillFaulty[fault.vault] {
			news = append(news, fault)
		}
		a[fault] = time.Time{}
	}
	return news
}
