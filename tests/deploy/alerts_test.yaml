# For `promtool test rules`. Each series has a sample a minute.
rule_files: [../../deploy/monitoring/alerts.yaml]
tests:
  - name: A replica that stays down, one that restarts, and another program
    interval: 1m
    input_series:
      - { series: 'up{job="numdeck", instance="a"}', values: 1 0 0 0 1 }
      - { series: 'up{job="numdeck", instance="b"}', values: 1 1 0 0 1 }
      - { series: 'up{job="node", instance="c"}', values: 0x4 }
    alert_rule_test:
      - { alertname: NumdeckDown, eval_time: 2m }
      - alertname: NumdeckDown
        eval_time: 3m
        exp_alerts:
          - exp_labels: { severity: critical, job: numdeck, instance: a }
            exp_annotations: { summary: Prometheus cannot scrape a. }
      - { alertname: NumdeckDown, eval_time: 4m }

  - name: No replica at all
    interval: 1m
    alert_rule_test:
      - alertname: NumdeckDown
        eval_time: 2m
        exp_alerts:
          - exp_labels: { severity: critical }
            exp_annotations: { summary: Prometheus cannot scrape any replica. }

  - name: Faults in calls and pages, rare faults among callers' errors, and one fault at night
    interval: 1m
    input_series:
      - { series: 'numdeck_calls_total{job="numdeck", instance="a", status="OK"}', values: 0+980x20 }
      - { series: 'numdeck_calls_total{job="numdeck", instance="a", status="INTERNAL"}', values: 0+10x20 }
      - { series: 'numdeck_calls_total{job="numdeck", instance="a", status="500"}', values: 0+10x20 }
      - { series: 'numdeck_calls_total{job="numdeck", instance="b", status="INVALID_ARGUMENT"}', values: 0+500x20 }
      - { series: 'numdeck_calls_total{job="numdeck", instance="b", status="503"}', values: 0+500x20 }
      - { series: 'numdeck_calls_total{job="numdeck", instance="b", status="INTERNAL"}', values: 0+9x20 }
      - { series: 'numdeck_calls_total{job="numdeck", instance="c", status="INTERNAL"}', values: 0 1x20 }
    alert_rule_test:
      - { alertname: NumdeckErrors, eval_time: 5m }
      - alertname: NumdeckErrors
        eval_time: 6m
        exp_alerts:
          - exp_labels: { severity: critical, job: numdeck, instance: a }
            exp_annotations: { summary: 2% of the calls to a end in a fault of the server. }

  - name: One caller is shed, a second makes most calls, and a third does most heavy work
    interval: 1m
    input_series:
      - { series: 'numdeck_calls_total{job="numdeck", caller="shed"}', values: 0+100x20 }
      - { series: 'numdeck_calls_total{job="numdeck", caller="many"}', values: 0+6000x20 }
      - { series: 'numdeck_calls_total{job="numdeck-trial", caller="elsewhere"}', values: 0+9000x20 }
      - { series: 'numdeck_shed_calls_total{job="numdeck", caller="shed"}', values: 0+10x20 }
      - { series: 'numdeck_shed_calls_total{job="numdeck", caller="many"}', values: 0+240x20 }
      - { series: 'numdeck_heavy_seconds_total{job="numdeck", caller="shed"}', values: 0+6x20 }
      - { series: 'numdeck_heavy_seconds_total{job="numdeck", caller="heavy"}', values: 0+90x20 }
    alert_rule_test:
      - { alertname: NumdeckShedding, eval_time: 5m }
      - alertname: NumdeckShedding
        eval_time: 6m
        exp_alerts:
          - exp_labels: { severity: warning, job: numdeck, caller: shed }
            exp_annotations:
              summary: 10% of the calls from shed are shed.
              most_calls: many makes 100.0 calls a second.
              most_heavy_work: heavy keeps 1.5 heavy threads busy.

  - name: Shedding with no named keys and no heavy work
    interval: 1m
    input_series:
      - { series: 'numdeck_calls_total{job="numdeck"}', values: 0+600x20 }
      - { series: 'numdeck_shed_calls_total{job="numdeck"}', values: 0+300x20 }
      - { series: 'numdeck_heavy_seconds_total{job="numdeck"}', values: 0x20 }
    alert_rule_test:
      - alertname: NumdeckShedding
        eval_time: 6m
        exp_alerts:
          - exp_labels: { severity: warning, job: numdeck }
            exp_annotations:
              summary: 50% of the calls from (no name) are shed.
              most_calls: (no name) makes 10.0 calls a second.
              most_heavy_work: ""

  - name: Many slow calls, a few slow calls, and no calls
    interval: 1m
    input_series:
      - { series: 'numdeck_call_seconds_bucket{job="numdeck", instance="a", le="1.0"}', values: 0+88x20 }
      - { series: 'numdeck_call_seconds_bucket{job="numdeck", instance="a", le="2.5"}', values: 0+100x20 }
      - { series: 'numdeck_call_seconds_bucket{job="numdeck", instance="a", le="+Inf"}', values: 0+100x20 }
      - { series: 'numdeck_call_seconds_bucket{job="numdeck", instance="b", le="1.0"}', values: 0+92x20 }
      - { series: 'numdeck_call_seconds_bucket{job="numdeck", instance="b", le="2.5"}', values: 0+100x20 }
      - { series: 'numdeck_call_seconds_bucket{job="numdeck", instance="b", le="+Inf"}', values: 0+100x20 }
      - { series: 'numdeck_call_seconds_bucket{job="numdeck", instance="c", le="2.5"}', values: 7x20 }
      - { series: 'numdeck_call_seconds_bucket{job="numdeck", instance="c", le="+Inf"}', values: 7x20 }
    alert_rule_test:
      - { alertname: NumdeckSlow, eval_time: 10m }
      - alertname: NumdeckSlow
        eval_time: 11m
        exp_alerts:
          - exp_labels: { severity: warning, job: numdeck, instance: a }
            exp_annotations: { summary: Over a tenth of the calls to a take more than a second. }

  - name: One large worker, two that are large only together, and another program
    interval: 1m
    input_series:
      - { series: 'process_resident_memory_bytes{job="numdeck", instance="a", worker="2"}', values: 520000000x5 }
      - { series: 'process_resident_memory_bytes{job="numdeck", instance="b", worker="1"}', values: 500000000x5 }
      - { series: 'process_resident_memory_bytes{job="numdeck", instance="b", worker="2"}', values: 500000000x5 }
      - { series: 'process_resident_memory_bytes{job="node", instance="c"}', values: 900000000x5 }
    alert_rule_test:
      - { alertname: NumdeckWorkerMemory, eval_time: 1m }
      - alertname: NumdeckWorkerMemory
        eval_time: 2m
        exp_alerts:
          - exp_labels: { severity: warning, job: numdeck, instance: a, worker: "2" }
            exp_annotations: { summary: Worker 2 of a holds 520MB of memory. }

  - name: A grade that two replicas see waits for 40 minutes, and is then taken
    interval: 1m
    input_series:
      - { series: 'numdeck_oldest_waiting_grade_seconds{job="numdeck", instance="a"}', values: 0+60x40 0 }
      - { series: 'numdeck_oldest_waiting_grade_seconds{job="numdeck", instance="b"}', values: 0+60x40 0 }
    alert_rule_test:
      - { alertname: NumdeckGradesWaiting, eval_time: 35m }
      - alertname: NumdeckGradesWaiting
        eval_time: 36m
        exp_alerts:
          - exp_labels: { severity: warning, job: numdeck }
            exp_annotations: { summary: A grade has waited 36m 0s for its gradebook. }
      - { alertname: NumdeckGradesWaiting, eval_time: 41m }
