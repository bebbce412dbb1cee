checklists:
  review:
    template: inferencex-e2e/docs/PR_REVIEW_CHECKLIST.md
    items:
      draft-precision: { match: draft head is served as it ships }
      all-reduce: { match: integer all-reduce }
      metrics: { match: metrics are collected and published }
      pareto: { match: Pareto counts }
