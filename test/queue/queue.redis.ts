import assert from "node:assert/strict";
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { createInterface } from "node:readline";
import { after, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { Queue } from "bullmq";
import { build } from "esbuild";
import { connect, QUEUE, SETTINGS } from "../../examples/queue/shared.ts";
import { installPackage } from "../manual/install.ts";

const FOLDER = ".build/redis/project";
installPackage(FOLDER);
const entryPoints = ["examples/queue/worker.ts", "examples/queue/submit.ts"];
await build({ entryPoints, outdir: FOLDER, bundle: true, format: "esm", packages: "external", tsconfigRaw: "{}" });

const children = [];
process.once("exit", () => {
  for (const child of children) child.kill("SIGKILL");
});

function start(command, ...words) {
  const child = spawn(command, words, { cwd: FOLDER, stdio: ["ignore", "pipe", "inherit"] });
  const lines = [];
  createInterface(child.stdout).on("line", (line) => lines.push(line));
  children.push(child);
  return { child, lines };
}

async function until(what, holds) {
  for (const deadline = Date.now() + 60_000; !(await holds()); await sleep(25)) {
    assert.ok(Date.now() < deadline, `gave up waiting until ${what}`);
  }
}

async function freePort() {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  return String(port);
}

const port = await freePort();
const server = start(process.env.REDIS_SERVER ?? "redis-server", "--bind", "127.0.0.1", "--port", port, "--save", "");
await until("the server is ready", () => server.lines.some((line) => line.includes("Ready to accept")));
Object.assign(process.env, { REDIS_URL: `redis://127.0.0.1:${port}`, LOCK_MS: "2000" });

const connection = connect();
const queue = new Queue(QUEUE, { connection });
const [victim, survivor] = [start(process.execPath, "worker.js"), start(process.execPath, "worker.js")];
after(async () => {
  await queue.close();
  await connection.quit();
  for (const child of children) child.kill("SIGKILL");
});

test("killing a worker in the middle of its jobs loses none", async () => {
  const source = `while (!(await setting("go"))) await new Promise((done) => setTimeout(done, 50));
    if (input === 7) for (const all = []; ; ) all.push(new Array(1e5).fill(0));
    return 2 * input`;
  const jobs = await queue.addBulk(
    Array.from({ length: 30 }, (_, input) => ({ name: "script", data: { source, input } })),
  );
  await until("each worker holds two jobs", () => victim.lines.length >= 2 && survivor.lines.length >= 2);
  victim.child.kill("SIGKILL");
  await once(victim.child, "close");
  await connection.hset(SETTINGS, "go", "yes");

  await until("every job is done", async () => (await queue.getCompletedCount()) === jobs.length);
  for (const { id, data } of jobs) {
    const { ok, text } = (await queue.getJob(id)).returnvalue;
    assert.equal(ok, data.input !== 7);
    assert.match(text, ok ? new RegExp(`^${2 * data.input}$`) : /^(?:memory|time)-limit: /);
  }
  await until("the other worker has reported the dead one's jobs", () =>
    victim.lines.every((line) => survivor.lines.includes(line)),
  );
});

test("the submitter prints a job's outcome, and a worker stops cleanly", async () => {
  const { stdout } = await promisify(execFile)(process.execPath, ["submit.js", "input.n + 1", '{"n":41}'], {
    cwd: FOLDER,
    timeout: 60_000,
  });
  assert.equal(stdout, "42\n");
  survivor.child.kill("SIGTERM");
  await until("the worker has ended", () => survivor.child.exitCode === 0);
});
