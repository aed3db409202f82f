package screen

import (
	"context"
	"path/filepath"
	"runtime"
	"sync"
	"sync/atomic"

	"golang.org/x/text/unicode/norm"

	"vaultlink/graph"
	"vaultlink/sidecar/privacy"
	"vaultlink/sidecar/settings"
	"vaultlink/sidecar/vault"
)

// A reading screens by the files themselves. It parses nothing, and so gets
// through several times as many notes as an index could in a hook's time.
type reading struct {
	root  string
	rules *privacy.Rules

	mu     sync.Mutex
	output *output
}

// ByFiles screens as Index.Screen does, with no sidecar. If ctx ends first it
// goes by the files read so far, which are the likeliest, and whole is false.
func ByFiles(ctx context.Context, root string, s settings.Settings, request Request) (texts []string, whole bool) {
	paths, rules := vault.List(ctx, root, s)
	r := &reading{root: root, rules: rules, output: newOutput(root, request)}
	paths = r.likeliestFirst(ctx, paths)
	var next atomic.Int64
	var readers sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		readers.Go(func() {
			for i := next.Add(1) - 1; i < int64(len(paths)) && ctx.Err() == nil; i = next.Add(1) - 1 {
				r.compare(paths[i])
			}
		})
	}
	readers.Wait()
	return r.output.screened(), ctx.Err() == nil
}

// likeliestFirst puts first the files that the output names, then those that
// are private by their path.
func (r *reading) likeliestFirst(ctx context.Context, paths []string) []string {
	var named, ruled, others []string
	for _, path := range paths {
		switch composed := norm.NFC.String(path); {
		case r.output.mayName(composed):
			named = append(named, path)
		case !graph.HasText(path):
		case ctx.Err() == nil && r.rules.Path(composed):
			ruled = append(ruled, path)
		default:
			others = append(others, path)
		}
	}
	return append(append(named, ruled...), others...)
}

func (r *reading) compare(diskPath string) {
	path, text := norm.NFC.String(diskPath), ""
	private := r.rules.Path(path)
	if graph.HasText(path) {
		var err error
		text, err = privacy.ReadRegular(filepath.Join(r.root, diskPath), privacy.MaxNote)
		private = private || err != nil || privacy.Marked(text)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.output.compareName(path, private)
	r.output.compareText(text, private)
}
