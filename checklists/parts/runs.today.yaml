checks:
  runs:
    with:
      must-be-current: true

  evals:
    with:
      thresholds: inferencex-e2e/infx/evals/thresholds.yaml
      standard-errors: 2
      explanation:
        - eval|score|accuracy|gsm8k
        - re-?r[ua]n|variance|noise|standard error|sigma|\bgap|lower|weaker|below|drop

  recipes:
    with:
      multinode: true
      disaggregation: pd_cluster|disagg|kv-transfer-config

  reuse:
    advisory: true
    with:
      command: ["/use <id>", "/reuse-sweep-run [id]"]
      missing: warn

  pareto:
    number: 14
    verifies: pareto
    advisory: true
    with:
      points: 5
      fixed-length:
        artifact: results_bmk
        latency: median_e2el
        throughput: tput_per_gpu
      agentic:
        artifact: bmk_agentic_*
        latency: [p90_e2el, request_metrics.latency.e2el.p90]
        throughput: [tput_per_gpu, request_metrics.throughput.per_gpu.total_tput_tps]
