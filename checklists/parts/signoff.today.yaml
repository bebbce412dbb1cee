checklists:
  review:
    template: [inferencex-e2e/docs/PR_REVIEW_CHECKLIST.md, docs/PR_REVIEW_CHECKLIST.md]
    items:
      draft-precision:
        match: draft head is served as it ships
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
