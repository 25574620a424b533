// Entering scopes, and reading and writing variables whose place is known before the code runs.

import { type Hidden, Readiness, type Scope, ScopeKind, type Variable, VariableKind } from "../../syntax/scopes.ts";
import { HOLE, type ScopeLayout, ScopeSlot } from "../function-code.ts";
import { Constancy, Op, Register } from "../opcodes.ts";
import { RuntimeCall } from "../runtime-calls.ts";
import { type Builder, DISCARD } from "./builder.ts";

export function slotOf(variable: Variable): number {
  return ScopeSlot.FirstVariable + variable.index;
}

/** An arguments object can write to a parameter, and a scope that `eval` can see is rarely worth watching. */
export function constancyOf(variable: Variable): Constancy | Variable {
  if (variable.isFixed) return Constancy.Fixed;
  const { isExposed, owner } = variable.scope;
  return isExposed || (variable.kind === VariableKind.Parameter && owner.mapsArguments)
    ? Constancy.Unwatchable
    : variable;
}

function constancyOperand(builder: Builder, variable: Variable): number {
  const constancy = constancyOf(variable);
  return typeof constancy === "number" ? constancy : Constancy.Watched + builder.pool(constancy);
}

function layoutOf(scope: Scope): ScopeLayout {
  const initialValues: (undefined | typeof HOLE)[] = [];
  for (let variable = scope.variables.first; variable !== null; variable = variable.next) {
    if (variable.index >= 0) initialValues.push(variable.hasDeadZone ? HOLE : undefined);
  }
  return { initialValues, objectSlot: scope.dynamicObject === null ? null : slotOf(scope.dynamicObject) };
}

/** Takes registers for the scope and its variables, except for the parameters and their like that have theirs already. */
export function enterScope(builder: Builder, scope: Scope): void {
  const outer = scope.kind === ScopeKind.Function ? Register.Scope : builder.scope.register;
  const isSwitch = scope.kind === ScopeKind.Switch;
  builder.scope = scope;
  for (let variable = scope.variables.first; variable !== null; variable = variable.next) {
    variable.readiness = !variable.hasDeadZone ? Readiness.Ready : isSwitch ? Readiness.Unknown : Readiness.Dead;
    if (variable.isCaptured || variable.isGlobal) continue;
    if (scope.kind === ScopeKind.Function && builder.residentOf(variable.register) === variable) continue;
    const isFresh = builder.top === builder.frameSize;
    builder.house(variable, builder.temporary());
    if (variable.readiness === Readiness.Unknown) builder.load(variable.register, HOLE);
    else if (variable.kind === VariableKind.Var && !isFresh) builder.load(variable.register, undefined);
  }
  scope.register = scope.capturedCount === 0 ? outer : builder.temporary();
  if (scope.capturedCount > 0) builder.emit(Op.CreateScope, scope.register, outer, builder.pool(layoutOf(scope)));
  builder.countWidth(scope.capturedCount);
  if (scope.dynamicObject !== null && scope.kind !== ScopeKind.With) {
    initialize(builder, scope.dynamicObject, builder.callRuntime(DISCARD, RuntimeCall.CreateVariableObject));
    builder.top--;
  }
}

/** Runs `emitBody` inside the scope, if there is one, and then gives back every register taken. */
export function withScope(builder: Builder, scope: Scope | undefined, emitBody: () => void): void {
  const { top, scope: outer } = builder;
  if (scope !== undefined) enterScope(builder, scope);
  emitBody();
  builder.scope = outer;
  builder.top = top;
}

/** A variable that the analysis is sure to have declared. */
export function declared(scope: Scope, name: string): Variable {
  const variable = scope.lookup(name);
  if (variable === null) throw new Error(`The scope analysis did not declare ${name}`);
  return variable;
}

/** `this`, `new.target` or the callee, of the nearest function that has its own. */
export function ownerVariable(builder: Builder, name: Hidden): Variable {
  return declared(builder.summary.thisOwner.scope, name);
}

