package ide

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"vaultlink/sidecar/control"
	"vaultlink/sidecar/settings"
)

// Lock is the file by which an agent finds an IDE, ours or another's.
type Lock struct {
	File             string   `json:"-"`
	Port             int      `json:"-"`
	PID              int      `json:"pid"`
	WorkspaceFolders []string `json:"workspaceFolders"`
	IDEName          string   `json:"ideName"`
	Transport        string   `json:"transport"`
	RunningInWindows bool     `json:"runningInWindows"`
	AuthToken        string   `json:"authToken"`
	// Vault is set only in our locks, which is how we know them.
	Vault string `json:"vaultlinkVault,omitempty"`
}

// Locks lists the locks in a folder that parse.
func Locks(folder string) []Lock {
	var locks []Lock
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		name, isLock := strings.CutSuffix(entry.Name(), ".lock")
		port, err := strconv.Atoi(name)
		if !isLock || err != nil || !entry.Type().IsRegular() {
			continue
		}
		lock := Lock{File: filepath.Join(folder, entry.Name()), Port: port}
		if data, err := settings.ReadFile(lock.File); err == nil && json.Unmarshal(data, &lock) == nil {
			locks = append(locks, lock)
		}
	}
	return locks
}

// SweepLocks removes the locks that our dead sidecars left. It goes by their
// claims, since a pid may have been reused.
func SweepLocks(folders []string) {
	sweep(folders, func(lock Lock) bool { return !control.Served(lock.Vault) })
}

func sweep(folders []string, stale func(Lock) bool) {
	for _, folder := range folders {
		for _, lock := range Locks(folder) {
			if lock.Vault != "" && stale(lock) {
				_ = os.Remove(lock.File) // the agent may have been quicker
			}
		}
	}
}

// Advert keeps the locks of one sidecar. It is for one goroutine at a time.
type Advert struct {
	root  string
	data  []byte
	files []string
}

// NewAdvert prepares the locks of the vault at root, whose claim the caller holds.
func NewAdvert(root, token string) *Advert {
	// The agent prints the name to its terminal as it is.
	name := strings.Join(strings.FieldsFunc(filepath.Base(root), unicode.IsControl), " ")
	data, _ := json.Marshal(Lock{
		PID: os.Getpid(), WorkspaceFolders: []string{root}, IDEName: "Obsidian (" + name + ")",
		Transport: "ws", RunningInWindows: runtime.GOOS == "windows", AuthToken: token, Vault: root,
	})
	return &Advert{root: root, data: data}
}

// Post makes the vault's only locks those for this port in these folders, and
// returns their paths.
func (a *Advert) Post(folders []string, port int) ([]string, error) {
	var files []string
	for _, folder := range folders {
		files = append(files, filepath.Join(folder, strconv.Itoa(port)+".lock"))
	}
	if !slices.Equal(files, a.files) {
		a.Withdraw()
		sweep(folders, func(lock Lock) bool { return lock.Vault == a.root || !control.Served(lock.Vault) })
		a.files = files
	}
	var failures error
	for _, file := range files {
		if data, err := settings.ReadFile(file); err == nil && bytes.Equal(data, a.data) {
			continue
		}
		_ = os.Remove(file) // or the new file would take the old one's mode
		settings.RemoveDrafts(file)
		if err := settings.WriteFile(file, a.data); err != nil {
			failures = errors.Join(failures, fmt.Errorf("agents cannot find this vault: make %s writable (%w)", filepath.Dir(file), err))
		}
	}
	return files, failures
}

// Withdraw removes the locks.
func (a *Advert) Withdraw() {
	for _, file := range a.files {
		_ = os.Remove(file)
	}
	a.files = nil
}
