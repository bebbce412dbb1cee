# SemiAnalysisAI/InferenceX in its present layout. It lists only what differs from the policy that it extends.
# It was written from sample files, not from the full history. See docs/inferencex.md.
extends: inferencex-2026-08

required:
  paths:
    - inferencex-e2e/configs/*-master.yaml
    - inferencex-e2e/configs/{runners.yaml,srt-recipes/**}
    - inferencex-e2e/benchmarks/**
    - inferencex-e2e/{runners,patches}/**
    - inferencex-e2e/infx/{srt_slurm,launch,clusters,bench,bench_serving,golden_al_distribution}/**/*.{py,yaml}
    - inferencex-e2e/perf-changelog.yaml

freshness:
  append-only-lists: inferencex-e2e/perf-changelog.yaml

lookups:
  hosts: [docker.io, nvcr.io, ghcr.io, quay.io]
  sites: [inferencex.semianalysis.com, docs.nvidia.com]

checklists:
  review:
    template: [inferencex-e2e/docs/PR_REVIEW_CHECKLIST.md, docs/PR_REVIEW_CHECKLIST.md]
    items:
      draft-precision:
        match: draft head is served as it ships
        unticked: warn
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
      upstream:
        vllm: [vllm/vllm-openai, vllm/vllm-openai-rocm, vllm/vllm-omni, vllm/vllm-omni-rocm]

  deprecations:
    with:
      catalogue: inferencex-e2e/docs/MODELS.md

  architecture:
    with:
      off-values:
        "*_INDEX_TOPK_FREQ": 1
      doubtful:
        - "*SIMULATE*ROUT*"
        - "*ROUTING_SIMULATION*"
        - "*SIMULATE*EXPERT*"
        - "*PERFECT_ROUTER*"
        - "*_INDEX_TOPK_FREQ"
        - fake-eplb
        - "*.sparse-disable-*"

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
      passes: No setting quantizes all-reduce

  chat-template:
    with:
      switches: [AIPERF_APPLY_CHAT_TEMPLATE, USE_CHAT_TEMPLATE, use-chat-template, apply-chat-template, dsv4]
      agentic-switches: [AIPERF_APPLY_CHAT_TEMPLATE, apply-chat-template]
      chat-values:
        program: off
      on-by-default:
        program: build_replay_cmd
      clients: ^bash /infmax-workspace/benchmarks/(srt_agentic|(single|multi)_node/srt_fixed_sequence)\.sh( --[\w-]+)*$
      advice: Remove that setting. The shared clients apply the template by themselves.

  patches:
    with:
      files:
        - inferencex-e2e/{benchmarks,runners,patches}/**
        - inferencex-e2e/configs/{runners.yaml,srt-recipes/**}
        - inferencex-e2e/infx/{srt_slurm,launch,clusters}/**/*.py
        - .github/workflows/**
        - "!**/{test_*.py,*_test.py,tests/**}"
      stack:
        engines:
          names: [vllm, sglang, tensorrt-llm, trtllm, atom, tilert]
        # TokenSpeed's recipes install its own nightly wheels over a base image.
        nightly-engines: { names: tokenspeed, released: judgement, rebuilt: judgement }
      hook: ^(srtctl.)?setup.script$
      trusted-installers: ^https://(astral\.sh|sh\.rustup\.rs)(/|$)
      waiver:
        file: inferencex-e2e/docs/waiver/{number}.md

  acceptance-length:
    with:
      folder: inferencex-e2e/infx/golden_al_distribution
      identities: identities.yaml
      curves: off
      reserved-keys: [source_run, collection]
      draft-kv-dtype: speculative-config.kv-cache-dtype
      injected: true
      injected-engines: [vllm, sglang, trt, atom, tilert, tokenspeed]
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
        - inferencex-e2e/infx/golden_al_distribution/*.yaml

  draft-precision:
    number: 13
    verifies: draft-precision
    with:
      when: { speculative: true }
      shared-helpers: true
      passes: No setting lowers the draft's precision
      require:
        - setting: [SGLANG_NVFP4_CKPT_FP8_NEXTN_MOE, SGLANG_GLM_NEXTN_MOE_PTPC]
          one-of: [0, "false", "no", "off", ""]
          because: It quantizes the draft's experts.
        - setting: [speculative-draft-model-quantization, speculative-config.quantization]
          none-of: quark_mxfp4
          because: It converts the draft's experts to MXFP4.
      draft-formats:
        - speculative-draft-model-quantization
        - speculative-draft-dtype
        - speculative-draft-model-dtype
        - speculative-config.quantization
        - speculative-config.dtype
        - "*_MTP_*QUANT*"
        - "*_MTP_*FP*"
        - "*NEXTN*QUANT*"
        - "*NEXTN*FP*"
        - "*DRAFT*QUANT*"
        - "*DRAFT*FP*"
      draft-revisions: [speculative-draft-model-revision, speculative-config.revision]
      draft-kv-cache: [speculative-draft-*kv*dtype, speculative-config.*kv*dtype]
      target-kv-cache: [kv-cache-dtype, kv-cache-config.dtype]
      target-formats: [quantization, dtype, torch-dtype]
      online-quantization: [online-quant-config.global-quant-config, online-quant-config.layer-quant-config.*]
      exclusions: online-quant-config.exclude-layer
      evidence:
        which draft or embedded head is served: draft|\bhead\b|\bmtp\b|nextn|eagle|dspark|dflash|草稿
        the precision that it ships in: (stor|ship|precision|checkpoint|weights|head|draft|精度).*(bf16|float16|fp\d|int\d)|(bf16|float16|fp\d|int\d).*(stor|ship|weights|head|draft|精度)
        how the pinned image serves it: default|effective|as (it )?(is )?(ship|stor)|unchanged|(serv|load|run)\w*( \S+){0,3} (in|as|at) |默认

  pareto:
    number: 14
    verifies: pareto
    overridden-by: admin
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
      must-mention:
        the KV cache dtype:
          settings: ["*cache-dtype", "*kv-dtype", "*ssm-dtype", "*_SSM_DTYPE", kv-cache-config.dtype]
          words: (kv|cache|ssm|state)[ _-]*(cache[ _-]*)?(d?type|precision|quant|format)|(fp\d+|bf16|float\d+|int\d)\S*( \S+){0,2}[ -](kv|cache|ssm|state|index)|(kv|cache|ssm|state)( \S+){0,5} \S*(fp\d|bf16|float\d|int\d)
          synonyms: { auto: "", fp8_e4m3: fp8, bf16: bfloat16 }
        quantization:
          settings:
            [
              quantization,
              "*-quantization",
              "*.quantization",
              "*_QUANTIZATION",
              "*quant-config.*",
              "*.quant-algo",
            ]
          words: quant|quick.?(all.?)?reduce
          synonyms: { none: "", "false": "" }
        precision:
          fields: precision
          settings: [dtype, torch-dtype]
          words: precision|\bdtype|\b(nv|mx)?fp\d|bf16
          synonyms: { auto: "", bf16: bfloat16 }
        the checkpoint:
          fields: model
          settings:
            [
              revision,
              speculative-draft-model-path,
              speculative-draft-model-revision,
              speculative-config.model,
              speculative-config.revision,
            ]
          roles: [aggregate, decode]
          words: checkpoint|weights|revision|drafter|draft (head|model)|(switch|chang|updat|us|serv|mov|swap|new|replac)\w*( \S+){0,3} model([ ,.:]|$)
        the speculative method:
          settings: [speculative-algo*, speculative-config.method, speculative-config.decoding-type, method]
          roles: [aggregate, decode]
          words: speculat\w*( decoding)? (method|algo)|(draft|spec\w*)[ _-](method|algo)
          words-if-set-or-unset: speculat|spec[ _-]?dec|\bmtp|\bstp|eagle|nextn|dspark|dflash|\bdraft
          synonyms: { nextn: mtp, eagle: mtp, deepseek_mtp: mtp }

  overview:
    title: NVIDIA overview
    number: 16
    advisory: true
    with:
      page: https://docs.nvidia.com/llm-inference-quick-start-recipes/overview.md
      hardware: [h*00, b*00, gb*, gh*, rtx*, vr*, rubin*]
      engines: [vllm, sglang]

  metrics:
    uses: setting
    title: Metrics
    number: 17
    verifies: metrics
    with:
      when: { framework: dynamo-trt }
      shared-helpers: true
      require:
        - setting: [publish-metrics, "*.publish-metrics"]
          roles: [aggregate, prefill, decode, recipe]
          unless-on: [publish-events-and-metrics, "*.publish-events-and-metrics"]
          none-of: ["false", 0, "no", "off"]
          because: It switches metrics off.
        - setting: [enable-iter-perf-stats, DYN_TRTLLM_PUBLISH_METRICS]
          roles: [aggregate, prefill, decode, recipe]
          none-of: ["false", 0, "no", "off"]
          because: It switches metrics off.
        - setting: [publish-events-and-metrics, "*.publish-events-and-metrics"]
          roles: [aggregate, prefill, decode, recipe]
          none-of: ["false", 0]
          otherwise: judgement
          because: Older Dynamo builds publish no metrics without it.
      passes: No setting switches metrics off

  consistency:
    with:
      images-exist: true
      agreement:
        tp: [tensor-parallel-size, tp-size, tp, attn-tp-size]
        dp: [data-parallel-size, dp-size]
        dp-multiplies: vllm
        ep: [expert-parallel-size, ep-size, moe-expert-parallel-size]
        ep-switch: enable-expert-parallel
        dp-attn: [enable-dp-attention, enable-attention-dp]
        pp: [pipeline-parallel-size, pp-size, pp]
        dcp: [decode-context-parallel-size, dcp-size, dcp]
        pcp: [prefill-context-parallel-size, pcp-size, pcp]
        defaults-to-1: true
        workers:
          aggregate: [roles.agg.workers, resources.agg_workers]
          prefill: [roles.prefill.workers, resources.prefill_workers]
          decode: [roles.decode.workers, resources.decode_workers]
        gpus: { aggregate: roles.agg.gpus, prefill: roles.prefill.gpus, decode: roles.decode.gpus }
        nodes: { aggregate: roles.agg.nodes, prefill: roles.prefill.nodes, decode: roles.decode.nodes }
        gpus-per-node: resources.gpus_per_node
        engine: [engine, engine.type]
        labels:
          conc: benchmark.env.CONC
          kv-offloading: benchmark.env.KV_OFFLOADING
        max-length: max-model-len
        other-lengths: [context-length, max-seq-len]
        checkpoint: [model, model-path]
        same-in-evals:
          [
            "*dtype",
            "*quant*",
            "*QUANT*",
            "*-backend",
            hf-overrides*,
            json-model-override-args*,
            speculative-*,
          ]
        launcher-sets:
          - keys:
              - model.path
              - model.container
              - model.precision
              - identity.model.repo
              - identity.container.image
              - benchmark.concurrencies
              - telemetry.enabled
              - telemetry.dcgm_exporter.port
          - under: benchmark.env
            keys:
              [
                MODEL,
                CONC_LIST,
                IMAGE,
                MODEL_PREFIX,
                FRAMEWORK,
                PRECISION,
                DISAGG,
                DURATION,
                MAX_MODEL_LEN,
                KV_OFFLOAD_BACKEND,
                KV_OFFLOAD_BACKEND_METADATA,
                ROUTER_METADATA,
                KV_P2P_TRANSFER,
                POWER,
                REQUIRE_POWER,
                IS_AGENTIC,
                SCENARIO_TYPE,
                RUN_EVAL,
                EVAL_ONLY,
              ]
          - under: benchmark.env
            scenario: fixed-seq-len
            keys: [ISL, OSL, RANDOM_RANGE_RATIO, USE_CHAT_TEMPLATE]
          - under: benchmark.env
            scenario: agentic-coding
            keys: [RESULT_DIR, AGENTIC_OUTPUT_DIR, HF_HUB_CACHE, HUGGINGFACE_HUB_CACHE]
          - under: benchmark.env
            multinode: false
            keys: [TP, EP_SIZE, PP_SIZE, DCP_SIZE, PCP_SIZE, DP_ATTENTION, GPU_COUNT]
          - under: benchmark.env
            multinode: true
            keys:
              [
                CONC,
                SPEC_DECODING,
                KV_OFFLOADING,
                TOTAL_CPU_DRAM_GB,
                PREFILL_NUM_WORKERS,
                PREFILL_TP,
                PREFILL_PP_SIZE,
                PREFILL_DCP_SIZE,
                PREFILL_PCP_SIZE,
                PREFILL_EP,
                PREFILL_DP_ATTN,
                DECODE_NUM_WORKERS,
                DECODE_TP,
                DECODE_PP_SIZE,
                DECODE_DCP_SIZE,
                DECODE_PCP_SIZE,
                DECODE_EP,
                DECODE_DP_ATTN,
              ]
          - under: benchmark.env
            scenario: agentic-coding
            multinode: true
            keys: [AIPERF_DATASET_MMAP_CACHE_DIR, IS_MULTINODE, ENABLE_AGENTX_POWER]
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
      passes: No stream interval is above 60

  other-settings:
    number: 3
    with:
      harness-only:
        [name, schema, CONC, KV_OFFLOADING, program, "observability.*", "health-check.*", "slurm.*"]

  shared-files:
    number: 18

  changelog:
    with:
      optional-fields: [evals-only, all-evals, no-evals, append-only, eval-min-prefill-ep, scenario-type]

# Where the configs are, and how a config leads to its launch settings.
submission:
  masters: inferencex-e2e/configs/*-master.yaml
  changelog: inferencex-e2e/perf-changelog.yaml
  shared:
    - inferencex-e2e/configs/{runners.yaml,srt-recipes/**}
    - inferencex-e2e/{benchmarks/benchmark_lib.sh,runners/**}
    - "!**/*.md"
  other-inputs:
    - inferencex-e2e/{benchmarks,configs,infx,utils,patches}/**
    - inferencex-e2e/{pyproject.toml,uv.lock}
    - video-generation/**
    - .github/workflows/{run-sweep,benchmark-*}.yml
    - .gitmodules
    - "!**/{*.md,test_*.py,tests/**}"
    - "!inferencex-e2e/infx/{workflows/**,klaud/**,golden_al_distribution/*.yaml}"
  clusters:
    file: inferencex-e2e/configs/runners.yaml
    environment: [env, slurm.srt-slurm.env]
    preambles: slurm.srt-slurm.extra.default_bash_preamble
  launchers: off
  launch-folder: inferencex-e2e/benchmarks
  engines:
    vllm: [vllm, vllm-disagg, dynamo-vllm, llmd-vllm, llm-d-vllm, vllm-router, vllm-omni]
    sglang: [sglang, sglang-disagg, dynamo-sglang, sgl-router, mori-sglang]
    tokenspeed: tokenspeed
  scripts:
    places: off
    root-folder: inferencex-e2e
    environment:
      ROUTER_VERSION: "{router.version}"
  families: off
  injector: off
  recipes:
    folders:
      - inferencex-e2e/benchmarks/multi_node/srt-slurm-recipes
      - inferencex-e2e/benchmarks/multi_node/llm-d-recipes
    directories:
      single-node: inferencex-e2e/benchmarks/single_node/srt-slurm-recipes
      multi-node: inferencex-e2e/benchmarks/multi_node/srt-slurm-recipes
    setup-scripts:
      - inferencex-e2e/benchmarks/multi_node/srt-slurm-recipes/configs
      - inferencex-e2e/benchmarks/single_node/srt-slurm-recipes/configs
    shared-blocks:
      inferencex-e2e/configs/srt-recipes/fixed-sequence-single.yaml:
        { scenario: fixed-seq-len, multinode: false }
      inferencex-e2e/configs/srt-recipes/fixed-sequence-multi.yaml:
        { scenario: fixed-seq-len, multinode: true }
      inferencex-e2e/configs/srt-recipes/agentic.yaml: { scenario: agentic-coding }
      inferencex-e2e/configs/srt-recipes/video.yaml: { scenario: video-generation }
      inferencex-e2e/configs/srt-recipes/telemetry-native.yaml: { scenario: video-generation }
      inferencex-e2e/configs/srt-recipes/telemetry-dcgm.yaml: { field: power }
    launcher-variables:
      - { scenario: fixed-seq-len, speculative: true, client: { USE_CHAT_TEMPLATE: true } }
    role-sections: [roles.*.args, roles.*.extra_args, roles.*.env]
    services: services
    images:
      aggregate: [model.container, roles.agg.container]
      prefill: roles.prefill.container
      decode: roles.decode.container
      frontend: frontend.container_image
      client: benchmark.container_image
    fit:
      conc: [CONC, concurrencies]
      tp: [tensor-parallel-size, tp-size, tp, roles.agg.gpus]
      ep|1: [expert-parallel-size, ep-size, moe-expert-parallel-size, enable-expert-parallel]
      dp-attn|false: [enable-dp-attention, enable-attention-dp, data-parallel-size, dp-size]
      pp|1: [pipeline-parallel-size, pp-size]
      dcp-size|1: [decode-context-parallel-size, dcp-size]
      gpus-per-worker: roles.agg.gpus
      gpus: roles.agg.gpus
      kv-offloading: KV_OFFLOADING
      isl: [ISL, isl]
      osl: [OSL, osl]
      prefill.tp: [tensor-parallel-size, tp-size]
      decode.tp: [tensor-parallel-size, tp-size]
