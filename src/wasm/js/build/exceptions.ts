import type { Environment } from "../../../ir/environment.ts";
import type { Node } from "../../../ir/graph.ts";
import { OPS } from "../../../ir/ops.ts";
import { Type as NodeType } from "../../../ir/types.ts";
import { Cost } from "../../store/governor.ts";
import { ExceptionInstance, type TagInstance } from "../../store/objects.ts";
import type { JsInstance } from "../js-instance.ts";
import type { Machine } from "../machine.ts";
import { fromWords, toWords } from "../words.ts";
import { type Code, OBJECT_REFERENCE } from "./code.ts";
import type { ControlFlow, Label } from "./control-flow.ts";
import { WASM_OPS } from "./ops.ts";

function newException(tag: TagInstance, ...words: unknown[]): ExceptionInstance {
  return new ExceptionInstance(tag, fromWords(words, tag.type.params));
}

/** Lets traps, spent limits and stack overflows pass, and drops the frames that an exception left. */
function acceptThrown(machine: Machine, thrown: unknown, frameCount: number): ExceptionInstance {
  if (!(thrown instanceof ExceptionInstance)) throw thrown;
  machine.governor.checkSpent();
  if (machine.frames.length > frameCount) machine.frames.length = frameCount;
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
  /** How many frames the machine has while this function is the innermost. */
  private readonly frameCount: Node;

  constructor(code: Code, flow: ControlFlow) {
    this.code = code;
    this.flow = flow;
    this.frameCount = code.add(WASM_OPS.LoadPath, [code.constant(code.machine)], NodeType.Int32, "frames.length");
  }

  /** Sends what the last node throws to the nearest handler, if there is one. */
  guardCall(): void {
    const { code, flow } = this;
    const handler = flow.handlerFrom(0);
    if (handler === null) return;
    const [returned, threw] = code.path.split(OPS.Catch, [], 2);
    code.path = threw;
    const thrown = code.path.add(OPS.Caught, []);
    const exception = code.check(acceptThrown, OBJECT_REFERENCE, code.constant(code.machine), thrown, this.frameCount);
    flow.wait(handler, { path: threw, words: [exception] });
    code.path = returned;
  }

  throwNew(tag: TagInstance): void {
    const { code } = this;
    const words = code.popAll(tag.type.params.length).flat();
    this.throw(code.check(newException, OBJECT_REFERENCE, code.constant(tag), ...words));
  }

  throw(exception: Node): void {
    const { code } = this;
    code.path.add(OPS.Charge, [code.constant(Cost.Throw)], code.machine.governor);
    this.passOn(code.path, exception, 0);
    this.flow.isReachable = false;
  }

  /** Starts a `catch` arm, or with no tag a `catch_all`. */
  beginCatch(label: Label, tag: TagInstance | null): void {
    const { code, flow } = this;
    this.endBody(label);
    flow.resume(label.unmatched);
    if (label.exception === null || !flow.isReachable) return;
    const [matched, unmatched] = this.match(label.exception, tag);
    label.unmatched = unmatched;
    flow.resume(matched);
    if (tag !== null) code.pushAll(this.payload(label.exception, tag), tag.type.params);
  }

  /** Once a block is closed: runs its clauses, and sends what they leave to the handler at or outside `depth`. */
  close(label: Label, depth: number): void {
    const { code, flow } = this;
    this.endBody(label);
    const { exception } = label;
    let { unmatched } = label;
    for (const clause of label.catches) {
      if (unmatched === null || exception === null) break;
      const tag = clause.tag < 0 ? null : code.instance.spaces.tags[clause.tag];
      code.path = unmatched;
      [code.path, unmatched] = this.match(exception, tag);
      const kept = clause.withReference ? [code.allocate(code.instance.heap.keep, OBJECT_REFERENCE, exception)] : [];
      const words = tag === null ? kept : [...this.payload(exception, tag), ...kept];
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

  private match(exception: Node, tag: TagInstance | null): [Environment, Environment | null] {
    const { code } = this;
    if (tag === null) return [code.path, null];
    const [matched, unmatched] = code.path.split(
      OPS.Branch,
      [code.compute(hasTag, NodeType.Boolean, exception, code.constant(tag))],
      2,
    );
    return [matched, unmatched];
  }

  private payload(exception: Node, tag: TagInstance): Node[] {
    const { code } = this;
    return code
      .wordTypes(tag.type.params)
      .map((type, position) =>
        position > 0
          ? code.readRegister(position, type)
          : code.check(payloadOf, type, code.constant(code.instance), exception, code.constant(tag)),
      );
  }
}
