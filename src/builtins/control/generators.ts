// https://tc39.es/ecma262/#sec-generator-objects
import { Resumption, Suspension } from "../../bytecode/opcodes.ts";
import { intrinsic, method, nativeProperty, reference, toStringTag } from "../../runtime/definitions.ts";
import { GuestThrow } from "../../runtime/errors.ts";
import type { Frame } from "../../runtime/frame.ts";
import { createIteratorResult, valueUnlessDone } from "../../runtime/iteration.ts";
import { defineNative, type FixedCall } from "../../runtime/natives.ts";
import { ObjectClass } from "../../runtime/object-class.ts";
import { Flags } from "../../runtime/property.ts";
import type { Realm } from "../../runtime/realm.ts";
import { HOLE, type JSObject, type Value } from "../../runtime/values.ts";

export class GeneratorData {
  /** `null` once it has completed. */
  frame: Frame | null;
  isRunning = false;

  constructor(frame: Frame) {
    this.frame = frame;
  }
}

export const GENERATOR = new ObjectClass<GeneratorData>("Generator");

/** Whatever ends the frame abruptly, a limit too, completes the generator. */
function resume(realm: Realm, generator: GeneratorData, frame: Frame, resumption: Resumption, value: Value): Value {
  if (generator.isRunning) throw realm.typeError("Generator is already running");
  generator.isRunning = true;
  let isSuspended = false;
  try {
    const result = realm.agent.interpreter.resume(frame, resumption, value);
    isSuspended = frame.suspension !== Suspension.Done;
    return result;
  } finally {
    generator.isRunning = false;
    if (!isSuspended) generator.frame = null;
  }
}

function resumer(name: string, resumption: Resumption): FixedCall {
  const qualifiedName = `Generator.prototype.${name}`;
  return (realm, receiver, value) => {
    const generator = GENERATOR.require(realm, receiver, qualifiedName).data;
    if (resumption !== Resumption.Next && !generator.isRunning && generator.frame?.suspension === Suspension.Start) {
      generator.frame = null;
    }
    const { frame } = generator;
    if (frame === null) {
      if (resumption === Resumption.Throw) throw new GuestThrow(value);
      return createIteratorResult(realm, resumption === Resumption.Return ? value : undefined, true);
    }
    const result = resume(realm, generator, frame, resumption, value);
    if (frame.suspension === Suspension.YieldResult) return result;
    return createIteratorResult(realm, result, frame.suspension === Suspension.Done);
  };
}

function step(realm: Realm, receiver: Value): Value {
  const generator = GENERATOR.require(realm, receiver, "Generator.prototype.next").data;
  const { frame } = generator;
  if (frame === null) return HOLE;
  const result = resume(realm, generator, frame, Resumption.Next, undefined);
  if (frame.suspension === Suspension.Yield) return result;
  return frame.suspension === Suspension.Done ? HOLE : valueUnlessDone(realm, result as JSObject);
}

export const GENERATOR_PROTOTYPE = intrinsic(
  "Generator.prototype",
  [
    reference("constructor", "GeneratorFunction.prototype", Flags.Configurable),
    nativeProperty("next", defineNative("next", 1, { call: resumer("next", Resumption.Next), step })),
    method("return", 1, resumer("return", Resumption.Return)),
    method("throw", 1, resumer("throw", Resumption.Throw)),
    toStringTag("Generator"),
  ],
  { parent: "Iterator.prototype" },
);
