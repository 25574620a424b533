// Exits: how the values that compiled code passes become interpreter frames again.

import { runFrames, Start } from "../interpreter/interpreter.ts";
import type { Node } from "../ir/graph.ts";
import { type ExitReason, Trait } from "../ir/op-info.ts";
import { OPS } from "../ir/ops.ts";
import { type Executable, Hint } from "../runtime/executable.ts";
import { Frame } from "../runtime/frame.ts";
import { mapToList } from "../runtime/host-lists.ts";
import { Capacity, cellBytes } from "../runtime/layouts.ts";
import { outOfLine } from "../runtime/out-of-line.ts";
import { HOLE, type Value } from "../runtime/values.ts";
import type { CompiledCode } from "./compiled-code.ts";
import type { Origin } from "./events.ts";
import { releaseRegisters } from "./helpers.ts";

/**
 * The data of a `FrameState`. Its inputs are the values of `registers`, then what `new` would give, then the frame
 * below: an inlining caller's state, the frame that this code took over, or `undefined`.
 */
export interface FrameDescription {
  readonly executable: Executable;
  readonly pc: number;
  readonly registers: readonly number[];
  /** For an inlined frame. */
  readonly resultRegister: number;
  readonly returnPc: number;
  readonly reentries: number;
  /** 1 for the function itself, and more for one that is inlined. */
  readonly depth: number;
  /** Fuel that the code has used up to here, and not yet charged. */
  readonly pendingFuel: number;
}

/** The origin of an exit on a path that never ran: it names the hint that says so. */
export interface UnreachedOrigin extends Origin {
  readonly hintPc: number;
  readonly hint: Hint;
}

/** Each step adds one value to a list that starts with the exit's own. The last gives the innermost frame. */
type Recipe = readonly {
  readonly build: ((values: never[]) => unknown) | null;
  readonly operands: readonly number[];
  readonly constant: unknown;
}[];

export interface Exit {
  readonly reason: ExitReason;
  readonly origin: Origin;
  readonly recipe: Recipe;
  readonly pendingFuel: number;
  /** How many frames it rebuilds. */
  readonly depth: number;
  isTaken: boolean;
}

/** A recipe holds no node, so the graph can be collected. `keep` is told of each constant. */
export function recipeFor(state: Node, leaves: readonly (Node | null)[], keep: (constant: unknown) => void): Recipe {
  const places = new Map(leaves.map((leaf, index) => [leaf, index]));
  const steps: Recipe[number][] = [];
  const place = (node: Node): number => {
    const known = places.get(node);
    if (known !== undefined) return known;
    if (node.isConstant) {
      keep(node.data);
      steps.push({ build: null, operands: [], constant: node.data });
    } else if (node.op.traits & Trait.Floating) {
      const operands = mapToList(node.inputs, (input) => place(input.root));
      const build =
        node.op === OPS.FrameState
          ? frameBuilder(node.data as FrameDescription)
          : (node.data as (values: never[]) => unknown);
      steps.push({ build, operands, constant: null });
    }
    places.set(node, leaves.length + steps.length - 1);
    return leaves.length + steps.length - 1;
  };
  place(state);
  return steps;
}

function frameBuilder(description: FrameDescription): (values: Value[]) => Frame {
  return (values) => {
    const { executable, registers } = description;
    const isInlined = description.depth > 1;
    const below = values[registers.length + 1] as unknown as Frame | undefined;
    const frame =
      !isInlined && below !== undefined ? below : new Frame(executable, executable.prepare().registers.slice());
    if (frame === below) releaseRegisters(frame);
    for (let index = 0; index < registers.length; index++) frame.registers[registers[index]] = values[index];
    frame.pc = description.pc;
    if (isInlined) {
      frame.constructed = values[registers.length];
      frame.resultRegister = description.resultRegister;
      frame.returnPc = description.returnPc;
      frame.reentries = description.reentries;
      frame.parent = below as Frame;
    }
    return frame;
  };
}

/** Outermost first. */
function rebuildFrames({ recipe, depth }: Exit, values: unknown[]): Frame[] {
  const valueAt = (at: number): unknown => values[at];
  for (let step = 0; step < recipe.length; step++) {
    const { build, operands, constant } = recipe[step];
    values.push(build === null ? constant : build(mapToList(operands, valueAt) as never[]));
  }
  const frames = [values[values.length - 1] as Frame];
  while (frames.length < depth) frames.push(frames[frames.length - 1].parent as Frame);
  return frames.reverse();
}

/** The interpreter learns most things by running the instruction again. These it cannot see. */
function recordCause({ reason, origin }: Exit): void {
  const { hints } = origin.executable;
  if (reason === "unreached") hints[(origin as UnreachedOrigin).hintPc] |= (origin as UnreachedOrigin).hint;
  else if (reason === "overflow" || reason === "minus-zero") hints[origin.pc] |= Hint.NotInt32;
  else if (reason === "wrong-type" && hints[origin.pc] & (Hint.String | Hint.Other)) hints[origin.pc] |= Hint.Number;
}

/**
 * What the exits of `code` call. Code that a call entered finishes in the interpreter, and gives its result. Code that
 * took over a frame hands it back, with any inlined frames in its `result`, and gives `HOLE`.
 */
export function createExitHandler(
  code: CompiledCode,
  takesFrame: boolean,
): (index: number, ...values: unknown[]) => Value {
  const { stack, meter } = code.executable.realm;
  return outOfLine((index: number, ...values: unknown[]) => {
    const exit = code.exits[index];
    stack.top -= code.frameSize;
    meter.fuel -= exit.pendingFuel;
    const frames = rebuildFrames(exit, values);
    // An estimate for the allocations that the code had removed, each of which is one step.
    meter.allocateLate(exit.recipe.length * cellBytes(Capacity.Medium));
    recordCause(exit);
    code.owner.onExit(code, exit, frames.length);
    meter.tick(256);
    if (!takesFrame) return runFrames(frames[0], Start.Continue, frames.slice(1));
    frames[0].result = frames.slice(1) as unknown as Value;
    return HOLE;
  });
}