function readinessOf(builder: Builder, variable: Variable): Readiness {
  if (!variable.hasDeadZone) return Readiness.Ready;
  if (variable.kind === VariableKind.Import) return Readiness.Unknown;
  const { owner } = variable.scope;
  if (owner === builder.summary) return variable.readiness;
  let closure = builder.summary;
  while (closure.parent !== owner && closure.parent !== null) closure = closure.parent;
  return closure.createdAt > variable.initializedAt ? Readiness.Ready : Readiness.Unknown;
}

/** The variable's register, if it has one that can be read without a check. */
export function readableRegister(variable: Variable): number | null {
  const isReady = !variable.isCaptured && !variable.isGlobal && variable.readiness === Readiness.Ready;
  return isReady && !isAliased(variable) ? variable.register : null;
}

function isAliased({ kind, scope }: Variable): boolean {
  return kind === VariableKind.Parameter && scope.owner.aliasesParameters;
}

function scopeRegister(builder: Builder, { scope }: Variable): number {
  return scope.owner === builder.summary ? scope.register : Register.Scope;
}

/** It also adds them to the weight of the code. */
function hops(builder: Builder, { scope }: Variable): number {
  const outer = builder.summary.scope.parent;
  const count = scope.owner === builder.summary || outer === null ? 0 : outer.depth - scope.depth;
  builder.countWidth(count);
  return count;
}

/** Reads a variable that may be in its dead zone, without a check. */
export function readUnchecked(builder: Builder, variable: Variable, destination = DISCARD): number {
  if (!variable.isCaptured && !isAliased(variable)) return variable.register;
  const result = builder.sink(destination);
  if (!variable.isCaptured) {
    builder.emit(Op.GetParameter, result, Register.Arguments, variable.register);
    return result;
  }
  builder.emit(
    Op.GetScoped,
    result,
    scopeRegister(builder, variable),
    hops(builder, variable),
    slotOf(variable),
    constancyOperand(builder, variable),
  );
  return result;
}

/** Gives a register that holds the variable's value: its own, or else `destination` if that is given and safe. */
export function read(builder: Builder, variable: Variable, destination = DISCARD): number {
  const readiness = readinessOf(builder, variable);
  if (readiness === Readiness.Ready) return readUnchecked(builder, variable, destination);
  let result: number;
  if (readiness === Readiness.Dead) result = builder.constant(HOLE);
  else
    result = variable.isCaptured ? readUnchecked(builder, variable, builder.scratch(destination)) : variable.register;
  if (variable.kind === VariableKind.Import) builder.emit(Op.GetImported, result, result);
  builder.emit(Op.CheckInitialized, result, builder.pool(variable.name));
  return readiness === Readiness.Dead ? builder.constant(undefined) : result;
}

function store(builder: Builder, variable: Variable, value: number): void {
  if (!variable.isCaptured) builder.move(variable.register, value);
  else
    builder.emit(
      Op.SetScoped,
      scopeRegister(builder, variable),
      hops(builder, variable),
      slotOf(variable),
      value,
      constancyOperand(builder, variable),
    );
}

/** Gives a variable its first value, which ends its dead zone. */
export function initialize(builder: Builder, variable: Variable, value: number): void {
  if (!variable.isGlobal) {
    store(builder, variable, value);
    if (variable.scope.owner === builder.summary && variable.kind !== VariableKind.Hidden) {
      variable.readiness = Readiness.Ready;
    }
    return;
  }
  const { top } = builder;
  builder.perform(RuntimeCall.InitializeGlobal, builder.data(variable.name), value);
  builder.top = top;
}

/** Where to compute a variable's first value: its own register if it has one. */
export function homeFor(builder: Builder, variable: Variable): number {
  return variable.isCaptured || variable.isGlobal ? builder.temporary() : variable.register;
}

export function assign(builder: Builder, variable: Variable, value: number): void {
  const { top } = builder;
  if (variable.kind !== VariableKind.Import && readinessOf(builder, variable) !== Readiness.Ready)
    read(builder, variable);
  builder.top = top;
  if (!variable.isImmutable) store(builder, variable, value);
  else if (variable.kind !== VariableKind.OwnName || builder.isStrict) {
    builder.throwError(RuntimeCall.NewTypeError, `Assignment to constant variable '${variable.name}'`);
  }
}
