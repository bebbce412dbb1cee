checks:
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
        - when: { engine: sglang, hardware: mi* }
          setting: ROCM_QUICK_REDUCE_QUANTIZATION
          is: present
          one-of: NONE
          because: SGLang's ROCm images quantize all-reduce by default.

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

  stream-interval:
    uses: setting
    title: Stream interval
    number: 18
    with:
      when: { scenario: agentic }
      require:
        setting: [stream-interval, "*.stream-interval"]
        at-most: 60
