package control

import (
	"errors"
	"hash/crc32"
	"net"
	"strconv"

	"vaultlink/sidecar/settings"
)

// The ports lie below every system's ephemeral range, so that no outgoing
// connection takes one while its sidecar is down.
const (
	firstPort = 20000
	portCount = 10000
)

// Port gives the vault's port, and assigns one on first use.
func Port(root string) (int, error) {
	s, err := settings.Load()
	if port := s.Vault(root).Port; err != nil || port != 0 {
		return port, err
	}
	return ReplacePort(root, 0)
}

// ReplacePort gives the vault a free port in place of taken, unless another
// process has done so first.
func ReplacePort(root string, taken int) (port int, err error) {
	err = settings.Update(func(s *settings.Settings) error {
		vault := s.Vault(root)
		if vault.Port == taken {
			if vault.Port = freePort(s, root); vault.Port == 0 {
				return errors.New("no port on 127.0.0.1 is free; check that the loopback interface is up")
			}
		}
		port, s.Vaults[root] = vault.Port, vault
		return nil
	})
	return port, err
}

func freePort(s *settings.Settings, root string) int {
	assigned := map[int]bool{}
	for _, vault := range s.Vaults {
		assigned[vault.Port] = true
	}
	start := int(crc32.ChecksumIEEE([]byte(root)) % portCount)
	for step := range portCount {
		port := firstPort + (start+step)%portCount
		if assigned[port] {
			continue
		}
		if listener, err := net.Listen("tcp4", Address(port)); err == nil {
			listener.Close()
			return port
		}
	}
	return 0
}

// Address is where a sidecar with that port listens.
func Address(port int) string { return "127.0.0.1:" + strconv.Itoa(port) }
