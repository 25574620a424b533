import type { Block, Graph, Loop, Node } from "../ir/graph.ts";
import { type ExitReason, type Template, Trait } from "../ir/op-info.ts";
import { OPS } from "../ir/ops.ts";
import { Type } from "../ir/types.ts";
import { mapToList } from "../runtime/host-lists.ts";
import type { ConstantTable } from "./constants.ts";
import type { OriginMarks } from "./origins.ts";
import type { Splitting } from "./parts.ts";
import type { Schedule } from "./schedule.ts";
import type { Variables } from "./variables.ts";

/** What differs between the front ends. Emitted code may use `t`, `e` and `x`; a target may declare other names. */
export interface Target {
  readonly constants: ConstantTable;
  /** They are `v0` and up. */
  readonly parameterCount: number;
  /** Runs before each return. */
  readonly epilogue: string;
  /** `null` where no census walks the frames. */
  readonly frames: FrameLayout | null;
  /** `null` keeps even a huge function whole. */
  readonly splitting: Splitting | null;
  /** Numbers a guard's exit. `leaves` are the values that it passes, with `null` for each that it does not need. */
  registerExit(guard: Node, reason: ExitReason, leaves: readonly (Node | null)[]): number;
  /** An expression that takes an exit, and gives the function's result. */
  takeExit(exit: string, leaves: readonly string[]): string;
}

export interface FrameLayout {
  /** Statements that show a variable to a census. A variable always has the same slot. */
  saveRoot(variable: number): string;
  /** Statements that record where the frame is, and which variables' slots are live. */
  markSafepoint(node: Node, variables: readonly number[]): string;
  /** Whether a call first clears the dead variables, which the host would keep alive unseen by a census. */
  readonly dropsGarbage: boolean;
  readonly maxPollValues: number;
  /** A whole `Poll`. The `saved` variables are in their slots, and it passes the others. */
  poll(node: Node, saved: readonly number[], passed: readonly number[]): string;
}

const PLACEHOLDER = /\$([\drd])/;
/** Past this many values in all its exits, a function has one exit that passes every variable. */
const MAX_EXIT_VALUES = 3000;
const SPLIT_TEMPLATES = new Map<string, readonly string[]>();

/** Writes the straight-line code of blocks. */
export class StatementWriter {
  /** In this loop `f` holds the meter's fuel too, so a charge need not read it back. */
  localFuelLoop: Loop | null = null;
  private readonly target: Target;
  private readonly schedule: Schedule;
  private readonly variables: Variables;
  /** The values that are in their slots already, in the order of saving. */
  private readonly saved: Node[] = [];
  private readonly isSaved = new Set<Node>();
  private readonly marks: OriginMarks | null;
  private readonly sharesExit: boolean;
  private labelCount = 0;

  constructor(target: Target, schedule: Schedule, variables: Variables, marks: OriginMarks | null) {
    this.marks = marks;
    this.target = target;
    this.schedule = schedule;
    this.variables = variables;
    this.sharesExit = schedule.exitValueCount > MAX_EXIT_VALUES;
  }

  /** Adds what follows the whole body. Without the shared exit, a huge function would be too long for the host to optimize. */
  finish(body: string): string {
    if (!this.sharesExit) return body;
    const names = Array.from({ length: this.variables.count }, (_, index) => `v${index}`);
    return `exit: {\n${body}}\nreturn ${this.target.takeExit("x", names)};\n`;
  }

  get savedCount(): number {
    return this.saved.length;
  }

  /** For leaving the blocks that those saves dominate. */
  forgetSaves(count: number): void {
    while (this.saved.length > count) this.isSaved.delete(this.saved.pop() as Node);
  }

  mark(node: Node): string {
    return this.marks === null ? "" : this.marks.mark(node);
  }

