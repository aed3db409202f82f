// Package service runs the tray, with no icon, as a service of the user's, for
// machines that have no desktop.
package service

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	kardianos "github.com/kardianos/service"

	"vaultlink/installer/program"
	"vaultlink/installer/receipt"
)

const name = "vaultlink"

var errNotInstalled = errors.New("the service is not installed; run `vaultlink service install`")

func config(executable string) *kardianos.Config {
	return &kardianos.Config{
		Name:       name,
		Executable: executable,
		Arguments:  []string{"tray", "--headless"},
		Option:     kardianos.KeyValue{"UserService": true},
	}
}

func definitionPath() string {
	home, _ := os.UserHomeDir() // settings.Load reports a missing home
	return filepath.Join(home, definitionFile)
}

// Installed says whether there is a service, without asking the service manager.
func Installed() bool {
	info, err := os.Stat(definitionPath())
	return err == nil && !info.IsDir()
}

// Stale says whether the service runs another binary than this one.
func Stale() bool {
	executable, err := program.Lasting()
	definition, _ := os.ReadFile(definitionPath())
	return err == nil && Installed() && !strings.Contains(string(definition), quote(executable))
}

// Install defines the service, or replaces it. It starts with the user's next session.
func Install() error {
	executable, err := program.Lasting()
	if err != nil {
		return err
	}
	service, err := open(config(executable))
	if err != nil {
		return err
	}
	// The library refuses to replace a definition.
	if err := receipt.RemoveFile(definitionPath()); err != nil {
		return err
	}
	if err := receipt.Expect(filepath.Dir(definitionPath())); err != nil {
		return err
	}
	if err := service.Install(); err != nil {
		return errors.Join(refused("install", err), receipt.RemoveFile(definitionPath()))
	}
	return nil
}

// Uninstall stops the service and removes it, if there is one.
func Uninstall() error {
	if !Installed() {
		return nil
	}
	// With the service manager out of reach, removing the definition is enough.
	_ = Stop()
	_ = manage("uninstall", kardianos.Service.Uninstall)
	return receipt.RemoveFile(definitionPath())
}

// Start starts the service now.
func Start() error { return manage("start", kardianos.Service.Start) }

// Stop stops the service until the user's next session.
func Stop() error { return manage("stop", kardianos.Service.Stop) }

// Status gives "running", "stopped" or "not installed".
func Status() (status string, err error) {
	if !Installed() {
		return "not installed", nil
	}
	err = manage("query", func(service kardianos.Service) error {
		state, err := service.Status()
		if status = "stopped"; state == kardianos.StatusRunning {
			status = "running"
		}
		return err
	})
	return status, err
}

func manage(verb string, action func(kardianos.Service) error) error {
	service, err := open(config(""))
	if err != nil {
		return err
	}
	if !Installed() {
		return errNotInstalled
	}
	if err := action(service); err != nil {
		return refused(verb, err)
	}
	return nil
}

func refused(verb string, cause error) error {
	return fmt.Errorf("cannot %s the service (%w); %s", verb, cause, remedy)
}
