// Stands in for wrangler's program, with the Cloudflare account in a file beside wrangler.toml.
import { readFileSync, writeFileSync } from "node:fs";

const account = JSON.parse(readFileSync("account.json", "utf8"));
const command = process.argv.slice(2).join(" ");

const COMMANDS = {
  "d1 list --json": () => console.log(`A notice.\n${JSON.stringify(account.databases, null, 2)}`),
  "d1 create signoff-bot": () => account.databases.push({ name: "signoff-bot", uuid: "new-id" }),
  "d1 migrations apply DB --remote": () => Object.assign(account, { migrated: true }),
  "d1 migrations list DB --remote": () =>
    console.log(account.migrated ? "No migrations to apply!" : "Migrations to be applied:"),
  deploy: () => console.log("Deployed."),
  "secret list --format json": () =>
    console.log(JSON.stringify(Object.keys(account.secrets).map((name) => ({ name })))),
  "secret bulk": () => Object.assign(account.secrets, JSON.parse(readFileSync(0, "utf8"))),
};

account.calls.push(command);
if (command === account.failing || !COMMANDS[command]) {
  console.error("Authentication error");
  process.exitCode = 1;
} else COMMANDS[command]();
writeFileSync("account.json", JSON.stringify(account));
