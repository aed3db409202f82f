package settings

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"

	"github.com/gofrs/flock"
)

const lockWait = 10 * time.Second

// Path is the settings file.
func Path() string { return Dir("settings.json") }

// Load reads the settings. A damaged or newer file is an error and never the
// defaults, which could share more than the user chose.
func Load() (Settings, error) {
	if _, err := os.UserHomeDir(); err != nil {
		return Settings{}, fmt.Errorf("there is no home folder for the settings: %w", err)
	}
	data, err := ReadFile(Path())
	if errors.Is(err, fs.ErrNotExist) {
		return Defaults(), nil
	}
	if err != nil {
		return Settings{}, fmt.Errorf("cannot read the settings: %w", err)
	}
	return parse(bytes.TrimPrefix(data, []byte("\ufeff")))
}

func parse(data []byte) (Settings, error) {
	var header struct{ Version int }
	err := json.Unmarshal(data, &header)
	if err == nil && header.Version > formatVersion {
		return Settings{}, fmt.Errorf("%s was written by a newer vaultlink (format %d); upgrade vaultlink", Path(), header.Version)
	}
	if err == nil && header.Version < 1 {
		err = errors.New("it has no version")
	}
	s := Defaults()
	if err == nil {
		err = decodeStrictly(data, &s)
	}
	if err == nil {
		err = s.validate()
	}
	if err != nil {
		return Settings{}, fmt.Errorf("%s is damaged (%w); mend it, or delete it to start afresh", Path(), err)
	}
	if s.Vaults == nil {
		s.Vaults = map[string]Vault{}
	}
	return s, nil
}

// decodeStrictly refuses unknown fields, so that a mistyped "private" is not
// passed over.
func decodeStrictly(data []byte, into any) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	return decoder.Decode(into)
}

// Update applies change to the stored settings, one process at a time.
func Update(change func(*Settings) error) error {
	if _, err := Load(); err != nil {
		return err
	}
	if err := os.MkdirAll(Dir(), 0o700); err != nil {
		return fmt.Errorf("cannot save the settings: %w", err)
	}
	ctx, cancel := context.WithTimeout(context.Background(), lockWait)
	defer cancel()
	lock := flock.New(Dir("settings.lock"))
	if _, err := lock.TryLockContext(ctx, 2*time.Millisecond); err != nil {
		return fmt.Errorf("cannot lock the settings, which another vaultlink may be holding: %w", err)
	}
	defer lock.Close()

	s, err := Load()
	if err != nil {
		return err
	}
	if err := change(&s); err != nil {
		return err
	}
	if err := s.validate(); err != nil {
		return err
	}
	data, err := json.MarshalIndent(s, "", "  ")
	if err != nil {
		return err
	}
	RemoveDrafts(Path())
	if err := WriteFile(Path(), append(data, '\n')); err != nil {
		return fmt.Errorf("cannot save the settings: %w", err)
	}
	return nil
}

// UpdateVault applies change to the stored settings of one vault.
func UpdateVault(root string, change func(*Vault)) error {
	return Update(func(s *Settings) error {
		vault := s.Vault(root)
		change(&vault)
		s.Vaults[root] = vault
		return nil
	})
}
