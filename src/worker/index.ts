import { createWorker } from "./create-worker.ts";

const worker = createWorker();

export const { PullRequestObject, InstallationObject } = worker;
export default worker.handler;
