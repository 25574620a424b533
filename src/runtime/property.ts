import type { Meter } from "../limits/meter.ts";
import type { JSFunction, NamedKey, Value } from "./values.ts";
import { type Dependent, Watchpoint } from "./watchpoint.ts";

export const enum Flags {
  None = 0,
  Writable = 1,
  Enumerable = 2,
  Configurable = 4,
  /** Its value is an `AccessorPair`. */
  Accessor = 8,
  /** A private name or an engine slot: reflection never shows it. */
  Hidden = 16,
  /** In a dictionary, a built-in not yet made: its value is a `PropertyDefinition`. */
  Lazy = 32,
  /** What assignment creates. */
  Default = Writable | Enumerable | Configurable,
  /** What built-in and class methods have. */
  Method = Writable | Configurable,
}

/** Immutable, so that caches may keep its functions. */
export class AccessorPair {
  readonly getter: JSFunction | undefined;
  readonly setter: JSFunction | undefined;

  constructor(getter: JSFunction | undefined, setter: JSFunction | undefined) {
    this.getter = getter;
    this.setter = setter;
  }
}

/** What a property holds. */
export type Stored = Value | AccessorPair;

export const IN_DICTIONARY = -1;

/** One property of a shape, with what is known of its values. Knowledge only ever weakens. */
export class Property {
  readonly key: NamedKey;
  /** Its position in objects of a shared shape, or `IN_DICTIONARY`. */
  readonly slot: number;
  flags: Flags;
  /** Only in a dictionary. */
  value: Value = undefined;
  /** Its field representation: it has only ever held numbers. */
  holdsOnlyNumbers: boolean;
  /** No object has changed it since it was added. */
  isConstant = true;
  /** The objects in which compiled code has taken its value for a constant. */
  foldedIn: WeakSet<object> | null = null;
  /** Once its slots may have holders of doubles, the meter that pays for them: see double-fields.ts. */
  holderMeter: Meter | null = null;
  /** Fires when any fact above changes. */
  watchpoint: Watchpoint | null = null;

  constructor(key: NamedKey, slot: number, flags: Flags, holdsOnlyNumbers: boolean) {
    this.key = key;
    this.slot = slot;
    this.flags = flags;
    this.holdsOnlyNumbers = holdsOnlyNumbers;
  }

  watch(dependent: Dependent): void {
    this.watchpoint ??= new Watchpoint();
    this.watchpoint.watch(dependent);
  }

  /** Call it before storing `value`. */
  admit(value: Stored): void {
    if (!this.holdsOnlyNumbers || typeof value === "number") return;
    this.holdsOnlyNumbers = false;
    this.fire();
  }

  allowHolders(meter: Meter): void {
    this.holderMeter = meter;
    this.fire();
  }

  markMutable(): void {
    if (!this.isConstant) return;
    this.isConstant = false;
    if (this.foldedIn !== null) this.fire();
  }

  private fire(): void {
    this.watchpoint?.invalidate();
    this.watchpoint = null;
  }
}
