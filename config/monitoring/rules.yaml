apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: ansible-mcp
spec:
  groups:
    - name: ansible-mcp
      rules:
        - alert: AnsibleMCPDown
          expr: max by (namespace, job) (up) == 0 and on (namespace, job) max_over_time(ansible_mcp_build_info[1d])
          for: 5m
          labels: {severity: critical}
          annotations:
            summary: No replica of {{ $labels.job }} answers.
            description: Read the conditions of the AnsibleMCP, and the pods' logs.
        - alert: AnsibleMCPCannotReachAAP
          expr: min by (namespace, job) (ansible_mcp_aap_up) == 0
          for: 5m
          labels: {severity: warning}
          annotations:
            summary: "{{ $labels.job }} cannot reach AAP."
            description: The AnsibleMCP's conditions, or ansible-mcp doctor, give the cause.
        - alert: AnsibleMCPSettingsRefused
          expr: min by (namespace, job) (ansible_mcp_settings_valid) == 0
          for: 2m
          labels: {severity: warning}
          annotations:
            summary: "{{ $labels.job }} refused its latest settings, or a changed file."
            description: Older settings stay in force, and an invalid local token is withdrawn. The server's log names the fault.
        - alert: AnsibleMCPSettingsOverridden
          expr: max by (namespace, job) (ansible_mcp_settings_overridden) > 0
          for: 15m
          labels: {severity: warning}
          annotations:
            summary: A flag or variable overrides the settings of {{ $labels.job }}.
            description: The server's log names the key and what overrides it.
        - alert: AnsibleMCPAAPErrors
          expr: |
            sum by (namespace, job) (rate(ansible_mcp_upstream_requests_total{status="5xx"}[10m]))
              / sum by (namespace, job) (rate(ansible_mcp_upstream_requests_total[10m])) > 0.1
          for: 15m
          labels: {severity: warning}
          annotations:
            summary: AAP fails {{ $value | humanizePercentage }} of the requests of {{ $labels.job }}.
            description: The audit lines have each call's upstream_status and aap_request_id.
        - alert: AnsibleMCPBadTokens
          expr: sum by (namespace, job) (rate(ansible_mcp_refused_requests_total{decision="unauthenticated"}[5m])) > 1
          for: 10m
          labels: {severity: warning}
          annotations:
            summary: "{{ $labels.job }} refuses more than one request a second for its token."
            description: A client has an expired token, or somebody is guessing. The audit lines name the client.
        - alert: AnsibleMCPRateLimited
          expr: sum by (namespace, job) (rate(ansible_mcp_refused_requests_total{decision="limited"}[5m])) > 0
          for: 15m
          labels: {severity: warning}
          annotations:
            summary: A caller keeps meeting the limits of {{ $labels.job }}.
            description: An agent may be in a loop. Look for audit lines with the decision limited.
