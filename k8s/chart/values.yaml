# The operator's image, where you pushed it. An empty tag means the chart's appVersion.
image: ringcache-operator
imageTag: ""
imagePullPolicy: IfNotPresent
imagePullSecrets: []

# The namespaces whose clusters it runs. It gets a Role in each. Empty: the release's own.
watchNamespaces: []
# Every namespace instead, with a ClusterRole.
watchAllNamespaces: false

resources:
  requests: {cpu: 50m, memory: 128Mi}
  limits: {memory: 256Mi}
# The heap's limit. Keep it to half of the memory limit.
maxHeap: 128m

nodeSelector: {}
tolerations: []

monitoring:
  # These two need the Prometheus Operator's CRDs.
  serviceMonitor: false
  rules: false
  # A ConfigMap for Grafana's sidecar.
  dashboards: false
  # Added to all three, for the selectors of your Prometheus.
  labels: {}
  # Merged into the ServiceMonitor's endpoint: `scheme` and `tlsConfig` for clusters with TLS.
  endpoint:
    interval: 15s
  # Where your copy of the docs is served, for the alerts' runbook links.
  docsUrl: docs
