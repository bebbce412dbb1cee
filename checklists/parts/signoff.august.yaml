checklists:
  review:
    template: docs/PR_REVIEW_CHECKLIST.md
    heading: Template
    opener: As a PR reviewer and CODEOWNER
    author-may-sign: true
    items:
      latest: { match: latest version of }
      validation: { match: passed PR validation }
      evals: { match: passes evals }
      chat-template: { match: chat templates }
      acceptance-length: { match: golden AL curve }
      deprecations: { match: deprecated model }
      architecture: { match: model architecture isn't changed }
      images: { match: docker repo }
      engine-order: { match: before additional frameworks }
      recipes: { match: is documented in the official }
      recipe-link: { match: linked the corresponding upstream PR }
      patches: { match: does not patch the inference engine }
      append-only: { match: "append-only: true" }
      exceptions: { match: any of the above criteria, optional: true }
