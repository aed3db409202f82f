package sidecar

import (
	"context"
	"crypto/rand"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"slices"
	"sync"
	"time"

	"vaultlink/sidecar/agents"
	"vaultlink/sidecar/control"
	"vaultlink/sidecar/ide"
	"vaultlink/sidecar/settings"
)

// lastReplies is how long a stopping sidecar waits for the ops under way.
const lastReplies = time.Second

// server puts a Sidecar on a port, and keeps its locks and its run file true.
type server struct {
	*Sidecar
	options Options
	claim   *control.Claim
	token   string
	http    *http.Server

	mu        sync.Mutex
	stopped   bool
	listener  net.Listener
	port      int
	advert    *ide.Advert
	watched   []string
	unwatch   context.CancelFunc
	moved     string // says that the vault's port was taken
	fault     error  // of the port, the locks or their watcher
	published control.Status
	retry     *time.Timer // of publishing
}

func serveOnce(ctx context.Context, root string, claim *control.Claim, log *slog.Logger, options Options) error {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	s, err := newSidecar(ctx, root, log, role{serving: true, live: true, transient: options.Transient})
	if err != nil {
		return err
	}
	defer s.close()
	token := rand.Text()
	v := &server{Sidecar: s, options: options, claim: claim, token: token, advert: ide.NewAdvert(root, token), unwatch: func() {}}
	v.retry = time.AfterFunc(publishRetry, s.statusChanged)
	defer v.retry.Stop()
	v.addOps(stop)

	routes := http.NewServeMux()
	routes.Handle("POST "+control.Prefix, s.ops)
	routes.Handle(editorPath, s.editor)
	routes.Handle("/", s.ide)
	v.http = &http.Server{
		Handler: guard(token, routes), ReadHeaderTimeout: 10 * time.Second, IdleTimeout: time.Minute,
		BaseContext: func(net.Listener) context.Context { return ctx },
		ErrorLog:    slog.NewLogLogger(log.Handler(), slog.LevelWarn),
	}
	defer v.shutDown()
	if err := v.reconcile(); err != nil {
		return err
	}
	go s.selection.Run(ctx)
	v.publishChanges(ctx)
	return context.Cause(ctx)
}

func (v *server) addOps(stop context.CancelCauseFunc) {
	for op, cause := range map[string]error{"stop": errStop, "restart": errRestart} {
		control.Handle(v.ops, op, func(context.Context, struct{}) (struct{}, error) {
			stop(cause)
			return struct{}{}, nil
		})
	}
	control.Handle(v.ops, "status", func(context.Context, struct{}) (control.Status, error) {
		return v.publish(), nil
	})
	control.Handle(v.ops, "reload", func(context.Context, struct{}) (control.Status, error) {
		_ = v.reconcile() // the status has it
		return v.publish(), nil
	})
	control.Handle(v.ops, "launch-line", func(context.Context, struct{}) (map[string]string, error) {
		line, err := agents.LaunchLine(agents.Launch{Root: v.root, Port: v.publish().Port})
		return map[string]string{"line": line}, err
	})
}

// reconcile makes the port and the locks agree with the stored settings.
func (v *server) reconcile() error {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.stopped {
		return nil
	}
	before := v.port
	v.reload()
	if v.fault = v.listen(); v.fault == nil {
		v.fault = v.advertise()
	}
	v.statusChanged()
	if v.fault == nil && v.port != before && v.options.OnListen != nil {
		v.options.OnListen(v.status())
	}
	return v.fault
}

// listen moves to the vault's port, or to a new one if that is taken.
func (v *server) listen() (err error) {
	port := v.settings().Vault(v.root).Port
	if v.listener != nil && (port == v.port || v.options.Transient || v.loaded.Load().damage != nil) {
		return nil //nolint:nilerr // damaged settings keep the port, and the status reports them
	}
	if !v.options.Transient {
		if port, err = control.Port(v.root); err != nil {
			return err
		}
	}
	listener, err := net.Listen("tcp4", control.Address(port))
	if v.moved = ""; err != nil && port != 0 {
		taken := port
		if port, err = control.ReplacePort(v.root, taken); err != nil {
			return err
		}
		v.moved = fmt.Sprintf("Port %d was taken, so the vault moved to port %d. Copy the launch line again.", taken, port)
		if port == v.port {
			return nil
		}
		listener, err = net.Listen("tcp4", control.Address(port))
	}
	if err != nil {
		return fmt.Errorf("cannot listen for agents; choose another port with `vaultlink config port`: %w", err)
	}
	if v.listener != nil {
		v.listener.Close() // connected agents stay
	}
	v.listener, v.port = listener, listener.Addr().(*net.TCPAddr).Port
	v.log.Info("listening", "port", v.port)
	go v.http.Serve(listener) //nolint:errcheck // it ends when the listener closes
	return nil
}

// advertise posts the locks, and watches them and the settings for changes.
func (v *server) advertise() error {
	// The run file comes first, so that a hook of an agent that has found the
	// lock finds the sidecar too.
	if err := v.publishLocked(); err != nil {
		return err
	}
	locks, postErr := v.advert.Post(agents.LockFolders(v.settings()), v.port)
	if paths := append(locks, settings.Path()); !slices.Equal(paths, v.watched) {
		ctx, unwatch := context.WithCancel(v.life)
		recheck := func() { _ = v.reconcile() } // the status has it
		if err := settings.Watch(ctx, recheck, paths...); err != nil {
			unwatch()
			return err
		}
		v.unwatch()
		v.watched, v.unwatch = paths, unwatch
		go recheck() // for a change made before the watch began
	}
	return postErr
}

func (v *server) shutDown() {
	v.mu.Lock()
	v.stopped = true
	v.unwatch()
	v.advert.Withdraw()
	if v.listener != nil {
		v.listener.Close() // Shutdown misses one that Serve has yet to see
	}
	v.mu.Unlock()
	ctx, cancel := context.WithTimeout(context.Background(), lastReplies)
	defer cancel()
	if v.http.Shutdown(ctx) != nil {
		v.http.Close()
	}
}
