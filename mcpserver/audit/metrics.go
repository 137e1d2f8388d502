package audit

import (
	"context"
	"net/http"
	"strconv"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/ansible-mcp/ansible-mcp/api/v1alpha1"
	"github.com/ansible-mcp/ansible-mcp/mcpserver/tool"
)

const prefix = "ansible_mcp_"

// DurationBuckets are the bounds, in seconds, by which calls' durations are counted.
var DurationBuckets = []float64{.01, .05, .1, .25, .5, 1, 2.5, 10, 30, 120}

// Metrics is the server's Prometheus metrics. No label takes its value from a caller, so their number is bounded.
type Metrics struct {
	registry                  *prometheus.Registry
	calls, refusals, upstream *prometheus.CounterVec
	resultBytes               *prometheus.CounterVec
	duration                  *prometheus.HistogramVec
}

// NewMetrics returns metrics whose gauges follow the server's report.
func NewMetrics(version string, report func() v1alpha1.Report) *Metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	factory := promauto.With(registry)
	counter := func(name, help string, labels ...string) *prometheus.CounterVec {
		return factory.NewCounterVec(prometheus.CounterOpts{Name: prefix + name, Help: help}, labels)
	}
	gauge := func(name, help string, read func(v1alpha1.Report) float64) {
		factory.NewGaugeFunc(prometheus.GaugeOpts{Name: prefix + name, Help: help}, func() float64 { return read(report()) })
	}
	flag := func(name, help string, holds func(v1alpha1.Report) bool) {
		gauge(name, help, func(r v1alpha1.Report) float64 { return map[bool]float64{true: 1}[holds(r)] })
	}

	factory.NewGauge(prometheus.GaugeOpts{
		Name: prefix + "build_info", Help: "Always 1, with the version as a label.", ConstLabels: prometheus.Labels{"version": version},
	}).Set(1)
	flag("enabled", "1 while the MCP endpoints are on.", func(r v1alpha1.Report) bool { return r.Enabled })
	flag("read_write", "1 while the access level is ReadWrite.", func(r v1alpha1.Report) bool { return r.AccessLevel == v1alpha1.ReadWrite })
	flag("settings_valid", "0 while the latest settings, CA bundle, certificate or local token is refused.", func(r v1alpha1.Report) bool { return r.SettingsError == "" })
	flag("aap_up", "0 while AAP does not answer.", func(r v1alpha1.Report) bool { return r.AAP == nil || r.AAP.Reason == v1alpha1.AAPReachable })
	gauge("settings_overridden", "Keys of the config file that a flag or variable overrides.", func(r v1alpha1.Report) float64 { return float64(len(r.Overrides)) })
	gauge("tools", "Tools that are enabled.", func(r v1alpha1.Report) float64 { return float64(r.ToolCount) })

	m := &Metrics{
		registry:    registry,
		calls:       counter("calls_total", "Tool calls, by outcome.", "tool", "outcome"),
		refusals:    counter("refused_requests_total", "Requests refused before they named a known tool.", "decision"),
		upstream:    counter("upstream_requests_total", "Requests to AAP, by the class of their call's deciding status.", "status"),
		resultBytes: counter("result_bytes_total", "Bytes of results given to clients.", "tool"),
		duration: factory.NewHistogramVec(prometheus.HistogramOpts{
			Name: prefix + "call_duration_seconds", Help: "How long allowed calls take.",
			Buckets: DurationBuckets,
		}, []string{"effect"}),
	}
	// Prometheus sees no increase in a series' first value, so those that alerts read start at zero.
	for _, decision := range []Decision{Denied, Invalid, Unauthenticated, Limited, Unavailable} {
		m.refusals.WithLabelValues(string(decision))
	}
	for _, status := range []string{"2xx", "4xx", "5xx"} {
		m.upstream.WithLabelValues(status)
	}
	for _, effect := range []tool.Effect{tool.Read, tool.Write, tool.Destructive} {
		m.duration.WithLabelValues(string(effect))
	}
	return m
}

// Record is a Recorder.
func (m *Metrics) Record(_ context.Context, e *Event) {
	if e.Tool == "" {
		m.refusals.WithLabelValues(string(e.Decision)).Inc()
		return
	}
	m.calls.WithLabelValues(e.Tool, e.Outcome()).Inc()
	if e.Decision == Allowed {
		m.resultBytes.WithLabelValues(e.Tool).Add(float64(e.ResultSize))
		m.duration.WithLabelValues(string(e.Effect)).Observe(time.Since(e.Start).Seconds())
	}
	if e.Upstream.Requests > 0 {
		m.upstream.WithLabelValues(strconv.Itoa(e.Upstream.Status/100) + "xx").Add(float64(e.Upstream.Requests))
	}
}

// Handler serves the metrics.
func (m *Metrics) Handler() http.Handler {
	return promhttp.HandlerFor(m.registry, promhttp.HandlerOpts{})
}
