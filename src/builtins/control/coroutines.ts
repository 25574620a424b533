// Where the interpreter hands over the frame of a generator or an async function.
import { Op, Resumption } from "../../bytecode/opcodes.ts";
import { instancePrototype } from "../../runtime/calls.ts";
import type { Frame } from "../../runtime/frame.ts";
import { createSpecial } from "../../runtime/prototypes.ts";
import type { Realm } from "../../runtime/realm.ts";
import type { JSObject, Value } from "../../runtime/values.ts";
import { startAsyncFunction } from "./async-frames.ts";
import { ASYNC_GENERATOR, AsyncGeneratorData } from "./async-generators.ts";
import { GENERATOR, GeneratorData, suspendAtStart } from "./generators.ts";

export { getAsyncIterator } from "./async-iterators.ts";

/** What calling the function gives: a generator object, or a promise. */
export function startCoroutine(frame: Frame): Value {
  const { realm, template } = frame.executable;
  const mark = realm.markRoots();
  realm.meter.allocateLate(frame.bytes);
  const result = template.isGenerator ? startGenerator(realm, frame) : startAsyncFunction(realm, frame);
  realm.releaseRoots(mark);
  return result;
}

function startGenerator(realm: Realm, frame: Frame): JSObject {
  const { callee } = realm.root(frame);
  // The parameters are bound first, and their defaults may replace the function's `prototype`. Most need no code.
  if (frame.executable.words[0] === Op.Suspend) {
    suspendAtStart(frame);
    realm.meter.charge(frame.code.entryWeight);
  } else {
    realm.agent.interpreter.resume(frame, Resumption.Next, undefined);
  }
  const { isAsync } = frame.executable.template;
  const prototype = instancePrototype(
    frame.executable,
    callee,
    isAsync ? "AsyncGenerator.prototype" : "Generator.prototype",
  );
  return isAsync
    ? createSpecial(realm, ASYNC_GENERATOR, prototype, new AsyncGeneratorData(realm, frame))
    : createSpecial(realm, GENERATOR, prototype, new GeneratorData(frame));
}
