checks:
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
        # The sweep of a fork does not split by length.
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
