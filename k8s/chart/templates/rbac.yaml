apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ .Release.Name | quote }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "ringcache.labels" . | nindent 4 }}
{{- $kind := ternary "ClusterRole" "Role" .Values.watchAllNamespaces }}
{{- $name := printf "%s:%s" .Release.Namespace .Release.Name }}
{{- range ternary (list "") (include "ringcache.namespaces" . | splitList ",") .Values.watchAllNamespaces }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}
metadata:
  name: {{ $name | quote }}
  {{- with . }}
  namespace: {{ quote . }}
  {{- end }}
  labels: {{- include "ringcache.labels" $ | nindent 4 }}
rules:
  - apiGroups: [ringcache.io]
    resources: [ringcacheclusters]
    verbs: [get, list, watch]
  - apiGroups: [ringcache.io]
    resources: [ringcacheclusters/status]
    verbs: [patch]
  - apiGroups: [apps]
    resources: [statefulsets]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [""]
    resources: [services]
    verbs: [get, list, watch, create, patch]
  - apiGroups: [""]
    resources: [configmaps]
    verbs: [get, create, patch]
  - apiGroups: [policy]
    resources: [poddisruptionbudgets]
    verbs: [get, create, patch]
  - apiGroups: [networking.k8s.io]
    resources: [networkpolicies]
    verbs: [get, create, patch]
  # It cannot list, change or delete a Secret.
  - apiGroups: [""]
    resources: [secrets]
    verbs: [get, create]
  # Replacing a worker deletes its pod and its cache's claim.
  - apiGroups: [""]
    resources: [pods]
    verbs: [list, watch, delete]
  - apiGroups: [""]
    resources: [persistentvolumeclaims]
    verbs: [delete]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}Binding
metadata:
  name: {{ $name | quote }}
  {{- with . }}
  namespace: {{ quote . }}
  {{- end }}
  labels: {{- include "ringcache.labels" $ | nindent 4 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: {{ $kind }}
  name: {{ $name | quote }}
subjects:
  - kind: ServiceAccount
    name: {{ $.Release.Name | quote }}
    namespace: {{ $.Release.Namespace | quote }}
{{- end }}
