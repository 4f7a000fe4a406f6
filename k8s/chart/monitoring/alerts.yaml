# Prometheus rules. k8s/monitoring/alerts-test.yaml shows each one firing and clearing.
groups:
  - name: ringcache
    rules:
      # A cluster that is all but idle has no hit ratio.
      - record: cluster:ringcache_hit_ratio:rate10m
        expr: |
          sum by (cluster) (rate(ringcache_read_bytes_total{source!="ufs"}[10m]))
            / (sum by (cluster) (rate(ringcache_read_bytes_total[10m])) > 1e5)

      - alert: RingcacheTooFewWorkers
        expr: |
          max by (cluster) (ringcache_workers{status="ONLINE"})
            < max by (cluster) (ringcache_workers_expected)
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "Cluster {{ $labels.cluster }} has fewer workers than expected."
          runbook_url: docs/runbooks.md#ringcachetoofewworkers

      - alert: RingcacheWorkerLost
        expr: max by (cluster) (increase(ringcache_workers_lost_total[30m])) > 0
        labels: {severity: warning}
        annotations:
          summary: "A worker left cluster {{ $labels.cluster }} without a drain or a removal."
          runbook_url: docs/runbooks.md#ringcacheworkerlost

      - alert: RingcacheHitRatioFell
        expr: |
          cluster:ringcache_hit_ratio:rate10m
            < avg_over_time(cluster:ringcache_hit_ratio:rate10m[6h] offset 30m) - 0.2
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "The hit ratio of cluster {{ $labels.cluster }} is over 20 points below its usual level."
          runbook_url: docs/runbooks.md#ringcachehitratiofell

      - alert: RingcacheStaleEntry
        expr: max by (cluster) (ringcache_ring_offline_share) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "OFFLINE workers still own a part of the ring of cluster {{ $labels.cluster }}."
          runbook_url: docs/runbooks.md#ringcachestaleentry

      - alert: RingcacheImbalance
        expr: max by (cluster) (ringcache_ring_imbalance_ratio) > 1.1
        for: 30m
        labels: {severity: info}
        annotations:
          summary: "A worker of cluster {{ $labels.cluster }} has over 1.1 times its fair share."
          runbook_url: docs/runbooks.md#ringcacheimbalance

      - alert: RingcacheHighFallbackRate
        expr: |
          sum by (cluster) (rate(ringcache_ufs_fallback_bytes_total[5m]))
            / sum by (cluster) (rate(ringcache_read_bytes_total[5m])) > 0.05
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "Over 5% of the bytes read from cluster {{ $labels.cluster }} go round the cache."
          runbook_url: docs/runbooks.md#ringcachehighfallbackrate

      - alert: RingcacheLeaseFlapping
        expr: increase(ringcache_lease_interruptions_total[15m]) > 3
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} keeps losing its lease."
          runbook_url: docs/runbooks.md#ringcacheleaseflapping

      - alert: RingcacheEtcdUnreachable
        expr: sum by (cluster) (ringcache_lease_state{state=~"joining|degraded|excluded"}) > 0
        for: 3m
        labels: {severity: critical}
        annotations:
          summary: "Processes of cluster {{ $labels.cluster }} get no lease from etcd."
          runbook_url: docs/runbooks.md#ringcacheetcdunreachable

      - alert: RingcacheDiskFailed
        expr: ringcache_disk_failed == 1
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "Disk {{ $labels.disk }} of {{ $labels.instance }} takes no pages."
          runbook_url: docs/runbooks.md#ringcachediskfailed

      - alert: RingcacheHandoffStuck
        expr: |
          max by (cluster) (ringcache_handoff_pending_bytes) > 0
            and sum by (cluster) (rate(ringcache_handoff_bytes_total[10m])) == 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "Cluster {{ $labels.cluster }} has pages to hand over, and none are moving."
          runbook_url: docs/runbooks.md#ringcachehandoffstuck

      # Looking back keeps it firing when nothing of the cluster is left to scrape.
      - alert: RingcacheNoCoordinator
        expr: |
          group by (cluster) (last_over_time(ringcache_lease_state[1h]))
            unless max by (cluster) (ringcache_coordinator_leader) == 1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "No coordinator leads cluster {{ $labels.cluster }}."
          runbook_url: docs/runbooks.md#ringcachenocoordinator
