package controllers

import (
	"cmp"
	"context"
	"errors"
	"strconv"

	routev1 "github.com/openshift/api/route/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/ansible-mcp/ansible-mcp/api/v1alpha1"
)

// exposure returns the server's address, if it is known yet, and whether clients can reach it there.
func (p *pass) exposure(ctx context.Context) (address string, exposed verdict, err error) {
	s := p.server
	switch kind := s.Spec.Exposure; {
	case kind == v1alpha1.ExposeRoute && s.Cluster.Routes:
		route, routeErr := owned(ctx, p, s.Route().Object.(*routev1.Route))
		service, serviceErr := owned(ctx, p, s.Service())
		address, exposed = judgeRoute(route)
		return address, worst(exposed, serviceCATrouble(service)), errors.Join(routeErr, serviceErr)
	case kind == v1alpha1.ExposeHTTPRoute && s.Cluster.HTTPRoutes:
		route, err := owned(ctx, p, s.HTTPRoute().Object.(*gatewayv1.HTTPRoute))
		return "https://" + string(s.Spec.HTTPRoute.Host), judgeHTTPRoute(route), err
	case kind == v1alpha1.ExposeIngress:
		ingress, err := owned(ctx, p, s.Ingress().Object.(*networkingv1.Ingress))
		return "https://" + string(s.Spec.Ingress.Host), judgeIngress(ingress), err
	case kind == v1alpha1.ExposeService:
		service, err := owned(ctx, p, s.Service())
		address, exposed = p.judgeService(service)
		return address, exposed, err
	default:
		return "", failed(v1alpha1.ReasonAPIMissing, "This cluster has no %s API. Set spec.exposure to one that it has, such as Ingress or Service.", kind), nil
	}
}

func judgeRoute(route *routev1.Route) (address string, exposed verdict) {
	exposed = pending(v1alpha1.ReasonAddressPending, "No router has admitted the Route yet.")
	if route == nil {
		return "", exposed
	}
	for _, ingress := range route.Status.Ingress {
		if route.Spec.Host != "" && ingress.Host != route.Spec.Host {
			continue // this entry is about an earlier host
		}
		for _, condition := range ingress.Conditions {
			switch {
			case condition.Type != routev1.RouteAdmitted:
			case condition.Status == corev1.ConditionTrue:
				return "https://" + ingress.Host, good(v1alpha1.ReasonExposed, "Router %s admitted the Route.", ingress.RouterName)
			case condition.Status == corev1.ConditionFalse:
				exposed = failed(v1alpha1.ReasonRouteNotAdmitted, "Router %s refused the Route (%s): %s", ingress.RouterName, condition.Reason, condition.Message)
			}
		}
	}
	// A refused host may be somebody else's, and clients must not be told to send their tokens there.
	if route.Spec.Host != "" && exposed.status != metav1.ConditionFalse {
		address = "https://" + route.Spec.Host
	}
	return address, exposed
}

// serviceCATrouble tells when OpenShift's service CA has given up on the Service, which it does for good after ten failures.
func serviceCATrouble(service *corev1.Service) verdict {
	const cause, lastAttempt = "service.beta.openshift.io/serving-cert-generation-error", 10
	if service == nil {
		return verdict{}
	}
	if failures, _ := strconv.Atoi(service.Annotations[cause+"-num"]); failures < lastAttempt {
		return verdict{}
	}
	return failed(v1alpha1.ReasonServingCertificateRefused, "OpenShift's service CA has given up on Service %s: %s", service.Name, service.Annotations[cause])
}

func judgeHTTPRoute(route *gatewayv1.HTTPRoute) verdict {
	exposed := pending(v1alpha1.ReasonAddressPending, "No Gateway has accepted the HTTPRoute yet.")
	if route == nil {
		return exposed
	}
	for _, parent := range route.Status.Parents {
		for _, condition := range parent.Conditions {
			accepted := condition.Type == string(gatewayv1.RouteConditionAccepted)
			resolved := condition.Type == string(gatewayv1.RouteConditionResolvedRefs)
			switch {
			case condition.ObservedGeneration != route.Generation:
			case (accepted || resolved) && condition.Status == metav1.ConditionFalse:
				return failed(v1alpha1.ReasonHTTPRouteNotAccepted, "Gateway %s refused the HTTPRoute (%s): %s", parent.ParentRef.Name, condition.Reason, condition.Message)
			case accepted && condition.Status == metav1.ConditionTrue:
				exposed = good(v1alpha1.ReasonExposed, "Gateway %s accepted the HTTPRoute.", parent.ParentRef.Name)
			}
		}
	}
	return exposed
}

func judgeIngress(ingress *networkingv1.Ingress) verdict {
	if ingress == nil || len(ingress.Status.LoadBalancer.Ingress) == 0 {
		return pending(v1alpha1.ReasonAddressPending, "No controller has given the Ingress an address yet.")
	}
	return good(v1alpha1.ReasonExposed, "The Ingress has an address.")
}

func (p *pass) judgeService(service *corev1.Service) (address string, exposed verdict) {
	switch {
	case service != nil && service.Spec.Type != corev1.ServiceTypeLoadBalancer:
		return p.server.ServiceURL(p.server.ServiceHost()), good(v1alpha1.ReasonExposed, "The Service is reachable inside the cluster.")
	case service != nil && len(service.Status.LoadBalancer.Ingress) > 0:
		balancer := service.Status.LoadBalancer.Ingress[0]
		return p.server.ServiceURL(cmp.Or(balancer.Hostname, balancer.IP)), good(v1alpha1.ReasonExposed, "The Service has a load balancer.")
	default:
		return "", pending(v1alpha1.ReasonAddressPending, "The Service has no address yet.")
	}
}
