// Values on their way between threads. A structured clone carries plain data; this adds what it refuses or damages.
import { LimitError } from "../limits/limit-error.ts";
import { errorClassFor, HostKind, hostKindOf, tagOf } from "../sandbox/boundary/host-kinds.ts";
import { crossingError, GuestError, InternalError, nameForGuest } from "../sandbox/errors.ts";

/** The host clones by recursion, and a message that the receiver's stack cannot hold would be lost. */
const MAX_DEPTH = 500;
const TAPPET_ERRORS = [GuestError, LimitError, InternalError];

export type Callable = (...values: unknown[]) => unknown;

/** A function or a promise, which stays on its own thread. `isReturning` when it is the receiver's own. */
export interface Reference {
  readonly kind: "function" | "promise";
  readonly id: number;
  readonly isReturning: boolean;
}

type StandIn =
  | Reference
  | { readonly kind: "URL" | "URLSearchParams"; readonly text: string }
  /** The class goes by its index in `TAPPET_ERRORS` and not by its name, which a guest can choose. */
  | { readonly kind: "error"; readonly classIndex: number; readonly name: string; readonly message: string };

/** Stand-ins are known by identity, which a clone keeps and a guest cannot forge. */
export interface Packet {
  readonly value: unknown;
  readonly standIns: ReadonlyMap<object, StandIn>;
}

export interface References {
  /** Whether errors keep their stack and all their properties. The host's own do not. */
  readonly sendsWholeErrors: boolean;
  /** `null` where it may not cross. */
  refer(target: object, holder: unknown): Reference | null;
  follow(reference: Reference): unknown;
}

/** What an object becomes, and the object whose contents are then copied into that. */
type Replacement = readonly [copy: unknown, contents: object | null];
type Replacer = (object: object, holder: unknown, refuse: (what: string) => never) => Replacement;

function emptyCopy(object: object, kind: HostKind): Replacement {
  if (kind === HostKind.Record) return [{}, object];
  if (kind === HostKind.Array) return [new Array((object as unknown[]).length), object];
  if (kind === HostKind.Map) return [new Map(), object];
  return kind === HostKind.Set ? [new Set(), object] : [object, null];
}

function isUnlisted(object: unknown, key: string): boolean {
  if (key === "errors") return object instanceof AggregateError;
  return object instanceof Error && (key === "stack" || key === "cause");
}

/** Keeps cycles and shared parts. */
function copyGraph(root: unknown, rootName: string, replace: Replacer): unknown {
  const copies = new Map<object, unknown>();
  const path: string[] = [];
  const refuse = (what: string): never => {
    const steps = path.slice(0, 20).map((key) => (/^\d+$/.test(key) ? `[${key}]` : `.${key}`));
    throw crossingError(`${rootName}${steps.join("")} is ${what}, which cannot cross threads`.replace(/^\./, ""));
  };
  const visitPart = (value: unknown, holder: unknown, key: string): unknown => {
    path.push(key);
    const copy = visit(value, holder);
    path.pop();
    return copy;
  };
  const visit = (value: unknown, holder: unknown): unknown => {
    if (typeof value === "symbol") refuse("a symbol");
    if (Object(value) !== value) return value;
    const object = value as object;
    if (copies.has(object)) return copies.get(object);
    if (path.length > MAX_DEPTH) refuse(`nested more than ${MAX_DEPTH} deep`);
    const [copy, contents] = replace(object, holder, refuse);
    copies.set(object, copy);
    if (contents instanceof Map && copy instanceof Map) {
      for (const [key, item] of contents) {
        const position = String(copy.size);
        copy.set(visitPart(key, undefined, position), visitPart(item, undefined, position));
      }
    } else if (contents instanceof Set && copy instanceof Set) {
      for (const item of contents) copy.add(visitPart(item, undefined, String(copy.size)));
    } else if (contents !== null) {
      for (const [key, item] of Object.entries(contents)) {
        const enumerable = !isUnlisted(copy, key);
        const part = visitPart(item, object, key);
        Object.defineProperty(copy, key, { value: part, writable: true, enumerable, configurable: true });
      }
    }
    return copy;
  };
  return visit(root, undefined);
}

function errorContents(error: Error & { code?: unknown }, isWhole: boolean): object {
  const cause = "cause" in error ? { cause: error.cause } : {};
  const errors = error instanceof AggregateError ? { errors: error.errors } : {};
  if (isWhole) return { ...error, ...cause, ...errors, stack: error.stack };
  return error.code === undefined ? cause : { ...cause, code: error.code };
}

/** `name` starts the path in the error for what cannot cross. */
export function pack(root: unknown, name: string, references: References): Packet {
  const standIns = new Map<object, StandIn>();
  const standIn = (meaning: StandIn, contents: object | null = null): Replacement => {
    const shell = {};
    standIns.set(shell, meaning);
    return [shell, contents];
  };
  const value = copyGraph(root, name, (object, holder, refuse) => {
    if (typeof object === "function") return standIn(references.refer(object, holder) ?? refuse("a function"));
    const kind = hostKindOf(object);
    if (kind === HostKind.Promise) return standIn(references.refer(object, holder) ?? refuse("a promise"));
    if (kind === HostKind.Refused) refuse(`of the class ${tagOf(object)}`);
    if (kind === HostKind.Url)
      return standIn({ kind: object instanceof URL ? "URL" : "URLSearchParams", text: `${object}` });
    if (kind !== HostKind.Error) return emptyCopy(object, kind);
    const error = object as Error;
    const isWhole = references.sendsWholeErrors;
    const classIndex = isWhole ? TAPPET_ERRORS.findIndex((errorClass) => error instanceof errorClass) : -1;
    const errorName = isWhole ? String(error.name) : nameForGuest(error);
    const meaning = { kind: "error", classIndex, name: errorName, message: String(error.message) } as const;
    return standIn(meaning, errorContents(error, isWhole));
  });
  return { value, standIns };
}

export function unpack({ value, standIns }: Packet, references: References): unknown {
  if (standIns.size === 0) return value;
  return copyGraph(value, "", (object) => {
    const meaning = standIns.get(object);
    switch (meaning?.kind) {
      case undefined:
        return emptyCopy(object, hostKindOf(object));
      case "function":
      case "promise":
        return [references.follow(meaning), null];
      case "URL":
        return [new URL(meaning.text), null];
      case "URLSearchParams":
        return [new URLSearchParams(meaning.text), null];
      case "error": {
        const { classIndex, name, message } = meaning;
        const standardClass = name === "AggregateError" ? AggregateError : errorClassFor(name);
        const errorClass = classIndex < 0 ? standardClass : TAPPET_ERRORS[classIndex];
        const error: Error = Reflect.construct(Error, [message], errorClass);
        return [error.name === name ? error : Object.assign(error, { name }), object];
      }
    }
  });
}
