# Prometheus alert rules. The name of the job that scrapes numdeck must begin with "numdeck".
# docs/monitoring.md says what to do about each.
groups:
  - name: numdeck
    rules:
      - alert: NumdeckDown
        expr: up{job=~"numdeck.*"} == 0 or absent(up{job=~"numdeck.*"})
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: Prometheus cannot scrape {{ or $labels.instance "any replica" }}.

      # A page's status is its HTTP status, unless an exception ended it.
      - alert: NumdeckErrors
        expr: |
          sum by (job, instance) (rate(numdeck_calls_total{status=~"INTERNAL|500"}[5m]))
            / sum by (job, instance) (rate(numdeck_calls_total[5m]))
            > 0.01
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: >-
            {{ $value | humanizePercentage }} of the calls to {{ $labels.instance }}
            end in a fault of the server.

      - record: job_caller:numdeck_calls:rate5m
        expr: sum by (job, caller) (rate(numdeck_calls_total[5m]))
      - record: job_caller:numdeck_heavy_seconds:rate5m
        expr: sum by (job, caller) (rate(numdeck_heavy_seconds_total[5m]))

      # A caller who is refused need not be the cause, so this also names the busiest callers.
      - alert: NumdeckShedding
        expr: |
          sum by (job, caller) (rate(numdeck_shed_calls_total[5m]))
            / job_caller:numdeck_calls:rate5m
            > 0.05
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: >-
            {{ $value | humanizePercentage }} of the calls from {{ or $labels.caller "(no name)" }}
            are shed.
          most_calls: >-
            {{ range printf "topk(1, job_caller:numdeck_calls:rate5m{job=%q})" $labels.job | query -}}
            {{ or .Labels.caller "(no name)" }} makes {{ printf "%.1f" .Value }} calls a second.
            {{- end }}
          most_heavy_work: >-
            {{ range printf "topk(1, job_caller:numdeck_heavy_seconds:rate5m{job=%q} > 0)" $labels.job | query -}}
            {{ or .Labels.caller "(no name)" }} keeps {{ printf "%.1f" .Value }} heavy threads busy.
            {{- end }}

      - alert: NumdeckSlow
        expr: |
          histogram_quantile(0.9, sum by (job, instance, le) (rate(numdeck_call_seconds_bucket[5m])))
            > 1
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: Over a tenth of the calls to {{ $labels.instance }} take more than a second.

      - alert: NumdeckWorkerMemory
        expr: process_resident_memory_bytes{job=~"numdeck.*"} > 512e6
        for: 2m
        labels: { severity: warning }
        annotations:
          summary: >-
            Worker {{ $labels.worker }} of {{ $labels.instance }} holds {{ $value | humanize }}B
            of memory.

      # Not a sum, since replicas that share a folder each report all of it.
      - alert: NumdeckGradesWaiting
        expr: max by (job) (numdeck_oldest_waiting_grade_seconds) > 1800
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: A grade has waited {{ $value | humanizeDuration }} for its gradebook.
