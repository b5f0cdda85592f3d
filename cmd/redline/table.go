package main

import (
	"bufio"
	"io"
	"os"
	"strings"
	"text/tabwriter"
)

// table is text output in which the cells of adjacent rows are aligned in columns.
type table struct{ writer *tabwriter.Writer }

func printTable(addRows func(*table)) {
	buffer := bufio.NewWriter(os.Stdout)
	out := &table{writer: tabwriter.NewWriter(buffer, 0, 0, 2, ' ', 0)}
	addRows(out)
	_ = out.writer.Flush()
	_ = buffer.Flush()
}

// addRow writes one line, without its trailing empty cells.
func (t *table) addRow(cells ...string) {
	for len(cells) > 1 && cells[len(cells)-1] == "" {
		cells = cells[:len(cells)-1]
	}
	separators := strings.NewReplacer("\n", " ", "\t", " ")
	for i, cell := range cells {
		cells[i] = separators.Replace(escapeControls(cell))
	}
	_, _ = io.WriteString(t.writer, strings.Join(cells, "\t")+"\n")
}