  operand(input: Node): string {
    const { root } = input;
    if (root.isConstant) {
      const text = this.target.constants.constant(root.data);
      // Digits cannot be followed by a dot.
      return typeof root.data === "number" && !text.startsWith("(") ? `${text} ` : text;
    }
    return this.schedule.isNested(root) ? `(${this.expand(root.op.js as Template, root)})` : this.variable(root);
  }

  /** The nodes from `start` up to `end`. Guards that resume at one state share the text that passes its values. */
  write(block: Block, start: number, end: number): string {
    const statements = block.nodes.slice(start, end).filter((node) => this.schedule.isStatement(node));
    let text = "";
    for (let index = 0; index < statements.length; index++) {
      const first = statements[index];
      if (first.op.exit === null) {
        text += this.statement(first);
        continue;
      }
      let last = index;
      for (let next = index + 1; next < statements.length; next++) {
        if (statements[next].op.exit === null) continue;
        if (statements[next].state !== first.state) break;
        last = next;
      }
      text += last === index ? this.loneGuard(first) : this.guardGroup(statements.slice(index, last + 1));
      index = last;
    }
    return text;
  }

  exit(node: Node): string {
    return this.exitText(String(this.register(node)), node);
  }

  saveRoots(values: readonly Node[]): string {
    let text = "";
    for (const value of values) {
      if (this.isSaved.has(value) || !(value.type & Type.Rooted) || this.target.frames === null) continue;
      this.isSaved.add(value);
      this.saved.push(value);
      text += this.target.frames.saveRoot(this.variables.indices[value.id]);
    }
    return text;
  }

  safepoint(node: Node): string {
    const { frames } = this.target;
    if (frames === null || !(node.op.traits & Trait.Safepoint)) return "";
    const roots = this.variables.roots.get(node) as Node[];
    const garbage = this.variables.garbage.get(node);
    return (
      (garbage === undefined ? "" : `${garbage.map((variable) => `v${variable} = `).join("")}t = e = 0;\n`) +
      this.saveRoots(roots) +
      frames.markSafepoint(
        node,
        mapToList(roots, (value) => this.variables.indices[value.id]),
      )
    );
  }

  /** A call that checks the limits if the fuel is spent. It takes the values that are in no slot along. */
  poll(node: Node): string {
    const { frames, constants } = this.target;
    if (frames === null) return plainPoll(node, constants);
    const roots = this.variables.roots.get(node) as Node[];
    const unsaved = roots.filter((value) => !this.isSaved.has(value));
    const saves = this.saveRoots(unsaved.slice(frames.maxPollValues));
    const variablesOf = (values: readonly Node[]): number[] => values.map((value) => this.variables.indices[value.id]);
    const saved = roots.filter((value) => this.isSaved.has(value));
    return saves + frames.poll(node, variablesOf(saved), variablesOf(unsaved.slice(0, frames.maxPollValues)));
  }

  /** A statement without its safepoint. */
  bare(node: Node): string {
    const { op } = node;
    if (op === OPS.Caught) return this.schedule.defines(node) ? `${this.variable(node)} = e;\n` : "";
    if (op.js === null) return "";
    const text = this.expand(op.js, node);
    if (this.schedule.defines(node)) return `${this.variable(node)} = ${text};\n`;
    return op.result === Type.None ? `${text};\n` : `(${text});\n`;
  }

  /** Assigns the successor's phis, all at once. */
  phiMoves(graph: Graph, block: Block, successor: Block): string {
    const edge = successor.predecessors.indexOf(block);
    let moves = successor.phis
      .map((phi) => ({ to: this.variable(phi), from: this.operand(phi.inputs[edge]) }))
      .filter(({ to, from }) => to !== from);
    let text = "";
    while (moves.length > 0) {
      graph.watch(0);
      const sources = new Set(moves.map(({ from }) => from));
      const ready = moves.filter(({ to }) => !sources.has(to));
      for (const { to, from } of ready) text += `${to} = ${from};\n`;
      moves = moves.filter(({ to }) => sources.has(to));
      if (ready.length > 0) continue;
      const { to: blocked } = moves[0];
      text += `t = ${blocked};\n`;
      for (const move of moves) if (move.from === blocked) move.from = "t";
    }
    return text;
  }

