import { disposeIntoPromise, getDisposeMethod, suppressError } from "../../builtins/control/disposal.ts";
import { RuntimeCall } from "../../bytecode/runtime-calls.ts";
import { toObject } from "../../runtime/conversions.ts";
import { setGlobal } from "../../runtime/globals.ts";
import { requireIteratorResult } from "../../runtime/iteration.ts";
import { deleteProperty, deletePropertyOrThrow, getMethod, putV } from "../../runtime/objects.ts";
import { toPropertyKey } from "../../runtime/property-keys.ts";
import type { Realm } from "../../runtime/realm.ts";
import { textOf } from "../../runtime/strings.ts";
import type { JSFunction, JSString, Value } from "../../runtime/values.ts";
import { bindImport, dynamicImport, importMeta, importRequest } from "../modules/imports.ts";
import { copyRest } from "../object-copies.ts";
import {
  bindingReceiver,
  createVariableObject,
  declareEvalVariable,
  declareGlobals,
  deleteGlobal,
  directEval,
  findBinding,
  getBinding,
  hasGlobal,
  initializeGlobal,
  setBinding,
  setGlobalBlockFunction,
} from "./bindings.ts";
import {
  createClass,
  createPrivateName,
  definePrivateAccessor,
  definePrivateMethod,
  derivedResult,
  getSuper,
  hasPrivate,
  setSuper,
} from "./classes.ts";
import {
  abortCursor,
  closeCursor,
  getAsyncIteratorObject,
  getIteratorObject,
  skipValue,
  takeRest,
} from "./iterators.ts";
import {
  arrayFromConstants,
  defineMethod,
  getTemplateObject,
  setFunctionName,
  setLiteralPrototype,
} from "./literals.ts";
import { mapArguments } from "./mapped-arguments.ts";

/** The caller keeps the arguments alive, and releases what the function roots. */
export type RuntimeFunction = (realm: Realm, a: Value, b: Value, c: Value, d: Value, e: Value, f: Value) => Value;

/** Each takes the kinds of operand that the generator gives it, and some of those are not guest values. */
type Implementation = (realm: Realm, ...operands: never[]) => unknown;

function deleteKeyed(realm: Realm, base: Value, key: Value, isStrict: boolean): boolean {
  const object = toObject(realm, base);
  const name = toPropertyKey(realm, key);
  if (!isStrict) return deleteProperty(realm, object, name);
  deletePropertyOrThrow(realm, object, name);
  return true;
}

const IMPLEMENTATIONS: Readonly<Record<RuntimeCall, Implementation>> = {
  [RuntimeCall.NewTypeError]: (realm, message: JSString) => realm.typeError(textOf(realm, message)).value,
  [RuntimeCall.NewReferenceError]: (realm, message: JSString) => realm.referenceError(textOf(realm, message)).value,
  [RuntimeCall.NewDestructuringError]: (realm, value: null | undefined, message: JSString) =>
    realm.typeError(`${textOf(realm, message)} as it is ${value}.`).value,

  [RuntimeCall.DeclareGlobals]: declareGlobals,
  [RuntimeCall.InitializeGlobal]: initializeGlobal,
  [RuntimeCall.SetGlobalBlockFunction]: setGlobalBlockFunction,
  [RuntimeCall.HasGlobal]: hasGlobal,
  [RuntimeCall.DeleteGlobal]: deleteGlobal,

  [RuntimeCall.ToObject]: toObject,
  [RuntimeCall.CreateVariableObject]: createVariableObject,
  [RuntimeCall.DeclareEvalVariable]: declareEvalVariable,
  [RuntimeCall.FindBinding]: findBinding,
  [RuntimeCall.BindingReceiver]: bindingReceiver,
  [RuntimeCall.GetBinding]: getBinding,
  [RuntimeCall.SetBinding]: setBinding,
  [RuntimeCall.IsEval]: (realm, callee: Value) => callee === realm.intrinsic("eval"),
  [RuntimeCall.DirectEval]: directEval,
  [RuntimeCall.MapArguments]: mapArguments,

  [RuntimeCall.SetGlobalStrictly]: (realm, name: JSString, value: Value) =>
    setGlobal(realm, textOf(realm, name), value, true),
  [RuntimeCall.SetStrictly]: (realm, base: Value, key: Value, value: Value) =>
    putV(realm, base, toPropertyKey(realm, key), value, true),
  [RuntimeCall.Delete]: deleteKeyed,
  [RuntimeCall.DefineMethod]: defineMethod,
  [RuntimeCall.SetFunctionName]: (realm, callee: JSFunction, key: Value) => setFunctionName(realm, callee, key, ""),
  [RuntimeCall.SetLiteralPrototype]: setLiteralPrototype,
  [RuntimeCall.CopyRest]: copyRest,
  [RuntimeCall.ArrayFromConstants]: arrayFromConstants,
  [RuntimeCall.GetTemplateObject]: getTemplateObject,

  [RuntimeCall.CreateClass]: createClass,
  [RuntimeCall.CreatePrivateName]: createPrivateName,
  [RuntimeCall.DefinePrivateMethod]: definePrivateMethod,
  [RuntimeCall.DefinePrivateAccessor]: definePrivateAccessor,
  [RuntimeCall.HasPrivate]: hasPrivate,
  [RuntimeCall.GetSuper]: getSuper,
  [RuntimeCall.SetSuper]: setSuper,
  [RuntimeCall.DerivedResult]: derivedResult,

  [RuntimeCall.IteratorClose]: closeCursor,
  [RuntimeCall.IteratorAbort]: abortCursor,
  [RuntimeCall.IteratorSkip]: skipValue,
  [RuntimeCall.IteratorRest]: takeRest,
  [RuntimeCall.GetIterator]: getIteratorObject,
  [RuntimeCall.GetAsyncIterator]: getAsyncIteratorObject,
  [RuntimeCall.GetMethod]: getMethod,
  [RuntimeCall.CheckIteratorResult]: requireIteratorResult,

  [RuntimeCall.GetDisposeMethod]: getDisposeMethod,
  [RuntimeCall.DisposeIntoPromise]: disposeIntoPromise,
  [RuntimeCall.SuppressError]: suppressError,

  [RuntimeCall.DynamicImport]: dynamicImport,
  [RuntimeCall.ImportMeta]: importMeta,
  [RuntimeCall.ImportRequest]: importRequest,
  [RuntimeCall.BindImport]: bindImport,
};

export const RUNTIME_CALLS = IMPLEMENTATIONS as unknown as Readonly<Record<RuntimeCall, RuntimeFunction>>;
