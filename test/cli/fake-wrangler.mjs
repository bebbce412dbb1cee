// Stands in for wrangler's program, with the Cloudflare account in a file beside wrangler.toml.
import { readFileSync, writeFileSync } from "node:fs";

const account = JSON.parse(readFileSync("account.json", "utf8"));
const args = process.argv.slice(2);
const command = args.join(" ").replace(/(?<=--command|--file) .*/, "");

const COMMANDS = {
  "d1 list --json": () => console.log(`A notice.\n${JSON.stringify(account.databases, null, 2)}`),
  "d1 create signoff-bot": () => account.databases.push({ name: "signoff-bot", uuid: "new-id" }),
  "d1 execute DB --remote --json --command": () =>
    console.log(JSON.stringify([{ results: [] }, { results: account.applied.map((name) => ({ name })) }])),
  "d1 execute DB --remote --yes --file"() {
    const sql = readFileSync(args.at(-1), "utf8");
    if (sql.includes("\r")) throw new Error("incomplete input");
    account.applied.push(/INSERT INTO d1_migrations \(name\) VALUES \('(.+)'\);\n$/.exec(sql)[1]);
  },
  "d1 migrations list DB --remote": () =>
    console.log(account.migrated ? "No migrations to apply!" : "Migrations to be applied:"),
  deploy: () => console.log("Deployed."),
  "secret list --format json": () =>
    console.log(JSON.stringify(Object.keys(account.secrets).map((name) => ({ name })))),
  "secret bulk": () => Object.assign(account.secrets, JSON.parse(readFileSync(0, "utf8"))),
};

account.calls.push(command);
if (account.others && !process.env.CLOUDFLARE_ACCOUNT_ID) {
  console.error("More than one account available but unable to select one in non-interactive mode.");
  console.error("Available accounts are (`<name>`: `<account_id>`):\n  `Home`: `a1`\n  `Work`: `b2`");
  process.exitCode = 1;
} else if (command === account.failing || !COMMANDS[command]) {
  console.error("Authentication error");
  process.exitCode = 1;
} else COMMANDS[command]();
writeFileSync("account.json", JSON.stringify(account));