  private variable(node: Node): string {
    const index = this.variables.indices[node.id];
    // Its text would otherwise hold a free identifier.
    if (index < 0) throw new Error(`${node.op.name} is used, but has no variable`);
    return `v${index}`;
  }

  private statement(node: Node): string {
    if (node.op !== OPS.Poll && node.op !== OPS.Charge) return this.safepoint(node) + this.bare(node);
    if (node.op === OPS.Poll) return this.poll(node);
    const fuel = `${this.target.constants.constant(node.data)}.fuel`;
    const units = this.operand(node.inputs[0]);
    const isFuelLocal = this.localFuelLoop !== null && node.block?.loop === this.localFuelLoop;
    return isFuelLocal ? `${fuel} = f = f - ${units}| 0;\n` : `${fuel} -= ${units};\n`;
  }

  private loneGuard(guard: Node): string {
    return `${this.bare(guard)}if (${this.expand(guard.op.failsIf as Template, guard)}) ${this.exit(guard)}`;
  }

  private guardGroup(nodes: readonly Node[]): string {
    const label = this.labelCount++;
    let text = `g${label}: { x${label}: {\n`;
    for (const node of nodes) {
      text += this.statement(node);
      if (node.op.exit === null) continue;
      text += `if (${this.expand(node.op.failsIf as Template, node)}) { x = ${this.register(node)}; break x${label}; }\n`;
    }
    return `${text}break g${label}; }\n${this.exitText("x", nodes[0])}}\n`;
  }

  private register(guard: Node): number {
    const reason = (guard.op === OPS.Exit ? guard.data : guard.op.exit) as ExitReason;
    const leaves = this.schedule.leavesOf(guard.state as Node);
    if (!this.sharesExit) return this.target.registerExit(guard, reason, leaves);
    const byVariable = new Array<Node | null>(this.variables.count).fill(null);
    for (const leaf of leaves) byVariable[this.variables.indices[leaf.id]] = leaf;
    return this.target.registerExit(guard, reason, byVariable);
  }

  private exitText(exit: string, guard: Node): string {
    // The host leaves out a path on which it has never seen a call run, and would otherwise compile all these.
    if (this.sharesExit)
      return `{ x = ${this.target.constants.constant(Number)}(${exit})${this.mark(guard)}; break exit; }\n`;
    const leaves = this.schedule.leavesOf(guard.state as Node).map((leaf) => this.variable(leaf));
    return `return ${this.target.takeExit(exit, leaves)}${this.mark(guard)};\n`;
  }

  private expand(template: Template, node: Node): string {
    const inputs = mapToList(node.inputs, (input) => this.operand(input));
    if (typeof template !== "string") return template(inputs, node, this.target.constants) + this.mark(node);
    let parts = SPLIT_TEMPLATES.get(template);
    if (parts === undefined) {
      parts = template.split(PLACEHOLDER);
      SPLIT_TEMPLATES.set(template, parts);
    }
    let text = parts[0];
    for (let index = 1; index < parts.length; index += 2) {
      const name = parts[index];
      if (name === "r") text += this.variable(node);
      else text += name === "d" ? this.target.constants.constant(node.data) : inputs[Number(name)];
      text += parts[index + 1];
    }
    return text + this.mark(node);
  }
}

/** A call, and not a branch: the host would discard its code the first time that each such branch was taken. */
export function plainPoll(node: Node, constants: ConstantTable): string {
  return `${constants.constant(pollIfSpent)}(${constants.constant(node.data)});\n`;
}

function pollIfSpent(meter: { readonly fuel: number; poll(): void }): void {
  if (meter.fuel < 0) meter.poll();
}
