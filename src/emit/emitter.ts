// Turns a reducible graph into structured host code, by its dominator tree: a block with one way in is written where
// it is reached, and any other follows a labelled block that its predecessors break out of.

import type { Block, Graph, Loop, Node } from "../ir/graph.ts";
import { Trait } from "../ir/op-info.ts";
import { OPS } from "../ir/ops.ts";
import { sampled } from "../process/samples.ts";
import { listOf, mapToList } from "../runtime/host-lists.ts";
import { MAX_LOCAL_CONSTANTS } from "./constants.ts";
import { type LineOrigins, OriginMarks } from "./origins.ts";
import { needsParts, PartWriter } from "./parts.ts";
import { Schedule } from "./schedule.ts";
import { StatementWriter, type Target } from "./statements.ts";
import { assignVariables, type Variables } from "./variables.ts";

export interface EmittedBody {
  /** It goes first in the function, before any use of a constant. */
  readonly opening: string;
  /** Statements that declare every variable but the parameters, and never run off their end. */
  readonly text: string;
  /** Declarations of the functions that it calls by name. */
  readonly parts: string;
  /** With the values that wait for an allocation, and those of the parts that can be running. */
  readonly variableCount: number;
  /** For the lines of `text`, and then of `parts`. */
  readonly origins: LineOrigins;
}

/** What a call takes of the host's stack, besides its variables. */
const CALL_WORDS = 16;

export function emitBody(graph: Graph, target: Target, findsOrigins = false): EmittedBody {
  const marks = findsOrigins ? new OriginMarks() : null;
  const schedule = new Schedule(graph);
  const { frames } = target;
  const variables = assignVariables(
    graph,
    schedule,
    target.parameterCount,
    frames !== null,
    frames?.dropsGarbage === true,
  );
  const statements = new StatementWriter(target, schedule, variables, marks);
  const { splitting } = target;
  const isSplit = splitting !== null && needsParts(graph, splitting);
  const parts = isSplit ? new PartWriter(graph, target, statements, variables, splitting) : null;
  const writer = sampled(new StructureWriter(graph, target, statements, variables, parts));
  const body = statements.finish(writer.body());
  const locals = target.constants.localsFor(body);
  const names = ["t", "e", "x", "f"];
  for (let index = target.parameterCount; index < variables.count; index++) names.push(`v${index}`);
  const unmark = (text: string): { text: string; origins: LineOrigins } =>
    marks?.extract(text) ?? { text, origins: [] };
  const main = unmark(`var ${names.join(", ")};\n${body}`);
  const rest = parts === null ? { text: "", origins: [] } : unmark(parts.text);
  const ownWords = variables.count + schedule.gatheredCount;
  return {
    opening: locals.length === 0 ? "" : `var ${locals.join(", ")};\n`,
    text: main.text,
    parts: rest.text,
    variableCount: ownWords + locals.length + (parts?.depth ?? 0) * (ownWords + MAX_LOCAL_CONSTANTS + CALL_WORDS),
    origins: main.origins.concat(rest.origins),
  };
}

function hasTerminator({ blocks }: Graph, op: Node["op"]): boolean {
  return blocks.some(({ nodes }) => nodes[nodes.length - 1].op === op);
}

class StructureWriter {
  private readonly graph: Graph;
  private readonly target: Target;
  private readonly statements: StatementWriter;
  private readonly variables: Variables;
  private readonly parts: PartWriter | null;
  /** By block: the labelled blocks that follow its own code, and, for a header, those that follow its loop. */
  private readonly followers: Block[][];
  private readonly loopFollowers: Block[][];
  private readonly isLabelled: Uint8Array;
  /** By block: how many blocks are written within it. */
  private readonly weights: Int32Array;
  /** What the last `code` left to be written straight after it. */
  private next: Block | null = null;
  private readonly throwsFromLoop: boolean;

  constructor(
    graph: Graph,
    target: Target,
    statements: StatementWriter,
    variables: Variables,
    parts: PartWriter | null,
  ) {
    this.graph = graph;
    this.target = target;
    this.statements = statements;
    this.variables = variables;
    this.parts = parts;
    this.throwsFromLoop = parts === null && !hasTerminator(graph, OPS.Return) && hasTerminator(graph, OPS.Throw);
    this.followers = mapToList(graph.blocks, () => listOf());
    this.loopFollowers = mapToList(graph.blocks, () => listOf());
    this.isLabelled = new Uint8Array(graph.blocks.length);
    this.weights = new Int32Array(graph.blocks.length).fill(1);
    for (const block of graph.blocks) if (block.dominator !== null) this.place(block, block.dominator);
    for (const block of graph.blocks.toReversed()) {
      if (block.dominator !== null && this.isLabelled[block.index] === 0)
        this.weights[block.dominator.index] += this.weights[block.index];
    }
  }

