package sidecar_test

import (
	"net"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"vaultlink/sidecar"
	"vaultlink/sidecar/control"
	"vaultlink/sidecar/ide"
	"vaultlink/sidecar/settings"
	"vaultlink/sidecar/sidecartest"
	"vaultlink/sidecar/sidecartest/live"
)

func lockFolder(agent string) string {
	return filepath.Join(filepath.Dir(settings.Dir()), agent, "ide")
}

func onlyLock(t *testing.T, agent string) ide.Lock {
	t.Helper()
	locks := ide.Locks(lockFolder(agent))
	if len(locks) != 1 {
		t.Fatalf("the locks are %+v", locks)
	}
	return locks[0]
}

func TestTheLockLeadsToTheSidecarAndGoesWithIt(t *testing.T) {
	s := start(t)
	lock := onlyLock(t, ".claude")
	if lock.PID != os.Getpid() || lock.Transport != "ws" || lock.IDEName != "Obsidian (vault)" || lock.WorkspaceFolders[0] != s.Root {
		t.Errorf("the lock is %+v", lock)
	}
	for path, want := range map[string]os.FileMode{lock.File: 0o600, filepath.Dir(lock.File): 0o700, settings.Dir(): 0o700} {
		if info, _ := os.Stat(path); runtime.GOOS != "windows" && info.Mode().Perm() != want {
			t.Errorf("%s has mode %v", path, info.Mode())
		}
	}
	if err := ide.Handshake(t.Context(), lock.Port, lock.AuthToken); err != nil {
		t.Error(err)
	}
	if _, err := os.Stat(filepath.Dir(lockFolder(".vcoder"))); err == nil {
		t.Error("a folder was made for an agent that is not there")
	}

	s.Stop()
	if left, _ := os.ReadDir(lockFolder(".claude")); len(left) != 0 {
		t.Errorf("left behind: %v", left)
	}
	live.Start(t, s.Root)
	if again := onlyLock(t, ".claude"); again.Port != lock.Port || again.AuthToken == lock.AuthToken {
		t.Errorf("want the same port and a new token: %+v, then %+v", lock, again)
	}
}

func TestVcoderGetsItsOwnLockAndTheSameProtocol(t *testing.T) {
	home := sidecartest.Home(t)
	sidecartest.Write(t, home, ".vcoder/config", "")
	s := live.Start(t, sidecartest.Vault(t, planVault))
	lock := onlyLock(t, ".vcoder")
	selectLines(t, s, "Plan.md", 4, 4)
	agent := live.Connect(t, &control.Client{Status: control.Status{Port: lock.Port}, Token: lock.AuthToken}, "vcoder")
	wantText(t, nextSelection(t, agent).Text, []string{"The river floods."})

	chosen := filepath.Join(home, "chosen")
	s.Do(t, "set", map[string]string{"name": "vcoder-lock-folder", "value": chosen}, nil)
	sidecartest.Await(t, "the lock to move", func() bool {
		return len(ide.Locks(chosen)) == 1 && len(ide.Locks(lockFolder(".vcoder"))) == 0
	})
}

func TestADeletedLockReturns(t *testing.T) {
	start(t)
	for _, doomed := range []string{onlyLock(t, ".claude").File, filepath.Dir(lockFolder(".claude"))} {
		_ = os.RemoveAll(doomed) // fails if the lock is back already
		sidecartest.Await(t, "the lock", func() bool { return len(ide.Locks(lockFolder(".claude"))) == 1 })
	}
}

func TestOnlyOurStaleLocksAreSwept(t *testing.T) {
	sidecartest.Home(t)
	pid := strconv.Itoa(os.Getpid()) // alive, as a reused pid is
	sidecartest.Write(t, lockFolder(".claude"), "1001.lock", `{"pid":`+pid+`,"vaultlinkVault":"/gone"}`)
	sidecartest.Write(t, lockFolder(".claude"), "1002.lock", `{"pid":999999999,"ideName":"Obsidian (other plugin)"}`)
	sidecartest.Write(t, lockFolder(".claude"), "1003.lock", `{"pid":`)
	s := live.Start(t, sidecartest.Vault(t, nil))
	ide.SweepLocks([]string{lockFolder(".claude")})
	for port, want := range map[int]bool{1001: false, 1002: true, 1003: true, s.Client.Status.Port: true} {
		if _, err := os.Stat(filepath.Join(lockFolder(".claude"), strconv.Itoa(port)+".lock")); (err == nil) != want {
			t.Errorf("the lock of port %d: %v", port, err)
		}
	}
}

func TestASecondServeFailsClearly(t *testing.T) {
	s := start(t)
	if err := sidecar.Serve(t.Context(), s.Root, sidecar.Options{}); err == nil || !strings.Contains(err.Error(), "already being served") {
		t.Errorf("got %v", err)
	}
	onlyLock(t, ".claude")
}

func TestATakenPortMovesTheVaultAndSaysSo(t *testing.T) {
	s := start(t)
	port := s.Client.Status.Port
	s.Stop()
	rival, err := net.Listen("tcp4", control.Address(port))
	if err != nil {
		t.Fatal(err)
	}
	defer rival.Close()
	status := live.Start(t, s.Root).Status(t)
	if stored, _ := control.Port(s.Root); status.Port == port || status.Port != stored || onlyLock(t, ".claude").Port != stored {
		t.Errorf("was on %d, is on %d, and stored %d", port, status.Port, stored)
	}
	wantText(t, strings.Join(status.Notices, "\n"), []string{"was taken"})
}

