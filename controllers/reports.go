package controllers

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ansible-mcp/ansible-mcp/api/v1alpha1"
	"github.com/ansible-mcp/ansible-mcp/controllers/resources"
)

const (
	reportTimeout  = 3 * time.Second
	maxReportBytes = 64 << 10
	// refreshAnnotation changes on a pod to make the kubelet refresh its mounts now, and not within a minute or two.
	refreshAnnotation = "mcp.ansible.com/refresh"
)

// answer is what a pod that takes requests says of itself, or why it said nothing.
type answer struct {
	pod *corev1.Pod
	v1alpha1.Report
	err error
}

// newReportClient goes to the pod and nowhere else: through no proxy, and after no redirect.
func newReportClient() *http.Client {
	return &http.Client{
		Timeout:       reportTimeout,
		Transport:     &http.Transport{DisableKeepAlives: true},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
}

func (p *pass) listPods(ctx context.Context) ([]corev1.Pod, error) {
	var list corev1.PodList
	// The pods are only read, so they need no copies.
	err := p.client.List(ctx, &list, client.InNamespace(p.server.Namespace), client.MatchingLabels(p.server.Selector()), client.UnsafeDisableDeepCopy)
	pods := slices.DeleteFunc(list.Items, func(pod corev1.Pod) bool {
		return pod.Status.Phase == corev1.PodFailed || pod.Status.Phase == corev1.PodSucceeded
	})
	slices.SortFunc(pods, func(a, b corev1.Pod) int { return strings.Compare(a.Name, b.Name) })
	return pods, err
}

// askPods includes a pod that is shutting down for as long as it answers, since it still serves open connections.
func (p *pass) askPods(ctx context.Context, pods []corev1.Pod) []answer {
	var answers []answer
	for i := range pods {
		if pod := &pods[i]; pod.Status.PodIP != "" && (isReady(pod) || pod.DeletionTimestamp != nil) {
			answers = append(answers, answer{pod: pod})
		}
	}
	var asking sync.WaitGroup
	for i := range answers {
		asking.Go(func() { answers[i].err = p.ask(ctx, answers[i].pod, &answers[i].Report) })
	}
	asking.Wait()
	return slices.DeleteFunc(answers, func(a answer) bool { return a.err != nil && a.pod.DeletionTimestamp != nil })
}

func isReady(pod *corev1.Pod) bool {
	return slices.ContainsFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool {
		return c.Type == corev1.PodReady && c.Status == corev1.ConditionTrue
	})
}

func (p *pass) ask(ctx context.Context, pod *corev1.Pod, report *v1alpha1.Report) error {
	address, err := metricsAddress(pod)
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://"+address+v1alpha1.ReportPath, nil)
	if err != nil {
		return err
	}
	response, err := p.reports.Do(request)
	if err != nil {
		return steady(err)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("it answered with status %d", response.StatusCode)
	}
	return steady(json.NewDecoder(io.LimitReader(response.Body, maxReportBytes)).Decode(report))
}

// steady drops the local port from a network error. It differs each time, and would have the status rewritten without end.
func steady(err error) error {
	if network, ok := errors.AsType[*net.OpError](err); ok {
		return network.Err
	}
	return err
}

func metricsAddress(pod *corev1.Pod) (string, error) {
	for _, container := range pod.Spec.Containers {
		for _, port := range container.Ports {
			if port.Name == resources.MetricsPortName {
				return net.JoinHostPort(pod.Status.PodIP, strconv.Itoa(int(port.ContainerPort))), nil
			}
		}
	}
	return "", errors.New("it has no metrics port")
}

