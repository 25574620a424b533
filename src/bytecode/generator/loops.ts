import type * as Ast from "../../syntax/ast.ts";
import { HOLE } from "../function-code.ts";
import { Op } from "../opcodes.ts";
import { RuntimeCall } from "../runtime-calls.ts";
import { Label } from "./assembler.ts";
import { type Builder, DISCARD } from "./builder.ts";
import { emitLandings, type Guarded, guard, withTarget } from "./control.ts";
import { emitCloseIterator, settleResult } from "./coroutines.ts";
import { emitVariables } from "./declarations.ts";
import { emitDestructuring } from "./destructuring.ts";
import { addResource, withDisposal } from "./disposal.ts";
import { emitEffect, emitInto, emitValue } from "./expressions.ts";
import { describe, isRepeatable } from "./node-facts.ts";
import { emitBranch } from "./operators.ts";
import { emitStatement, resetCompletion } from "./statements.ts";
import { declared, withScope } from "./variables.ts";

type EachLoop = Ast.ForInStatement | Ast.ForOfStatement;
export type Loop = Ast.ForStatement | Ast.WhileStatement | Ast.DoWhileStatement | EachLoop;

/** `names` are the loop's labels, for `continue`. */
export function emitLoop(builder: Builder, node: Loop, names: readonly string[]): void {
  const { top } = builder;
  resetCompletion(builder);
  withTarget(builder, "break", [], true, (exit) => {
    if (node.type === "ForStatement") emitFor(builder, node, names, exit);
    else if (node.type === "WhileStatement") emitTestedLoop(builder, node, names, exit, () => {});
    else if (node.type === "DoWhileStatement") emitDoWhile(builder, node, names);
    else if (node.type === "ForInStatement") emitForIn(builder, node, names, exit);
    else if (node.await) emitForAwait(builder, node, names, exit);
    else emitForOf(builder, node, names, exit);
  });
  builder.top = top;
}

function emitBody(builder: Builder, node: Loop, names: readonly string[]): void {
  withTarget(builder, "continue", names, true, () => emitStatement(builder, node.body));
}

function emitDoWhile(builder: Builder, node: Ast.DoWhileStatement, names: readonly string[]): void {
  builder.loop((header) => {
    emitBody(builder, node, names);
    emitBranch(builder, node.test, true, header);
  });
}

/** A small test is emitted both before the loop and at its end, which saves a jump in each iteration. */
function emitTestedLoop(
  builder: Builder,
  node: Ast.ForStatement | Ast.WhileStatement,
  names: readonly string[],
  exit: Label,
  emitStep: () => void,
): void {
  const { test } = node;
  const isRotated = test && isRepeatable(test);
  if (isRotated) emitBranch(builder, test, false, exit);
  builder.at(node);
  builder.loop((header) => {
    if (test && !isRotated) emitBranch(builder, test, false, exit);
    emitBody(builder, node, names);
    emitStep();
    if (isRotated) emitBranch(builder, test, true, header);
    else builder.jump(header);
  });
}

function emitFor(builder: Builder, node: Ast.ForStatement, names: readonly string[], exit: Label): void {
  const { init, update } = node;
  const scope = builder.summary.innerScope(builder.tree, node);
  const isPerIteration = init?.type === "VariableDeclaration" && init.kind === "let";
  const renewScope = (): void => {
    if (isPerIteration && scope !== undefined && scope.capturedCount > 0) {
      builder.emit(Op.CloneScope, scope.register, scope.register);
      builder.countWidth(scope.capturedCount);
    }
  };
  withScope(builder, scope, () =>
    withDisposal(builder, scope, () => {
      // The end of the loop lies inside the disposal, unlike the target of a `break`.
      const end = scope === undefined ? exit : new Label();
      if (init?.type === "VariableDeclaration") emitVariables(builder, init);
      else if (init) emitEffect(builder, init);
      renewScope();
      emitTestedLoop(builder, node, names, end, () => {
        renewScope();
        if (update) emitEffect(builder, update);
      });
      if (end !== exit) builder.bind(end);
    }),
  );
}

/** Evaluates what the loop goes through, into a register that its body cannot change. */
function emitSubject(builder: Builder, { left, right }: EachLoop): number {
  const deadScope = left.type === "VariableDeclaration" ? builder.summary.innerScope(builder.tree, left) : undefined;
  if (deadScope === undefined) return builder.stable(emitValue(builder, right));
  const subject = builder.temporary();
  withScope(builder, deadScope, () => emitInto(builder, right, subject));
  return subject;
}

