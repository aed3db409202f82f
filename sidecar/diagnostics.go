package sidecar

import (
	"vaultlink/graph/diagnose"
	"vaultlink/sidecar/control"
	"vaultlink/sidecar/diagnostics"
)

func addDiagnostics(s *Sidecar) {
	service := diagnostics.New(diagnostics.Config{
		Vault:   s.vault,
		Groups:  func() diagnose.Groups { return diagnose.Groups(s.settings().Diagnostics) },
		Sharing: s.sharing,
		Hooked:  func(pid int) bool { return s.history.Hooked(pid) },
		OneOff:  !s.serving,
	})
	if s.serving {
		s.afterChange = service.Prepare
	}
	s.tools.Add(service.Tool())
	control.Handle(s.ops, "check", service.Check)
}
