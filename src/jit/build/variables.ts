// Scopes, globals and the things that literals make.

import { type ObjectLiteral, type ScopeLayout, ScopeSlot } from "../../bytecode/function-code.ts";
import { Constancy } from "../../bytecode/opcodes.ts";
import { arrayOriginAt, createLiteralArray, doubleArrayShape, literalShape } from "../../interpreter/literals.ts";
import { getGlobalAt, setGlobalAt } from "../../interpreter/named-access.ts";
import type { Node } from "../../ir/graph.ts";
import { OPS } from "../../ir/ops.ts";
import { Type } from "../../ir/types.ts";
import { emptyDoubleList } from "../../runtime/array-storage.ts";
import { closureShapeOf, createClosure, createScope, type ImportBinding, scopeBytes } from "../../runtime/closures.ts";
import { Hint } from "../../runtime/executable.ts";
import { absenceOfGlobal, globalAccess, uninitializedError } from "../../runtime/globals.ts";
import type { Realm } from "../../runtime/realm.ts";
import { ElementsKind } from "../../runtime/shape.ts";
import type { Site } from "../../runtime/site.ts";
import { HOLE, type Scope, type Value } from "../../runtime/values.ts";
import { markVariableChanged, watchVariable } from "../../runtime/variable-watches.ts";
import type { Variable } from "../../syntax/scopes.ts";
import type { Builder } from "./builder.ts";
import { newList } from "./calls.ts";
import { storable } from "./elements.ts";
import { admitted, loadCell } from "./properties.ts";
import { learnShape } from "./shapes.ts";

const VARIABLE = Type.Value | Type.Hole;
const MAX_INLINE_SCOPE = 32;

function outerScope(builder: Builder, start: Node, hops: number): Node {
  let scope = start.root;
  for (let hop = 0; hop < hops; hop++) {
    if (scope.isConstant) scope = builder.constant((scope.data as Scope)[ScopeSlot.Parent]);
    else
      scope =
        scope.op === OPS.NewScope ? scope.inputs[ScopeSlot.Parent].root : builder.add(OPS.LoadParentScope, [scope]);
  }
  return scope;
}

function constancyAt(builder: Builder, operand: number): Constancy | Variable {
  const word = builder.word(operand);
  return word < Constancy.Watched ? word : (builder.code.constants[word - Constancy.Watched] as Variable);
}

/** Relies on the variable keeping the value that it has. False if it may not. */
function assumeUnchanged(builder: Builder, constancy: Constancy | Variable): boolean {
  if (typeof constancy === "number") return constancy === Constancy.Fixed;
  const mayWatch = builder.speculates && builder.unit.options.watchesVariables;
  const watchpoint = mayWatch ? watchVariable(builder.realm, constancy) : null;
  if (watchpoint !== null) builder.depend(watchpoint);
  return watchpoint !== null;
}

function loadFromScope(builder: Builder, scope: Scope, slot: number, constancy: Constancy | Variable): Node {
  const value = scope[slot];
  if (value !== undefined && value !== HOLE && assumeUnchanged(builder, constancy)) return builder.constant(value);
  // A variable never goes back into its dead zone.
  return builder.add(OPS.LoadVariable, [builder.constant(scope)], slot, value === HOLE ? VARIABLE : Type.Value);
}

export function buildGetScoped(builder: Builder): Node {
  const scope = outerScope(builder, builder.read(2), builder.word(3));
  const slot = builder.word(4);
  if (!scope.isConstant) return builder.add(OPS.LoadVariable, [scope], slot, VARIABLE);
  return loadFromScope(builder, scope.data as Scope, slot, constancyAt(builder, 5));
}

export function buildSetScoped(builder: Builder): null {
  const constancy = constancyAt(builder, 5);
  if (typeof constancy !== "number") markVariableChanged(builder.realm, constancy);
  builder.add(
    OPS.StoreVariable,
    [outerScope(builder, builder.read(1), builder.word(2)), builder.read(4)],
    builder.word(3),
  );
  return null;
}

function readImport({ scope, slot }: ImportBinding): Value {
  return scope[slot];
}

export function buildGetImported(builder: Builder): Node {
  const binding = builder.read(2).root;
  if (!binding.isConstant) return builder.add(OPS.CallReader, [binding], readImport, VARIABLE);
  const { scope, slot, constancy } = binding.data as ImportBinding;
  return loadFromScope(builder, scope, slot, constancy);
}

export function buildCreateScope(builder: Builder): Node {
  const layout = builder.code.constants[builder.word(3)] as ScopeLayout;
  if (layout.initialValues.length > MAX_INLINE_SCOPE) {
    return builder.add(
      OPS.CallAllocator,
      [builder.constant(builder.realm), builder.read(2), builder.constant(layout)],
      createScope,
      Type.Internal,
    );
  }
  builder.checkpoint();
  return builder.add(OPS.NewScope, [
    builder.constant(layout),
    builder.read(2),
    ...layout.initialValues.map((value) => builder.constant(value)),
  ]);
}