/**
 * Emits one iteration in its own scope. `fetch` puts the next value in a register or leaves the loop, and `enclose`
 * wraps the rest: the binding and the body.
 */
function emitIteration(
  builder: Builder,
  node: EachLoop,
  names: readonly string[],
  fetch: (value: number) => void,
  enclose: (emitRest: () => void) => void,
): void {
  const { left } = node;
  const target = left.type === "VariableDeclaration" ? left.declarations[0].id : left;
  const scope = builder.summary.innerScope(builder.tree, node);
  withScope(builder, scope, () => {
    const variable = scope !== undefined && target.type === "Identifier" ? declared(scope, target.name) : null;
    const value = variable === null || variable.isCaptured ? builder.temporary() : variable.register;
    fetch(value);
    enclose(() =>
      withDisposal(builder, scope, () => {
        if (variable !== null) addResource(builder, variable, value);
        emitDestructuring(builder, target, value, scope === undefined ? "assign" : "initialize", "");
        emitBody(builder, node, names);
      }),
    );
  });
}

function emitForIn(builder: Builder, node: Ast.ForInStatement, names: readonly string[], exit: Label): void {
  if (node.left.type === "VariableDeclaration" && node.left.declarations[0].init) emitVariables(builder, node.left);
  const enumerator = builder.temporary();
  const subject = emitSubject(builder, node);
  builder.at(node.right);
  builder.emit(Op.ForInOpen, enumerator, subject);
  builder.top = enumerator + 1;
  builder.loop((header) => {
    const fetch = (key: number): void => {
      builder.emit(Op.ForInNext, key, enumerator);
      builder.jumpIf(Op.JumpIfNullish, key, true, exit);
    };
    emitIteration(builder, node, names, fetch, (emitRest) => emitRest());
    builder.jump(header);
  });
}

/** The loop of a `for-of`, followed by the code that closes its iterator for each way out but the end. */
function emitClosingLoop(
  builder: Builder,
  node: Ast.ForOfStatement,
  names: readonly string[],
  fetch: (value: number) => void,
  close: () => void,
  abort: () => void,
): void {
  const pending = builder.temporary();
  const guards: Guarded[] = [];
  builder.loop((header) => {
    emitIteration(builder, node, names, fetch, (emitRest) => guards.push(guard(builder, pending, emitRest)));
    builder.jump(header);
  });
  const [guarded] = guards;
  builder.at(node.right);
  builder.catchInto(pending, guarded.region);
  abort();
  builder.emit(Op.Throw, pending);
  emitLandings(builder, guarded, close);
}

function emitForOf(builder: Builder, node: Ast.ForOfStatement, names: readonly string[], exit: Label): void {
  const iterable = emitSubject(builder, node);
  const cursor = builder.temporary();
  builder.at(node.right);
  builder.emit(Op.IteratorOpen, cursor, iterable, builder.describedSite(describe(node.right)));
  const fetch = (value: number): void => {
    builder.emit(Op.IteratorStep, value, iterable, cursor, builder.site(""));
    builder.jumpIfIs(value, HOLE, true, exit);
    builder.emit(Op.IteratorAdvance, cursor, cursor);
  };
  const close = (): void => builder.perform(RuntimeCall.IteratorClose, iterable, cursor);
  emitClosingLoop(builder, node, names, fetch, close, () =>
    builder.perform(RuntimeCall.IteratorAbort, iterable, cursor),
  );
}

function emitForAwait(builder: Builder, node: Ast.ForOfStatement, names: readonly string[], exit: Label): void {
  const iterable = emitSubject(builder, node);
  builder.at(node.right);
  const iterator = builder.callRuntime(
    DISCARD,
    RuntimeCall.GetAsyncIterator,
    iterable,
    builder.string(describe(node.right)),
  );
  const next = builder.temporary();
  const scratch = builder.temporary();
  builder.emit(Op.GetNamed, next, iterator, builder.site("next"));
  const fetch = (value: number): void => {
    builder.call(value, "iterator.next", next, iterator, []);
    settleResult(builder, value, true);
    builder.emit(Op.GetNamed, scratch, value, builder.site("done"));
    builder.jumpIf(Op.JumpIfTruthy, scratch, true, exit);
    builder.emit(Op.GetNamed, value, value, builder.site("value"));
  };
  const close = (): void => emitCloseIterator(builder, iterator, true);
  emitClosingLoop(builder, node, names, fetch, close, () => {
    const closed = new Label();
    const region = builder.region(close);
    builder.jump(closed);
    builder.catchInto(scratch, region);
    builder.bind(closed);
  });
}
