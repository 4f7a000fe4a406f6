{{- $monitoring := .Values.monitoring }}
{{- $labels := merge (dict) $monitoring.labels (include "ringcache.labels" . | fromYaml) }}
{{- if $monitoring.serviceMonitor }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: {{ .Release.Name | quote }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- toYaml $labels | nindent 4 }}
spec:
  namespaceSelector:
    {{- if .Values.watchAllNamespaces }}
    any: true
    {{- else }}
    matchNames: {{ include "ringcache.namespaces" . | splitList "," | toJson }}
    {{- end }}
  selector:
    matchLabels:
      app.kubernetes.io/name: ringcache
  # Only the headless Services have this port, and they list unready pods too.
  endpoints:
    - {{- merge (dict "port" "web" "path" "/q/metrics") $monitoring.endpoint | toYaml | nindent 6 }}
{{- end }}
{{- if $monitoring.rules }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: {{ .Release.Name | quote }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- toYaml $labels | nindent 4 }}
spec:
  {{- $links := printf "runbook_url: %s/" (trimSuffix "/" $monitoring.docsUrl) }}
  {{- .Files.Get "monitoring/alerts.yaml" | replace "runbook_url: docs/" $links | nindent 2 }}
{{- end }}
{{- if $monitoring.dashboards }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ printf "%s-dashboards" .Release.Name | quote }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- merge (dict) $labels (dict "grafana_dashboard" "1") | toYaml | nindent 4 }}
data:
  {{- range $path, $content := .Files.Glob "monitoring/dashboards/*.json" }}
  ringcache-{{ base $path }}: {{ toString $content | quote }}
  {{- end }}
{{- end }}
