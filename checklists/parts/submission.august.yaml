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
      aggregate: [backend.*_config.aggregated, roles.agg.args]
      prefill: [backend.*_config.prefill, roles.prefill.args, prefill.extra-args]
      decode: [backend.*_config.decode, roles.decode.args, decode.extra-args]
      frontend: frontend.args
      client: benchmark
    environment:
      aggregate: [backend.aggregated_environment, roles.agg.env]
      prefill: [backend.prefill_environment, roles.prefill.env, prefill.env]
      decode: [backend.decode_environment, roles.decode.env, decode.env]
      frontend: frontend.env
      client: benchmark.env
    shared-environment: environment

  speculation:
    signs:
      - speculative-algo*
      - speculative-config
      - num-speculative-tokens
      - speculative-config.num-speculative-tokens
      - with-mtp
    method: [speculative-algo*, speculative-config.method, speculative-config.decoding-type, method]
    method-names:
      mtp: ["*mtp", eagle, nextn]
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

checks:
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
