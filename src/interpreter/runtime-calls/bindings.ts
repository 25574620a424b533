// Names that are looked up at run time: globals, `with` and `eval`.
import { type ScopeLayout, ScopeSlot } from "../../bytecode/function-code.ts";
import type { GlobalDeclarations } from "../../bytecode/runtime-calls.ts";
import { denseElement, type JSArray } from "../../runtime/array-storage.ts";
import { parentScope } from "../../runtime/closures.ts";
import { Descriptor } from "../../runtime/descriptor.ts";
import type { GuestThrow } from "../../runtime/errors.ts";
import {
  declareGlobalLexical,
  hasGlobalLexical,
  initializeGlobalLexical,
  removeGlobalLexical,
} from "../../runtime/globals.ts";
import { ObjectClass } from "../../runtime/object-class.ts";
import {
  createDataProperty,
  definePropertyOrThrow,
  deleteProperty,
  get,
  getOwnProperty,
  hasOwnProperty,
  hasProperty,
  isExtensible,
  putV,
} from "../../runtime/objects.ts";
import { Flags } from "../../runtime/property.ts";
import { createSpecial } from "../../runtime/prototypes.ts";
import type { Realm } from "../../runtime/realm.ts";
import { textOf } from "../../runtime/strings.ts";
import { SYMBOLS } from "../../runtime/symbols.ts";
import {
  HOLE,
  isObject,
  isString,
  type JSObject,
  type JSString,
  type NamedKey,
  type Scope,
  type Value,
} from "../../runtime/values.ts";
import type { EvalSite } from "../../syntax/analyze.ts";
import { tryGetByName, tryHasKeyed } from "../quick-access.ts";
import { evaluateDirectly } from "../scripts.ts";

const DECLARATIONS_PER_MS = 1000;
const FUEL_PER_DECLARATION = 4;
const FUEL_PER_SCOPE = 2;

/** Holds the `var`s that a direct `eval` adds to a function. No guest ever gets one. */
const EVAL_VARIABLES = new ObjectClass<null>("Object");

function redeclarationError(realm: Realm, name: string): GuestThrow {
  return realm.syntaxError(`Identifier '${name}' has already been declared`);
}

function canDeclareVar(realm: Realm, name: string): boolean {
  return hasOwnProperty(realm, realm.globalObject, name) || isExtensible(realm, realm.globalObject);
}

function canDeclareFunction(realm: Realm, name: string): boolean {
  const existing = getOwnProperty(realm, realm.globalObject, name);
  if (existing === undefined) return isExtensible(realm, realm.globalObject);
  return existing.configurable === true || (existing.writable === true && existing.enumerable === true);
}

function checkDeclarations(realm: Realm, { lexicals, functions, variables, goal }: GlobalDeclarations): void {
  const replaces = goal === "run";
  for (const { name } of lexicals) {
    const existing = getOwnProperty(realm, realm.globalObject, name);
    const isRestricted = existing?.configurable === false && !(replaces && existing.writable);
    if (isRestricted || (!replaces && hasGlobalLexical(realm, name))) throw redeclarationError(realm, name);
  }
  for (const name of replaces ? [] : [...functions, ...variables]) {
    if (hasGlobalLexical(realm, name)) throw redeclarationError(realm, name);
  }
  for (const name of functions) {
    if (!canDeclareFunction(realm, name)) throw realm.typeError(`Cannot declare the global function '${name}'`);
  }
  for (const name of variables) {
    if (!canDeclareVar(realm, name)) throw realm.typeError(`Cannot declare the global variable '${name}'`);
  }
}

/** https://tc39.es/ecma262/#sec-globaldeclarationinstantiation. The bytecode then assigns the functions. */
export function declareGlobals(realm: Realm, declarations: GlobalDeclarations): undefined {
  const { lexicals, functions, variables, blockFunctions, goal } = declarations;
  const { globalObject } = realm;
  const count = lexicals.length + functions.size + variables.size + blockFunctions.size;
  realm.meter.charge(FUEL_PER_DECLARATION * count);
  // It declares all of them or none.
  realm.meter.expectMs(count / DECLARATIONS_PER_MS);
  checkDeclarations(realm, declarations);
  const flags = goal === "script" ? Flags.Writable | Flags.Enumerable : Flags.Default;
  const declareVar = (name: string): void => {
    if (!hasOwnProperty(realm, globalObject, name)) {
      definePropertyOrThrow(realm, globalObject, name, Descriptor.of(undefined, flags));
    }
  };
  if (goal === "run")
    for (const name of [...blockFunctions, ...functions, ...variables]) removeGlobalLexical(realm, name);
  for (const name of blockFunctions) {
    const isDeclaredAnyway = functions.has(name) || variables.has(name);
    if (!isDeclaredAnyway && !hasGlobalLexical(realm, name) && canDeclareVar(realm, name)) declareVar(name);
  }
  for (const { name, isConstant } of lexicals) declareGlobalLexical(realm, name, isConstant);
  for (const name of functions) {
    if (getOwnProperty(realm, globalObject, name)?.configurable === false) continue;
    definePropertyOrThrow(realm, globalObject, name, Descriptor.of(undefined, flags));
  }
  for (const name of variables) declareVar(name);
}