  /**
   * The host counts a function's work only when it returns or goes round a loop, and until it has counted some it does not
   * even cache accesses. So one that always throws, as an interpreter's `return` statement may, goes round once first.
   */
  body(): string {
    const text = this.tree(this.graph.entry, null);
    return this.throwsFromLoop ? `leaving: for (var u = false; ; u = true) {\nif (u) throw e;\n${text}}\n` : text;
  }

  /** A block and all that it dominates. Running off the end of the text reaches `fallthrough`. */
  tree(start: Block, fallthrough: Block | null): string {
    const { savedCount } = this.statements;
    let done = "";
    let text = "";
    let first = start;
    for (let block: Block | null = start; block !== null; block = this.next) {
      const current: Block = block;
      this.graph.watch(0);
      text += current.isLoopHeader
        ? this.followedBy(this.loopFollowers[current.index], fallthrough, () => this.loop(current))
        : this.followedBy(this.followers[current.index], fallthrough, (after) => this.code(current, 0, after));
      // The parameters are live in the entry, though not into it.
      const isEntry = current === this.graph.entry;
      if (this.parts === null || (!isEntry && text.length < this.parts.usualLength)) continue;
      done += isEntry ? text : this.parts.outline(text, [first], this.next ?? fallthrough);
      text = "";
      first = this.next ?? start;
    }
    this.statements.forgetSaves(savedCount);
    return done + text;
  }

  private place(block: Block, dominator: Block): void {
    let left: Loop | null = null;
    this.graph.watch(0);
    for (let loop = dominator.loop; loop !== null && !loop.contains(block); loop = loop.parent) left = loop;
    const isJoin = !block.isLoopHeader && block.predecessors.length > 1;
    // A block that only leaves the function is as well written inside the loop.
    if (left !== null && (isJoin || block.successors.length > 0)) this.loopFollowers[left.header.index].push(block);
    else if (isJoin) this.followers[dominator.index].push(block);
    else return;
    this.isLabelled[block.index] = 1;
  }

  /** The last follower is left in `next`, so that a long sequence of them does not nest. */
  private followedBy(
    followers: readonly Block[],
    fallthrough: Block | null,
    write: (after: Block | null) => string,
  ): string {
    if (followers.length === 0) return write(fallthrough);
    let text = followers.reduce((opening, follower) => `b${follower.index}: {\n${opening}`, "");
    text += this.finish(write(followers[0]), followers[0]);
    for (let index = 1; index < followers.length; index++) {
      const [follower, next] = [followers[index - 1], followers[index]];
      const own = this.tree(follower, next);
      const { parts } = this;
      const isApart = parts !== null && text.length > parts.usualLength && own.length > parts.leastLength;
      text += `}\n${isApart ? parts.outline(own, [follower], next) : own}`;
    }
    this.next = followers[followers.length - 1];
    return `${text}}\n`;
  }

  /** Adds what `text` left to be written. */
  private finish(text: string, fallthrough: Block | null): string {
    return this.next === null ? text : text + this.tree(this.next, fallthrough);
  }

  private loop(header: Block): string {
    const { statements } = this;
    const loop = header.loop as Loop;
    const first = header.nodes[0];
    const safepoints = loop.blocks.flatMap((block) => block.nodes.filter((node) => node.op.traits & Trait.Safepoint));
    const hasCalls = safepoints.some((node) => node.op !== OPS.Poll);
    const saves = hasCalls ? statements.saveRoots(this.variables.liveIn[header.index]) : "";
    const label = `l${header.index}`;
    const isPollOutside = first.op === OPS.Poll && !hasCalls;
    const isOnlyPoll = isPollOutside && safepoints.length === 1;
    const outsideCount = isOnlyPoll && header.nodes[1].op.traits & Trait.FollowsPoll ? 2 : isPollOutside ? 1 : 0;
    const poll = statements.write(header, 0, outsideCount);
    const isFuelLocal =
      isOnlyPoll && this.parts === null && !loop.blocks.some((block) => block.nodes.some(mayTouchMeter));
    statements.localFuelLoop = isFuelLocal ? loop : null;
    const body = this.finish(
      this.followedBy(this.followers[header.index], header, (after) => this.code(header, outsideCount, after)),
      header,
    );
    statements.localFuelLoop = null;
    this.next = null;
    if (!isPollOutside) return `${saves}${label}: for (;;) {\n${body}}\n`;
    // With the poll outside it, the inner loop has no call, and the host can keep its loads in registers.
    const fuel = `${this.target.constants.constant(first.data)}.fuel`;
    const inner = `${label}: for (;;) {\nif (${isFuelLocal ? "f" : fuel} < 0) break;\n${body}}\n`;
    return `for (;;) {\n${poll}${isFuelLocal ? `f = ${fuel} | 0;\n` : ""}${inner}}\n`;
  }

