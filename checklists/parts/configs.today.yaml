checks:
  images:
    with:
      launch-changes: true
      main-branch: true
  deprecations:
    with:
      catalogue: inferencex-e2e/docs/MODELS.md
  append-only:
    with:
      tooling:
        - .github/workflows/run-sweep.yml
        - .github/workflows/benchmark-*.yml
        - inferencex-e2e/configs/runners.yaml
  description:
    with:
      changelog: fail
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
  changelog:
    with:
      optional-fields: [evals-only, all-evals, no-evals, append-only, eval-min-prefill-ep, scenario-type]
