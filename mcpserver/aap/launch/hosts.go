package launch

import (
	"context"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/ansible-mcp/ansible-mcp/mcpserver/aap"
	"github.com/ansible-mcp/ansible-mcp/mcpserver/ansible/hostpattern"
	"github.com/ansible-mcp/ansible-mcp/mcpserver/tool"
)

// Inventories adds the steps' inventories to those that the plan has read, and returns them with their enabled hosts.
// It leaves nil for those that the caller may not read: the right to run a template does not include that.
func (p *Plan) Inventories(ctx context.Context, api aap.API, steps []Step) (map[int64]*hostpattern.Inventory, error) {
	unread := slices.DeleteFunc(slices.Clone(steps), func(step Step) bool {
		_, known := p.inventories[step.InventoryID]
		return known
	})
	inventories, err := readInventories(ctx, api, unread, nil)
	if err != nil {
		return nil, err
	}
	maps.Copy(inventories, p.inventories)
	p.inventories = inventories
	return inventories, nil
}

func readInventories(ctx context.Context, api aap.API, steps []Step, query url.Values) (map[int64]*hostpattern.Inventory, error) {
	var ids []int64
	for _, step := range steps {
		if step.InventoryID > 0 && !slices.Contains(ids, step.InventoryID) {
			ids = append(ids, step.InventoryID)
		}
	}
	read := make([]*hostpattern.Inventory, len(ids))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(aap.MaxParallel)
	for i, id := range ids {
		group.Go(func() error {
			script, err := api.Get(ctx, aap.At("inventories", id, "script"), query)
			if err == nil {
				read[i] = hostpattern.FromJSON(script)
			} else if !aap.Unseen(err) {
				return err
			}
			return nil
		})
	}
	err := group.Wait()
	inventories := map[int64]*hostpattern.Inventory{}
	for i, id := range ids {
		inventories[id] = read[i]
	}
	return inventories, err
}

// MistypedExclusion says what is wrong with a limit such as web:!cannary, where Ansible would only warn, and run on the
// hosts that were to be spared. It returns "" if one of the steps' inventories has each excluded name, or may have it.
func MistypedExclusion(ctx context.Context, api aap.API, limit string, steps ...Step) (string, error) {
	if !strings.Contains(limit, "!") {
		return "", nil
	}
	inventories, err := readInventories(ctx, api, steps, url.Values{"all": {"1"}}) // with the disabled hosts
	if err != nil {
		return "", err
	}
	unknown := unknownExclusions(limit, inventories)
	if len(unknown) == 0 {
		return "", nil
	}
	var names []string
	for _, id := range slices.Sorted(maps.Keys(inventories)) {
		names = slices.Concat(names, inventories[id].Groups(), inventories[id].Hosts())
	}
	return fmt.Sprintf("excludes %.200q, which is no group or host%s, so it would spare nothing", unknown[0], tool.DidYouMean(unknown[0], names)), nil
}

// unknownExclusions returns the names that a limit excludes and that surely none of the inventories has.
func unknownExclusions(limit string, inventories map[int64]*hostpattern.Inventory) (unknown []string) {
	for i, id := range slices.Sorted(maps.Keys(inventories)) {
		if inventories[id] == nil {
			return nil
		}
		selection, _ := inventories[id].Match(limit) // a pattern that cannot be judged has no unknown exclusion
		if i == 0 {
			unknown = selection.UnknownExclusions
		}
		unknown = slices.DeleteFunc(slices.Clone(unknown), func(name string) bool { return !slices.Contains(selection.UnknownExclusions, name) })
	}
	return unknown
}

// checkExclusions leaves the template's own limit to its owner.
func (p *Plan) checkExclusions(ctx context.Context, api aap.API) error {
	limit := p.Prompts.Get("limit").Str
	if limit == p.Template.Row.Get("limit").Str || !strings.Contains(limit, "!") {
		return nil
	}
	limited := slices.DeleteFunc(slices.Clone(p.Steps), func(step Step) bool { return step.Limit != limit })
	// The blast radius needs the enabled hosts anyway. The disabled ones matter only for a name that those lack.
	enabled, err := p.Inventories(ctx, api, limited)
	if err != nil || len(unknownExclusions(limit, enabled)) == 0 {
		return err
	}
	problem, err := MistypedExclusion(ctx, api, limit, limited...)
	if problem != "" {
		p.Refuse("limit", Invalid, "%s", problem)
	}
	return err
}
