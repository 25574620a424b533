import type { Environment } from "../../../ir/environment.ts";
import type { Node } from "../../../ir/graph.ts";
import { OPS } from "../../../ir/ops.ts";
import { Type as NodeType } from "../../../ir/types.ts";
import { Cost } from "../../store/governor.ts";
import { ExceptionInstance, type TagInstance } from "../../store/objects.ts";
import { GcHeap } from "../gc-heap.ts";
import type { JsInstance } from "../js-instance.ts";
import type { Machine } from "../machine.ts";
import { fromWords, toWords } from "../words.ts";
import { type Code, OBJECT_REFERENCE } from "./code.ts";
import type { ControlFlow, Label } from "./control-flow.ts";

function newException(tag: TagInstance, ...words: unknown[]): ExceptionInstance {
  return new ExceptionInstance(tag, fromWords(words, tag.type.params));
}

/** Lets traps, spent limits and stack overflows pass. */
function acceptThrown(machine: Machine, thrown: unknown): ExceptionInstance {
  if (!(thrown instanceof ExceptionInstance)) throw thrown;
  machine.governor.checkSpent();
  return thrown;
}

function hasTag(exception: ExceptionInstance, tag: TagInstance): boolean {
  return exception.is(tag);
}

function payloadOf({ store, machine }: JsInstance, exception: ExceptionInstance, tag: TagInstance): unknown {
  const { params } = tag.type;
  const values = params.map((_, index) => exception.valueAt(store, tag, index));
  return machine.giveResults(toWords(values, params), params);
}

/** Builds `try_table` and the legacy `try`. A throw within one function is a plain jump to its handler. */
export class Exceptions {
  private readonly code: Code;
  private readonly flow: ControlFlow;

  constructor(code: Code, flow: ControlFlow) {
    this.code = code;
    this.flow = flow;
  }

  /** Sends what the last node throws to the nearest handler, if there is one. */
  guardCall(): void {
    const { code, flow } = this;
    const handler = flow.handlerFrom(0);
    if (handler === null) return;
    const [returned, threw] = code.path.split(OPS.Catch, [], 2);
    code.path = threw;
    const thrown = code.path.add(OPS.Caught, []);
    const exception = code.check(acceptThrown, OBJECT_REFERENCE, code.constant(code.machine), thrown);
    flow.wait(handler, { path: threw, words: [exception] });
    code.path = returned;
  }

  throwNew(tag: number): void {
    const { code } = this;
    const words = code.popAll(code.module.tags[tag].params.length).flat();
    this.payForPayload(words.length);
    this.throw(code.check(newException, OBJECT_REFERENCE, code.entry("tags", tag), ...words));
  }

  throw(exception: Node): void {
    const { code } = this;
    code.path.add(OPS.Charge, [code.constant(Cost.Throw)], code.machine.governor);
    this.passOn(code.path, exception, 0);
    this.flow.isReachable = false;
  }

  /** Starts a `catch` arm, or with the tag -1 a `catch_all`. */
  beginCatch(label: Label, tag: number): void {
    const { code, flow } = this;
    this.endBody(label);
    flow.resume(label.unmatched);
    if (label.exception === null || !flow.isReachable) return;
    const [matched, unmatched] = this.match(label.exception, tag);
    label.unmatched = unmatched;
    flow.resume(matched);
    if (tag >= 0) code.pushAll(this.payload(label.exception, tag), code.module.tags[tag].params);
  }

  /** Once a block is closed: runs its clauses, and sends what they leave to the handler at or outside `depth`. */
  close(label: Label, depth: number): void {
    const { code, flow } = this;
    this.endBody(label);
    const { exception } = label;
    let { unmatched } = label;
    for (const clause of label.catches) {
      if (unmatched === null || exception === null) break;
      const { tag } = clause;
      code.path = unmatched;
      [code.path, unmatched] = this.match(exception, tag);
      const kept = clause.withReference
        ? [code.callMethod(GcHeap.prototype.keep, OBJECT_REFERENCE, code.own("heap"), exception)]
        : [];
      const words = tag < 0 ? kept : [...this.payload(exception, tag), ...kept];
      flow.send(flow.label(clause.label), code.path, words);
    }
    if (unmatched !== null && exception !== null) this.passOn(unmatched, exception, depth);
  }

  private endBody(label: Label): void {
    const { thrown } = label;
    label.thrown = null;
    if (thrown === null || thrown.length === 0) return;
    [label.exception] = this.flow.join(thrown);
    label.unmatched = this.code.path;
  }

  private passOn(path: Environment, exception: Node, depth: number): void {
    const handler = this.flow.handlerFrom(depth);
    if (handler === null) path.add(OPS.Throw, [exception]);
    else this.flow.wait(handler, { path, words: [exception] });
  }

  private match(exception: Node, tag: number): [Environment, Environment | null] {
    const { code } = this;
    if (tag < 0) return [code.path, null];
    const [matched, unmatched] = code.path.split(
      OPS.Branch,
      [code.compute(hasTag, NodeType.Boolean, exception, code.entry("tags", tag))],
      2,
    );
    return [matched, unmatched];
  }

  private payForPayload(wordCount: number): void {
    const { code } = this;
    if (wordCount > 0) code.path.add(OPS.Charge, [code.constant(wordCount * Cost.PayloadWord)], code.machine.governor);
  }

  private payload(exception: Node, tag: number): Node[] {
    const { code } = this;
    const types = code.wordTypes(code.module.tags[tag].params);
    this.payForPayload(types.length);
    return types.map((type, position) =>
      position > 0
        ? code.readRegister(position, type)
        : code.check(payloadOf, type, code.instance, exception, code.entry("tags", tag)),
    );
  }
}
