package v1alpha1

import (
	"encoding/json"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
)

// UnmarshalJSON reads a restriction that is null as empty. No schema can refuse a null, and the usual decoding would
// take it for an omission, which lifts the restriction.
func (s *AnsibleMCPSpec) UnmarshalJSON(data []byte) error {
	type plain AnsibleMCPSpec
	var keys map[string]json.RawMessage
	if err := json.Unmarshal(data, &keys); err != nil {
		return err
	}
	if err := json.Unmarshal(data, (*plain)(s)); err != nil {
		return err
	}
	if keys["toolsets"] != nil && s.Toolsets == nil {
		s.Toolsets = []Toolset{}
	}
	if keys["templateLabels"] != nil && s.TemplateLabels == nil {
		s.TemplateLabels = []string{}
	}
	if keys["allow"] != nil && s.Allow == nil {
		s.Allow = &Allow{}
	}
	return nil
}

// BlankRestrictions returns the keys of the restrictions that were written with no value, as when all their entries
// are commented out. A client-side apply drops such a key, and only its annotation shows it.
func (m *AnsibleMCP) BlankRestrictions() []string {
	var applied AnsibleMCP
	_ = json.Unmarshal([]byte(m.Annotations[corev1.LastAppliedConfigAnnotation]), &applied) // other clients leave none
	blank := map[string]bool{}
	for _, spec := range []AnsibleMCPSpec{applied.Spec, m.Spec} {
		if spec.Toolsets != nil {
			blank["toolsets"] = len(spec.Toolsets) == 0
		}
		if spec.TemplateLabels != nil {
			blank["templateLabels"] = len(spec.TemplateLabels) == 0
		}
		if allow := spec.Allow; allow != nil {
			blank["allow"] = len(allow.Users)+len(allow.Teams)+len(allow.Organizations) == 0
		}
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(blank)), func(key string) bool { return !blank[key] })
}
