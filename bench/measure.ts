// Runs one task in a process of its own.
import { execFileSync, spawnSync } from "node:child_process";
import { bundleProgram } from "../scripts/bundle.ts";
import type { Measurement, Task } from "./task.ts";

export const BUILD_FOLDER = ".build/bench";
const WORKER = `${BUILD_FOLDER}/worker.js`;

export async function buildPrograms(isProfiled: boolean): Promise<void> {
  const flags = isProfiled ? ["--no-types", "--readable"] : ["--no-types"];
  execFileSync("npx", ["tsx", "scripts/build.ts", ...flags], { stdio: "inherit" });
  await bundleProgram("bench/worker.ts", WORKER);
}

/** Gives the process's complaint if it fails. Its zone and locale are a sandbox's defaults, so that results compare. */
export function measure(task: Task, nodeFlags: readonly string[]): Measurement | Error {
  const { status, signal, stdout, stderr } = spawnSync(process.execPath, [...nodeFlags, WORKER, JSON.stringify(task)], {
    encoding: "utf8",
    env: { ...process.env, TZ: "UTC", LC_ALL: "en_US.UTF-8" },
    maxBuffer: Infinity,
  });
  const lastBreak = stdout.lastIndexOf("\n");
  if (status !== 0) return new Error(stderr.trim() || `The process ended with ${signal ?? status}`);
  process.stderr.write(stdout.slice(0, lastBreak) + stderr);
  return JSON.parse(stdout.slice(lastBreak));
}
