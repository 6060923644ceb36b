package main

import (
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/coracle-k8s/coracle/test/internal/launch"
)

// column is one server's results by workload. The reference's comes first.
type column struct {
	name    string
	target  launch.Target
	results map[string]result
}

// row is one figure of a workload: its own, or the server's CPU per operation.
type row struct {
	name, unit, workload string
	cpu                  bool
}

func rowsOf(selected []benchmark) []row {
	var own, cpu []row
	for _, b := range selected {
		r := row{b.name, b.unit, b.name, false}
		own = append(own, r)
		if r.isRate() {
			cpu = append(cpu, row{b.name + "/cpu", "µs each", b.name, true})
		}
	}
	return append(own, cpu...)
}

func (r row) isRate() bool { return strings.HasSuffix(r.unit, "/s") }

// value is NaN for a workload that failed.
func (r row) value(c column) float64 {
	switch res := c.results[r.workload]; {
	case res.failed:
		return math.NaN()
	case r.cpu:
		return res.serverCPU
	default:
		return res.value
	}
}

// ratio is how many times better Coracle is.
func (r row) ratio(columns []column) float64 {
	reference, coracle := r.value(columns[0]), r.value(columns[1])
	if r.isRate() {
		return coracle / reference
	}
	return reference / coracle
}

func parseFloors(list string, rows []row) (map[string]float64, error) {
	floors := map[string]float64{}
	for item := range strings.FieldsFuncSeq(list, func(r rune) bool { return r == ',' }) {
		name, ratio, _ := strings.Cut(item, "=")
		floor, err := strconv.ParseFloat(ratio, 64)
		if err != nil || !slices.ContainsFunc(rows, func(r row) bool { return r.name == name }) {
			return nil, fmt.Errorf("-min: %q is not NAME=RATIO for a selected workload", item)
		}
		floors[name] = floor
	}
	return floors, nil
}

// printTable ends each rate with the load generator's share of the CPU used:
// the higher that is, the more the rate understates the server.
func printTable(rows []row, columns []column) {
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', tabwriter.AlignRight)
	defer table.Flush()
	line := func(name string, cells []string) {
		fmt.Fprintf(table, "%-22s\t%s\t\n", name, strings.Join(cells, "\t"))
	}
	header := []string{"unit"}
	for _, c := range columns {
		header = append(header, c.name)
	}
	if len(columns) == 2 {
		header = append(header, "ratio")
	}
	line("workload", append(header, "client CPU"))
	for _, r := range rows {
		cells, shares := []string{r.unit}, []string{}
		for _, c := range columns {
			cells = append(cells, figure(r.value(c)))
			if r.isRate() {
				shares = append(shares, fmt.Sprintf("%2.0f%%", 100*c.results[r.workload].clientShare))
			}
		}
		if len(columns) == 2 {
			cells = append(cells, figure(r.ratio(columns)))
		}
		line(r.name, append(cells, strings.Join(shares, " ")))
	}
}

func figure(v float64) string {
	switch {
	case math.IsNaN(v):
		return "failed"
	case v < 10:
		return fmt.Sprintf("%.2f", v)
	case v < 100:
		return fmt.Sprintf("%.1f", v)
	default:
		return fmt.Sprintf("%.0f", v)
	}
}

// summarise prints the last line, or returns it if a workload failed or missed its floor.
func summarise(rows []row, columns []column, floors map[string]float64) error {
	var workloads, completed, ahead int
	var missed []string
	for _, r := range rows {
		if floor, set := floors[r.name]; set && !(r.ratio(columns) >= floor) {
			missed = append(missed, fmt.Sprintf("%s %s, needs %g", r.name, figure(r.ratio(columns)), floor))
		}
		if r.cpu {
			continue
		}
		workloads++
		if !slices.ContainsFunc(columns, func(c column) bool { return c.results[r.workload].failed }) {
			completed++
		}
		if len(columns) == 2 && r.ratio(columns) > 1 {
			ahead++
		}
	}
	summary := fmt.Sprintf("%d of %d workloads completed", completed, workloads)
	if len(columns) == 2 {
		summary += fmt.Sprintf(", Coracle ahead in %d", ahead)
	}
	if len(floors) > 0 {
		summary += fmt.Sprintf(", %d of %d minimum ratios met", len(floors)-len(missed), len(floors))
	}
	if len(missed) > 0 {
		summary += " (" + strings.Join(missed, "; ") + ")"
	}
	if completed < workloads || len(missed) > 0 {
		return errors.New(summary)
	}
	fmt.Println(summary)
	return nil
}
