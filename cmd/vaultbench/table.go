package main

import (
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
)

// printTable gives each row's figure in each mode. A figure that could not be
// taken is NaN, and a row with no baseline has 0.
func printTable(out io.Writer, modes []string, rows []row, figures [][]float64, baselines []float64) {
	fmt.Fprintf(out, "| | %s | Baseline | Ratio | Budget |\n", strings.Join(modes, " | "))
	fmt.Fprintf(out, "|---|%s---|--:|--:|\n", strings.Repeat("--:|", len(modes)))
	for i, r := range rows {
		cells := []string{r.name}
		for _, figure := range figures[i] {
			cells = append(cells, format(figure, " "+r.unit))
		}
		baseline, ratio := "", ""
		if base := baselines[i]; base > 0 {
			baseline, ratio = r.baseline+": "+format(base, " ms"), format(figures[i][0]/base, "x")
		}
		fmt.Fprintf(out, "| %s |\n", strings.Join(append(cells, baseline, ratio, r.budget), " | "))
	}
	fmt.Fprintln(out)
}

// format keeps two or three significant digits, and all before the point.
func format(figure float64, unit string) string {
	if math.IsNaN(figure) {
		return "failed"
	}
	decimals := 0
	for scaled := figure; scaled > 0 && scaled < 10; scaled *= 10 {
		decimals++
	}
	return strconv.FormatFloat(figure, 'f', decimals, 64) + unit
}
