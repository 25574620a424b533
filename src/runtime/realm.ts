import type { Meter } from "../limits/meter.ts";
import { type Access, NO_ACCESS, traceAccesses } from "./access.ts";
import type { Agent } from "./agent.ts";
import { arrayShapeFor } from "./array-exotic.ts";
import type { CallStack } from "./call-stack.ts";
import type { Census } from "./census.ts";
import { findDefinition, type IntrinsicDefinition } from "./definitions.ts";
import { describeValue } from "./describe.ts";
import { createError, GuestThrow } from "./errors.ts";
import { Capacity, NO_VALUES } from "./layouts.ts";
import { addToDictionary, toDictionary } from "./named-properties.ts";
import { createNative, type NativeDefinition, nativeShapeFor } from "./natives.ts";
import { PLAIN } from "./object-class.ts";
import { Flags } from "./property.ts";
import { createObject, rootShape, standBehindLists } from "./prototypes.ts";
import { PROPERTY_BYTES, type Shape } from "./shape.ts";
import { ownString } from "./strings.ts";
import { SYMBOLS } from "./symbols.ts";
import { isString, type JSObject, type NamedKey, type NativeObject, type Primitive, type Value } from "./values.ts";

interface ArrayIteration {
  readonly values: Value;
  readonly prototype: JSObject;
  readonly next: Value;
  /** Of `return` on the prototype. */
  returnLoad: Access;
}

/** The methods of `Function.prototype` that calls and `instanceof` look through. */
interface Forwarders {
  readonly call: NativeObject;
  readonly apply: NativeObject;
  readonly hasInstance: NativeObject;
}

/** One set of built-in objects, each made on first touch, and the global environment. */
export class Realm {
  readonly agent: Agent;
  readonly meter: Meter;
  readonly stack: CallStack;
  readonly objectPrototype: JSObject;
  readonly functionPrototype: JSObject;
  readonly nativeShape: Shape;
  readonly globalObject: JSObject;
  /** A dictionary that no guest can reach: see globals.ts. */
  readonly lexicals: JSObject;
  readonly globalLoads = new Map<string, Access>();
  readonly globalStores = new Map<string, Access>();

  private readonly intrinsics = new Map<string, JSObject>();
  private readonly natives = new Map<NativeDefinition, NativeObject>();
  private readonly states = new Map<unknown, unknown>();
  private lastStateMaker: unknown = null;
  private lastState: unknown = null;
  private knownArrayShape: Shape | null = null;
  private knownIteratorResultShape: Shape | null = null;
  private knownStringPrototype: JSObject | null = null;
  private knownNumberPrototype: JSObject | null = null;
  private knownForwarders: Forwarders | null = null;
  private knownArrayIteration: ArrayIteration | null = null;

  constructor(agent: Agent) {
    this.agent = agent;
    agent.realmCount++;
    this.meter = agent.meter;
    this.stack = agent.stack;
    this.objectPrototype = this.intrinsic("Object.prototype");
    standBehindLists(this, this.objectPrototype);
    this.functionPrototype = this.intrinsic("Function.prototype");
    this.nativeShape = nativeShapeFor(this, this.functionPrototype);
    this.globalObject = this.intrinsic("globalThis");
    this.lexicals = createObject(this, null);
    toDictionary(this, this.lexicals);
  }

  /** Of a `Tagged` array with no properties of its own. */
  get arrayShape(): Shape {
    this.knownArrayShape ??= arrayShapeFor(this, this.intrinsic("Array.prototype"));
    return this.knownArrayShape;
  }

  /** Of `{ value, done }`. */
  get iteratorResultShape(): Shape {
    if (this.knownIteratorResultShape === null) {
      let shape = rootShape(this, PLAIN, this.objectPrototype, Capacity.Small);
      for (const key of ["value", "done"]) {
        shape = shape.withProperty(this.meter, key, Flags.Default, false);
        shape.lastProperty.admit(undefined);
      }
      this.knownIteratorResultShape = shape;
    }
    return this.knownIteratorResultShape;
  }

  /** The realm of the guest frame `depth` below the innermost. Only with several realms can it differ from this one. */
  callerRealm(depth: number): Realm {
    return this.agent.realmCount === 1 ? this : (this.stack.realmAt(depth) ?? this);
  }

  get stringPrototype(): JSObject {
    this.knownStringPrototype ??= this.intrinsic("String.prototype");
    return this.knownStringPrototype;
  }

  get numberPrototype(): JSObject {
    this.knownNumberPrototype ??= this.intrinsic("Number.prototype");
    return this.knownNumberPrototype;
  }