// refreshPods hurries the pods that have not seen the config file.
// It does so again, once a second at most, for one that stays behind: its kubelet may have had the old ConfigMap the first time.
func (p *pass) refreshPods(ctx context.Context, answers []answer) error {
	mark := p.settingsHash + "-" + strconv.FormatInt(time.Now().Unix(), 10)
	for _, a := range answers {
		last := a.pod.Annotations[refreshAnnotation]
		seen := p.settingsHash == a.SettingsHash || p.settingsHash == a.RejectedHash
		hurried := last == mark || a.err != nil && strings.HasPrefix(last, p.settingsHash)
		if p.settingsHash == "" || seen || hurried || a.pod.DeletionTimestamp != nil {
			continue
		}
		patch := fmt.Appendf(nil, `{"metadata":{"annotations":{%q:%q}}}`, refreshAnnotation, mark)
		if err := p.client.Patch(ctx, a.pod.DeepCopy(), client.RawPatch(types.MergePatchType, patch)); client.IgnoreNotFound(err) != nil {
			return fmt.Errorf("annotate pod %s: %w", a.pod.Name, err)
		}
	}
	return nil
}

func (p *pass) judgeSettings(answers []answer) verdict {
	verdicts := []verdict{good(v1alpha1.ReasonLoaded, "Every pod serves the settings of this generation.")}
	var staying int32
	for _, a := range answers {
		if a.pod.DeletionTimestamp == nil {
			staying++
		}
		switch {
		case a.err != nil:
			verdicts = append(verdicts, pending(v1alpha1.ReasonPodNotAnswering, "Pod %s gives no report on its metrics port: %v", a.pod.Name, a.err))
		case p.settingsHash != "" && a.RejectedHash == p.settingsHash:
			verdicts = append(verdicts, failed(v1alpha1.ReasonSettingsRejected, "Pod %s keeps its earlier settings: %s", a.pod.Name, a.SettingsError))
		case a.RejectedHash == "" && a.SettingsError != "":
			verdicts = append(verdicts, failed(v1alpha1.ReasonFileRejected,
				"Pod %s refuses a mounted file. It withdraws a local token, and keeps the earlier version of any other file: %s", a.pod.Name, a.SettingsError))
		case len(a.Overrides) > 0:
			verdicts = append(verdicts, failed(v1alpha1.ReasonSettingsOverridden, "In pod %s these win over the spec: %s", a.pod.Name, strings.Join(a.Overrides, "; ")))
		case a.SettingsHash != p.settingsHash:
			verdicts = append(verdicts, pending(v1alpha1.ReasonLoading, "Pod %s has not loaded the settings of this generation yet.", a.pod.Name))
		}
	}
	if staying < max(p.server.Replicas(), 1) {
		verdicts = append(verdicts, pending(v1alpha1.ReasonWaitingForPods, "Not every pod is ready to report."))
	}
	return worst(verdicts...)
}

// judgeAAP goes by the pods that have the current settings, since the others may speak of another URL.
func (p *pass) judgeAAP(answers []answer, loaded verdict) verdict {
	if p.server.Spec.AAPURL == "" {
		return verdict{}
	}
	var verdicts []verdict
	for _, a := range answers {
		if a.AAP == nil || a.SettingsHash != p.settingsHash {
			continue
		}
		switch a.AAP.Reason {
		case v1alpha1.AAPReachable:
			verdicts = append(verdicts, good(a.AAP.Reason, "The pods reach %s %s.", a.AAP.Product, a.AAP.Version))
		case v1alpha1.AAPConnecting:
			verdicts = append(verdicts, pending(a.AAP.Reason, "Pod %s is connecting to AAP.", a.pod.Name))
		case v1alpha1.AAPCertificateNotTrusted, v1alpha1.AAPNotRecognized:
			verdicts = append(verdicts, failed(a.AAP.Reason, "Pod %s: %s", a.pod.Name, a.AAP.Message))
		default:
			verdicts = append(verdicts, failed(v1alpha1.AAPUnreachable, "Pod %s: %s", a.pod.Name, a.AAP.Message))
		}
	}
	switch {
	case len(verdicts) > 0:
		return worst(verdicts...)
	case loaded.reason == v1alpha1.ReasonSettingsRejected:
		return pending(loaded.reason, "The pods refuse the settings of this generation, so none reports on its aapURL.")
	case loaded.reason == v1alpha1.ReasonPodNotAnswering:
		return loaded
	default:
		return pending(v1alpha1.ReasonWaitingForPods, "No pod with the current settings has reported yet.")
	}
}
