// `await`, `yield`, and the iterator protocol where it has to suspend.
import type * as Ast from "../../syntax/ast.ts";
import { Op, Resumption, Suspension } from "../opcodes.ts";
import { RuntimeCall } from "../runtime-calls.ts";
import { Label } from "./assembler.ts";
import { type Builder, DISCARD } from "./builder.ts";
import { emitReturn } from "./control.ts";
import { emitValue } from "./expressions.ts";
import { describe } from "./node-facts.ts";

/** `result` also takes the reason of a rejection, so it must not be a live variable. Gives `result`. */
export function emitAwait(builder: Builder, value: number, result: number): number {
  const resumption = builder.temporary();
  const fulfilled = new Label();
  builder.emit(Op.Suspend, result, Suspension.Await, value);
  builder.emit(Op.GetResumption, resumption);
  builder.jumpIf(Op.JumpIfTruthy, resumption, false, fulfilled);
  builder.emit(Op.Throw, result);
  builder.bind(fulfilled);
  builder.top = resumption;
  return result;
}

/** Gives `result`. */
export function emitYield(builder: Builder, node: Ast.YieldExpression, result: number): number {
  let value = node.argument ? emitValue(builder, node.argument) : builder.constant(undefined);
  builder.at(node);
  if (node.delegate) return emitDelegation(builder, value, node.argument ? describe(node.argument) : "", result);
  const { isAsync } = builder.summary;
  const resumption = builder.temporary();
  const goesOn = new Label();
  const returns = new Label();
  if (isAsync) value = emitAwait(builder, value, result);
  builder.emit(Op.Suspend, result, Suspension.Yield, value);
  builder.emit(Op.GetResumption, resumption);
  builder.jumpIf(Op.JumpIfTruthy, resumption, false, goesOn);
  builder.jumpIfIs(resumption, Resumption.Return, true, returns);
  builder.emit(Op.Throw, result);
  builder.bind(returns);
  emitReturn(builder, isAsync ? emitAwait(builder, result, result) : result);
  builder.bind(goesOn);
  return result;
}

/** Awaits what an iterator's method gave, if the iterator is async, and checks that it is an object. */
export function settleResult(builder: Builder, result: number, isAsync: boolean): void {
  if (isAsync) emitAwait(builder, result, result);
  builder.perform(RuntimeCall.CheckIteratorResult, result);
}

/** https://tc39.es/ecma262/#sec-asynciteratorclose, and its sync form, for a completion that is not a throw. */
export function emitCloseIterator(builder: Builder, iterator: number, isAsync: boolean): void {
  const { top } = builder;
  const closed = new Label();
  const method = builder.callRuntime(DISCARD, RuntimeCall.GetMethod, iterator, builder.constant("return"));
  builder.jumpIf(Op.JumpIfNullish, method, true, closed);
  builder.call(method, "iterator.return", method, iterator, []);
  settleResult(builder, method, isAsync);
  builder.bind(closed);
  builder.top = top;
}

/** https://tc39.es/ecma262/#sec-generator-function-definitions-runtime-semantics-evaluation */
function emitDelegation(builder: Builder, iterable: number, text: string, received: number): number {
  const { isAsync } = builder.summary;
  const open = isAsync ? RuntimeCall.GetAsyncIterator : RuntimeCall.GetIterator;
  const iterator = builder.callRuntime(DISCARD, open, iterable, builder.string(text));
  const next = builder.temporary();
  const resumption = builder.temporary();
  const method = builder.temporary();
  const result = builder.temporary();
  const finished = new Label();
  const lacksThrow = new Label();
  const lacksReturn = new Label();
  const done = new Label();
  builder.emit(Op.GetNamed, next, iterator, builder.site("next"));
  builder.load(resumption, Resumption.Next);
  builder.load(received, undefined);

  builder.loop((header) => {
    const returns = new Label();
    const invoke = new Label();
    builder.move(method, next);
    builder.jumpIf(Op.JumpIfTruthy, resumption, false, invoke);
    builder.jumpIfIs(resumption, Resumption.Return, true, returns);
    builder.callRuntime(method, RuntimeCall.GetMethod, iterator, builder.constant("throw"));
    builder.jumpIf(Op.JumpIfNullish, method, true, lacksThrow);
    builder.jump(invoke);
    builder.bind(returns);
    builder.callRuntime(method, RuntimeCall.GetMethod, iterator, builder.constant("return"));
    builder.jumpIf(Op.JumpIfNullish, method, true, lacksReturn);
    builder.bind(invoke);
    builder.call(result, "iterator.next", method, iterator, [received]);
    settleResult(builder, result, isAsync);
    builder.emit(Op.GetNamed, method, result, builder.site("done"));
    builder.jumpIf(Op.JumpIfTruthy, method, true, finished);
    if (isAsync) builder.emit(Op.GetNamed, result, result, builder.site("value"));
    builder.emit(Op.Suspend, received, isAsync ? Suspension.Yield : Suspension.YieldResult, result);
    builder.emit(Op.GetResumption, resumption);
    if (isAsync) {
      // The value of a return is awaited first, and a rejection goes to the inner iterator as a throw.
      builder.jumpIfIs(resumption, Resumption.Return, false, header);
      builder.emit(Op.Suspend, received, Suspension.Await, received);
      builder.emit(Op.GetResumption, resumption);
      builder.jumpIf(Op.JumpIfTruthy, resumption, true, header);
      builder.load(resumption, Resumption.Return);
    }
    builder.jump(header);
  });

  builder.bind(lacksThrow);
  emitCloseIterator(builder, iterator, isAsync);
  builder.throwError(RuntimeCall.NewTypeError, "The iterator does not provide a 'throw' method");
  builder.bind(lacksReturn);
  emitReturn(builder, isAsync ? emitAwait(builder, received, received) : received);
  builder.bind(finished);
  builder.emit(Op.GetNamed, received, result, builder.site("value"));
  builder.jumpIfIs(resumption, Resumption.Return, false, done);
  emitReturn(builder, received);
  builder.bind(done);
  return received;
}
