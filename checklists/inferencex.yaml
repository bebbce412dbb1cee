# SemiAnalysisAI/InferenceX today. Only what differs from August stands here.
extends:
  [
    inferencex-2026-08,
    signoff.today,
    submission.today,
    patches.today,
    configs.today,
    runs.today,
    general.today,
  ]

required:
  paths:
    - inferencex-e2e/configs/*-master.yaml
    - inferencex-e2e/benchmarks/**
    - inferencex-e2e/runners/**
    - inferencex-e2e/perf-changelog.yaml

freshness:
  append-only-lists: inferencex-e2e/perf-changelog.yaml

lookups:
  hosts: [docker.io, nvcr.io, ghcr.io, quay.io]
