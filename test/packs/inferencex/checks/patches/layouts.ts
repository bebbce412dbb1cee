import { AUGUST, entry, master, recipe, script, TODAY, todayEntry } from "../../fixtures.ts";

export const PACKAGES = "/usr/local/lib/python3.12/dist-packages";
export const ENGINE_FILE = `${PACKAGES}/vllm/config.py`;
export const EDIT = `sed -i 's/LIMIT = 256/LIMIT = 512/' ${ENGINE_FILE}`;

export const diffOf = (path: string, value = 512) =>
  `--- a/${path}\n+++ b/${path}\n@@ -1 +1 @@\n-LIMIT = 256\n+LIMIT = ${value}\n`;

const HOOK = "inferencex-e2e/benchmarks/single_node/srt-slurm-recipes/configs/lynx-setup.sh";

/** In both, `runs(code)` puts the code on line 2 of `file`, where it runs before the server. */
export const LAYOUTS = [
  {
    name: "August",
    policy: AUGUST.policy,
    root: "",
    file: AUGUST.script,
    runs: (before: string) => script({ before }),
    master: AUGUST.master,
    entry,
    base: { [AUGUST.master]: master({ lynx: entry() }), [AUGUST.script]: script() },
  },
  {
    name: "today",
    policy: TODAY.policy,
    root: "inferencex-e2e/",
    file: HOOK,
    runs: (code: string) => `#!/usr/bin/env bash\n${code}\n`,
    master: TODAY.master,
    entry: todayEntry,
    base: {
      [TODAY.master]: master({ lynx: todayEntry() }),
      [TODAY.recipe]: recipe({ base: { setup_script: "lynx-setup.sh" } }),
      [HOOK]: "#!/usr/bin/env bash\n",
    },
  },
];
