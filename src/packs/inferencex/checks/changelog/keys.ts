export { makesBenchmarks } from "./entry.ts";
