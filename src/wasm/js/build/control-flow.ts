import { Environment, mergeValues, type OpenLoop } from "../../../ir/environment.ts";
import type { Node } from "../../../ir/graph.ts";
import { OPS } from "../../../ir/ops.ts";
import type { Type as NodeType } from "../../../ir/types.ts";
import type { Region } from "../../binary/body-summary.ts";
import type { CatchClause } from "../../binary/instruction.ts";
import type { Signature, ValueType } from "../../binary/types.ts";
import type { Code, Value } from "./code.ts";

/** A path on its way to a label or a handler, and the words that it carries. */
export interface Arrival {
  readonly path: Environment;
  readonly words: readonly Node[];
}

/** An open block. */
export class Label {
  readonly signature: Signature;
  /** The height of the operand stack beneath its parameters. */
  readonly height: number;
  readonly arrivals: Arrival[] = [];
  loop: { readonly open: OpenLoop; readonly region: Region } | null = null;
  /** The path of an `else` that has not begun, and its parameters. */
  otherwise: Arrival | null = null;
  /** The exceptions thrown in its body, while that is the body of a `try` or a `try_table`. */
  thrown: Arrival[] | null = null;
  catches: readonly CatchClause[] = [];
  /** In the arms of a `try`: its exception, and the path on which no arm has matched that yet. */
  exception: Node | null = null;
  unmatched: Environment | null = null;

  constructor(signature: Signature, height: number) {
    this.signature = signature;
    this.height = height;
  }

  get types(): readonly ValueType[] {
    return this.loop === null ? this.signature.results : this.signature.params;
  }
}

/** Turns structured control into blocks and phis. The operand stack needs no phis but for the values that a branch carries. */
export class ControlFlow {
  readonly labels: Label[] = [];
  isReachable = true;
  /** The paths that wait at labels and handlers. Each may hold a copy of all the variables. */
  waitingPaths = 0;
  /** The variables from here on pass a loop its parameters. */
  firstSpare = 0;
  private readonly code: Code;

  constructor(code: Code) {
    this.code = code;
  }

  label(depth: number): Label {
    return this.labels[this.labels.length - 1 - depth];
  }

  open(signature: Signature): Label {
    const label = new Label(signature, this.code.stack.length - signature.params.length);
    this.labels.push(label);
    return label;
  }

  /** `assigned` has the type of each variable that the loop assigns. Only those get phis. */
  openLoop(signature: Signature, region: Region, assigned: Map<number, NodeType>): void {
    const { code, firstSpare } = this;
    const label = this.open(signature);
    const params = code.popAll(signature.params.length).flat();
    for (const [index, type] of code.wordTypes(signature.params).entries()) {
      code.path.set(firstSpare + index, params[index]);
      assigned.set(firstSpare + index, type);
    }
    const open = code.path.openLoop((variable) => assigned.get(variable) ?? null);
    label.loop = { open, region };
    code.path = open.body.at(open.body.block);
    code.path.add(OPS.Poll, [], code.machine.governor);
    code.pushAll(
      params.map((_, index) => code.path.get(firstSpare + index) as Node),
      signature.params,
    );
  }

  openIf(signature: Signature, condition: Node): void {
    const [truthy, falsy] = this.code.path.branch(condition);
    this.open(signature).otherwise = falsy && { path: falsy, words: this.top(signature.params.length) };
    this.waitingPaths++;
    this.resume(truthy);
  }

  /** Goes on along another path, or along none. */
  resume(path: Environment | null): void {
    this.isReachable = path !== null;
    if (path !== null) this.code.path = path;
  }

  /** The words of the top `count` values. */
  top(count: number): Node[] {
    const { stack } = this.code;
    return count === 0 ? [] : stack.slice(stack.length - count).flat();
  }

  /** Ends the current path with a branch. */
  jump(label: Label): void {
    if (this.isReachable) this.send(label, this.code.path, this.top(label.types.length));
    this.isReachable = false;
  }

  /** Branches if `condition` is truthy, and otherwise goes on. */
  jumpIf(label: Label, condition: Node, words: readonly Node[] = this.top(label.types.length)): void {
    const [taken, notTaken] = this.code.path.branch(condition);
    if (taken !== null) this.send(label, taken, words);
    this.resume(notTaken);
  }

  jumpTable(depths: readonly number[], selector: Node): void {
    const fallback = depths[depths.length - 1];
    const cases = new Map<number, number[]>();
    for (const [value, depth] of depths.entries()) {
      if (depth !== fallback) cases.get(depth)?.push(value) ?? cases.set(depth, [value]);
    }
    const targets = [...cases.keys(), fallback];
    const words = this.top(this.label(fallback).types.length);
    const paths =
      cases.size === 0
        ? [this.code.path]
        : this.code.path.split(OPS.Switch, [selector], targets.length, [...cases.values()]);
    for (const [index, path] of paths.entries()) this.send(this.label(targets[index]), path, words);
    this.isReachable = false;
  }

  /** A loop pays when it goes round again: the region around it has paid for its first pass. */
  send(label: Label, path: Environment, words: readonly Node[]): void {
    const { code } = this;
    if (label.loop === null) {
      this.wait(label.arrivals, { path, words });
      return;
    }
    path.add(OPS.Charge, [code.constant(label.loop.region.weight)], code.machine.governor);
    for (const [index, word] of words.entries()) path.set(this.firstSpare + index, word);
    label.loop.open.close(path);
  }

  wait(arrivals: Arrival[], arrival: Arrival): void {
    arrivals.push(arrival);
    this.waitingPaths++;
  }

  /** Ends the current arm of the innermost block, as if by a branch to its end. */
  endArm(label: Label): void {
    const { code } = this;
    if (this.isReachable)
      this.wait(label.arrivals, { path: code.path, words: this.top(label.signature.results.length) });
    code.stack.length = label.height;
    this.isReachable = false;
  }

  /** Starts the `else` of an `if`, written or not. */
  beginElse(label: Label): void {
    const { otherwise } = label;
    label.otherwise = null;
    this.resume(otherwise?.path ?? null);
    if (otherwise === null) return;
    this.waitingPaths--;
    this.code.pushAll(otherwise.words, label.signature.params);
  }

  /** Goes on from where all the arrivals meet, and gives their merged words. */
  join(arrivals: readonly Arrival[]): Node[] {
    const { graph } = this.code;
    this.waitingPaths -= arrivals.length;
    this.resume(arrivals.length === 0 ? null : Environment.merge(arrivals.map(({ path }) => path)));
    if (arrivals.length === 0) return [];
    const inputsAt = (index: number): Node[] => arrivals.map(({ words }) => words[index]);
    return arrivals[0].words.map((_, index) => mergeValues(graph, this.code.path.block, inputsAt(index)));
  }

  /** The exceptions of the nearest `try` body at or outside a label. */
  handlerFrom(depth: number): Arrival[] | null {
    for (let index = this.labels.length - 1 - depth; index >= 0; index--) {
      const { thrown } = this.labels[index];
      if (thrown !== null) return thrown;
    }
    return null;
  }

  peek(): Value {
    return this.code.stack[this.code.stack.length - 1];
  }
}
