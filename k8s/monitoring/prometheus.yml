# Scrapes a cluster on bare metal. See docs/monitoring.md.
global:
  scrape_interval: 15s
  evaluation_interval: 15s
rule_files:
  - alerts.yaml
scrape_configs:
  - job_name: ringcache-coordinators
    metrics_path: /q/metrics
    static_configs:
      - targets: ["coordinator-1:19999"]
  - job_name: ringcache-workers
    metrics_path: /q/metrics
    http_sd_configs:
      # One entry for each coordinator. A worker that two of them name is scraped once.
      - url: http://coordinator-1:19999/api/v1/targets
        refresh_interval: 15s
        authorization:
          type: Bearer
          credentials_file: /etc/prometheus/ringcache-token # ringcache token --read-only
