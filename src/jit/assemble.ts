// Wraps an emitted body in the frame protocol of runtime/call-stack.ts, and makes the host function.

import { FunctionKind } from "../bytecode/function-code.ts";
import { ConstantTable, compileFactory, type Factory, type FactorySource } from "../emit/constants.ts";
import { emitBody } from "../emit/emitter.ts";
import { type LineOrigins, originsAfter } from "../emit/origins.ts";
import { cutLongBlocks, type Splitting } from "../emit/parts.ts";
import type { FrameLayout, Target } from "../emit/statements.ts";
import { runFrames, Start } from "../interpreter/interpreter.ts";
import type { Graph, Node } from "../ir/graph.ts";
import { type ExitReason, Heap, Trait } from "../ir/op-info.ts";
import { OPS } from "../ir/ops.ts";
import { type CallPoint, Position } from "../runtime/call-points.ts";
import { HOST_BYTES_PER_SLOT } from "../runtime/call-stack.ts";
import type { Entry } from "../runtime/executable.ts";
import { createFrame } from "../runtime/frame.ts";
import type { Closure, Value } from "../runtime/values.ts";
import type { CompiledCode } from "./compiled-code.ts";
import { createExitHandler, type Exit, type FrameDescription, recipeFor } from "./deoptimizer.ts";
import type { Origin } from "./events.ts";
import { FRAME_OPS } from "./frame-ops.ts";
import { CALL_ENTRY } from "./function-record.ts";
import { MAX_POLL_VALUES, pollFor } from "./polls.ts";
import { sharedFactory } from "./shared-code.ts";

/** A frame this large would not leave room for a second. */
const MAX_FRAME_SIZE = 1000;
/** They are the parameters of one host function, and pass on the host's stack. */
const MAX_CONSTANTS = 20_000;
/** Further points are written into the text. */
const MAX_PASSED_POINTS = 2_000;

export interface Assembly {
  readonly text: string;
  readonly origins: LineOrigins;
  /** An `Entry`, or a `FrameEntry`. `null` if it has too many variables or constants. */
  readonly instantiate: (<Made>() => Made) | null;
}

export interface AssemblyOptions {
  readonly isFuelExact: boolean;
  readonly findsOrigins: boolean;
  readonly isShared: boolean;
  /** See `Splitting`. `null` keeps even a huge function whole. */
  readonly splitScale: number | null;
}

/** The first three are the callee, the receiver and the count. A function that reads its arguments takes them as a list. */
export function hostParameterCount({ executable, entryPc }: CompiledCode): number {
  const { readsArguments, parameterCount } = executable.prepare();
  return entryPc !== CALL_ENTRY ? 1 : 3 + (readsArguments ? 1 : parameterCount);
}

export function assemble(
  graph: Graph,
  code: CompiledCode,
  { isFuelExact, findsOrigins, isShared, splitScale }: AssemblyOptions,
): Assembly {
  if (!isFuelExact && code.entryPc === CALL_ENTRY) dropNeedlessEntryPoll(graph);
  countAllocations(graph, code);
  const uses = (test: (node: Node) => boolean): boolean => graph.blocks.some((block) => block.nodes.some(test));
  const hasFrame = uses(({ op }) => (op.traits & Trait.Safepoint) !== 0);
  const { stack } = code.executable.realm;
  stack.allocateSlots();
  const target = new JavaScriptTarget(code, hasFrame, splitScale);
  if (target.splitting !== null) cutLongBlocks(graph, target.splitting);
  const { opening, text: body, parts, variableCount, origins } = emitBody(graph, target, findsOrigins);
  const { constants, parameterCount } = target;

  const parameters = Array.from({ length: parameterCount }, (_, index) => `v${index}`);
  if (code.entryPc === CALL_ENTRY && code.executable.prepare().readsArguments) parameters[3] = "...v3";
  let prologue = "";
  if (hasFrame) {
    code.frameSize = target.finishFrame(variableCount);
    const stackName = constants.constant(stack);
    prologue = `var b = ${stackName}.top, s = b + ${code.frameSize};\n`;
    if (code.entryPc === CALL_ENTRY) {
      prologue += `if (s > ${stackName}.limit) return ${constants.constant(slowEntry(code))}(${parameters.join(", ")});\n`;
    }
    prologue += `${stackName}.top = s;\n`;
    if (uses(({ op }) => op === FRAME_OPS.Recover))
      prologue += `var r = ${stackName}.rootCount, q = ${stackName}.reentries;\n`;
  }
  const heading = `function f${code.id}(${parameters.join(", ")}) {\n${opening}${prologue}`;
  const main = `${heading}${body}}`;
  const text = parts === "" ? main : `${main}\n${parts}`;
  code.textLength = text.length;
  code.setConstants([...new Set([...constants.values, ...target.exitConstants])]);
  const factoryFor = (source: FactorySource): Factory =>
    isShared ? sharedFactory(code, source, constants.values) : compileFactory(source);
  return {
    text,
    origins: originsAfter(heading, origins),
    instantiate:
      code.frameSize > MAX_FRAME_SIZE || constants.values.length > MAX_CONSTANTS || stack.points.isOverfull
        ? null
        : () => constants.instantiate(main, parts, factoryFor),
  };
}

/** One addition to the meter for all that a block allocates. */
function countAllocations(graph: Graph, code: CompiledCode): void {
  for (const block of graph.blocks) {
    let bytes = 0;
    let first = -1;
    for (let index = block.nodes.length - 1; index >= 0; index--) {
      const node = block.nodes[index];
      if (node.op.bytes === null) continue;
      bytes += node.op.bytes(node);
      first = index;
    }
    if (bytes === 0) continue;
    const count = graph.node(OPS.CountBytes, [graph.constant(bytes)], code.executable.realm.meter);
    count.block = block;
    block.nodes.splice(first, 0, count);
  }
}

