package engine

import (
	"fmt"
	"slices"
	"testing"
	"time"
)

// BenchmarkWaitLatency measures from just before the write that makes an object
// ready until its wait returns. The wait is under way by then.
func BenchmarkWaitLatency(b *testing.B) {
	s := setScene(b)
	var delays []time.Duration
	for b.Loop() {
		o := s.unmarked("ConfigMap", fmt.Sprint("c", len(delays)))
		s.proxy.Reset()
		result := s.startWait(o, s.marked())
		s.awaitWatch()
		start := time.Now()
		s.mark(o)
		s.must(result())
		delays = append(delays, time.Since(start))
	}
	slices.Sort(delays)
	b.ReportMetric(0, "ns/op") // It would include the setting up.
	b.ReportMetric(delays[len(delays)/2].Seconds()*1000, "median-ms")
	b.ReportMetric(delays[len(delays)-1].Seconds()*1000, "worst-ms")
}
