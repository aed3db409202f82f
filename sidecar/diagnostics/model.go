package diagnostics

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"vaultlink/graph/diagnose"
	"vaultlink/sidecar/tools"
	"vaultlink/sidecar/vault"
)

// pageSize is how many findings the model gets from one call.
const pageSize = 100

// forModel answers the model's own call with every problem, the gravest first, a page at a time.
func (s *Service) forModel(ctx context.Context, in arguments) (tools.Result, error) {
	if in.Offset < 0 {
		return tools.Result{}, errors.New("offset cannot be negative; leave it out for the first page")
	}
	path := pathOf(in.URI)
	found, err := s.find(ctx, path, vault.Now, false)
	if err != nil {
		return tools.Result{}, err
	}
	found, totals := gravestFirst(found)
	start := min(in.Offset, len(found))
	end := min(start+pageSize, len(found))
	lines := []string{totals}
	reports := []fileReport{}
	asked, _ := s.config.Vault.Rel(path) // find has vouched for it
	for _, d := range diagnose.Explain(found[start:end]) {
		problem := problemOf(d)
		problem.Path = s.config.Vault.Abs(d.Path)
		lines = append(lines, problem.String())
		uri := scheme + problem.Path
		if norm.NFC.String(d.Path) == asked {
			uri = in.URI
		}
		reports = withEntry(reports, uri, entryOf(d))
	}
	if end < len(found) {
		rest := fmt.Sprintf("Left out: %d of %d. For more, pass offset %d, or the uri of a note or folder.", len(found)-end, len(found), end)
		lines = append(lines, rest)
		reports = withEntry(reports, reports[len(reports)-1].URI, remark(rest))
	}
	if len(reports) == 0 && in.URI != "" {
		reports = append(reports, fileReport{in.URI, []entry{}})
	}
	return tools.Result{Value: reports, Text: strings.Join(lines, "\n")}, nil
}

// gravestFirst orders findings by severity, and says how many there are of each.
func gravestFirst(found []diagnose.Finding) (ordered []diagnose.Finding, totals string) {
	var counts []string
	for _, severity := range diagnose.Severities() {
		before := len(ordered)
		for _, f := range found {
			if f.Code.Severity() == severity {
				ordered = append(ordered, f)
			}
		}
		if len(ordered) > before {
			counts = append(counts, fmt.Sprintf("%d %s", len(ordered)-before, severity))
		}
	}
	if len(counts) == 0 {
		return nil, "No problems."
	}
	return ordered, "Problems: " + strings.Join(counts, ", ") + "."
}

func withEntry(reports []fileReport, uri string, e entry) []fileReport {
	i := slices.IndexFunc(reports, func(r fileReport) bool { return r.URI == uri })
	if i < 0 {
		return append(reports, fileReport{uri, []entry{e}})
	}
	reports[i].Diagnostics = append(reports[i].Diagnostics, e)
	return reports
}
