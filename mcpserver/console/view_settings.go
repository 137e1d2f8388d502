package console

import (
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/ansible-mcp/ansible-mcp/api/v1alpha1"
)

func (p page) settingsView() g.Node {
	title := h.H2(h.ID("settings-title"), h.TabIndex("-1"), g.Text("Settings"))
	if p.Private == nil {
		return g.Group{
			heading(title, h.P(g.Textf("Give %sa local token to see them.", either(p.TokenPage != "", "an AAP token or ", ""))), nil),
			h.Form(h.ID("sign-in"), h.Class("card"),
				h.Label(h.For("token"), bold("Token")),
				h.Div(h.Class("row"),
					h.Input(h.ID("token"), h.Type("password"), h.Required(), h.AutoComplete("off"), h.Aria("describedby", "token-hint")),
					h.Button(h.Class("primary"), g.Text("Show the settings"))),
				h.P(h.ID("token-hint"), g.Text("The page forgets it when you close or reload this tab."))),
		}
	}
	s := p.Private
	return g.Group{
		heading(title, h.P(g.Text("Signed in as "), bold(s.Caller), g.Text(".")), h.Button(h.ID("sign-out"), h.Type("button"), g.Text("Sign out"))),
		g.If(s.Report.SettingsError != "", h.P(h.Class("notice"), g.Text("The latest change to the server's files was refused. Older settings are in force, and an invalid local token is withdrawn. "+
			either(s.Local, s.Report.SettingsError, "The server's log has the reason.")))),
		g.Map(s.Settings.Shadowed, func(shadowed string) g.Node {
			return h.P(h.Class("notice warn"), g.Text(shadowed+", so that key of the config file has no effect."))
		}),
		h.Div(h.Class("columns"),
			card(h.H3(g.Text("Switches")), either(s.CannotSave == nil, s.switchesForm, s.switchesView)()),
			h.Div(g.Iff(s.Report.AAP != nil, s.connectionView), s.othersView())),
	}
}

func facts(entries ...g.Node) g.Node { return h.Dl(h.Class("facts"), g.Group(entries)) }

func fact(name string, value ...g.Node) g.Node { return g.Group{h.Dt(g.Text(name)), h.Dd(value...)} }

func names[T ~string](list []T, without string) g.Node {
	if len(list) == 0 {
		return g.Text(without)
	}
	return g.Map(list, func(name T) g.Node { return g.Group{code(string(name)), g.Text(" ")} })
}

func (s *private) switchesView() g.Node {
	now := s.Settings.Switches()
	return g.Group{
		facts(
			fact("MCP", g.Text(either(now.Enabled, "On", "Off"))),
			fact("Access level", g.Text(string(now.AccessLevel)), g.If(s.AccessOverrider != "", g.Group{g.Text(", set by "), code(s.AccessOverrider)})),
			fact("Template labels", names(now.TemplateLabels, "None: every template is offered")),
		),
		h.P(g.Textf("They cannot be changed here: %v.", s.CannotSave)),
		g.Map(s.Patches, func(p patch) g.Node { return copyable(nil, p.Purpose, g.Text(p.Command)) }),
	}
}

func (s *private) switchesForm() g.Node {
	now, accessNote := s.Settings.Switches(), g.Text("In ReadOnly, no tool that changes anything exists.")
	if s.AccessOverrider != "" {
		accessNote = g.Group{g.Text("Set by "), code(s.AccessOverrider), g.Text(", which wins over the file. Restart the server without it to change this here.")}
	}
	return h.Form(h.ID("switches"), h.Data("seen", s.Report.SettingsHash),
		h.Label(h.Class("field"),
			h.Span(bold("MCP"), g.Text("While it is off, every endpoint answers 404. This page stays up.")),
			h.Input(h.Type("checkbox"), h.Role("switch"), h.Name("enabled"), g.If(now.Enabled, h.Checked()))),
		h.Label(h.Class("field"),
			h.Span(bold("Access level"), accessNote),
			h.Select(h.Name("accessLevel"), g.If(s.AccessOverrider != "", h.Disabled()),
				h.Option(g.Text("ReadOnly")), h.Option(g.If(now.AccessLevel == v1alpha1.ReadWrite, h.Selected()), g.Text("ReadWrite")))),
		h.Label(h.Class("field stacked"),
			h.Span(bold("Template labels"), g.Text("One a line. Only templates with one of them are offered; with none, every template is.")),
			h.Textarea(h.Name("templateLabels"), h.Rows("3"), h.SpellCheck("false"), h.AutoCapitalize("off"), g.Text(strings.Join(now.TemplateLabels, "\n")))),
		h.Button(h.ID("save"), h.Class("primary"), g.Text("Save")),
	)
}

func (s *private) connectionView() g.Node {
	platform := s.Report.AAP
	return card(
		h.H3(g.Text("Connection to AAP "), badge(either(platform.Reason == v1alpha1.AAPReachable, "dot good", "dot bad"), platform.Reason)),
		facts(
			fact("Address", code(s.Settings.AAPURL)),
			g.If(platform.Product != "", fact("Product", g.Text(platform.Product+" "+platform.Version))),
			g.If(platform.Message != "", fact("Problem", g.Text(platform.Message))),
			g.If(s.Settings.InsecureSkipVerify, fact("Certificate", badge("bad", "Not verified"))),
		),
	)
}

func (s *private) othersView() g.Node {
	allowed := g.If(s.Settings.AAPURL != "", fact("Allowed users", g.Text("Every AAP user")))
	if allow := s.Settings.Allow; allow != nil {
		listed := func(kind string, list []string) g.Node {
			return g.If(len(list) > 0, fact("Allowed "+kind, names(list, "")))
		}
		allowed = g.Group{listed("users", allow.Users), listed("teams", allow.Teams), listed("organizations", allow.Organizations)}
	}
	rate := *s.Settings.RateLimit
	return card(h.H3(g.Text("Other settings")), facts(
		fact("Toolsets", names(s.Settings.Toolsets, "All")),
		fact("Denied tools", names(s.Settings.DeniedTools, "None")),
		allowed,
		fact("Approval", g.Text(string(s.Settings.Approval))),
		fact("Redaction", either(*s.Settings.Redaction.Enabled, g.Text("On"), badge("bad", "Off"))),
		fact("Rate limit", either(rate > 0, g.Textf("%d requests a second for each user", rate), g.Text("None"))),
		fact("Version", g.Text(s.Version)),
	))
}
