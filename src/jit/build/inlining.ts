import { MAX_INLINED_FRAMES } from "../../runtime/call-stack.ts";
import type { Executable } from "../../runtime/executable.ts";
import { CALL_ENTRY, recordOf } from "../function-record.ts";
import type { Builder } from "./builder.ts";

/** Sizes are in bytecode words. A function this small is no larger inlined than called. */
const TRIVIAL_SIZE = 40;
const MAX_SIZE = 200;
const MAX_SIZE_IN_LOOP = 400;
/** What a call may add if it runs once for each run of the code. A rarer one may add that much less. */
const SIZE_AT_EVERY_CALL = 500;
/** The host does not optimize a function past a size, and takes long over one near it. */
const BUDGET = 1200;
const HARD_BUDGET = 3000;
const MAX_CALLER_SIZE = 4000;
/** In characters of host text. */
const MAX_COMPILED_LENGTH = 2500;

export function shouldInline(builder: Builder, callee: Executable): boolean {
  const { code } = callee;
  const { unit } = builder;
  if (!unit.options.inlines || code === null || callee.isCoroutine || callee.needsArgumentsObject) return false;
  if (builder.depth >= MAX_INLINED_FRAMES - 2 || callee.realm !== builder.realm) return false;
  const size = code.words.length;
  let recursions = 0;
  for (let outer: Builder | undefined = builder; outer !== undefined; outer = outer.caller?.builder) {
    if (outer.executable === callee) recursions++;
  }
  // Constructors that one factory made share their code, so a repeat is not always recursion.
  if (size <= TRIVIAL_SIZE) return recursions < 3 && unit.inlinedSize < HARD_BUDGET;
  // Its own code shows what it grows to with all that it inlines. A second copy of much would only cost compile time.
  if ((recordOf(callee).codes.get(CALL_ENTRY)?.textLength ?? 0) > MAX_COMPILED_LENGTH) return false;
  if (size > builder.callFrequency * SIZE_AT_EVERY_CALL) return false;
  if (recursions > 0 || unit.code.executable.words.length > MAX_CALLER_SIZE) return false;
  return size <= (builder.loopDepth > 0 ? MAX_SIZE_IN_LOOP : MAX_SIZE) && unit.inlinedSize + size <= BUDGET;
}

/** A twin is of use only if what it calls may be inlined too. */
export function hasRoomForTwin({ unit, depth, callFrequency }: Builder): boolean {
  if (!unit.options.inlines || depth >= MAX_INLINED_FRAMES - 3) return false;
  return unit.inlinedSize < BUDGET && TRIVIAL_SIZE <= callFrequency * SIZE_AT_EVERY_CALL;
}
