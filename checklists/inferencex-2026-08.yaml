# SemiAnalysisAI/InferenceX up to August 2026. See docs/inferencex.md.
repository: SemiAnalysisAI/InferenceX
check-name: codeowner-signoff-verify

required:
  paths:
    - configs/*-master.yaml
    - .github/configs/*-master.yaml
    - benchmarks/**
    - runners/**
    - perf-changelog.yaml
  owners-beyond: ["@InferenceX/core", "@SemiAnalysisAI/core"]

freshness:
  append-only-lists: perf-changelog.yaml
  filled-in: pr-link

lookups:
  repositories: [vllm-project/recipes, sgl-project/sglang]

guide:
  welcome: |
    Thanks for the submission. It can merge once a full sweep is green and a code owner has signed the
    review checklist. The `codeowner-signoff-verify` check already shows what would block it, so look
    there before you spend GPU hours.

    感谢提交。完整扫描通过、且代码负责人签署审核清单后，即可合并。`codeowner-signoff-verify`
    检查已列出会阻止合并的问题，请在占用 GPU 之前先查看。
  label: full-sweep-fail-fast
  workflow: run-sweep.yml
  artifact: ^(results_bmk|bmk_|eval_)
  links:
    benchmarks: https://inferencex.semianalysis.com/inference?unofficialRun={run}
    evals: https://inferencex.semianalysis.com/evaluation?unofficialRun={run}

checklists:
  review:
    template: docs/PR_REVIEW_CHECKLIST.md
    heading: Template
    opener: As a PR reviewer and CODEOWNER
    author-may-sign: true
    items:
      latest:
        match: latest version of
        topics: [latest version, checklist version]
      quality:
        match: general code quality
        topics: code quality
      validation:
        match: passed PR validation
        topics: [validation, sweep, CI]
      evals:
        match: passes evals
        topics: [evals, evaluation, gsm8k, accuracy]
      chat-template:
        match: chat templates
        topics: [chat template, speculative, speculation, spec decoding, specdec, spec dec, MTP, EAGLE, STP]
      acceptance-length:
        match: golden AL curve
        topics:
          [
            agentic,
            AgentX,
            acceptance,
            AL,
            golden,
            speculative,
            speculation,
            spec decoding,
            specdec,
            spec dec,
            MTP,
            EAGLE,
            STP,
          ]
      deprecations:
        match: deprecated model
        topics: [deprecated, deprecation, MODELS.md]
      architecture:
        match: model architecture isn't changed
        topics: [architecture, hf-overrides, indexer, FLOPs]
      images:
        match: docker repo
        topics: [image, docker, container, new hardware, ATOM, TRT, TRTLLM, TensorRT]
      engine-order:
        match: before additional frameworks
        topics:
          [
            framework,
            first class,
            engine first,
            engine order,
            vLLM SGLang submission,
            new hardware,
            ATOM,
            TRT,
            TRTLLM,
            TensorRT,
          ]
      recipes:
        match: [is documented in the official, similar to the official]
        topics: [recipe, cookbook, multi-node, multinode, single-node, disagg, disaggregated]
      recipe-link:
        match: [linked the corresponding upstream PR, a PR has been opened]
        topics: [recipe, cookbook, upstream PR, multi-node, multinode, single-node, disagg, disaggregated]
      patches:
        match: does not patch the inference engine
        topics: [patch, waiver]
      append-only:
        match: "append-only: true"
        topics: append
      exceptions:
        match: any of the above criteria
        optional: true

checks:
  codeowner:
    number: 0
    with:
      catch-all: any-owner

  runs:
    number: 1
    verifies: validation
    with:
      workflow: run-sweep.yml
      forks: { workflow: e2e-tests.yml, title: "External PR #{pr} @" }
      label: full-sweep-fail-fast
      partial-labels: [sweep-enabled, agentx-fast]
      evals-only-labels: evals-only
      link: expected
      link-parameters: [unofficialRun, unofficialRuns]
      benchmark-groups:
        single-node 8k1k: { scenarios: 8k1k }
        single-node 1k1k: { scenarios: 1k1k }
        multi-node 8k1k: { scenarios: 8k1k, multinode: true }
        multi-node 1k1k: { scenarios: 1k1k, multinode: true }
        agentic: { scenarios: agentic }
        multi-node agentic: { scenarios: agentic, multinode: true }
        # A fork's sweep has one group for all sequence lengths.
        single-node: { scenarios: [8k1k, 1k1k] }
        multi-node: { scenarios: [8k1k, 1k1k], multinode: true }
      eval-groups:
        eval: { scenarios: 8k1k, min-concurrency: 16 }
        multi-node eval: { scenarios: 8k1k, multinode: true, min-concurrency: 16 }
        agentic eval: { scenarios: agentic, since: 2026-07-18 }
        multi-node agentic eval:
          { scenarios: agentic, multinode: true, min-concurrency: 16, since: 2026-08-10 }
      canary-groups: [canary, multi-node canary]
      framework-names: { sglang: sgl, dynamo-sglang: dyn-sgl, sglang-disagg: sgl-disagg }

  evals:
    number: 2
    verifies: evals
    with:
      artifact: eval_results_all
      thresholds: [utils/evals/thresholds.yaml, utils/evals/thresholds.json]
      fallback: 0.85
      same-fields: [image, model]

  recipes:
    number: 3
    verifies: [recipes, recipe-link]
    with:
      hardware:
        nvidia: [h100, h200, b200, b300, gb200, gb300, rtx6000pro]
        hopper: [h100, h200]
        blackwell: [b200, b300, gb200, gb300, rtx6000pro]
        amd: [mi300x, mi325x, mi350x, mi355x]
        rocm: [mi300x, mi325x, mi350x, mi355x]
      harness-only:
        # Where the model is, and how the server is reached and watched.
        - model
        - model-path
        - served-model-name
        - tokenizer-path
        - trust-remote-code
        - load-format
        - weight-loader-*
        - model-loader-*
        - host
        - port
        - "*-port"
        - "*_PORT"
        - "*timeout*"
        - "*TIMEOUT*"
        - log-*
        - "*-log"
        - "*-log-*"
        - "*_LOG*"
        - enable-metrics
        - enable-cache-report
        - "*seed"
        - "*_CACHE_DIR"
        - HF_*
        - "*_OFFLINE"
        - PYTHON*
        - "*_VISIBLE_DEVICES"
        # Sizes that are tuned for each point.
        - tensor-parallel-size
        - tp-size
        - tp
        - max-model-len
        - context-length
        - max-num-*
        - max-running-requests
        - max-*-tokens
        - chunked-prefill-size
        - gpu-memory-utilization
        - mem-fraction-static
        - cuda-graph-*bs*
        - "*cudagraph-capture-size*"
        - scheduler-recv-interval
        - tokenizer-worker-num
        # Settings that the benchmark's own rules prescribe.
        - stream-interval
        - "*prefix-caching"
        - disable-radix-cache
        - "*synthetic-acceptance*"
        - SGLANG_SIMULATE_ACC_*
      defaults: [auto, none, "0", "false"]
      synonyms: { fp8_e4m3: fp8, bf16: bfloat16, "1": "true" }
      upstreams:
        vllm:
          repository: vllm-project/recipes
          files: ["models/*/*.yaml", "*/*.md"]
          pages:
            recipes.vllm.ai: models
            docs.vllm.ai/projects/recipes/en/latest: .
            docs.vllm.ai/projects/recipes/en/stable: .
          strategies:
            "*tep": --enable-expert-parallel
            "*dep": [--enable-expert-parallel, --data-parallel-size]
            "*_dp": --data-parallel-size
            "*_pp": --pipeline-parallel-size
          major:
            - { names: [--enable-expert-parallel, -ep], compare: use }
            - { names: [--data-parallel-size, -dp], compare: use }
            - { names: [--pipeline-parallel-size, -pp], compare: use }
            - { names: [--decode-context-parallel-size, -dcp], compare: use }
            - { names: [--prefill-context-parallel-size, -pcp], compare: use }
            - { names: [--quantization, -q], if-missing: judgement }
            - { names: --kv-cache-dtype }
            - { names: [--attention-backend, --attention-config.backend, VLLM_ATTENTION_BACKEND] }
            - {
                names: [--moe-backend, --kernel-config.moe-backend],
                implied-by: { aiter: VLLM_ROCM_USE_AITER },
              }
            - { names: [--linear-backend, --kernel-config.linear-backend] }
            - { names: [--all2all-backend, VLLM_ALL2ALL_BACKEND] }
            - { names: VLLM_ROCM_USE_AITER, if-missing: judgement }
            - { names: VLLM_USE_FLASHINFER_MOE_FP4, if-missing: judgement }
            - { names: VLLM_USE_FLASHINFER_MOE_FP8, if-missing: judgement }
        sglang:
          repository: sgl-project/sglang
          files:
            - "{docs,docs_new}/cookbook/**/*.{md,mdx}"
            - "{docs,docs_new}/src/snippets/*/**/*.jsx"
            - "!**/*-benchmarks.jsx"
          pages:
            docs.sglang.io/cookbook: [docs/cookbook, docs_new/cookbook]
            lmsysorg.mintlify.app/cookbook: [docs/cookbook, docs_new/cookbook]
          major:
            - { names: [--expert-parallel-size, --ep-size, --ep], compare: use, if-missing: judgement }
            - { names: [--data-parallel-size, --dp-size, --dp], compare: use }
            - { names: [--pipeline-parallel-size, --pp-size, --pp], compare: use }
            - { names: --enable-dp-attention, compare: use }
            - { names: --enable-dp-lm-head, compare: use }
            - { names: --quantization, if-missing: judgement }
            - { names: --kv-cache-dtype }
            - { names: --attention-backend, implied-by: { aiter: SGLANG_USE_AITER } }
            - { names: --prefill-attention-backend }
            - { names: --decode-attention-backend }
            - { names: [--dsa-prefill-backend, --nsa-prefill-backend] }
            - { names: [--dsa-decode-backend, --nsa-decode-backend] }
            - { names: --moe-runner-backend, implied-by: { aiter: SGLANG_USE_AITER } }
            - { names: --moe-a2a-backend }
            - { names: --fp4-gemm-backend }
            - { names: --fp8-gemm-backend }
            - { names: --enable-flashinfer-allreduce-fusion, compare: use }

  reuse:
    number: 4
    with:
      command: /reuse-sweep-run [id]
      in: comment

  template:
    number: 5
    verifies: latest

  images:
    number: 6
    verifies: images
    since: 2026-07-04
    with:
      hardware: [h100, h200, b200, b300, gb200, gb300, mi300x, mi325x, mi355x]
      upstream:
        vllm: [vllm/vllm-openai, vllm/vllm-openai-rocm]
        sglang: [lmsysorg/sglang, lmsysorg/sglang-rocm]
      exception: \bexception|\b(new|preview) (hardware|(model )?architecture)|not (yet |fundamentally )?support

  engine-order:
    number: 6
    verifies: engine-order
    since: 2026-07-04
    with:
      first: [vllm, sglang]
      exception: \bexception|\b(new|preview) (hardware|(model )?architecture)|not (yet |fundamentally )?support

  deprecations:
    number: 7
    verifies: deprecations
    since: 2026-07-27
    with:
      catalogue: MODELS.md

  architecture:
    number: 8
    verifies: architecture
    with:
      overrides: [hf-overrides, json-model-override-args, model-override-args, model-kwargs]
      removes:
        - use_index_cache
        - index_topk*
        - index_skip*
        - skip_*
        - "*_layers"
        - "*_heads"
        - "*_experts"
        - num_experts_per_tok*
        - moe_top*
        - topk_group
        - "*intermediate_size"
        - hidden_size
        - sliding_window
      off-values:
        use_index_cache: false
        index_topk_freq: 1
        skip_*: false
      harmless:
        - "*rope*"
        - max_*
        - "*quant*"
        - "*dtype"
        - architectures
        - model_type
        - auto_map
        - transformers_version
        - "*_token"
        - "*_token_id*"
      native:
        "*": ["*nextn*_layers", "*mtp*_layers"]
        glm5.2: [use_index_cache, index_topk_freq, index_topk_pattern, index_skip*]
      doubtful:
        - "*SIMULATE*ROUT*"
        - "*ROUTING_SIMULATION*"
        - "*SIMULATE*EXPERT*"
        - "*PERFECT_ROUTER*"
        - fake-eplb
        - "*.sparse-disable-*"

  chat-template:
    number: 9
    verifies: chat-template
    with:
      switches: [use-chat-template, apply-chat-template, dsv4]
      chat-values:
        endpoint: /chat/completions
        endpoint-type: ^chat$
        backend: -chat$
        program: build_replay_cmd
      on-by-default:
        type: sa-bench
      advice: Pass `--use-chat-template` to the client, or set `use_chat_template` in the recipe.

  patches:
    number: 10
    verifies: patches
    since: 2026-07-11
    with:
      files:
        - "{benchmarks,runners,patches,.github/workflows}/**"
        - "!**/{test_*.py,*_test.py,tests/**}"
      not-entered:
        - "**/{submit.sh,job.slurm}"
        - "**/amd_utils/{server,server_*,bench,trace_replay}.sh"
      stack:
        engines:
          names: [vllm, sglang, tensorrt-llm, trtllm, atom, tilert, tokenspeed]
          released: judgement
          rebuilt: fail
        kernels:
          names:
            [
              aiter,
              flashinfer,
              sgl-kernel,
              sglang-kernel,
              deep-gemm,
              deepgemm,
              deep-ep,
              deepep,
              flash-mla,
              mori,
            ]
          released: fail
          rebuilt: fail
        routers:
          names: [vllm-router, sglang-router, sgl-router, sgl-model-gateway, dynamo]
          released: pass
          rebuilt: judgement
        add-ons:
          names: [lmcache, mooncake, nixl, transformers, triton, torch, flydsl, cutlass]
          released: judgement
          rebuilt: judgement
      installed: (site|dist)-packages|/sgl-workspace(/sglang/python)?|/vllm-workspace|/app(?=/(vllm|atom|aiter|mori|tensorrt_llm))
      upstreams:
        [
          vllm-project,
          sgl-project,
          NVIDIA,
          ROCm,
          ai-dynamo,
          flashinfer-ai,
          deepseek-ai,
          kvcache-ai,
          LMCache,
          tile-ai,
          lightseekorg,
          huggingface,
          triton-lang,
          pytorch,
          files.pythonhosted.org,
          wheels.vllm.ai,
          flashinfer.ai,
          pypi.nvidia.com,
        ]
      clients: aiperf|lm.eval|swe.?(bench|rex|agent)|vllm/benchmarks|vllm/entrypoints/cli/benchmark|bench_serving|sglang/(benchmark|test)/
      orchestrator: srt.?(slurm|ctl|repo)|_srt_
      server-ready: ^wait_for_server_ready$
      hook: ^setup.script$
      waiver:
        file: docs/waiver/{number}.md
        linked: true
        topics:
          what is patched: what.{0,20}(patch|chang|modif)|scope|patched|\bpatch(es)? (details|contents?|summary|appl|modif|chang|edit|add|fix)|\bpatches\b|范围|内容
          why the unmodified image cannot run: \bwhy\b|reason|rationale|justification|motivation|because|(unmodified|stock|upstream|pinned) image.{0,40}(cannot|can't|fail|crash|lack)|原因|为什么|为何
          a removal plan: remov(al|e)|retire|sunset|exit (plan|criteria)|\bdrop\b|\bdelete\b|移除
        links:
          an upstream pull request or issue: ^https?://(?!(www\.)?github\.com/SemiAnalysisAI/)[^/]+/.+/(pull|issues|merge_requests)/\d

  acceptance-length:
    number: 11
    verifies: acceptance-length
    with:
      folder: golden_al_distribution
      curves:
        dsv4-pro-0813-dspark: { model_prefixes: [dsv4, dsv4dspark, dsv4dsparkprob], method: dspark }
        kimik2.5_eagle3: { model_prefixes: [kimik2.5, kimik2.6], method: eagle3 }
        kimik3_dspark: { model_prefixes: kimik3, method: dspark, draft_sample: greedy }
        kimik3_dspark_probabilistic_sample_method_block_rejection_sample_method:
          { model_prefixes: kimik3, method: dspark, draft_sample: probabilistic }
        minimaxm3_eagle3: { model_prefixes: minimaxm3, method: eagle3 }
        minimaxm3_eagle3_gqa: { model_prefixes: minimaxm3, method: eagle3, draft_family: gqa }
      pins:
        injected-acceptance-length: {}
        SGLANG_SIMULATE_ACC_LEN: { engines: sglang }
        speculative-config.synthetic-acceptance-length:
          needs: { speculative-config.rejection-sample-method: synthetic }
        TLLM_SPEC_DECODE_FORCE_NUM_ACCEPTED_TOKENS: { engines: trt, unit: accepted-drafts }
        spec-decode-acceptance-length: {}
        spec-decode-acceptance-rate: { unit: rate }
      sampling-by-engine:
        atom: unknown
      thinking-off:
        DYN_DEFAULT_THINKING_MODE: disabled
        dyn-default-thinking-mode: disabled
        SGLANG_*_THINKING: ^(0|false)$
        default-chat-template-kwargs.*thinking*: ^(false|disabled)$

  append-only:
    number: 12
    verifies: append-only
    with:
      tooling: [.github/workflows/run-sweep.yml, .github/workflows/benchmark-*.yml, configs/runners.yaml]

  description:
    number: 15

  consistency:
    number: 18

  changelog:
    since: 2026-07-04
    with:
      optional-fields: [evals-only, all-evals, append-only, eval-min-prefill-ep, scenario-type]
      scenario-types: [fixed-seq-len, agentic-coding]
      asks-for-evals: \b(trigger|(re-?)?run)\w*( [\w.-]+){0,6} eval(s|uations?)\b

# Where the configs are, and how a config leads to its launch settings.
submission:
  masters: [configs/*-master.yaml, .github/configs/*-master.yaml]
  changelog: perf-changelog.yaml
  retired: "**/deprecated/**"
  shared: [benchmarks/benchmark_lib.sh, runners/**]
  launchers: runners/launch_
  hardware: [h100, h200, b200, b300, gb200, gb300, mi300x, mi325x, mi355x, rtx6000pro]
  engines:
    vllm: [vllm, vllm-disagg, dynamo-vllm, llmd-vllm, llm-d-vllm, vllm-router]
    sglang: [sglang, sglang-disagg, dynamo-sglang, sgl-router]
    trt: [trt, trtllm, dynamo-trt]
    atom: [atom, atom-disagg]
    tilert: tilert
  agentic-scenarios: agentic-coding

  scripts:
    places:
      single-node:
        agentic: benchmarks/single_node/agentic
        other: [benchmarks/single_node/fixed_seq_len, benchmarks/single_node, benchmarks]
        names:
          - "{prefix}_{precision}_{hardware}_{framework}{suffix}.sh"
          - "{prefix}_{precision}_{hardware}{suffix}.sh"
          - "{prefix}_{precision}_{hardware}_{framework}{suffix}_slurm.sh"
          - "{prefix}_{precision}_{hardware}{suffix}_slurm.sh"
      multi-node:
        agentic: [benchmarks/multi_node/agentic, benchmarks/multi_node]
        other: [benchmarks/multi_node, benchmarks]
        names:
          - "{prefix}_{precision}_{hardware}_{framework}.sh"
          - "{prefix}_{precision}_{hardware}_{framework}-disagg.sh"
          - "{prefix}_{precision}_{hardware}_{framework}_slurm.sh"
    always-named: [trt, atom]
    roots: [/workspace, /infmax-workspace, /ix]
    environment:
      GITHUB_WORKSPACE: /workspace
      MODEL: "{model}"
      MODEL_NAME: "{model-name}"
      MODEL_PREFIX: "{model-prefix}"
      IMAGE: "{image}"
      FRAMEWORK: "{framework}"
      PRECISION: "{precision}"
      DISAGG: "{disagg|false}"
      SCENARIO_TYPE: "{scenario}"
      IS_AGENTIC: "{agentic}"
      ISL: "{isl|0}"
      OSL: "{osl|0}"
      CONC: "{conc}"
      CONC_LIST: "{conc-list}"
      SPEC_DECODING: "{spec-decoding|none}"
      KV_OFFLOADING: "{kv-offloading}"
      KV_OFFLOAD_BACKEND: "{kv-offload-backend}"
      KV_P2P_TRANSFER: "{kv-p2p-transfer}"
      OFFLOADING: "{offloading|none}"
      TP: "{tp}"
      EP_SIZE: "{ep|1}"
      PP_SIZE: "{pp|1}"
      DCP_SIZE: "{dcp-size|1}"
      PCP_SIZE: "{pcp-size|1}"
      DP_ATTENTION: "{dp-attn|false}"
      PREFILL_NUM_WORKERS: "{prefill.num-worker}"
      PREFILL_TP: "{prefill.tp}"
      PREFILL_EP: "{prefill.ep|1}"
      PREFILL_DP_ATTN: "{prefill.dp-attn|false}"
      DECODE_NUM_WORKERS: "{decode.num-worker}"
      DECODE_TP: "{decode.tp}"
      DECODE_EP: "{decode.ep|1}"
      DECODE_DP_ATTN: "{decode.dp-attn|false}"
      RUN_EVAL: "false"
      EVAL_ONLY: "false"
    set-by-runner:
      - "{PORT,PORT_OFFSET,MODEL_PATH,MODEL_DIR,MAX_MODEL_LEN,RANDOM_RANGE_RATIO,DURATION,TOTAL_CPU_DRAM_GB}"
      - "{RESULT_DIR,RESULT_FILENAME,RUNNER_NAME,RUNNER_TYPE,EXP_NAME,HF_HUB_CACHE,BENCHMARK_LOGS_DIR,*_METADATA}"
      - "{SLURM_*,SLURMD_*,NODE_RANK,GPUS_PER_NODE,IBDEVICES,USER,HOME,PATH,HOSTNAME}"
    opaque:
      - "{check_env_vars,wait_for_*,*_gpu_monitor,stop_background_process_tree,run_eval,append_lm_eval_summary}"
      - "{install_agentic_deps,resolve_trace_source,build_replay_cmd,run_agentic_replay_*,run_benchmark_serving}"
    programs:
      server: (vllm|sglang) serve|trtllm-serve|sglang\.launch_server|(vllm|atom)\.entrypoints\S+|tilert\S*server|dynamo\.(vllm|sglang|trtllm)
      frontend: sglang_router\S+|vllm-router|atomesh|tilert\S*router|dynamo\.frontend
      client: run_benchmark_serving|benchmark_serving\.py|build_replay_cmd|aiperf profile|vllm bench|sglang\.bench_serving
    roles:
      prefill: disaggregation-mode prefill|kv_producer
      decode: disaggregation-mode decode|kv_consumer|decode_server
    config-options: [extra_llm_api_options, config]

  families:
    amd-sglang:
      frameworks: sglang-disagg
      helpers: benchmarks/multi_node/amd_utils/{*.slurm,models.yaml,{submit,server,server_sglang,env,setup_deps,bench,trace_replay}.sh}
      table:
        path: benchmarks/multi_node/amd_utils/models.yaml
        keys:
          agentic: ["{model-name}-AgentX", "{model-name}"]
          other: ["{model-name}-DI", "{model-name}"]
        prefixes: MODEL_
        always: base_flags
    amd-vllm:
      frameworks: vllm-disagg
      helpers: benchmarks/multi_node/amd_utils/{*.slurm,models_vllm.yaml,{submit,server,server_vllm,env,setup_deps,bench,trace_replay}.sh}
      table:
        path: benchmarks/multi_node/amd_utils/models_vllm.yaml
        keys:
          agentic: ["{model-name}-AgentX", "{model-name}"]
          other: "{model-name}"
        variables:
          PREFILL_SERVER_CONFIG: prefill_flags
          DECODE_SERVER_CONFIG: decode_flags
        always: [prefill_flags, decode_flags, env, prefill_env, decode_env]
    amd-atom:
      frameworks: atom-disagg
      helpers: benchmarks/multi_node/amd_utils/{*.slurm,models_atom.yaml,{submit,server,server_atom,env_atom,setup_deps,bench}.sh}
      table:
        path: benchmarks/multi_node/amd_utils/models_atom.yaml
        keys:
          agentic: ["{model-name}-AgentX", "{model-name}"]
          other: "{model-name}"
        prefixes: [MODEL_, PREFILL_MODEL_, DECODE_MODEL_, _YAML_, _]
        variables:
          MODEL_KV_ARG: kv_cache_flags
        always: [env, kv_cache_flags]
    llm-d:
      frameworks: [llmd-vllm, llm-d-vllm]
      helpers: benchmarks/multi_node/llm-d/*.{sh,slurm}
    tilert:
      frameworks: tilert
      helpers: benchmarks/multi_node/tilert_utils/*.sh

  recipes:
    folders: [benchmarks/multi_node/srt-slurm-recipes, benchmarks/multi_node/llm-d-recipes]
    variable: CONFIG_FILE
    staged-in: recipes
    setup-scripts: benchmarks/multi_node/srt-slurm-recipes/configs
    arguments:
      aggregate:
        [backend.*_config.aggregated, backend.aggregated_extra_args, roles.agg.args, roles.agg.extra_args]
      prefill:
        [
          backend.*_config.prefill,
          backend.prefill_extra_args,
          roles.prefill.args,
          roles.prefill.extra_args,
          prefill.extra-args,
        ]
      decode:
        [
          backend.*_config.decode,
          backend.decode_extra_args,
          roles.decode.args,
          roles.decode.extra_args,
          decode.extra-args,
        ]
      frontend: frontend.args
      client: benchmark
    environment:
      aggregate: [backend.aggregated_environment, roles.agg.env]
      prefill: [backend.prefill_environment, roles.prefill.env, prefill.env]
      decode: [backend.decode_environment, roles.decode.env, decode.env]
      frontend: frontend.env
      client: benchmark.env
    shared-environment: environment
    images:
      aggregate: model.container

  speculation:
    signs:
      - speculative-algo*
      - speculative-config
      - num-speculative-tokens
      - speculative-config.num-speculative-tokens
      - with-mtp
      - method
    method: [speculative-algo*, speculative-config.method, speculative-config.decoding-type, method]
    method-names:
      mtp: ["*mtp", eagle, nextn]
      eagle3: eagle
    length:
      - speculative-num-steps
      - speculative-config.num-speculative-tokens
      - speculative-config.max-draft-len
      - speculative-config.num-nextn-predict-layers
      - num-speculative-tokens
      - num-mtp
    length-by-method:
      dspark: { setting: speculative-dspark-block-size }
      dflash: { setting: speculative-num-draft-tokens, less: 1 }
    draft-model:
      [
        speculative-draft-model-path,
        speculative-draft-model,
        speculative-config.model,
        speculative-config.speculative-model*,
        draft-model,
      ]
    sampling: speculative-config.draft-sample-method

  injector:
    switch: SYNTHETIC_ACCEPTANCE
    variable: SYNTHETIC_ACCEPTANCE_LENGTH
    setting: injected-acceptance-length
    call: inject_synthetic_acceptance
    backends: runners/synthetic_injectors