  get forwarders(): Forwarders {
    this.knownForwarders ??= {
      call: this.original("Function.prototype", "call"),
      apply: this.original("Function.prototype", "apply"),
      hasInstance: this.original("Function.prototype", SYMBOLS.hasInstance),
    };
    return this.knownForwarders;
  }

  get arrayIteration(): ArrayIteration {
    this.knownArrayIteration ??= {
      values: this.original("Array.prototype", SYMBOLS.iterator),
      prototype: this.intrinsic("ArrayIterator.prototype"),
      next: this.original("ArrayIterator.prototype", "next"),
      returnLoad: NO_ACCESS,
    };
    return this.knownArrayIteration;
  }

  /** The standard's %name%, whatever the guest has done to the globals. */
  intrinsic(name: string): JSObject {
    return this.intrinsics.get(name) ?? this.createIntrinsic(name);
  }

  /** The method or getter that an intrinsic started with. It searches, so keep the result: see `state`. */
  original(owner: string, key: NamedKey): NativeObject {
    const native = findDefinition(this.agent.intrinsics, owner, key)?.native;
    if (!native) throw new Error(`No built-in method ${String(key)} on ${owner}`);
    return this.nativeFunction(native);
  }

  /** This realm's one function object for a definition. */
  nativeFunction(definition: NativeDefinition): NativeObject {
    let native = this.natives.get(definition);
    if (native === undefined) {
      native = createNative(this, definition);
      this.natives.set(definition, native);
    }
    return native;
  }

  /** State that a family of built-ins keeps for each realm. `create` is a module-level function, and is also its key. */
  state<State>(create: (realm: Realm) => State): State {
    if (create === this.lastStateMaker) return this.lastState as State;
    let state = this.states.get(create) as State | undefined;
    if (state === undefined) {
      state = create(this);
      this.states.set(create, state);
    }
    this.lastStateMaker = create;
    this.lastState = state;
    return state;
  }

  prototypeOfPrimitive(value: NonNullable<Primitive>): JSObject {
    if (isString(value)) return this.stringPrototype;
    if (typeof value === "number") return this.numberPrototype;
    if (typeof value === "boolean") return this.intrinsic("Boolean.prototype");
    return this.intrinsic(typeof value === "symbol" ? "Symbol.prototype" : "BigInt.prototype");
  }

  /**
   * Keeps a temporary in the census's sight until the running built-in returns. A census can run at any `charge`,
   * `reserve` or guest call. It takes a value, a list, or any engine object that holds values.
   */
  root<Held>(held: Held): Held {
    return this.stack.root(held);
  }

  /** With `releaseRoots`, for a loop that roots something in each turn. */
  markRoots(): number {
    return this.stack.rootCount;
  }

  releaseRoots(mark: number): void {
    this.stack.rootCount = mark;
  }

  /** For error messages. Runs no guest code. */
  describe(value: Value): string {
    return describeValue(this, value);
  }

  /** `name` is that of an error constructor. */
  error(name: string, message: string): GuestThrow {
    return new GuestThrow(createError(this, this.intrinsic(`${name}.prototype`), ownString(this, message)));
  }

  typeError(message: string): GuestThrow {
    return this.error("TypeError", message);
  }

  rangeError(message: string): GuestThrow {
    return this.error("RangeError", message);
  }

  referenceError(message: string): GuestThrow {
    return this.error("ReferenceError", message);
  }

  syntaxError(message: string): GuestThrow {
    return this.error("SyntaxError", message);
  }

  trace(census: Census): void {
    for (const held of [this.lexicals, this.nativeShape, this.knownArrayShape, this.knownIteratorResultShape])
      census.visit(held);
    for (const table of [this.intrinsics, this.natives, this.states])
      for (const held of table.values()) census.visit(held);
    for (const cache of [this.globalLoads, this.globalStores]) traceAccesses(census, cache);
  }

  private createIntrinsic(name: string): JSObject {
    const definition = this.agent.intrinsics.get(name);
    if (definition === undefined) throw new Error(`No intrinsic named ${name}`);
    const object = this.createBare(definition);
    this.intrinsics.set(name, object);
    toDictionary(this, object);
    this.meter.allocate(definition.properties.length * PROPERTY_BYTES);
    for (const property of definition.properties)
      addToDictionary(object.shape, property.key, property, property.flags | Flags.Lazy);
    return object;
  }

  private createBare({ parent, native, create }: IntrinsicDefinition): JSObject {
    const prototype = parent === null ? null : this.intrinsic(parent);
    if (native !== null) return createNative(this, native, NO_VALUES, nativeShapeFor(this, prototype));
    return create === null ? createObject(this, prototype) : create(this, prototype);
  }
}
