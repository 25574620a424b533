// `using` and `await using`. A scope's resources are known from its text, so they wait in registers and need no list.
import { type Scope, type Variable, VariableKind } from "../../syntax/scopes.ts";
import { HOLE } from "../function-code.ts";
import { Op } from "../opcodes.ts";
import { RuntimeCall } from "../runtime-calls.ts";
import { Label } from "./assembler.ts";
import { type Builder, DISCARD } from "./builder.ts";
import { Ending, emitFinally } from "./control.ts";
import { emitAwait } from "./coroutines.ts";

export interface Resource {
  readonly isAsync: boolean;
  /** Holds `HOLE` until the declaration has run, and `undefined` if the value is `null` or `undefined`. */
  readonly method: number;
  readonly value: number;
  /** Holds whether an `await using` found only a sync method. */
  readonly isFallback: number;
}

/** Whether the scope still owes an `await` for an `await using` that had nothing to dispose of. */
const enum Debt {
  None,
  Owed,
  Paid,
}

/** Runs the body, and then disposes of the resources that the scope declares. */
export function withDisposal(builder: Builder, scope: Scope | undefined, emitBody: () => void): void {
  if (scope?.hasResources) emitWithResources(builder, scope, emitBody);
  else emitBody();
}

function emitWithResources(builder: Builder, scope: Scope, emitBody: () => void): void {
  const resources: Resource[] = [];
  for (const variable of scope.variables.values()) {
    const isAsync = variable.kind === VariableKind.AwaitUsing;
    if (!isAsync && variable.kind !== VariableKind.Using) continue;
    const method = builder.copy(builder.constant(HOLE));
    const resource = {
      isAsync,
      method,
      value: builder.temporary(),
      isFallback: isAsync ? builder.temporary() : DISCARD,
    };
    builder.resources ??= new Map();
    builder.resources.set(variable, resource);
    resources.push(resource);
  }
  emitFinally(builder, emitBody, (ending, thrown) => emitDisposal(builder, resources.reverse(), ending, thrown));
}

/** https://tc39.es/proposal-explicit-resource-management/#sec-adddisposableresource */
export function addResource(builder: Builder, variable: Variable, value: number): void {
  const resource = builder.resources?.get(variable);
  if (resource === undefined) return;
  const method = builder.copy(builder.constant(undefined));
  const found = new Label();
  builder.jumpIf(Op.JumpIfNullish, value, true, found);
  if (resource.isAsync) {
    builder.load(resource.isFallback, false);
    builder.callRuntime(method, RuntimeCall.GetDisposeMethod, value, builder.constant(true));
    builder.jumpIf(Op.JumpIfNullish, method, false, found);
    builder.load(resource.isFallback, true);
  }
  builder.callRuntime(method, RuntimeCall.GetDisposeMethod, value, builder.constant(false));
  builder.bind(found);
  builder.move(resource.value, value);
  builder.move(resource.method, method);
}

function payDebt(builder: Builder, debt: number, scratch: number): void {
  const settled = new Label();
  builder.jumpIfIs(debt, Debt.Owed, false, settled);
  emitAwait(builder, builder.constant(undefined), scratch);
  builder.load(debt, Debt.None);
  builder.bind(settled);
}

function emitAsyncDispose(
  builder: Builder,
  { method, value, isFallback }: Resource,
  debt: number,
  result: number,
): void {
  const fallback = new Label();
  const called = new Label();
  builder.jumpIf(Op.JumpIfTruthy, isFallback, true, fallback);
  builder.call(result, "[Symbol.asyncDispose]", method, value, []);
  builder.jump(called);
  builder.bind(fallback);
  builder.callRuntime(result, RuntimeCall.DisposeIntoPromise, value, method);
  builder.bind(called);
  builder.load(debt, Debt.Paid);
  emitAwait(builder, result, result);
}

/** https://tc39.es/proposal-explicit-resource-management/#sec-disposeresources */
function emitDisposal(builder: Builder, resources: readonly Resource[], ending: number, thrown: number): void {
  const hasAsync = resources.some(({ isAsync }) => isAsync);
  const error = builder.copy(builder.constant(HOLE));
  const debt = builder.copy(builder.constant(Debt.None));
  const result = builder.temporary();
  const start = new Label();
  builder.jumpIfIs(ending, Ending.Throw, false, start);
  builder.move(error, thrown);
  builder.bind(start);

  for (const resource of resources) {
    const next = new Label();
    const hasMethod = new Label();
    builder.jumpIfIs(resource.method, HOLE, true, next);
    builder.jumpIf(Op.JumpIfNullish, resource.method, false, hasMethod);
    if (resource.isAsync) {
      builder.jumpIfIs(debt, Debt.Paid, true, next);
      builder.load(debt, Debt.Owed);
    }
    builder.jump(next);
    builder.bind(hasMethod);
    if (hasAsync && !resource.isAsync) payDebt(builder, debt, result);
    const region = builder.region(() => {
      if (resource.isAsync) emitAsyncDispose(builder, resource, debt, result);
      else builder.call(result, "[Symbol.dispose]", resource.method, resource.value, []);
    });
    builder.jump(next);
    builder.catchInto(result, region);
    builder.callRuntime(error, RuntimeCall.SuppressError, result, error);
    builder.bind(next);
  }

  const clean = new Label();
  if (hasAsync) payDebt(builder, debt, result);
  builder.jumpIfIs(error, HOLE, true, clean);
  builder.emit(Op.Throw, error);
  builder.bind(clean);
}
