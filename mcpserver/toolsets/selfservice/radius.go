package selfservice

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"

	"github.com/ansible-mcp/ansible-mcp/mcpserver/aap"
	"github.com/ansible-mcp/ansible-mcp/mcpserver/aap/launch"
	"github.com/ansible-mcp/ansible-mcp/mcpserver/ansible/hostpattern"
)

const (
	// listedHosts is shared among the steps of a workflow.
	listedHosts = 40
	leastListed = 3
)

// reach is the hosts of one playbook run.
type reach struct {
	Node      string `json:"node,omitempty"`
	Inventory string `json:"inventory,omitempty"`
	Limit     string `json:"limit,omitempty"`
	// Count is nil where the hosts cannot be told, and Note then says why.
	Count     *int     `json:"host_count,omitempty"`
	Hosts     []string `json:"hosts,omitempty"`
	Unmatched []string `json:"terms_matching_nothing,omitempty"`
	Note      string   `json:"note,omitempty"`

	allHosts []string
}

// blastRadius finds the hosts of the plan's steps, and adds a problem for each limit that would leave a step none.
func blastRadius(ctx context.Context, api aap.API, plan *launch.Plan, everyStep bool) ([]*reach, error) {
	steps := slices.DeleteFunc(slices.Clone(plan.Steps), func(step launch.Step) bool { return !everyStep && step.Limit == "" })
	inventories, err := plan.Inventories(ctx, api, steps)
	if err != nil {
		return nil, err
	}
	var radius []*reach
	for _, step := range steps {
		r := &reach{Inventory: step.Inventory, Limit: step.Limit, Note: step.Note}
		if radius = append(radius, r); plan.Template.Kind == launch.Workflow {
			r.Node = step.Name
		}
		switch inventory := inventories[step.InventoryID]; {
		case step.Note != "":
		case step.InventoryID == 0:
			r.Note = "it has no inventory"
		case inventory == nil:
			r.Note = "you may not read this inventory, so its hosts are unknown"
		default:
			r.match(plan, inventory, max(leastListed, listedHosts/len(steps)))
		}
		if r.Count != nil && *r.Count == 0 && step.Limit != "" {
			if err := r.refuseUnlessSynced(ctx, api, plan, step); err != nil {
				return nil, err
			}
		}
	}
	return radius, nil
}

func (r *reach) match(plan *launch.Plan, inventory *hostpattern.Inventory, listed int) {
	selection, err := inventory.Match(r.Limit)
	if err != nil {
		if r.Note = err.Error(); !errors.Is(err, hostpattern.ErrUndecidable) {
			plan.Refuse("limit", launch.Invalid, "is not a pattern that Ansible accepts: %v", err)
		}
		return
	}
	r.allHosts, r.Count = slices.Sorted(slices.Values(selection.Hosts)), new(len(selection.Hosts))
	r.Hosts, r.Unmatched = r.allHosts[:min(*r.Count, listed)], selection.Unmatched[:min(len(selection.Unmatched), listed)]
	if selection.Implicit != "" {
		r.Note = selection.Implicit + " is not in the inventory: it is where the playbook runs"
	}
}

func (r *reach) refuseUnlessSynced(ctx context.Context, api aap.API, plan *launch.Plan, step launch.Step) error {
	sources, _, err := api.List(ctx, aap.Request{
		Path: aap.At("inventories", step.InventoryID, "inventory_sources"), Query: url.Values{"update_on_launch": {"true"}},
	}, 1)
	if len(sources) > 0 || slices.Contains(plan.Synced, step.InventoryID) {
		r.Note = "no host matches now, but the inventory is synced on launch"
		return nil
	}
	where := fmt.Sprintf("the inventory %q", step.Inventory)
	if r.Node != "" {
		where += fmt.Sprintf(" of the node %q", r.Node)
	}
	plan.Refuse("limit", launch.Invalid, "%.200q matches no enabled host in %s", step.Limit, where)
	return err
}
