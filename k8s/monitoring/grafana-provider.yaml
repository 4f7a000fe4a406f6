# For Grafana's provisioning/dashboards folder. Copy k8s/chart/monitoring/dashboards to the path below.
apiVersion: 1
providers:
  - name: ringcache
    folder: ringcache
    type: file
    options:
      path: /var/lib/grafana/dashboards/ringcache
