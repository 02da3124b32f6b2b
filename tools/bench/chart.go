package main

import (
	"fmt"
	"os"
	"strings"
)

// The chart's measures, in pixels.
const (
	chartWidth = 760
	barStart   = 250
	barFull    = 400 // The incumbent's time.
	firstRow   = 63
	rowHeight  = 20
	groupGap   = 8
)

// chart draws Hawser's time and the floor as shares of the incumbent's time.
type chart struct {
	rows   strings.Builder
	height int
}

// add draws the steps of a workload that all three took.
func (c *chart) add(w workload, steps []step, r results) {
	title := w.String()
	for _, s := range steps {
		ours, ranOurs := r.median(subject, s.name)
		theirs, ranTheirs := r.median(incumbent, s.name)
		least, ranLeast := r.median(floor, s.name)
		if !ranOurs || !ranTheirs || !ranLeast {
			continue
		}
		y := firstRow + c.height
		share := func(m measurement) float64 { return m.wall.Seconds() / theirs.wall.Seconds() }
		fmt.Fprintf(&c.rows, `<text x="10" y="%[1]d" font-weight="bold">%[2]s</text><text x="%[3]d" y="%[1]d" text-anchor="end">%[4]s</text>`, y+12, title, barStart-8, s.name)
		fmt.Fprintf(&c.rows, `<g transform="translate(%d %d)"><path d="M0 0h%.0f" class="ours"/><path d="M0 0h%.0f" class="floor"/></g>`,
			barStart, y+8, barFull*share(ours), barFull*share(least))
		fmt.Fprintf(&c.rows, `<text x="%.0f" y="%d">%.0f%%</text>`+"\n", barStart+5+barFull*share(ours), y+12, 100*share(ours))
		title, c.height = "", c.height+rowHeight
	}
	if title == "" {
		c.height += groupGap
	}
}

const chartOutline = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %[1]d %[2]d" font-family="sans-serif" font-size="13">
<style>.ours { stroke: #1f6feb; stroke-width: 15 } .floor { stroke: #9aa5b1; stroke-width: 15 }</style>
<rect width="100%%" height="100%%" fill="#fff"/>
<text x="10" y="22" font-weight="bold">Wall time, as a share of that of hashicorp/kubernetes</text>
<g transform="translate(%[3]d 45)"><path d="M0 -5h12" class="floor"/><text x="17">The floor</text><path d="M100 -5h12" class="ours"/><text x="117">Hawser</text></g>
<path d="M%[4]d 52V%[2]d" stroke="#333" stroke-dasharray="4"/><text x="%[4]d" y="45" text-anchor="middle">100%%</text>
%[5]s</svg>
`

func (c *chart) save(file string) error {
	return os.WriteFile(file, fmt.Appendf(nil, chartOutline, chartWidth, firstRow+c.height, barStart, barStart+barFull, c.rows.String()), 0o644)
}
