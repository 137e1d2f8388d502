package selfservice_test

import (
	"fmt"
	"testing"

	. "github.com/onsi/gomega"
)

func TestARelaunchIsRefusedWhereANodeWouldDropItsValues(t *testing.T) {
	for name, c := range map[string]struct{ collection, template, edit, cause string }{
		"limit":      {"job_templates", "Patch Linux", `{"ask_limit_on_launch":false}`, `limit would be ignored by the node "Inner / Patch Linux"`},
		"check mode": {"job_templates", "Patch Linux", `{"ask_job_type_on_launch":false}`, `job_type is set in the workflow for the node "Inner / Patch Linux"`},
		"variable":   {"workflow_job_templates", "Inner", `{"ask_variables_on_launch":false}`, `dry would be ignored by the nested workflow "Inner"`},
	} {
		t.Run(name, func(t *testing.T) {
			const prompts = `"ask_limit_on_launch":true,"ask_variables_on_launch":true`
			s := connect(t)
			s.edit("job_templates", "Patch Linux", `{"ask_job_type_on_launch":true}`)
			inner := s.addWorkflow(`"name":"Inner",`+prompts, map[int]string{s.ID("job_templates", "Patch Linux"): `,"job_type":"check"`})
			outer := s.addWorkflow(`"name":"Outer",`+prompts, map[int]string{inner: ""})
			id := s.OK("launch_job", `{"form":"Outer","values":{"limit":"canary","extra_vars":{"dry":true}},"wait":true}`).Get("id").Int()
			s.OK("relaunch_job", `{"id":%d,"wait":true}`, id)

			s.edit(c.collection, c.template, c.edit)
			s.ClearRequests()
			s.Expect(s.Refused("relaunch_job", `{"id":%d}`, id)).To(ContainSubstring(c.cause))
			s.Expect(s.Refused("workflow_jobs_relaunch_create", `{"id":%d}`, id)).To(ContainSubstring(c.cause))
			s.Send(fmt.Sprint("DELETE workflow_job_templates/", outer), "")
			s.Expect(s.Refused("relaunch_job", `{"id":%d}`, id)).To(ContainSubstring(c.cause))
			s.Expect(s.Requests()).NotTo(ContainElement(HaveField("Path", HaveSuffix("/relaunch/"))))
		})
	}
}

func TestAWorkflowsOwnValuesNeedNotReachItsNodesInARelaunch(t *testing.T) {
	s := connect(t)
	inner := s.addWorkflow(`"name":"Inner"`, map[int]string{s.ID("job_templates", "Hello World"): ""})
	outer := s.addWorkflow(`"name":"Outer","limit":"canary","extra_vars":"region: eu","ask_variables_on_launch":true,"survey_enabled":true`, map[int]string{inner: ""})
	s.Send(fmt.Sprintf("POST workflow_job_templates/%d/survey_spec", outer), `{"name":"","description":"","spec":[
		{"variable":"size","question_name":"Size","type":"integer","required":false,"default":2},
		{"variable":"ticket","question_name":"Ticket","type":"text","required":true}]}`)
	id := s.OK("launch_job", `{"form":"Outer","values":{"ticket":"7"},"wait":true}`).Get("id").Int()
	s.Expect(s.OK("relaunch_job", `{"id":%d}`, id).Get("id").Int()).To(BeNumerically(">", id))
}

func TestARelaunchIsRefusedWhereSlicesWouldDropItsLimit(t *testing.T) {
	s := connect(t)
	s.edit("job_templates", "Sliced Ping", `{"ask_limit_on_launch":true}`)
	id := s.OK("launch_job", `{"form":"Sliced Ping","values":{"limit":"staging_db"},"wait":true}`).Get("id").Int()
	s.OK("relaunch_job", `{"id":%d}`, id)
	s.edit("job_templates", "Sliced Ping", `{"ask_limit_on_launch":false}`)
	s.Expect(s.Refused("relaunch_job", `{"id":%d}`, id)).To(ContainSubstring(`limit "" in place of "staging_db"`))
}
