import { FunctionKind, type FunctionTemplate, type ScopeLayout, ScopeSlot } from "../bytecode/function-code.ts";
import type { Constancy } from "../bytecode/opcodes.ts";
import type { Variable } from "../syntax/scopes.ts";
import type { Census } from "./census.ts";
import type { Executable } from "./executable.ts";
import { listOf, undefinedList } from "./host-lists.ts";
import { allocateSpecial, Capacity, LIST_BYTES, WORD_BYTES } from "./layouts.ts";
import { addProperty } from "./named-properties.ts";
import { ObjectClass } from "./object-class.ts";
import { Flags } from "./property.ts";
import { createObject, rootShape } from "./prototypes.ts";
import type { Realm } from "./realm.ts";
import { ElementsKind, type Shape } from "./shape.ts";
import { makeString } from "./strings.ts";
import { type Closure, type JSFunction, type JSObject, Kind, type Scope, type Value } from "./values.ts";

export const CLOSURE = new ObjectClass<Executable, Scope>("Function", null, Kind.Closure);
export const CLOSURE_BYTES = 56;
/** Up to this many, a loop is quicker than the host's `concat`. */
const MAX_LOOPED_VARIABLES = 48;

/** The scope outside all others. */
export const GLOBAL_SCOPE: Scope = [{ initialValues: [], objectSlot: null } as unknown as Value, undefined];

/** Where an import leads: a variable in the exporter's scope. */
export class ImportBinding {
  readonly scope: Scope;
  readonly slot: number;
  readonly constancy: Constancy | Variable;

  constructor(scope: Scope, slot: number, constancy: Constancy | Variable) {
    this.scope = scope;
    this.slot = slot;
    this.constancy = constancy;
  }

  trace(census: Census): void {
    census.add(LIST_BYTES);
    census.visit(this.scope);
  }
}

export function scopeBytes(length: number): number {
  return LIST_BYTES + length * WORD_BYTES;
}

export function createScope(realm: Realm, parent: Scope, layout: ScopeLayout): Scope {
  const { initialValues } = layout;
  realm.meter.allocateLate(scopeBytes(initialValues.length + ScopeSlot.FirstVariable));
  const head = layout as unknown as Value;
  const outer = parent as unknown as Value;
  // This is several times faster than growing a list, and most scopes are small.
  switch (initialValues.length) {
    case 1:
      return listOf(head, outer, initialValues[0]);
    case 2:
      return listOf(head, outer, initialValues[0], initialValues[1]);
    case 3:
      return listOf(head, outer, initialValues[0], initialValues[1], initialValues[2]);
    case 4:
      return listOf(head, outer, initialValues[0], initialValues[1], initialValues[2], initialValues[3]);
  }
  if (initialValues.length > MAX_LOOPED_VARIABLES) return [head, outer].concat(initialValues);
  const scope = undefinedList(ScopeSlot.FirstVariable + initialValues.length);
  scope[ScopeSlot.Layout] = head;
  scope[ScopeSlot.Parent] = outer;
  for (let index = 0; index < initialValues.length; index++)
    scope[ScopeSlot.FirstVariable + index] = initialValues[index];
  return scope;
}

export function parentScope(scope: Scope): Scope {
  return scope[ScopeSlot.Parent] as unknown as Scope;
}

/** The shape of a function whose own properties are made when they are first needed. */
export function unfinishedShape(realm: Realm, objectClass: Shape["objectClass"], prototype: JSObject | null): Shape {
  return rootShape(realm, objectClass, prototype, Capacity.Special, ElementsKind.None, true);
}

export function closureShapeOf(executable: Executable): Shape {
  const { realm, template } = executable;
  const family = `${template.isAsync ? "Async" : ""}${template.isGenerator ? "Generator" : ""}`;
  executable.closureShape ??= unfinishedShape(
    realm,
    CLOSURE,
    executable.isCoroutine ? realm.intrinsic(`${family}Function.prototype`) : realm.functionPrototype,
  );
  return executable.closureShape;
}

export function createClosure(executable: Executable, scope: Scope): Closure {
  if (executable.closureCount < 2 && ++executable.closureCount === 2) executable.onlyClosure?.invalidate();
  executable.realm.meter.allocate(CLOSURE_BYTES);
  return allocateSpecial(executable.closureShape ?? closureShapeOf(executable), scope, executable);
}

/** Gives a function its `length` and `name`, and its `prototype` unless it is a class. */
export function finishFunction(callee: JSFunction): void {
  const { data, shape } = callee;
  const { realm } = data;
  const { name, length } = data.definition === null ? data.template : data;
  callee.shape = rootShape(realm, shape.objectClass, shape.prototype, Capacity.Special);
  addProperty(realm, callee, "length", length, Flags.Configurable);
  addProperty(realm, callee, "name", makeString(realm, name), Flags.Configurable);
  const prototype = data.definition === null ? initialPrototype(realm, callee, data.template) : null;
  if (prototype !== null) addProperty(realm, callee, "prototype", prototype, Flags.Writable);
}

function initialPrototype(realm: Realm, callee: JSFunction, template: FunctionTemplate): JSObject | null {
  if (template.isGenerator)
    return createObject(realm, realm.intrinsic(template.isAsync ? "AsyncGenerator.prototype" : "Generator.prototype"));
  if (template.kind !== FunctionKind.Normal || template.isAsync) return null;
  const prototype = createObject(realm);
  addProperty(realm, prototype, "constructor", callee, Flags.Method);
  return prototype;
}
