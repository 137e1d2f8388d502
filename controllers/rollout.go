package controllers

import (
	"context"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ansible-mcp/ansible-mcp/api/v1alpha1"
	"github.com/ansible-mcp/ansible-mcp/controllers/resources"
)

// judgeRollout says whether every pod runs the Deployment's current template, and if not, why.
func (p *pass) judgeRollout(ctx context.Context, deployment *appsv1.Deployment, pods []corev1.Pod) (verdict, error) {
	if deployment == nil {
		return pending(v1alpha1.ReasonRollingOut, "The Deployment does not exist yet."), nil
	}
	wanted, status := *deployment.Spec.Replicas, deployment.Status
	if wanted == 0 {
		return failed(v1alpha1.ReasonScaledToZero, "spec.replicas is 0."), nil
	}
	current := status.ObservedGeneration >= deployment.Generation
	if current && status.Replicas == wanted && status.UpdatedReplicas == wanted && status.AvailableReplicas == wanted {
		return good(v1alpha1.ReasonRolledOut, "%d of %[1]d pods are up to date and available.", wanted), nil
	}

	verdicts := []verdict{pending(v1alpha1.ReasonRollingOut, "Waiting for the Deployment to have %d up-to-date, available pods.", wanted)}
	if current {
		for _, pod := range pods {
			// A broken pod lingers until its successor is available, and its fault may be the one just mended.
			if pod.Annotations[resources.InputsAnnotation] == deployment.Spec.Template.Annotations[resources.InputsAnnotation] {
				verdicts = append(verdicts, podTrouble(&pod))
			}
		}
		verdicts = append(verdicts, deploymentTrouble(deployment))
	}
	if name := p.server.ServiceCASecretName(); name != "" && len(pods) > 0 && status.AvailableReplicas < wanted {
		err := p.live.Get(ctx, client.ObjectKey{Namespace: p.server.Namespace, Name: name}, &corev1.Secret{})
		if apierrors.IsNotFound(err) {
			verdicts[0] = pending(v1alpha1.ReasonServingCertificatePending, "OpenShift's service CA has not issued Secret %s yet.", name)
		} else if err != nil {
			return verdict{}, err
		}
	}
	return worst(verdicts...), nil
}

func deploymentTrouble(deployment *appsv1.Deployment) (trouble verdict) {
	for _, condition := range deployment.Status.Conditions {
		switch {
		case condition.Type == appsv1.DeploymentReplicaFailure && condition.Status == corev1.ConditionTrue:
			return failed(v1alpha1.ReasonPodsRefused, "%s", condition.Message)
		case condition.Type == appsv1.DeploymentProgressing && condition.Status == corev1.ConditionFalse:
			trouble = failed(v1alpha1.ReasonRolloutStalled, "%s", condition.Message)
		}
	}
	return trouble
}

func podTrouble(pod *corev1.Pod) verdict {
	if pod.DeletionTimestamp != nil {
		return verdict{}
	}
	for _, condition := range pod.Status.Conditions {
		if condition.Type == corev1.PodScheduled && condition.Reason == corev1.PodReasonUnschedulable {
			return failed(v1alpha1.ReasonUnschedulable, "Pod %s has no node: %s", pod.Name, condition.Message)
		}
	}
	for _, container := range slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses) {
		if trouble := containerTrouble(pod.Name, container); trouble != (verdict{}) {
			return trouble
		}
	}
	return verdict{}
}

func containerTrouble(pod string, container corev1.ContainerStatus) verdict {
	notStarted := func(cause string) verdict {
		return failed(v1alpha1.ReasonContainerNotStarted, "Pod %s cannot start container %s: %s", pod, container.Name, cause)
	}
	ended := container.State.Terminated
	if waiting := container.State.Waiting; waiting != nil {
		switch waiting.Reason {
		case "ErrImagePull", "ImagePullBackOff", "ErrImageNeverPull", "InvalidImageName", "ImageInspectError", "RegistryUnavailable", "SignatureValidationFailed":
			return failed(v1alpha1.ReasonImageNotPulled, "Pod %s cannot pull %s: %s", pod, container.Image, waiting.Message)
		case "CreateContainerConfigError", "CreateContainerError", "RunContainerError":
			return notStarted(waiting.Message)
		case "CrashLoopBackOff":
			ended = container.LastTerminationState.Terminated
		}
	}
	if ended == nil || ended.ExitCode == 0 {
		return verdict{}
	}
	// containerd tells of a program that it could not start as of one that has ended. It has no log.
	if ended.Reason == "StartError" {
		return notStarted(ended.Message)
	}
	return failed(v1alpha1.ReasonCrashing, "Container %s of pod %s ended with code %d (%s). %s",
		container.Name, pod, ended.ExitCode, ended.Reason, lastError(ended.Message))
}

// lastError keeps the error with which the server ends, and leaves out its log, which not every reader of the resource may read.
func lastError(log string) string {
	if start := strings.LastIndex("\n"+log, "\nError: "); start >= 0 {
		return log[start:]
	}
	return "See its log."
}
