// Sorts the host's objects, those of its other realms too.

/** The order matters: up to `Error` they hold other values. */
export const enum HostKind {
  Record,
  Array,
  Map,
  Set,
  Error,
  Date,
  RegExp,
  Promise,
  Buffer,
  View,
  Boxed,
  Url,
  Refused,
}

const KINDS_BY_TAG: ReadonlyMap<string, HostKind> = new Map([
  ["Map", HostKind.Map],
  ["Set", HostKind.Set],
  ["Error", HostKind.Error],
  ["Date", HostKind.Date],
  ["RegExp", HostKind.RegExp],
  ["ArrayBuffer", HostKind.Buffer],
  ...["Boolean", "Number", "String", "BigInt"].map((tag) => [tag, HostKind.Boxed] as const),
  ...["URL", "URLSearchParams"].map((tag) => [tag, HostKind.Url] as const),
  ...["SharedArrayBuffer", "WeakMap", "WeakSet", "WeakRef", "FinalizationRegistry", "Symbol"].map(
    (tag) => [tag, HostKind.Refused] as const,
  ),
  // A copy of one of these would be an empty object, and the mistake would show far from its cause.
  ...["Generator", "AsyncGenerator", "Array Iterator", "Map Iterator", "Set Iterator"].map(
    (tag) => [tag, HostKind.Refused] as const,
  ),
]);

export function tagOf(value: object): string {
  return Object.prototype.toString.call(value).slice("[object ".length, -1);
}

export function hostKindOf(value: object): HostKind {
  const prototype: unknown = Object.getPrototypeOf(value);
  if (prototype === Object.prototype || prototype === null) return HostKind.Record;
  if (Array.isArray(value)) return HostKind.Array;
  if (value instanceof Promise) return HostKind.Promise;
  if (value instanceof Error) return HostKind.Error;
  if (value instanceof Map) return HostKind.Map;
  if (value instanceof Set) return HostKind.Set;
  if (ArrayBuffer.isView(value)) return HostKind.View;
  if (typeof (value as Partial<PromiseLike<unknown>>).then === "function") return HostKind.Promise;
  return KINDS_BY_TAG.get(tagOf(value)) ?? HostKind.Record;
}

/** Whether a copy of it would lose its class. */
export function isClassInstance(value: unknown): value is object {
  if (typeof value !== "object" || value === null || hostKindOf(value) !== HostKind.Record) return false;
  const prototype: object | null = Object.getPrototypeOf(value);
  // Some namespaces, such as `console`, have an empty prototype of their own.
  return prototype !== null && Object.getPrototypeOf(prototype) !== null && Reflect.ownKeys(prototype).length > 0;
}

const ERROR_CLASSES = [TypeError, RangeError, SyntaxError, ReferenceError, EvalError, URIError];

/** The standard class with that name, which both sides have, or else `Error`. */
export function errorClassFor(name: string): ErrorConstructor {
  return (ERROR_CLASSES.find((errorClass) => errorClass.name === name) as ErrorConstructor | undefined) ?? Error;
}