  private code(block: Block, start: number, fallthrough: Block | null): string {
    const { statements } = this;
    const { terminator, successors, nodes } = block;
    const isGuarded = terminator.op === OPS.Catch && nodes.length > 1;
    const text = statements.write(block, start, nodes.length - (isGuarded ? 2 : 1));
    const operand =
      terminator.inputs.length > 0 ? statements.operand(terminator.inputs[0]) + statements.mark(terminator) : "";
    this.next = null;
    switch (terminator.op) {
      case OPS.Goto:
        return (
          text +
          statements.phiMoves(this.graph, block, successors[0]) +
          this.transfer(block, successors[0], fallthrough)
        );
      case OPS.Branch: {
        const [truthy, falsy] = successors;
        const isTruthyNested = this.weightOf(truthy) <= this.weightOf(falsy);
        const nested = this.arm(block, isTruthyNested ? truthy : falsy);
        return `${text}if (${isTruthyNested ? "" : "!"}${operand}) {\n${nested}}\n${this.transfer(block, isTruthyNested ? falsy : truthy, fallthrough)}`;
      }
      case OPS.Switch:
        return `${text}${this.switch(block, operand)}${this.transfer(block, successors[successors.length - 1], fallthrough)}`;
      case OPS.Catch: {
        const thrower = nodes[nodes.length - 2];
        const attempt = isGuarded ? `${statements.safepoint(thrower)}try {\n${statements.bare(thrower)}}` : "try {}";
        return `${text}${attempt} catch (thrown) {\ne = thrown;\n${this.arm(block, successors[1])}}\n${this.transfer(block, successors[0], fallthrough)}`;
      }
      case OPS.Return:
        return `${text}${this.target.epilogue}return ${operand};\n`;
      case OPS.Throw:
        return this.throwsFromLoop ? `${text}e = ${operand};\ncontinue leaving;\n` : `${text}throw ${operand};\n`;
      default:
        return text + statements.exit(terminator);
    }
  }

  /** All but its last successor. Runs of cases go into parts, each with a switch of its own. */
  private switch(block: Block, selector: string): string {
    const { parts } = this;
    const { successors, terminator } = block;
    let done = "";
    let labels = "";
    let cases = "";
    let first = 0;
    for (const [index, values] of (terminator.data as number[][]).entries()) {
      const own = `${values.map((value) => `case ${value | 0}:`).join(" ")}\n`;
      labels += own;
      cases += own + this.arm(block, successors[index]);
      if (parts === null || cases.length < parts.usualLength) continue;
      done += labels + parts.outline(`switch (x) {\n${cases}}\n`, successors.slice(first, index + 1), null);
      labels = cases = "";
      first = index + 1;
    }
    return `switch (${done === "" ? "" : "x = "}${selector}) {\n${done}${cases}}\n`;
  }

  private weightOf(block: Block): number {
    return this.isLabelled[block.index] === 1 ? 0 : this.weights[block.index];
  }

  /** A successor's code, which never runs off its end. */
  private arm(from: Block, to: Block): string {
    this.next = null;
    return this.finish(this.transfer(from, to, null), null);
  }

  private transfer(from: Block, to: Block, fallthrough: Block | null): string {
    const isBackward = to.index <= from.index;
    this.next = isBackward || this.isLabelled[to.index] === 1 ? null : to;
    if (this.next !== null || to === fallthrough) return "";
    return isBackward ? `continue l${to.index};\n` : `break b${to.index};\n`;
  }
}

/** Engine functions may bring the next poll forward, which changes the meter's fuel. */
function mayTouchMeter({ op, data }: Node): boolean {
  return typeof data === "function" && op !== OPS.CallPure;
}
