// Probot with an empty handler. It prints its port.
import { createServer } from "node:http";
import { createNodeMiddleware, Probot } from "probot";

const { KEY: privateKey, SECRET: secret } = process.env;
const probot = new Probot({ appId: 1, privateKey, secret, baseUrl: "http://127.0.0.1:9", logLevel: "error" });
const middleware = await createNodeMiddleware((app) => app.on("pull_request", () => {}), {
  probot,
  webhooksPath: "/webhook",
});
const server = createServer(middleware).listen(0, "127.0.0.1", () => console.log(server.address().port));