function cloneScope(realm: Realm, scope: Scope): Scope {
  realm.meter.allocateLate(scopeBytes(scope.length));
  return scope.slice();
}

export function buildCloneScope(builder: Builder): Node {
  const scope = builder.read(2);
  // Each turn of a loop copies the same scope, so the one that enters the loop shows the layout and the parent.
  let first = scope.root;
  while (first.op === OPS.Phi && first.inputs.length === 1) first = first.inputs[0].root;
  if (first.op === OPS.NewScope) {
    const slots = first.inputs.map((input, slot) =>
      slot < ScopeSlot.FirstVariable ? input : builder.add(OPS.LoadVariable, [scope], slot, VARIABLE),
    );
    return builder.add(OPS.NewScope, slots);
  }
  return builder.add(OPS.CallAllocator, [builder.constant(builder.realm), builder.read(2)], cloneScope, Type.Internal);
}

function throwIfUninitialized(realm: Realm, value: Value, name: string): void {
  if (value === HOLE) throw uninitializedError(realm, name);
}

export function buildCheckInitialized(builder: Builder): null {
  const value = builder.read(1);
  if (!(value.type & Type.Hole)) return null;
  if (builder.speculates && !(builder.hint & Hint.Other)) builder.checkType(value, Type.Any & ~Type.Hole);
  else
    builder.callEngine(
      throwIfUninitialized,
      [value, builder.executable.constants[builder.word(2)]],
      Type.Undefined,
      OPS.CallQuiet,
    );
  return null;
}

export function buildGetGlobal(builder: Builder): Node {
  const [site, isLenient] = [builder.site(2), builder.word(3) === 1];
  const access = builder.speculates ? globalAccess(builder.realm, site.name, false) : null;
  if (access !== null) return loadCell(builder, access);
  const absence = builder.speculates && isLenient ? absenceOfGlobal(builder.realm, site.name) : null;
  if (absence === null) return builder.callEngine(getGlobalAt, [site, isLenient]);
  for (const each of absence) builder.depend(each);
  return builder.constant(undefined);
}

export function buildSetGlobal(builder: Builder): null {
  const [site, value] = [builder.site(1), builder.read(2)];
  const access = builder.speculates ? globalAccess(builder.realm, site.name, true) : null;
  if (access === null) {
    builder.callEngine(setGlobalAt, [site, value, builder.code.template.isStrict]);
  } else {
    builder.depend(access);
    builder.add(OPS.StoreCell, [admitted(builder, [access.property], value)], access.property);
  }
  return null;
}

export function buildCreateClosure(builder: Builder): Node {
  const executable = builder.executable.child(builder.word(3));
  const inputs = [builder.read(2), builder.constant(executable)];
  // The first two closures must be counted.
  if (executable.closureCount < 2)
    return builder.add(OPS.CallAllocator, inputs.reverse(), createClosure, Type.Callable);
  const closure = builder.add(OPS.NewClosure, inputs, closureShapeOf(executable));
  builder.path.learnShape(closure, closureShapeOf(executable));
  return closure;
}

export function buildCreateObject(builder: Builder): Node {
  const shape = literalShape(builder.realm, builder.site(2), builder.code.constants[builder.word(3)] as ObjectLiteral);
  const values = builder.readList(4).map((value, position) => admitted(builder, [shape.list.items[position]], value));
  builder.checkpoint();
  return learnShape(builder, builder.add(OPS.NewObject, values, shape), shape);
}

export function newArray(builder: Builder, list: Node, isDouble: boolean, origin: unknown): Node {
  const shape = isDouble ? doubleArrayShape(builder.realm) : builder.realm.arrayShape;
  const array = builder.add(OPS.NewArray, [list, builder.constant(origin)], shape);
  builder.path.learnShape(array, shape);
  return array;
}

export function buildArray(builder: Builder, site: Site, values: Node[]): Node {
  const origin = arrayOriginAt(site);
  if (origin.elementsKind !== ElementsKind.Double)
    return newArray(builder, builder.add(OPS.NewList, values, false), false, origin);
  if (values.length === 0)
    return newArray(builder, builder.add(OPS.CallAllocator, [], emptyDoubleList, Type.Raw), true, origin);
  if (builder.speculates && values.every(({ type }) => type & Type.Number)) {
    return newArray(
      builder,
      builder.add(
        OPS.NewList,
        values.map((value) => storable(builder, value, true)),
        true,
      ),
      true,
      origin,
    );
  }
  return builder.callEngine(createLiteralArray, [site, newList(builder, values)], Type.Object, OPS.CallQuiet);
}