func TestAChosenPortAppliesLiveAndKeepsTheAgents(t *testing.T) {
	s := start(t)
	agent := s.Agent(t)
	port, err := control.ReplacePort(s.Root, s.Client.Status.Port)
	if err != nil {
		t.Fatal(err)
	}
	sidecartest.Await(t, "the new port", func() bool {
		locks := ide.Locks(lockFolder(".claude"))
		return len(locks) == 1 && locks[0].Port == port
	})
	if err := ide.Handshake(t.Context(), port, s.Client.Token); err != nil {
		t.Error(err)
	}
	agent.Ask("getWorkspaceFolders", nil, &struct{}{})
}

func TestRestartGivesANewTokenOnTheSamePort(t *testing.T) {
	s := start(t)
	agent := s.Agent(t)
	s.Do(t, "restart", nil, nil)
	<-agent.Ended()
	sidecartest.Await(t, "a new token", func() bool {
		client, err := control.Find(s.Root)
		return err == nil && client.Token != s.Client.Token && client.Status.Port == s.Client.Status.Port
	})
}

func TestTheRunFileCountsNotesAndAgents(t *testing.T) {
	s := start(t)
	published := func(agents int) func() bool {
		return func() bool {
			client, err := control.Find(s.Root)
			return err == nil && client.Status.State == "ready" && client.Status.Notes == len(planVault) && client.Status.Agents == agents
		}
	}
	agent := s.Agent(t)
	sidecartest.Await(t, "one agent", published(1))
	agent.Close()
	sidecartest.Await(t, "no agent", published(0))
}

func TestEveryEndpointRefusesStrangers(t *testing.T) {
	s := start(t)
	token := s.Client.Token
	status := func(path, host string, header http.Header) int {
		method := http.MethodGet
		if strings.HasPrefix(path, control.Prefix) {
			method = http.MethodPost
		}
		request, _ := http.NewRequestWithContext(t.Context(), method, "http://"+control.Address(s.Client.Status.Port)+path, nil)
		request.Host, request.Header = host, header
		for name, value := range map[string]string{"Connection": "Upgrade", "Upgrade": "websocket", "Sec-WebSocket-Version": "13", "Sec-WebSocket-Key": "dGhlIHNhbXBsZSBub25jZQ=="} {
			request.Header.Set(name, value)
		}
		response, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(request)
		if err != nil {
			t.Fatal(err)
		}
		response.Body.Close()
		return response.StatusCode
	}
	for path, admitted := range map[string]int{"/": 101, "/editor": 101, "/control/status": 200} {
		for _, c := range []struct {
			name, host string
			header     http.Header
			want       int
		}{
			{"the token", "", http.Header{control.TokenHeader: {token}}, admitted},
			{"no token", "", http.Header{}, 401},
			{"a wrong token", "", http.Header{control.TokenHeader: {token[1:]}}, 401},
			{"a web page", "", http.Header{control.TokenHeader: {token}, "Origin": {"https://example.com"}}, 403},
			{"a local page", "", http.Header{control.TokenHeader: {token}, "Origin": {"http://" + control.Address(s.Client.Status.Port)}}, 403},
			{"a sandboxed page", "", http.Header{control.TokenHeader: {token}, "Origin": {"null"}}, 403},
			{"a foreign Host", "example.com:80", http.Header{control.TokenHeader: {token}}, 403},
		} {
			if got := status(path, c.host, c.header); got != c.want {
				t.Errorf("%s with %s gave %d, want %d", path, c.name, got, c.want)
			}
		}
	}
	obsidian := http.Header{"Origin": {"app://obsidian.md"}, "Sec-Websocket-Protocol": {"vaultlink, token." + token}}
	if editor, agent := status("/editor", "", obsidian), status("/", "", obsidian); editor != 101 || agent != 403 {
		t.Errorf("Obsidian got %d as the editor and %d as an agent", editor, agent)
	}
}

func TestTheLogHoldsNoNoteTextOrToken(t *testing.T) {
	s := start(t)
	agent := s.Agent(t)
	selectLines(t, s, "Plan.md", 3, 5)
	nextSelection(t, agent)
	s.Stop()
	log, err := os.ReadFile(filepath.Join(settings.LogDir(), settings.VaultID(s.Root)+".log"))
	if err != nil {
		t.Fatal(err)
	}
	wantText(t, string(log), []string{"listening"}, s.Client.Token, "Timber", "Budget")
}

func TestAHandleAnswersWithOrWithoutASidecar(t *testing.T) {
	sidecartest.Home(t)
	root := sidecartest.Vault(t, planVault)
	handle := sidecar.Attach(root)
	defer handle.Close()
	block := func() string {
		var out sidecar.Context
		if err := handle.Call(t.Context(), "context", sidecar.Passage{Path: "Plan.md"}, &out); err != nil {
			t.Fatal(err)
		}
		return out.Block
	}
	alone := block()
	wantText(t, alone, []string{"Timber is dear."}, "SECRET")
	if _, err := os.Stat(settings.Path()); err == nil {
		t.Error("a question changed the settings")
	}
	s := live.Start(t, root)
	if served := block(); served != alone {
		t.Errorf("the sidecar gave\n%s\nand the files\n%s", served, alone)
	}
	s.Configure(t, func(v *settings.Vault) { v.Private = []string{"Budget.md"} })
	s.Stop()
	wantText(t, block(), []string{"The river floods."}, "Timber")
}
