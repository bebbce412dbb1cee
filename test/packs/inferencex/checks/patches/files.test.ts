import { checkTable } from "../../../../support/check-table.ts";
import { AUGUST, fixed, master, multiNodeEntry, recipe, splitRow, TODAY, yaml } from "../../fixtures.ts";
import { diffOf, EDIT, ENGINE_FILE, LAYOUTS, PACKAGES } from "./layouts.ts";

const OTHER_EDIT = EDIT.replace("config.py", "engine.py");
const PATCHER = `from pathlib import Path\npath = Path("${ENGINE_FILE}")\npath.write_text(path.read_text() + "X = 1")\n`;

for (const { name, policy, base, root, file, runs, entry, master: masterPath } of LAYOUTS) {
  const beside = (other: string) => file.replace(/[^/]+$/, other);
  const here = (other: string) => `"$(dirname "$0")/${other}"`;
  const recipePath = `${root}${AUGUST.recipes}/lynx.yaml`;
  const patched = { [file]: runs(EDIT) };

  checkTable(
    "patches",
    { policy, base },
    [
      { name: "prose alone", head: { "README.md": EDIT }, status: "not-applicable" },
      { name: "a test", head: { [beside("test_patch.py")]: PATCHER }, status: "not-applicable" },
      {
        name: "a diff for the engine",
        head: { [`${root}patches/limit.patch`]: diffOf("python/sglang/srt/server.py") },
        status: "fail",
        says: "`sglang`",
      },
      {
        name: "a diff for the orchestrator, named after an engine",
        head: { [`${root}patches/vllm-ports.patch`]: diffOf("src/srtctl/backends/vllm.py") },
        status: "pass",
      },
      {
        name: "an old diff that is newly applied",
        base: { [beside("limit.patch")]: diffOf("vllm/config.py") },
        head: { [file]: runs(`patch -p1 -d "$WHERE" < ${here("limit.patch")}`) },
        status: "fail",
      },
      {
        name: "an old diff that does something new",
        base: { [beside("limit.patch")]: diffOf("vllm/config.py") },
        head: { [beside("limit.patch")]: diffOf("vllm/config.py", 1024) },
        status: "fail",
      },
      {
        name: "an old diff that changes another file",
        base: { [beside("limit.patch")]: diffOf("vllm/config.py") },
        head: { [beside("limit.patch")]: diffOf("vllm/config.py") + diffOf("vllm/engine.py") },
        status: "fail",
      },
      {
        name: "an old diff with new line numbers",
        base: { [beside("limit.patch")]: diffOf("vllm/config.py") },
        head: { [beside("limit.patch")]: diffOf("vllm/config.py").replace("-1 +1", "-9 +9") },
        status: "pass",
      },
      {
        name: "a patcher in Python",
        head: { [file]: runs(`python3 ${here("fix.py")}`), [beside("fix.py")]: PATCHER },
        status: "fail",
        at: `${beside("fix.py")}:3`,
      },
      {
        name: "a helper outside the benchmarks folder",
        head: { [file]: runs(`bash /workspace/${root}tools/fix.sh`), [`${root}tools/fix.sh`]: EDIT },
        status: "fail",
      },
      {
        name: "a new call of a library's old patch",
        base: { [beside("lib.sh")]: `fix() { ${EDIT}; }\n` },
        head: { [file]: runs(`source ${here("lib.sh")}\nfix`) },
        status: "fail",
        at: `${file}:3`,
      },
      {
        name: "a library whose patch is not called",
        base: { [beside("lib.sh")]: `fix() { ${EDIT}; }\n` },
        head: { [file]: runs(`source ${here("lib.sh")}`) },
        status: "pass",
      },
      {
        name: "a recipe that chooses an old patching hook",
        base: { [beside("fix.sh")]: EDIT },
        head: { [recipePath]: yaml({ name: "lynx", setup_script: "fix.sh" }) },
        status: "fail",
        at: `${recipePath}:2`,
      },
      {
        name: "a recipe that chooses a harmless hook",
        base: { [beside("warm.sh")]: "mkdir -p /tmp/cache\n" },
        head: { [recipePath]: yaml({ setup_script: "warm.sh" }) },
        status: "pass",
      },
      {
        name: "a recipe whose hook lives elsewhere",
        head: { [recipePath]: yaml({ setup_script: "elsewhere.sh" }) },
        status: "unverified",
        cause: "judgement",
      },
      {
        name: "a launcher that chooses a patching hook",
        base: { [beside("fix.sh")]: EDIT },
        head: { [`${root}runners/launch_h200.sh`]: "srtctl apply -f lynx.yaml --setup-script fix.sh\n" },
        status: "fail",
      },
      {
        name: "shell in a recipe",
        head: { [recipePath]: yaml({ command: `ls\n${EDIT}\n` }) },
        status: "fail",
      },
      {
        name: "a mount in a recipe",
        head: { [recipePath]: yaml({ extra_mount: [`/home/me/fork:${PACKAGES}/vllm`] }) },
        status: "fail",
      },
      {
        name: "settings in a recipe",
        head: { [recipePath]: yaml({ description: "No patch", args: { "moe-dispatch": "fast" } }) },
        status: "pass",
      },
      {
        name: "an old patch as context",
        base: patched,
        head: { [file]: runs(`ls\n${EDIT}`) },
        status: "pass",
      },
      {
        name: "an old patch, indented under a guard",
        base: patched,
        head: { [file]: runs(`if nvidia-smi; then\n    ${EDIT}\nfi`) },
        status: "pass",
      },
      { name: "a removed patch", base: patched, head: { [file]: runs("") }, status: "pass" },
      {
        name: "a renamed script",
        base: patched,
        head: { [file]: null, [beside("renamed.sh")]: runs(EDIT) },
        renames: { [beside("renamed.sh")]: file },
        status: "pass",
      },
      {
        name: "a patch moved into a helper",
        base: patched,
        head: { [file]: runs(`bash ${here("fix.sh")}`), [beside("fix.sh")]: EDIT },
        status: "pass",
      },
      {
        name: "a patch moved into a helper that another script calls too",
        base: patched,
        head: {
          [file]: runs(`bash ${here("fix.sh")}`),
          [beside("second.sh")]: runs(`bash ${here("fix.sh")}`),
          [beside("fix.sh")]: EDIT,
        },
        status: "fail",
      },
      {
        name: "an archived script",
        base: patched,
        head: { [file]: null, [beside("deprecated/old.sh")]: runs(EDIT) },
        renames: { [beside("deprecated/old.sh")]: file },
        status: "pass",
      },
      {
        name: "a script brought back from the archive",
        base: { [beside("deprecated/old.sh")]: runs(EDIT) },
        head: { [beside("deprecated/old.sh")]: null, [beside("old.sh")]: runs(EDIT) },
        renames: { [beside("old.sh")]: beside("deprecated/old.sh") },
        status: "fail",
      },
      { name: "a copied patch", base: patched, head: { [beside("copy.sh")]: runs(EDIT) }, status: "fail" },
      {
        name: "a new patch in a waived script",
        base: { ...patched, [`${root}docs/waiver/3.md`]: `It covers ${file}.` },
        head: { [file]: runs(`${EDIT}\n${OTHER_EDIT}`) },
        status: "fail",
        at: `${file}:3`,
      },
      {
        name: "an old edit, made in another folder",
        base: { [file]: runs(`cd ${PACKAGES}/vllm\nsed -i 's/a/b/' config.py`) },
        head: { [file]: runs(`cd ${PACKAGES}/sglang\nsed -i 's/a/b/' config.py`) },
        status: "fail",
      },
      {
        name: "a dead patch that is switched on",
        base: { [file]: runs(`fix() { ${EDIT}; }`) },
        head: { [file]: runs(`fix() { ${EDIT}; }\nfix`) },
        status: "fail",
      },
      {
        name: "a new config that inherits a patch",
        base: patched,
        head: { [masterPath]: master({ lynx: entry(), "lynx-new": entry({ model: "example/Lynx-8B" }) }) },
        status: "unverified",
        cause: "judgement",
        says: "an older patch",
      },
    ],
    `files, ${name}`,
  );
}

