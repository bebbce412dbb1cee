# SemiAnalysisAI/InferenceX today. Only what differs from August stands here.
extends: inferencex-2026-08

required:
  paths:
    - inferencex-e2e/configs/*-master.yaml
    - inferencex-e2e/benchmarks/**
    - inferencex-e2e/runners/**
    - inferencex-e2e/perf-changelog.yaml

freshness:
  append-only-lists: inferencex-e2e/perf-changelog.yaml

lookups:
  hosts: [docker.io, nvcr.io, ghcr.io, quay.io]
  sites: inferencex.semianalysis.com

checklists:
  review:
    template: [inferencex-e2e/docs/PR_REVIEW_CHECKLIST.md, docs/PR_REVIEW_CHECKLIST.md]
    items:
      draft-precision:
        match: draft head is served as it ships
        topics: [draft, speculative, speculation, spec decoding, specdec, spec dec, MTP, EAGLE, STP]
      all-reduce:
        match: integer all-reduce
        topics: [all-reduce, allreduce, quick reduce, grandfathered, existing model, new model]
      metrics:
        match: metrics are collected and published
        topics: [metrics, Dynamo, TRT, TRTLLM]
      image-branch:
        match: community-engine branch exception
        topics: [branch, image, preview]
      pareto:
        match: Pareto counts
        topics: [Pareto, frontier, curve]

checks:
  runs:
    with:
      must-be-current: true
      unswept: fail
      benchmark-groups:
        video: { scenarios: video-generation, one-job-per-row: true }
      other-groups: [al-gate, multi-node al-gate]
      published:
        api: https://inferencex.semianalysis.com/api/v1
        names:
          sglang-disagg: mori-sglang
          atom-disagg: mooncake-atom
          trtllm: trt
          dynamo-trtllm: dynamo-trt
          nvfp4: fp4
          mxfp4: fp4
          gptoss: gptoss120b

  evals:
    with:
      thresholds: inferencex-e2e/infx/evals/thresholds.yaml
      standard-errors: 2
      explanation:
        - eval|score|accuracy|gsm8k|gpqa
        # A rerun, with its score or its link.
        - (re-?r[ua]n|r[ua]n( \S+){0,3} again)[^;]*(\b0\.\d\d|\d ?%|/actions/runs/\d)

  recipes:
    with:
      multinode: true
      disaggregation: pd_cluster|disagg|kv-transfer-config

  reuse:
    advisory: true
    with:
      command: ["/use <id>", "/reuse-sweep-run [id]"]
      missing: warn

  images:
    with:
      launch-changes: true
      main-branch: true

  deprecations:
    with:
      catalogue: inferencex-e2e/docs/MODELS.md

  all-reduce:
    uses: setting
    title: All-reduce
    number: 8
    verifies: all-reduce
    with:
      shared-helpers: true
      except-models-in:
        catalogue: inferencex-e2e/docs/MODELS.md
        commit: 2a45791dab6ade3dd855a67eb3ee923389124af8
      require:
        - setting: "*QUICK_REDUCE_QUANTIZATION"
          one-of: [0, NONE]
        - when: { engine: sglang, runner: [mi*, "*:mi*"] }
          setting: ROCM_QUICK_REDUCE_QUANTIZATION
          is: present
          one-of: NONE
          because: SGLang's ROCm images quantize all-reduce by default.

  chat-template:
    with:
      switches: [AIPERF_APPLY_CHAT_TEMPLATE, USE_CHAT_TEMPLATE, use-chat-template, apply-chat-template, dsv4]
      chat-values:
        program: off
      on-by-default:
        program: build_replay_cmd
      advice: Set `USE_CHAT_TEMPLATE` (agentic, `AIPERF_APPLY_CHAT_TEMPLATE`) to true in the recipe's `benchmark.env`.

  patches:
    with:
      files:
        - inferencex-e2e/{benchmarks,runners,patches}/**
        - .github/workflows/**
        - "!**/{test_*.py,*_test.py,tests/**}"
      waiver:
        file: inferencex-e2e/docs/waiver/{number}.md

  acceptance-length:
    with:
      folder: inferencex-e2e/infx/golden_al_distribution
      identities: identities.yaml
      curves: off
      injected: true
      not-injected:
        speculative-config.enable-adaptive-verification: ^true$
      pins:
        injected-acceptance-length: off
        TILERT_SIMULATE_ACC_LEN: { engines: tilert }
        synthetic-acceptance-length: { engines: tokenspeed }
      sampling-by-engine:
        atom: probabilistic
        tilert: greedy
      verifiers:
        block:
          speculative-config.rejection-sample-method: ^(block|synthetic)$
          speculative-use-block-verification: ^true$
        relaxed:
          speculative-config.use-relaxed-acceptance-for-thinking: ^true$

  append-only:
    with:
      tooling:
        - .github/workflows/run-sweep.yml
        - .github/workflows/benchmark-*.yml
        - inferencex-e2e/configs/runners.yaml

  draft-precision:
    uses: setting
    title: Draft precision
    number: 13
    verifies: draft-precision
    with:
      when: { speculative: true }
      shared-helpers: true
      require:
        - setting: [SGLANG_NVFP4_CKPT_FP8_NEXTN_MOE, SGLANG_GLM_NEXTN_MOE_PTPC]
          one-of: [0, "false", "no", "off", ""]
          because: It quantizes the draft's experts.
        - setting:
            - speculative-draft-model-quantization
            - speculative-draft-*dtype
            - speculative-config.quantization
            - speculative-config.*dtype
            - online-quant-config
          one-of: [auto, unquant, none, bf16, bfloat16]
          otherwise: judgement
          because: It may take the draft below the precision that it ships in.
      left-to-a-person: No setting is known to lower the draft's precision. Its default in the pinned image is for a person to check.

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

  description:
    with:
      changelog: fail

  metrics:
    uses: setting
    title: Metrics
    number: 17
    verifies: metrics
    with:
      when: { framework: dynamo-trt }
      shared-helpers: true
      require:
        - setting: [enable-iter-perf-stats, publish-metrics, "*.publish-metrics", DYN_TRTLLM_PUBLISH_METRICS]
          roles: [aggregate, prefill, decode, recipe]
          none-of: ["false", 0, "no", "off"]
          because: It switches metrics off.
        - setting: [publish-events-and-metrics, "*.publish-events-and-metrics"]
          roles: [aggregate, prefill, decode, recipe]
          none-of: ["false", 0]
          otherwise: judgement
          because: Older Dynamo builds publish no metrics without it.

  consistency:
    with:
      images-exist: true
      agreement:
        tp: [tensor-parallel-size, tp-size, tp]
        dp: [data-parallel-size, dp-size]
        ep: [expert-parallel-size, ep-size, moe-expert-parallel-size]
        dp-attn: [enable-dp-attention, enable-attention-dp]
        workers:
          aggregate: [roles.agg.workers, resources.agg_workers]
          prefill: [roles.prefill.workers, resources.prefill_workers]
          decode: [roles.decode.workers, resources.decode_workers]
        max-length: max-model-len
      pins:
        scripts: inferencex-e2e/runners/**/*.sh
        settings: [dynamo.hash, dynamo.source.rev, dynamo.top-of-tree]

  removed-points:
    number: 18
    with:
      fixed-length:
        artifact: results_bmk
        throughput: tput_per_gpu
        interactivity: mean_intvty
      agentic:
        artifact: bmk_agentic_*
        throughput: [tput_per_gpu, request_metrics.throughput.per_gpu.total_tput_tps]
        interactivity:
          [1/request_metrics.latency.full_response_itl.mean, 1/request_metrics.latency.itl.mean, mean_intvty]

  regressions:
    number: 18
    advisory: true
    with:
      percent: 10
      fixed-length:
        artifact: results_bmk
        higher: { throughput per GPU: tput_per_gpu, median interactivity: median_intvty }
        lower: { median E2E latency: median_e2el, median TTFT: median_ttft }
      agentic:
        artifact: bmk_agentic_*
        higher:
          throughput per GPU: [tput_per_gpu, request_metrics.throughput.per_gpu.total_tput_tps]
          P90 interactivity:
            [1/request_metrics.latency.full_response_itl.p90, 1/request_metrics.latency.itl.p90, p90_intvty]
        lower:
          P90 E2E latency: [p90_e2el, request_metrics.latency.e2el.p90]
          P90 TTFT: [p90_ttft, request_metrics.latency.ttft.p90]

  stream-interval:
    uses: setting
    title: Stream interval
    number: 18
    with:
      when: { scenario: agentic }
      require:
        setting: [stream-interval, "*.stream-interval"]
        at-most: 60

  changelog:
    with:
      optional-fields: [evals-only, all-evals, no-evals, append-only, eval-min-prefill-ep, scenario-type]

# Where the configs are, and how a config leads to its launch settings.
submission:
  masters: inferencex-e2e/configs/*-master.yaml
  changelog: inferencex-e2e/perf-changelog.yaml
  shared: [inferencex-e2e/benchmarks/benchmark_lib.sh, inferencex-e2e/runners/**]
  launchers: off
  launch-folder: inferencex-e2e/benchmarks
  engines:
    tokenspeed: tokenspeed
  scripts:
    places: off
  families: off
  injector: off
  recipes:
    folders: inferencex-e2e/benchmarks/multi_node/srt-slurm-recipes
    directories:
      single-node: inferencex-e2e/benchmarks/single_node/srt-slurm-recipes
      multi-node: inferencex-e2e/benchmarks/multi_node/srt-slurm-recipes
    setup-scripts:
      - inferencex-e2e/benchmarks/multi_node/srt-slurm-recipes/configs
      - inferencex-e2e/benchmarks/single_node/srt-slurm-recipes/configs
    fit:
      conc: [CONC, concurrencies]
      tp: [tensor-parallel-size, tp-size, tp, roles.agg.gpus]
      ep|1: [expert-parallel-size, ep-size, moe-expert-parallel-size]
      dp-attn|false: [enable-dp-attention, enable-attention-dp]
      gpus: roles.agg.gpus
      kv-offloading: KV_OFFLOADING
      isl: [ISL, isl]
      osl: [OSL, osl]
      prefill.tp: [tensor-parallel-size, tp-size]
      decode.tp: [tensor-parallel-size, tp-size]