/** Only calls can recurse, so a function that makes none leaves the poll at its entry to its callers' loops. */
function dropNeedlessEntryPoll(graph: Graph): void {
  const poll = graph.entry.nodes.find(({ op }) => op === OPS.Poll);
  const makesCalls = (node: Node): boolean => node.op.writes === Heap.All;
  if (poll === undefined || graph.blocks.some((block) => block.nodes.some(makesCalls))) return;
  poll.block = null;
  graph.entry.compact();
}

/** For a call that finds compiled code's share of the host's stack used. */
function slowEntry(code: CompiledCode): Entry {
  const { executable } = code;
  const { stack } = executable.realm;
  return (callee, receiver, count, ...values) => {
    stack.updateLimit();
    if (stack.top + code.frameSize <= stack.limit && code.isValid)
      return executable.entry(callee, receiver, count, ...values);
    return runFrames(createFrame(callee as Closure, receiver, values as Value[]), Start.Fresh);
  };
}

class JavaScriptTarget implements Target, FrameLayout {
  readonly constants = new ConstantTable();
  readonly parameterCount: number;
  readonly epilogue: string;
  readonly frames: FrameLayout | null;
  readonly dropsGarbage: boolean;
  readonly splitting: Splitting | null;
  readonly maxPollValues = MAX_POLL_VALUES;
  readonly exitConstants: unknown[] = [];
  private readonly code: CompiledCode;
  private readonly exitHandler: unknown;
  private readonly recipes = new Map<Node, Exit["recipe"]>();
  /** By variable. */
  private readonly slots = new Map<number, number>();
  private readonly points: CallPoint[] = [];

  constructor(code: CompiledCode, hasFrame: boolean, splitScale: number | null) {
    this.code = code;
    this.parameterCount = hostParameterCount(code);
    this.epilogue = hasFrame ? `${this.constants.constant(code.executable.realm.stack)}.top = b;\n` : "";
    this.frames = hasFrame ? this : null;
    const { littlePinnedGarbage } = code.executable.realm.agent;
    this.dropsGarbage = !littlePinnedGarbage.isValid;
    // A caller keeps its copies of the variables that a part has done with.
    const isWhole = splitScale === null || this.dropsGarbage;
    this.splitting = isWhole ? null : { carrier: code.executable.realm.stack.carrier, scale: splitScale };
    if (hasFrame && littlePinnedGarbage.isValid) littlePinnedGarbage.watch(code);
    this.exitHandler = createExitHandler(code, code.entryPc !== CALL_ENTRY);
  }

  registerExit(guard: Node, reason: ExitReason, leaves: readonly (Node | null)[]): number {
    const state = guard.state as Node;
    const recipe = this.recipes.get(state) ?? recipeFor(state, leaves, (constant) => this.exitConstants.push(constant));
    this.recipes.set(state, recipe);
    const { pendingFuel, depth } = state.data as FrameDescription;
    return (
      this.code.exits.push({ reason, origin: guard.origin as Origin, recipe, pendingFuel, depth, isTaken: false }) - 1
    );
  }

  takeExit(exit: string, leaves: readonly string[]): string {
    return `${this.constants.constant(this.exitHandler)}(${[exit, ...leaves].join(", ")})`;
  }

  saveRoot(variable: number): string {
    const slots = this.constants.constant(this.code.executable.realm.stack.slots);
    const slot = this.slotOf(variable);
    return `${slots}[${slot === 0 ? "b" : `b + ${slot}`}] = v${variable};\n`;
  }

  markSafepoint(node: Node, variables: readonly number[]): string {
    const { marks } = this.code.executable.realm.stack;
    const { id } = this.pointAt(node, variables);
    return `${this.constants.constant(marks)}[b] = ${this.points.length > MAX_PASSED_POINTS ? id : this.constants.passed(id)};\n`;
  }

  poll(node: Node, saved: readonly number[], passed: readonly number[]): string {
    const values = [
      this.constants.constant(node.data),
      this.constants.constant(this.pointAt(node, saved)),
      ...passed.map((variable) => `v${variable}`),
    ];
    return `${this.constants.constant(pollFor(passed.length))}(${values.join(", ")});\n`;
  }

  finishFrame(variableCount: number): number {
    const hostSlots = Math.ceil(((variableCount + 32) * 8) / HOST_BYTES_PER_SLOT);
    const size = this.points.reduce(
      (most, { positions }) => Math.max(most, positions.length),
      Math.max(hostSlots, this.slots.size),
    );
    for (const point of this.points) point.size = size;
    return size;
  }

  private pointAt(node: Node, variables: readonly number[]): CallPoint {
    const positions: Position[] = [];
    for (let origin = node.origin as Origin | null; origin !== null; origin = origin.caller) {
      const { executable, pc } = origin;
      if (executable.template.kind !== FunctionKind.BuiltIn) positions.push(new Position(executable.prepare(), pc));
    }
    const point = this.code.executable.realm.stack.points.create(
      positions,
      variables.map((variable) => this.slotOf(variable)),
      this.code,
    );
    this.points.push(point);
    return point;
  }

  private slotOf(variable: number): number {
    if (!this.slots.has(variable)) this.slots.set(variable, this.slots.size);
    return this.slots.get(variable) as number;
  }
}