checkTable(
  "patches",
  { policy: TODAY.policy },
  [
    {
      name: "a hook that one override chooses",
      base: { [LAYOUTS[1].file]: EDIT, [TODAY.recipe]: recipe() },
      head: { [TODAY.recipe]: recipe({ overrides: { override_c8: { setup_script: "lynx-setup.sh" } } }) },
      status: "fail",
    },
    {
      name: "a new setting beside an old hook",
      base: { ...LAYOUTS[1].base, [LAYOUTS[1].file]: EDIT },
      head: { [TODAY.recipe]: recipe({ args: { seed: 1 }, base: { setup_script: "lynx-setup.sh" } }) },
      status: "pass",
    },
  ],
  "today's recipes",
);

const NIGHTLY =
  "https://github.com/lightseekorg/whl/releases/download/nightly/tokenspeed-0.2-py3-none-any.whl";
const FORKED = NIGHTLY.replace("lightseekorg", "someone");
const installing = (WHEEL: string, args = {}) => ({
  [TODAY.recipe]: recipe({ args, base: { setup_script: "lynx-setup.sh", environment: { WHEEL } } }),
});
const INSTALLER = { ...LAYOUTS[1].base, [LAYOUTS[1].file]: 'pip install --upgrade "$WHEEL"\n' };

