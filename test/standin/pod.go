package standin

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

const loopback = "127.0.0.1"

// pod is a Pod of one container. If that ends, it is not started again.
type pod struct {
	*node
	template corev1.PodTemplateSpec
	object   *corev1.Pod
	deleted  bool
	mounted  time.Time

	cancel context.CancelFunc
	ended  chan struct{}
	err    error
}

// createPod gives the container free ports, since all pods share the loopback address.
func (n *node) createPod(ctx context.Context, deployment *appsv1.Deployment) (*pod, error) {
	template := deployment.Spec.Template.DeepCopy()
	object := &corev1.Pod{ObjectMeta: template.ObjectMeta, Spec: template.Spec}
	object.Namespace, object.GenerateName = deployment.Namespace, deployment.Name+"-"
	// The API server copies this label into the selectors of the pod's topology spread, and checks those on each update.
	object.Labels[appsv1.DefaultDeploymentUniqueLabelKey] = fmt.Sprint(deployment.Generation)
	object.OwnerReferences = []metav1.OwnerReference{*metav1.NewControllerRef(deployment, appsv1.SchemeGroupVersion.WithKind("Deployment"))}
	container := &object.Spec.Containers[0]
	for i, port := range container.Ports {
		free, err := FreePort()
		if err != nil {
			return nil, err
		}
		container.Ports[i].ContainerPort = free
		for j, arg := range container.Args {
			if flag, listens := strings.CutSuffix(arg, fmt.Sprint("=:", port.ContainerPort)); listens {
				container.Args[j] = fmt.Sprintf("%s=%s:%d", flag, loopback, free)
			}
		}
	}
	return &pod{node: n, template: deployment.Spec.Template, object: object}, n.client.Create(ctx, object)
}

// FreePort returns a port of the loopback address that nothing listens on.
func FreePort() (int32, error) {
	listener, err := net.Listen("tcp", loopback+":0")
	if err != nil {
		return 0, err
	}
	return int32(listener.Addr().(*net.TCPAddr).Port), listener.Close()
}

func (p *pod) folder() string {
	return filepath.Join(p.runtime.Folder, string(p.object.UID))
}

// sync refreshes the mounts when a kubelet would: once a minute, and when the Pod's annotations change.
func (p *pod) sync(ctx context.Context) error {
	object := &corev1.Pod{}
	if err := p.client.Get(ctx, client.ObjectKeyFromObject(p.object), object); err != nil {
		p.deleted = apierrors.IsNotFound(err)
		return client.IgnoreNotFound(err)
	}
	annotated := !equality.Semantic.DeepEqual(object.Annotations, p.object.Annotations)
	p.object = object
	if annotated || time.Since(p.mounted) >= time.Minute {
		if err := p.mountVolumes(ctx); err == nil {
			p.mounted = time.Now()
		} else if !apierrors.IsNotFound(err) {
			return err
		}
	}
	status := p.advance(ctx)
	if equality.Semantic.DeepEqual(status, object.Status) {
		return nil
	}
	// The reply is not kept, since it may hold an annotation that has yet to be acted on.
	unchanged := client.MergeFrom(object.DeepCopy())
	object.Status = status
	return client.IgnoreNotFound(p.client.Status().Patch(ctx, object.DeepCopy(), unchanged))
}

// advance starts the container if it can, and returns the Pod's status.
func (p *pod) advance(ctx context.Context) corev1.PodStatus {
	container := p.object.Spec.Containers[0]
	status := *p.object.Status.DeepCopy()
	state := corev1.ContainerStatus{Name: container.Name, Image: container.Image}
	switch {
	case container.Image != p.runtime.Image:
		state.State.Waiting = &corev1.ContainerStateWaiting{Reason: "ErrImagePull", Message: "the stand-in node has only " + p.runtime.Image}
	case p.mounted.IsZero():
		state.State.Waiting = &corev1.ContainerStateWaiting{Reason: "ContainerCreating"}
	default:
		if p.cancel == nil {
			p.start(container)
		}
		status.Phase, status.PodIP = corev1.PodRunning, loopback
		select {
		case <-p.ended:
			state.State.Terminated = &corev1.ContainerStateTerminated{ExitCode: 2, Reason: "Error", Message: fmt.Sprint(p.err)}
		default:
			state.State.Running = &corev1.ContainerStateRunning{}
			state.Ready = isReady(p.object) || p.passes(ctx, container.ReadinessProbe.HTTPGet)
		}
	}
	status.ContainerStatuses = []corev1.ContainerStatus{state}
	status.Conditions = []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionFalse}}
	if state.Ready {
		status.Conditions[0].Status = corev1.ConditionTrue
	}
	return status
}

func (p *pod) start(spec corev1.Container) {
	container := Container{Pod: p.object.Name}
	for _, arg := range spec.Args {
		for _, mount := range spec.VolumeMounts {
			arg = strings.Replace(arg, "="+mount.MountPath+"/", "="+filepath.Join(p.folder(), mount.Name)+"/", 1)
		}
		container.Args = append(container.Args, arg)
	}
	for _, variable := range spec.Env {
		container.Env = append(container.Env, variable.Name+"="+variable.Value)
	}
	ctx, cancel := context.WithCancel(context.Background())
	p.cancel, p.ended = cancel, make(chan struct{})
	go func() {
		defer close(p.ended)
		p.err = p.runtime.Run(ctx, container)
	}()
}

func (p *pod) stop() {
	if p.cancel != nil {
		p.cancel()
		<-p.ended
	}
	_ = os.RemoveAll(p.folder()) // the owner of Runtime.Folder removes what stays
}

func (p *pod) passes(ctx context.Context, probe *corev1.HTTPGetAction) bool {
	ctx, cancel := context.WithTimeout(ctx, 3*time.Second)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://"+podAddress(p.object, probe.Port.StrVal)+probe.Path, nil)
	if err != nil {
		return false
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return false
	}
	defer response.Body.Close()
	return response.StatusCode == http.StatusOK
}

func podAddress(pod *corev1.Pod, portName string) string {
	for _, port := range pod.Spec.Containers[0].Ports {
		if port.Name == portName {
			return fmt.Sprintf("%s:%d", loopback, port.ContainerPort)
		}
	}
	return ""
}

func isReady(pod *corev1.Pod) bool {
	return slices.ContainsFunc(pod.Status.ContainerStatuses, func(container corev1.ContainerStatus) bool { return container.Ready })
}
