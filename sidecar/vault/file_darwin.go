package vault

import "golang.org/x/sys/unix"

func dataless(s *unix.Stat_t) bool { return s.Flags&unix.SF_DATALESS != 0 }

// sendsEvents is false because kqueue costs a descriptor for each file.
func sendsEvents(string) bool { return false }
