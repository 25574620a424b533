// Steps an iterator whose `next` the guest wrote, so that the call can be inlined and its result need not be made.
import { FunctionKind, HOLE } from "../../bytecode/function-code.ts";
import { Label } from "../../bytecode/generator/assembler.ts";
import type { Builder as BytecodeBuilder } from "../../bytecode/generator/builder.ts";
import { Template } from "../../bytecode/generator/template.ts";
import { Op, Register } from "../../bytecode/opcodes.ts";
import { RuntimeCall } from "../../bytecode/runtime-calls.ts";
import { forwardedSite } from "../../interpreter/call-steps.ts";
import type { Node } from "../../ir/graph.ts";
import { OPS } from "../../ir/ops.ts";
import { Type } from "../../ir/types.ts";
import { Seen, type Site } from "../../runtime/site.ts";
import { type Closure, isClosure } from "../../runtime/values.ts";
import { reparseFunction } from "../../syntax/reparse.ts";
import type { Builder } from "./builder.ts";
import { buildInlined } from "./entries.ts";
import { hasRoomForTwin } from "./inlining.ts";
import type { Outcome } from "./path.ts";
import { forEachInstruction, summaryOf, twinAt } from "./twins.ts";

/** `iteratorStepValue`, with the iterator for its receiver. No source text could return a hole. */
function emitStep(builder: BytecodeBuilder): void {
  builder.parameterCount = 1;
  const [next, result, field] = [builder.temporary(), builder.temporary(), builder.temporary()];
  const ended = new Label();
  builder.call(result, "", next, Register.This, []);
  builder.perform(RuntimeCall.CheckIteratorResult, result);
  builder.emit(Op.GetNamed, field, result, builder.site("done"));
  builder.jumpIf(Op.JumpIfTruthy, field, true, ended);
  builder.emit(Op.GetNamed, field, result, builder.site("value"));
  builder.emit(Op.Return, field);
  builder.bind(ended);
  builder.emit(Op.Return, builder.constant(HOLE));
}

function createStepTemplate(): Template {
  const summary = summaryOf("function step(next) {}", "IteratorStepValue");
  return new Template(summary, { tree: reparseFunction(summary, () => {}), emit: emitStep }, FunctionKind.BuiltIn);
}

function passFeedback({ data: { words, sites } }: Closure, site: Site): void {
  const results = forwardedSite(site);
  forEachInstruction(words, (op, pc) => {
    if (op === Op.Call) {
      const call = sites[words[pc + 2]];
      call.seen |= site.seen & Seen.ManyClosures;
      for (const target of site.targets ?? []) call.recordTarget(target);
    } else if (op === Op.GetNamed) {
      const read = sites[words[pc + 3]];
      read.seen |= results.seen & Seen.Generic;
      for (const shape of results.shapes ?? []) read.recordShape(shape);
    }
  });
}

/** `IteratorStep`, where the site has met no array and no built-in `next`. */
export function stepGuestIterator(builder: Builder, cursor: Node, site: Site): Outcome[] | null {
  const { seen, shapes, targets } = site;
  if (!builder.speculates || !builder.unit.options.inlinesIterators || !(cursor.type & Type.Internal)) return null;
  if (seen & Seen.Generic || shapes !== null || targets === null || !targets.every(isClosure)) return null;
  if (builder.record.failures.has(builder.pc) || !hasRoomForTwin(builder)) return null;

  const twin = twinAt(builder, "step", createStepTemplate);
  passFeedback(twin, site);
  const record = builder.checkType(cursor, Type.Any & ~Type.Number);
  const next = builder.checkType(builder.add(OPS.LoadField, [record], { name: "next" }, Type.Value), Type.Callable);
  const receiver = builder.add(OPS.LoadField, [record], { name: "iterator" }, Type.AnyObject);
  const call = { callee: builder.constant(twin), receiver, values: [next], newTarget: null };
  return builder.reenter(() => buildInlined(builder, twin.data, call));
}
