// For each library: the share of its hot functions that compile and stay compiled.
import { readFileSync } from "node:fs";
import { program } from "commander";
import { Sandbox } from "../src/index.ts";
import type { CompilerEvent } from "../src/jit/events.ts";
import type { Executable } from "../src/runtime/executable.ts";
import { LIBRARIES } from "./suites/libraries.ts";

const WANTED_SHARE = 0.95;

/** A function is hot once the compiler has taken it up. It has stayed if valid code holds it, whole or inlined. */
class HotFunctions {
  readonly all = new Set<Executable>();
  private readonly inlined = new Map<number, Executable[]>();
  private readonly valid = new Map<number, Executable>();

  readonly onEvent = (event: CompilerEvent): void => {
    if (event.kind === "compiled" || event.kind === "refused") this.all.add(event.executable);
    if (event.kind === "compiled") this.valid.set(event.id, event.executable);
    if (event.kind === "discarded") this.valid.delete(event.id);
    if (event.kind === "inlined") this.inlined.set(event.id, [...(this.inlined.get(event.id) ?? []), event.callee]);
  };

  lost(): Executable[] {
    const held = new Set([...this.valid].flatMap(([id, executable]) => [executable, ...(this.inlined.get(id) ?? [])]));
    return [...this.all].filter((executable) => !held.has(executable));
  }
}

program.name("npm run bench:tiering --").argument("[libraries...]", "run only these").parse();
const chosen = LIBRARIES.programs.filter(({ name }) => program.args.length === 0 || program.args.includes(name));
if (chosen.length === 0) program.error(`The libraries are ${LIBRARIES.programs.map(({ name }) => name).join(", ")}.`);

for (const { name, prepare } of chosen) {
  const work = await prepare(1);
  if (work.kind !== "program") throw new Error(`${name} is not a program`);
  const hot = new HotFunctions();
  const sandbox = new Sandbox({ limits: { timeoutMs: Infinity }, compiler: { onEvent: hot.onEvent } });
  for (const file of work.files) sandbox.evaluate(readFileSync(file, "utf8"), { filename: file, result: false });
  sandbox.evaluate(work.call, { result: false });

  const lost = hot.lost().map(({ template }) => template.name || "(anonymous)");
  const stayed = hot.all.size - lost.length;
  const share = stayed / hot.all.size;
  const remark = lost.length === 0 ? "" : `; not ${lost.join(", ")}`;
  console.log(`${name.padEnd(11)} ${(100 * share).toFixed(1).padStart(5)}%  ${stayed} of ${hot.all.size}${remark}`);
  if (!(share >= WANTED_SHARE)) process.exitCode = 1;
}
