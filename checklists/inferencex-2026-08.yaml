# SemiAnalysisAI/InferenceX as it stood in August 2026.
extends: [signoff.august, submission.august, patches.august, configs.august, runs.august, general.august]
repository: SemiAnalysisAI/InferenceX
check-name: codeowner-signoff-verify

required:
  paths:
    - configs/*-master.yaml
    - .github/configs/*-master.yaml
    - benchmarks/**
    - runners/**
    - perf-changelog.yaml
  owners-beyond: ["@InferenceX/core", "@SemiAnalysisAI/core"]

freshness:
  append-only-lists: perf-changelog.yaml
  filled-in: pr-link

lookups:
  repositories: [vllm-project/recipes, sgl-project/sglang]
