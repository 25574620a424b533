// Loaded by `require`, which a bundler turns into initialization on first use.
export { parse } from "@babel/parser";