export function initializeGlobal(realm: Realm, name: JSString, value: Value): undefined {
  const text = textOf(realm, name);
  // While a `run` awaits, a later one may have declared the name as a `var`.
  if (hasGlobalLexical(realm, text)) initializeGlobalLexical(realm, text, value);
  else putV(realm, realm.globalObject, text, value, false);
}

export function setGlobalBlockFunction(realm: Realm, name: JSString, value: Value): undefined {
  const text = textOf(realm, name);
  if (!hasGlobalLexical(realm, text)) putV(realm, realm.globalObject, text, value, false);
}

export function hasGlobal(realm: Realm, name: JSString): boolean {
  const text = textOf(realm, name);
  return hasGlobalLexical(realm, text) || hasProperty(realm, realm.globalObject, text);
}

export function deleteGlobal(realm: Realm, name: JSString): boolean {
  const text = textOf(realm, name);
  return !hasGlobalLexical(realm, text) && deleteProperty(realm, realm.globalObject, text);
}

export function createVariableObject(realm: Realm): JSObject {
  return createSpecial(realm, EVAL_VARIABLES, null, null);
}

export function declareEvalVariable(realm: Realm, object: JSObject, name: JSString): undefined {
  const text = textOf(realm, name);
  if (!hasOwnProperty(realm, object, text)) createDataProperty(realm, object, text, undefined);
}

function hasName(realm: Realm, object: JSObject, name: string): boolean {
  const known = tryHasKeyed(name, object);
  return known === HOLE ? hasProperty(realm, object, name) : known === true;
}

function getName(realm: Realm, object: JSObject, name: NamedKey): Value {
  const known = tryGetByName(object, name);
  return known === HOLE ? get(realm, object, name) : known;
}

/** https://tc39.es/ecma262/#sec-object-environment-records-hasbinding-n */
function hasBinding(realm: Realm, object: JSObject, name: string): boolean {
  if (!hasName(realm, object, name)) return false;
  const unscopables = EVAL_VARIABLES.is(object) ? undefined : getName(realm, object, SYMBOLS.unscopables);
  return !isObject(unscopables) || !get(realm, unscopables, name);
}

export function findBinding(realm: Realm, innermost: Scope, count: number, name: JSString): Value {
  for (let scope = innermost, left = count; left > 0; scope = parentScope(scope)) {
    realm.meter.charge(FUEL_PER_SCOPE);
    const { objectSlot } = scope[ScopeSlot.Layout] as unknown as ScopeLayout;
    if (objectSlot === null) continue;
    const object = scope[objectSlot] as JSObject;
    if (hasBinding(realm, object, textOf(realm, name))) return object;
    left--;
  }
  return undefined;
}

export function bindingReceiver(_realm: Realm, base: Value): Value {
  return EVAL_VARIABLES.is(base) ? undefined : base;
}

export function getBinding(realm: Realm, object: JSObject, name: JSString, isStrict: boolean): Value {
  const text = textOf(realm, name);
  if (hasName(realm, object, text)) return getName(realm, object, text);
  if (isStrict) throw realm.referenceError(`${text} is not defined`);
  return undefined;
}

export function setBinding(realm: Realm, object: JSObject, name: JSString, value: Value, isStrict: boolean): undefined {
  const text = textOf(realm, name);
  if (!hasName(realm, object, text) && isStrict) throw realm.referenceError(`${text} is not defined`);
  putV(realm, object, text, value, isStrict);
}

export function directEval(realm: Realm, values: JSArray, scope: Scope, site: EvalSite): Value {
  const source = denseElement(values, 0);
  if (source === HOLE) return undefined;
  return isString(source) ? evaluateDirectly(realm, textOf(realm, source), scope, site) : source;
}
