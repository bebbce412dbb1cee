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
      kv-offloading: KV_OFFLOADING
      isl: [ISL, isl]
      osl: [OSL, osl]
      prefill.tp: [tensor-parallel-size, tp-size]
      decode.tp: [tensor-parallel-size, tp-size]

checks:
  chat-template:
    with:
      switches: [AIPERF_APPLY_CHAT_TEMPLATE, USE_CHAT_TEMPLATE, use-chat-template, apply-chat-template, dsv4]
      chat-values:
        program: off
      on-by-default:
        program: build_replay_cmd
      advice: Set `USE_CHAT_TEMPLATE` (agentic, `AIPERF_APPLY_CHAT_TEMPLATE`) to true in the recipe's `benchmark.env`.

  acceptance-length:
    with:
      folder: inferencex-e2e/infx/golden_al_distribution
      identities: identities.yaml
      curves: off
      injected: true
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
