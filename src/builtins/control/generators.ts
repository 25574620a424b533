// https://tc39.es/ecma262/#sec-generator-objects
import type { FunctionCode } from "../../bytecode/function-code.ts";
import { Resumption, Suspension } from "../../bytecode/opcodes.ts";
import { intrinsic, method, nativeProperty, reference, toStringTag } from "../../runtime/definitions.ts";
import type { Driver } from "../../runtime/driver.ts";
import { GuestThrow } from "../../runtime/errors.ts";
import { Frame, passByPosition } from "../../runtime/frame.ts";
import { createIteratorResult, type IteratorRecord, valueUnlessDone } from "../../runtime/iteration.ts";
import { allocateSpecial, NO_VALUES } from "../../runtime/layouts.ts";
import { defineNative, type FixedCall } from "../../runtime/natives.ts";
import { ObjectClass } from "../../runtime/object-class.ts";
import { Flags } from "../../runtime/property.ts";
import { INTERNAL_SLOTS_BYTES } from "../../runtime/prototypes.ts";
import type { Realm } from "../../runtime/realm.ts";
import type { Shape } from "../../runtime/shape.ts";
import { type Closure, HOLE, type JSObject, type Value } from "../../runtime/values.ts";

export class GeneratorData {
  /** `null` once it has completed. */
  frame: Frame | null;
  isRunning = false;

  constructor(frame: Frame) {
    this.frame = frame;
  }
}

export const GENERATOR = new ObjectClass<GeneratorData>("Generator");

/** In place of running code whose first instruction suspends. The caller pays the entry. */
export function suspendAtStart(frame: Frame): void {
  frame.executable.entries = (frame.executable.entries + 1) & 0xfffffff;
  frame.suspension = Suspension.Start;
}

/** For compiled code, which pays the entry: a generator whose code starts by suspending, and reads only these parameters. */
export function createStartedGenerator(
  shape: Shape,
  callee: Closure,
  receiver: Value,
  first?: Value,
  second?: Value,
  third?: Value,
  fourth?: Value,
): JSObject {
  const executable = callee.data;
  const code = executable.code as FunctionCode;
  const frame = new Frame(executable, code.registers.slice());
  passByPosition(frame.registers, code.parameterCount, callee, receiver, first, second, third, fourth);
  suspendAtStart(frame);
  executable.realm.meter.allocateLate(frame.bytes + shape.bytes + INTERNAL_SLOTS_BYTES);
  return allocateSpecial(shape, NO_VALUES, new GeneratorData(frame));
}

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
    return resultObject(realm, frame, resume(realm, generator, frame, resumption, value));
  };
}

function resultObject(realm: Realm, { suspension }: Frame, result: Value): Value {
  if (suspension === Suspension.YieldResult) return result;
  return createIteratorResult(realm, result, suspension === Suspension.Done);
}

/** `HOLE` at the end. */
function steppedValue(realm: Realm, { suspension }: Frame, result: Value): Value {
  if (suspension === Suspension.Yield) return result;
  return suspension === Suspension.Done ? HOLE : valueUnlessDone(realm, result as JSObject);
}

function step(realm: Realm, receiver: Value): Value {
  const generator = GENERATOR.require(realm, receiver, "Generator.prototype.next").data;
  const { frame } = generator;
  if (frame === null) return HOLE;
  return steppedValue(realm, frame, resume(realm, generator, frame, Resumption.Next, undefined));
}

/** Whether resuming it in this way runs its frame. */
export function wouldRun({ frame, isRunning }: GeneratorData, resumption: Resumption): boolean {
  return frame !== null && !isRunning && (resumption === Resumption.Next || frame.suspension !== Suspension.Start);
}

/** For a generator that `wouldRun`. With a `record` it is a step of that, and otherwise a call of a method. */
export class GeneratorDriver implements Driver {
  private readonly realm: Realm;
  private readonly generator: GeneratorData;
  private readonly frame: Frame;
  private readonly record: IteratorRecord | null;

  constructor(
    realm: Realm,
    generator: GeneratorData,
    resumption: Resumption,
    value: Value,
    record: IteratorRecord | null,
  ) {
    this.realm = realm;
    this.generator = generator;
    this.frame = generator.frame as Frame;
    this.record = record;
    this.frame.wake(resumption, value);
  }

  start(): Frame {
    this.generator.isRunning = true;
    if (this.record !== null) this.record.isDone = true;
    return this.frame;
  }

  resume(result: Value): Value {
    const { realm, generator, frame, record } = this;
    generator.isRunning = false;
    if (frame.suspension === Suspension.Done) generator.frame = null;
    if (record === null) return resultObject(realm, frame, result);
    const value = steppedValue(realm, frame, result);
    record.isDone = value === HOLE;
    return value;
  }

  abandon(): void {
    this.generator.isRunning = false;
    this.generator.frame = null;
  }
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
