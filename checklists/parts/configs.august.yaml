checks:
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
