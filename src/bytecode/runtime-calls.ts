import type { EscapingNames } from "../syntax/binder.ts";
import type { Immediate, SourceFile } from "./function-code.ts";

/** The operations behind `Op.CallRuntime`, each with its arguments. Names and messages arrive as guest strings. */
export const enum RuntimeCall {
  /** message: the error, for a `Throw`. */
  NewTypeError,
  NewReferenceError,
  /** value, the start of the message: the error for destructuring `null` or `undefined`. */
  NewDestructuringError,

  /** `GlobalDeclarations`. */
  DeclareGlobals,
  /** name, value: ends the dead zone of a global lexical. */
  InitializeGlobal,
  /** name, value: copies a function in a block to its global `var`, if it got one. */
  SetGlobalBlockFunction,
  /** name. */
  HasGlobal,
  DeleteGlobal,

  /** value: the object of a `with`. */
  ToObject,
  /** Makes the object that takes the `var`s of a sloppy direct `eval`. */
  CreateVariableObject,
  /** that object, name. */
  DeclareEvalVariable,
  /** scope, how many scopes with an `objectSlot` to try, name: the object that binds it, or else `undefined`. */
  FindBinding,
  /** what `FindBinding` gave: the `this` for a call of the name. */
  BindingReceiver,
  /** object, name, strict. */
  GetBinding,
  /** object, name, value, strict. */
  SetBinding,
  /** callee: whether it is this realm's `eval`. */
  IsEval,
  /** array of arguments, scope, `EvalSite`. */
  DirectEval,
  /** arguments object, scope, the slot of each parameter or -1: the mapped object to use in its place. */
  MapArguments,

  /** name, value. This and the next are for strict code inside a sloppy function. */
  SetGlobalStrictly,
  /** base, key, value. */
  SetStrictly,
  /** object, key, strict. */
  Delete,
  /** object, key, function, `MethodFlag`s. */
  DefineMethod,
  /** function, key. */
  SetFunctionName,
  /** object, value: `__proto__: value` in a literal. */
  SetLiteralPrototype,
  /** source, an array of the keys to leave out. */
  CopyRest,
  /** A `ConstantList`: a new array of its values. */
  ArrayFromConstants,
  /** `TemplateStrings`: the frozen array for a tag. */
  GetTemplateObject,

  /** constructor, the heritage or `HOLE`: links the two, and gives the new prototype. */
  CreateClass,
  /** description. */
  CreatePrivateName,
  /** object, private name, method. */
  DefinePrivateMethod,
  /** object, private name, getter, setter. */
  DefinePrivateAccessor,
  /** private name, value. */
  HasPrivate,
  /** the home object's prototype, key, receiver. */
  GetSuper,
  /** the home object's prototype, key, receiver, value, strict. */
  SetSuper,
  /** returned value, `this` or `HOLE`: what a derived constructor gives. */
  DerivedResult,

  /** iterable, cursor. These four go with `Op.IteratorOpen`. */
  IteratorClose,
  /** As `IteratorClose` while an exception is on its way, which wins over any other. */
  IteratorAbort,
  /** A step that does not read the value: `HOLE` at the end. */
  IteratorSkip,
  /** An array of the remaining values. */
  IteratorRest,
  /** iterable, its source text: the iterator object. */
  GetIterator,
  GetAsyncIterator,
  /** object, name. */
  GetMethod,
  /** value: throws unless it is an object. */
  CheckIteratorResult,

  /** resource, whether an `await using` asks: the method, or `undefined` if there is only a sync one to fall back on. */
  GetDisposeMethod,
  /** resource, its sync method: calls it, and gives a promise of `undefined` or of what it threw. */
  DisposeIntoPromise,
  /** new error, the earlier error or `HOLE`: the one to throw. */
  SuppressError,

  /** specifier, options, `SourceFile`: a promise of the namespace. */
  DynamicImport,
  /** `SourceFile`. */
  ImportMeta,
  /** `ModuleRequest`, `SourceFile`: a promise of the module, for an `import` declaration outside a module. */
  ImportRequest,
  /** that module, export name or `null`, local name: the `ImportBinding`, which later programs also see as a global. */
  BindImport,
}

export const enum MethodFlag {
  Getter = 1,
  Setter = 2,
  Enumerable = 4,
  /** Its key is computed, so it gets its name now. */
  Unnamed = 8,
}

export interface GlobalDeclarations extends EscapingNames {
  readonly lexicals: readonly { readonly name: string; readonly isConstant: boolean }[];
  /** Those of an `eval` can be deleted. Those of a `run` take the place of earlier ones. */
  readonly goal: "script" | "eval" | "run";
}

export interface ConstantList {
  readonly values: readonly Immediate[];
  readonly hasFraction: boolean;
}

export interface TemplateStrings {
  readonly source: SourceFile;
  readonly cooked: readonly (string | undefined)[];
  readonly raw: readonly string[];
}
