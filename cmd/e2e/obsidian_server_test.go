//go:build e2e

package e2e

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"

	"golang.org/x/sys/unix"
)

const pluginFolder = "../../assets/obsidian-plugin"

var bundleShim = sync.OnceValues(func() ([]byte, error) {
	return exec.Command(pluginFolder+"/node_modules/.bin/esbuild", "--bundle", "--target=es2022", pluginFolder+"/test/page.ts").Output()
})

// servePage serves the plugin's test page for a vault, and gives its address.
func servePage(w *world, root string) string {
	shim, err := bundleShim()
	if err != nil {
		w.t.Fatalf("cannot bundle the test page; run `npm ci` in assets/obsidian-plugin: %v", err)
	}
	mux := http.NewServeMux()
	mux.Handle("/", http.FileServer(http.Dir(pluginFolder)))
	mux.HandleFunc("/page", func(out http.ResponseWriter, r *http.Request) { http.ServeFile(out, r, pluginFolder+"/test/page.html") })
	mux.HandleFunc("/page.js", func(out http.ResponseWriter, _ *http.Request) { _, _ = out.Write(shim) })
	mux.Handle("/relay/{port}/editor", &httputil.ReverseProxy{
		Rewrite: func(r *httputil.ProxyRequest) {
			r.Out.URL.Scheme, r.Out.URL.Host, r.Out.URL.Path = "http", "127.0.0.1:"+r.In.PathValue("port"), "/editor"
			r.Out.Host = r.Out.URL.Host
			r.Out.Header.Set("Origin", "app://obsidian.md")
		},
		ErrorHandler: func(out http.ResponseWriter, _ *http.Request, _ error) { out.WriteHeader(http.StatusBadGateway) },
	})
	mux.HandleFunc("/disk/{op}", func(out http.ResponseWriter, r *http.Request) {
		path := filepath.Clean(r.URL.Query().Get("path"))
		answer, err := "", os.ErrPermission
		if strings.HasPrefix(path+"/", root+"/") || strings.HasPrefix(path, w.home+"/") {
			answer, err = onDisk(r.PathValue("op"), path, r.Body)
		}
		if err != nil {
			http.Error(out, err.Error(), http.StatusNotFound)
			return
		}
		_, _ = io.WriteString(out, answer)
	})
	server := httptest.NewServer(mux)
	w.t.Cleanup(server.Close)
	return server.URL + "/page?" + url.Values{"home": {w.home}, "vault": {root}}.Encode()
}

// onDisk does the page's file work.
func onDisk(op, path string, body io.Reader) (string, error) {
	switch op {
	case "list":
		entries, err := os.ReadDir(path)
		var names []string
		for _, entry := range entries {
			names = append(names, entry.Name())
		}
		return strings.Join(names, "\n"), err
	case "real":
		return filepath.EvalSymlinks(path)
	case "stat":
		var info unix.Stat_t
		err := unix.Stat(path, &info)
		return fmt.Sprint(info.Ino, info.Ctim.Nano()), err
	case "write":
		data, err := io.ReadAll(body)
		if err != nil {
			return "", err
		}
		return "", os.WriteFile(path, data, 0o644)
	}
	data, err := os.ReadFile(path)
	return string(data), err
}