checkTable(
  "patches",
  { policy: TODAY.policy, base: { ...INSTALLER, ...installing(NIGHTLY) } },
  [
    {
      name: "a fork's wheel",
      head: installing(FORKED),
      status: "fail",
      says: "someone",
      at: `${TODAY.recipe}:10`,
    },
    {
      name: "a newer wheel of the maker's",
      head: installing(NIGHTLY.replace("0.2", "0.3")),
      status: "unverified",
      cause: "judgement",
    },
    { name: "the same wheel", head: installing(NIGHTLY, { seed: 1 }), status: "pass", says: "`serve.yaml`" },
    {
      name: "a fork's wheel in a shared block",
      base: INSTALLER,
      head: {
        "inferencex-e2e/configs/srt-recipes/fixed-sequence-single.yaml": yaml({
          environment: { WHEEL: FORKED },
        }),
      },
      status: "fail",
    },
    {
      name: "a script that starts to use an old variable",
      base: { ...LAYOUTS[1].base, ...installing(FORKED) },
      head: { [LAYOUTS[1].file]: INSTALLER[LAYOUTS[1].file] },
      status: "fail",
    },
    {
      name: "a helper below the folder that containers see",
      base: { ...LAYOUTS[1].base, "inferencex-e2e/utils/fix.sh": EDIT },
      head: { [LAYOUTS[1].file]: "bash /infmax-workspace/utils/fix.sh\n" },
      status: "fail",
    },
  ],
  "a setup script's variables",
);

const elsewhere = (fields = {}) => ({
  [AUGUST.master]: master({
    lynx: multiNodeEntry({ scenarios: fixed([splitRow(["CONFIG_FILE=recipes/lynx/away.yaml"])]), ...fields }),
  }),
});

checkTable(
  "patches",
  { policy: AUGUST.policy },
  [
    {
      name: "a new config",
      head: elsewhere(),
      status: "unverified",
      cause: "judgement",
      says: "in another repository",
    },
    {
      name: "an old config",
      base: elsewhere(),
      head: elsewhere({ image: "vllm/vllm-openai:v2" }),
      status: "pass",
    },
  ],
  "a recipe in another repository",
);

const job = (container: object) => yaml({ apiVersion: "batch/v1", spec: { containers: [container] } });
const INLINE = job({ command: ["python3", "-c"], args: [PATCHER] });
const MANIFESTS = {
  "Python as the last argument": ["job.yaml", INLINE],
  "Python that a shell reads": [
    "job.yaml",
    job({ command: ["/bin/bash", "-lc", `python3 - <<'PY'\n${PATCHER}PY\n`] }),
  ],
  "an edit as a list of words": ["job.yaml", job({ command: ["sed", "-i", "s/a/b/", ENGINE_FILE] })],
  "Python in a variable": ["job.yaml", job({ env: [{ name: "PROGRAM", value: PATCHER }] })],
  "Python in a ConfigMap": ["job.yaml", `${job({})}---\n${yaml({ data: { "start.py": PATCHER } })}`],
  "a diff in a ConfigMap": ["job.yaml", yaml({ data: { "limit.patch": diffOf("vllm/config.py") } })],
  "a template that is no YAML yet": ["job.j2", `{% if on %}\nname: {{ name }}-job\n${INLINE}{% endif %}\n`],
  "a manifest that a script pipes": ["launch.sh", `cat <<'JOB' | kubectl apply -f -\n${INLINE}JOB\n`],
};

checkTable(
  "patches",
  { policy: AUGUST.policy },
  [
    ...Object.entries(MANIFESTS).map(([name, [file, text = ""]]) => ({
      name,
      head: { [`runners/k8s/${file}`]: text },
      status: "fail" as const,
    })),
    {
      name: "the line of the write",
      head: { "runners/job.yaml": INLINE },
      status: "fail",
      at: "runners/job.yaml:11",
    },
    {
      name: "Python that writes a result",
      head: {
        "runners/job.yaml": job({
          command: ["python3", "-c", 'import json\nopen("/out/a", "w").write("1")\n'],
        }),
      },
      status: "pass",
    },
  ],
  "Kubernetes jobs",
);
