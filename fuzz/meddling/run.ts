// Compares with Node what built-ins do when guest code changes their data in the middle of a call.
import { createContext, runInContext } from "node:vm";
import { program } from "commander";
import { parseCount } from "../../scripts/parse-count.ts";
import { Sandbox, Script } from "../../src/index.ts";
import { ISOLATE } from "../../src/sandbox/sandbox.ts";
import { Random } from "../random.ts";
import { textOf, Writer } from "../writer.ts";
import { MEDDLING, NOT_ON_NODE } from "./grammar.ts";
import { PRELUDE } from "./prelude.ts";

const PRELUDE_SCRIPT = new Script(PRELUDE);

function createGuest(): Sandbox {
  const sandbox = new Sandbox({ tier: "interpreter" });
  sandbox.evaluate(PRELUDE_SCRIPT);
  return sandbox;
}

program
  .name("npm run fuzz:builtins --")
  .option("--trials <count>", "how many to run", parseCount, 200_000)
  .option("--first <seed>", "the first trial", parseCount, 1)
  .parse();
const { trials, first } = program.opts<{ trials: number; first: number }>();

const host = createContext({});
runInContext(PRELUDE, host);
let guest = createGuest();
let compared = 0;
for (let seed = first; seed < first + trials; seed++) {
  // An element on a prototype turns the fast paths off for good.
  if (!guest[ISOLATE].realm.agent.noIndexedPrototypes.isValid) guest = createGuest();
  const source = `"use strict"; ${textOf(new Writer(MEDDLING, new Random(seed)).phrase("trial", {}, 0))}`;
  try {
    const expected: string | null = source.includes(NOT_ON_NODE) ? null : runInContext(source, host);
    const actual = guest.evaluate<string | null>(source);
    if (expected === null) continue;
    if (actual !== expected) throw new Error(`Node gave\n${expected}\nand Tappet gave\n${actual}`);
    compared++;
  } catch (error) {
    console.error(`Trial ${seed}: ${source}`);
    throw error;
  }
}
console.log(`${trials} trials ran, and the ${compared} that Node can judge agree with it`);
