guide:
  welcome: |
    Thanks for the submission. It can merge once a full sweep is green and a code owner has signed the
    review checklist. The `codeowner-signoff-verify` check already shows what would block it, so look
    there before you spend GPU hours.

    感谢提交。完整扫描通过、且代码负责人签署审核清单后，即可合并。`codeowner-signoff-verify`
    检查已列出会阻止合并的问题，请在占用 GPU 之前先查看。
  label: full-sweep-fail-fast
  workflow: run-sweep.yml
  artifact: ^(results_bmk|bmk_|eval_)
  links:
    benchmarks: https://inferencex.semianalysis.com/inference?unofficialRun={run}
    evals: https://inferencex.semianalysis.com/evaluation?unofficialRun={run}
