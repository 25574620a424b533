// What references point to. An `i31` is a host number, and an external reference is the host's value itself.
import type { DefinedType } from "../binary/types.ts";
import type { AnyFunction, NativeException } from "../host-api.ts";
import type { Store } from "./store.ts";

export interface RootHolder {
  /** What keeps GC objects alive. */
  roots(): Iterable<unknown>;
}

/** The instance that a function of the JavaScript back end belongs to. */
export interface FunctionOwner extends RootHolder {
  compile(index: number): AnyFunction;
}

/** A function of either back end, or one that the host supplied. Exactly one of `owner`, `host` and `native` made it. */
export class FunctionInstance {
  readonly store: Store;
  readonly type: DefinedType;
  readonly index: number;
  owner: FunctionOwner | null = null;
  host: AnyFunction | null = null;
  /** What stands for it in the host's engine. */
  native: AnyFunction | null = null;
  /** What stands for it in JavaScript. */
  exported: AnyFunction | null = null;

  constructor(store: Store, type: DefinedType, index: number) {
    this.store = store;
    this.type = type;
    this.index = index;
  }

  /**
   * What code of the JavaScript back end calls. The first read compiles it and leaves a constant in its place, so no
   * call site ever sees a stub, and the host can inline the callee.
   */
  get code(): AnyFunction {
    const code = this.store.backends.codeOf(this);
    Object.defineProperty(this, "code", { value: code });
    return code;
  }
}

export class TagInstance {
  readonly type: DefinedType;
  readonly native: object | null;

  constructor(type: DefinedType, native: object | null) {
    this.type = type;
    this.native = native;
  }
}

/** The only thing that a handler of the JavaScript back end catches. One from the host's engine has no known tag. */
export class ExceptionInstance {
  readonly tag: TagInstance | null;
  readonly values: readonly unknown[];
  native: NativeException | null = null;
  /** The census that last reached it. */
  mark = 0;

  constructor(tag: TagInstance | null, values: readonly unknown[]) {
    this.tag = tag;
    this.values = values;
  }

  is(tag: TagInstance): boolean {
    if (this.tag !== null) return this.tag === tag;
    return tag.native !== null && this.native !== null && this.native.is(tag.native);
  }

  /** One value of an exception that `is(tag)`. */
  valueAt(store: Store, tag: TagInstance, index: number): unknown {
    if (this.tag !== null || this.native === null || tag.native === null) return this.values[index];
    return store.fromNative(this.native.getArg(tag.native, index), tag.type.params[index]);
  }
}

/** A struct or an array. Each field takes as many slots as it has machine words. */
export class GcObject {
  readonly type: DefinedType;
  readonly slots: Slots;
  readonly length: number;
  /** The census that last reached it. */
  mark = 0;

  constructor(type: DefinedType, slots: Slots, length: number) {
    this.type = type;
    this.slots = slots;
    this.length = length;
  }
}

export type Slots = unknown[] | Int8Array | Int16Array | Int32Array;
