submission:
  masters: inferencex-e2e/configs/*-master.yaml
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
