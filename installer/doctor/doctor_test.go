package doctor

import (
	"context"
	"encoding/json"
	"log/slog"
	"net"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"vaultlink/assets"
	"vaultlink/installer"
	"vaultlink/installer/program"
	"vaultlink/sidecar/control"
	"vaultlink/sidecar/ide"
	"vaultlink/sidecar/settings"
	"vaultlink/sidecar/sidecartest"
	"vaultlink/sidecar/sidecartest/live"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// setUp gives a machine with an agent on PATH and one enabled vault.
func setUp(t *testing.T, notes map[string]string) (home, root string) {
	t.Helper()
	home, root = sidecartest.Home(t), sidecartest.Vault(t, notes)
	for _, name := range []string{"vaultlink", "claude", "claude.exe"} {
		must(t, os.WriteFile(filepath.Join(home, name), []byte("#!/bin/sh\n: >\"$HOME/ran\"\n"), 0o755))
	}
	t.Setenv("PATH", home)
	t.Setenv("DBUS_SESSION_BUS_ADDRESS", "unix:path="+filepath.Join(home, "no-bus"))
	self := program.Self
	program.Self = func() (string, error) { return filepath.Join(home, "vaultlink"), nil }
	t.Cleanup(func() { program.Self = self })
	_, err := installer.Enable(root)
	must(t, err)
	return home, root
}

func wantReport(t *testing.T, ok bool, parts ...string) string {
	t.Helper()
	report := Run(t.Context())
	if report.OK() != ok {
		t.Errorf("OK is %v in:\n%s", !ok, report)
	}
	for _, part := range parts {
		if !strings.Contains(report.String(), part) {
			t.Errorf("no %q in:\n%s", part, report)
		}
	}
	return report.String()
}

// feignSidecar publishes a status, and answers for Obsidian with these links.
func feignSidecar(t *testing.T, status control.Status, links resolvedLinks) (port int) {
	t.Helper()
	ops := control.NewMux(slog.New(slog.DiscardHandler))
	control.Handle(ops, "obsidian-links", func(context.Context, struct{}) (resolvedLinks, error) { return links, nil })
	server := httptest.NewServer(ops)
	t.Cleanup(server.Close)
	claim, err := control.ClaimVault(status.Path)
	must(t, err)
	t.Cleanup(claim.Release)
	status.Port = server.Listener.Addr().(*net.TCPAddr).Port
	must(t, claim.Publish(status, "token"))
	return status.Port
}

func TestAWorkingSetUpPassesAndRunsNoAgent(t *testing.T) {
	home, root := setUp(t, nil)
	sidecar := live.Start(t, root)
	text := wantReport(t, true, "ok    handshake", "ok    agent", "ok    Obsidian plugin: "+assets.Version,
		"ok    Claude Code plugin", "warn  Obsidian: it is not connected", "clipboard: ", "tray host: ", "autostart: ")
	if _, err := os.Stat(filepath.Join(home, "ran")); err == nil || strings.Contains(text, sidecar.Client.Token) {
		t.Error("the agent was run, or the token printed")
	}
}

func TestEachBrokenFileIsNamedWithItsRemedy(t *testing.T) {
	const plugin = ".obsidian/plugins/vaultlink/"
	for _, c := range []struct {
		inHome           bool
		file, text, want string
	}{
		{false, plugin + "manifest.json", `{"version":"0.0.1"}`, "version 0.0.1, but this program is " + assets.Version + "; run `vaultlink enable"},
		{false, plugin + "manifest.json", `{"version":"99.0.0"}`, "upgrade vaultlink"},
		{false, plugin + "manifest.json", ``, "FAIL  Obsidian plugin: it is not in"},
		{false, plugin + "main.js", ``, "are not this program's"},
		{false, ".obsidian/community-plugins.json", `[]`, "it is turned off; turn it on"},
		{false, ".obsidian/community-plugins.json", `[`, "mend or delete it"},
		{true, ".claude/skills/vaultlink/.mcp.json", `{}`, "FAIL  Claude Code plugin"},
		{true, ".vaultlink/settings.json", `{`, "FAIL  settings"},
	} {
		home, folder := setUp(t, nil)
		if c.inHome {
			folder = home
		}
		sidecartest.Write(t, folder, c.file, c.text)
		wantReport(t, false, c.want)
	}
}

func TestWhatIsMissingIsNamedWithItsRemedy(t *testing.T) {
	_, root := setUp(t, nil)
	t.Setenv("PATH", root)
	wantReport(t, false, "FAIL  sidecar: it is not running; start `vaultlink`", "FAIL  agent: none of claude")
	must(t, os.RemoveAll(root))
	wantReport(t, false, "FAIL  vault: it cannot be read", "if it has moved")
	_, err := installer.Disable(root)
	must(t, err)
	wantReport(t, false, "none is enabled")
}

func TestPartsOfAnotherVersionAndALockThatLeadsNowhereFail(t *testing.T) {
	home, root := setUp(t, nil)
	port := feignSidecar(t, control.Status{Path: root, Version: "0.0.2"}, nil)
	tray, err := control.TrayLock()
	must(t, err)
	defer tray.Close()
	sidecartest.Write(t, control.RunDir(), "tray.report", `{"version":"0.0.3"}`)
	wantReport(t, false, "FAIL  sidecar: it is version 0.0.2", "FAIL  tray: it is version 0.0.3", "FAIL  lock: there is none")

	_, err = ide.NewAdvert(root, "token").Post([]string{filepath.Join(home, ".claude", "ide")}, port)
	must(t, err)
	wantReport(t, false, "FAIL  handshake")
}

func TestOnlyALockThatHoldsTheVaultIsARival(t *testing.T) {
	home, root := setUp(t, nil)
	live.Start(t, root)
	for file, lock := range map[string]ide.Lock{
		"1.lock": {IDEName: "Same", WorkspaceFolders: []string{root}},
		"2.lock": {IDEName: "Above", WorkspaceFolders: []string{filepath.Dir(root)}},
		"3.lock": {IDEName: "Sibling", WorkspaceFolders: []string{root + "2"}},
	} {
		data, _ := json.Marshal(lock)
		sidecartest.Write(t, home, ".claude/ide/"+file, string(data))
	}
	if text := wantReport(t, true, `rival lock: "Same"`, `rival lock: "Above"`); strings.Contains(text, "Sibling") {
		t.Error(text)
	}
}

func TestLinksThatDifferFromObsidiansAreListed(t *testing.T) {
	_, root := setUp(t, map[string]string{
		"A.md": "[[B]] [[C]] [[#Top]] [[Twin]] [[Secret]]", "B.md": "[[Café]]", "C.md": "", "Café.md": "[[B]]",
		"x/Twin.md": "", "y/Twin.md": "", "Diary/Secret.md": "[[A]]",
	})
	must(t, settings.UpdateVault(root, func(v *settings.Vault) { v.Private = []string{"Diary/**"} }))
	feignSidecar(t, control.Status{Path: root, Editor: true}, resolvedLinks{
		"A.md": {"A.md": 1, "B.md": 1, "y/Twin.md": 1, "Diary/Secret.md": 1}, "B.md": {"Cafe\u0301.md": 1}, "Cafe\u0301.md": {"B.md": 1},
		"C.md": {"B.md": 1, "Linked/Secret.md": 1}, "Diary/Secret.md": {"B.md": 1},
	})
	text := wantReport(t, false, "differences from Obsidian's: 3;",
		"A.md -> C.md: only in vaultlink", "C.md -> B.md: only in Obsidian", "C.md -> a file that vaultlink does not read")
	if strings.Contains(text, "Secret") {
		t.Errorf("a private note is named in:\n%s", text)
	}
}
