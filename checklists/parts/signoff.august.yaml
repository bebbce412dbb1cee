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
  template:
    number: 5
    verifies: latest
