# promtool test rules k8s/monitoring/alerts-test.yaml
rule_files: [../chart/monitoring/alerts.yaml]
evaluation_interval: 1m
tests:
  - name: RingcacheTooFewWorkers
    interval: 1m
    input_series:
      - series: ringcache_workers{cluster="c", status="ONLINE"}
        values: 3x9 2x9 3x9
      - series: ringcache_workers_expected{cluster="c"}
        values: 3x30
    alert_rule_test:
      - {eval_time: 12m, alertname: RingcacheTooFewWorkers, exp_alerts: []}
      - eval_time: 17m
        alertname: RingcacheTooFewWorkers
        exp_alerts:
          - exp_labels: {cluster: c, severity: warning}
            exp_annotations:
              summary: Cluster c has fewer workers than expected.
              runbook_url: docs/runbooks.md#ringcachetoofewworkers
      - {eval_time: 22m, alertname: RingcacheTooFewWorkers, exp_alerts: []}

  - name: RingcacheWorkerLost
    interval: 1m
    input_series:
      - series: ringcache_workers_lost_total{cluster="c"}
        values: 0x9 1x50
    alert_rule_test:
      - {eval_time: 8m, alertname: RingcacheWorkerLost, exp_alerts: []}
      - eval_time: 12m
        alertname: RingcacheWorkerLost
        exp_alerts:
          - exp_labels: {cluster: c, severity: warning}
            exp_annotations:
              summary: A worker left cluster c without a drain or a removal.
              runbook_url: docs/runbooks.md#ringcacheworkerlost
      - {eval_time: 45m, alertname: RingcacheWorkerLost, exp_alerts: []}

  - name: RingcacheHitRatioFell
    interval: 1m
    input_series:
      - series: ringcache_read_bytes_total{cluster="c", source="cache"}
        values: 0+60000000x120 7200000000x39 7260000000+60000000x40
      - series: ringcache_read_bytes_total{cluster="c", source="ufs"}
        values: 0x120 60000000+60000000x39 2400000000x40
    alert_rule_test:
      - {eval_time: 130m, alertname: RingcacheHitRatioFell, exp_alerts: []}
      - eval_time: 150m
        alertname: RingcacheHitRatioFell
        exp_alerts:
          - exp_labels: {cluster: c, severity: warning}
            exp_annotations:
              summary: The hit ratio of cluster c is over 20 points below its usual level.
              runbook_url: docs/runbooks.md#ringcachehitratiofell
      - {eval_time: 180m, alertname: RingcacheHitRatioFell, exp_alerts: []}

  - name: RingcacheStaleEntry
    interval: 1m
    input_series:
      - series: ringcache_ring_offline_share{cluster="c"}
        values: 0x4 0.25x14 0x9
    alert_rule_test:
      - {eval_time: 10m, alertname: RingcacheStaleEntry, exp_alerts: []}
      - eval_time: 17m
        alertname: RingcacheStaleEntry
        exp_alerts:
          - exp_labels: {cluster: c, severity: warning}
            exp_annotations:
              summary: OFFLINE workers still own a part of the ring of cluster c.
              runbook_url: docs/runbooks.md#ringcachestaleentry
      - {eval_time: 22m, alertname: RingcacheStaleEntry, exp_alerts: []}

  - name: RingcacheImbalance
    interval: 1m
    input_series:
      - series: ringcache_ring_imbalance_ratio{cluster="c"}
        values: 1.02x39 1.3x39 1.02x9
    alert_rule_test:
      - {eval_time: 60m, alertname: RingcacheImbalance, exp_alerts: []}
      - eval_time: 75m
        alertname: RingcacheImbalance
        exp_alerts:
          - exp_labels: {cluster: c, severity: info}
            exp_annotations:
              summary: A worker of cluster c has over 1.1 times its fair share.
              runbook_url: docs/runbooks.md#ringcacheimbalance
      - {eval_time: 82m, alertname: RingcacheImbalance, exp_alerts: []}

  - name: RingcacheHighFallbackRate
    interval: 1m
    input_series:
      - series: ringcache_read_bytes_total{cluster="c", source="ufs"}
        values: 0+1000x60
      - series: ringcache_ufs_fallback_bytes_total{cluster="c", reason="owner_offline"}
        values: 0+10x19 200+250x19 5000x20
    alert_rule_test:
      - {eval_time: 19m, alertname: RingcacheHighFallbackRate, exp_alerts: []}
      - eval_time: 38m
        alertname: RingcacheHighFallbackRate
        exp_alerts:
          - exp_labels: {cluster: c, severity: warning}
            exp_annotations:
              summary: Over 5% of the bytes read from cluster c go round the cache.
              runbook_url: docs/runbooks.md#ringcachehighfallbackrate
      - {eval_time: 50m, alertname: RingcacheHighFallbackRate, exp_alerts: []}

  - name: RingcacheLeaseFlapping
    interval: 1m
    input_series:
      - series: ringcache_lease_interruptions_total{cluster="c", instance="w"}
        values: 0x9 1x19 2+1x5 7x30
    alert_rule_test:
      - {eval_time: 20m, alertname: RingcacheLeaseFlapping, exp_alerts: []}
      - eval_time: 36m
        alertname: RingcacheLeaseFlapping
        exp_alerts:
          - exp_labels: {cluster: c, instance: w, severity: warning}
            exp_annotations:
              summary: w keeps losing its lease.
              runbook_url: docs/runbooks.md#ringcacheleaseflapping
      - {eval_time: 55m, alertname: RingcacheLeaseFlapping, exp_alerts: []}

  - name: RingcacheEtcdUnreachable
    interval: 1m
    input_series:
      - series: ringcache_lease_state{cluster="c", state="degraded"}
        values: 0x4 1x9 0x9
    alert_rule_test:
      - {eval_time: 6m, alertname: RingcacheEtcdUnreachable, exp_alerts: []}
      - eval_time: 10m
        alertname: RingcacheEtcdUnreachable
        exp_alerts:
          - exp_labels: {cluster: c, severity: critical}
            exp_annotations:
              summary: Processes of cluster c get no lease from etcd.
              runbook_url: docs/runbooks.md#ringcacheetcdunreachable
      - {eval_time: 17m, alertname: RingcacheEtcdUnreachable, exp_alerts: []}

  - name: RingcacheDiskFailed
    interval: 1m
    input_series:
      - series: ringcache_disk_failed{cluster="c", instance="w", disk="0"}
        values: 0x4 1x9 0x9
    alert_rule_test:
      - {eval_time: 7m, alertname: RingcacheDiskFailed, exp_alerts: []}
      - eval_time: 12m
        alertname: RingcacheDiskFailed
        exp_alerts:
          - exp_labels: {cluster: c, instance: w, disk: "0", severity: critical}
            exp_annotations:
              summary: Disk 0 of w takes no pages.
              runbook_url: docs/runbooks.md#ringcachediskfailed
      - {eval_time: 17m, alertname: RingcacheDiskFailed, exp_alerts: []}

  - name: RingcacheHandoffStuck
    interval: 1m
    input_series:
      - series: ringcache_handoff_pending_bytes{cluster="c"}
        values: 5000x80
      - series: ringcache_handoff_bytes_total{cluster="c"}
        values: 0+100x30 3000x34 3100+100x14
    alert_rule_test:
      - {eval_time: 29m, alertname: RingcacheHandoffStuck, exp_alerts: []}
      - eval_time: 60m
        alertname: RingcacheHandoffStuck
        exp_alerts:
          - exp_labels: {cluster: c, severity: warning}
            exp_annotations:
              summary: Cluster c has pages to hand over, and none are moving.
              runbook_url: docs/runbooks.md#ringcachehandoffstuck
      - {eval_time: 70m, alertname: RingcacheHandoffStuck, exp_alerts: []}

  - name: RingcacheNoCoordinator
    interval: 1m
    input_series:
      - series: ringcache_lease_state{cluster="c", state="held"}
        values: 1x40
      - series: ringcache_coordinator_leader{cluster="c"}
        values: 1x9 stale _x13 1x9
    alert_rule_test:
      - {eval_time: 9m, alertname: RingcacheNoCoordinator, exp_alerts: []}
      - eval_time: 20m
        alertname: RingcacheNoCoordinator
        exp_alerts:
          - exp_labels: {cluster: c, severity: warning}
            exp_annotations:
              summary: No coordinator leads cluster c.
              runbook_url: docs/runbooks.md#ringcachenocoordinator
      - {eval_time: 28m, alertname: RingcacheNoCoordinator, exp_alerts: []}
      # The whole cluster is down.
      - eval_time: 60m
        alertname: RingcacheNoCoordinator
        exp_alerts:
          - exp_labels: {cluster: c, severity: warning}
            exp_annotations:
              summary: No coordinator leads cluster c.
              runbook_url: docs/runbooks.md#ringcachenocoordinator
