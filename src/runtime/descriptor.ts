import { AccessorPair, Flags, type Stored } from "./property.ts";
import type { JSFunction, Value } from "./values.ts";

/** The standard's Property Descriptor. An attribute that is absent is `undefined`. */
export class Descriptor {
  hasValue = false;
  value: Value = undefined;
  hasGetter = false;
  getter: JSFunction | undefined = undefined;
  hasSetter = false;
  setter: JSFunction | undefined = undefined;
  writable: boolean | undefined = undefined;
  enumerable: boolean | undefined = undefined;
  configurable: boolean | undefined = undefined;

  /** A complete descriptor. With `Flags.Accessor`, `stored` is an `AccessorPair`. */
  static of(stored: Stored, flags: Flags): Descriptor {
    const descriptor = new Descriptor();
    if (flags & Flags.Accessor) {
      descriptor.hasGetter = descriptor.hasSetter = true;
      descriptor.getter = (stored as AccessorPair).getter;
      descriptor.setter = (stored as AccessorPair).setter;
    } else {
      descriptor.hasValue = true;
      descriptor.value = stored as Value;
      descriptor.writable = (flags & Flags.Writable) !== 0;
    }
    descriptor.enumerable = (flags & Flags.Enumerable) !== 0;
    descriptor.configurable = (flags & Flags.Configurable) !== 0;
    return descriptor;
  }

  /** `{ value }`, with no attributes. */
  static ofValue(value: Value): Descriptor {
    const descriptor = new Descriptor();
    descriptor.hasValue = true;
    descriptor.value = value;
    return descriptor;
  }

  get isAccessor(): boolean {
    return this.hasGetter || this.hasSetter;
  }

  get isData(): boolean {
    return this.hasValue || this.writable !== undefined;
  }

  /** Absent attributes count as false. */
  get flags(): Flags {
    const access = this.isAccessor ? Flags.Accessor : this.writable ? Flags.Writable : Flags.None;
    return access | (this.enumerable ? Flags.Enumerable : 0) | (this.configurable ? Flags.Configurable : 0);
  }

  get stored(): Stored {
    return this.isAccessor ? new AccessorPair(this.getter, this.setter) : this.value;
  }

  /** What the complete descriptor `current` becomes when this one is applied to it. */
  appliedTo(current: Descriptor): Descriptor {
    const merged = new Descriptor();
    if (this.isAccessor || (current.isAccessor && !this.isData)) {
      merged.hasGetter = merged.hasSetter = true;
      merged.getter = this.hasGetter ? this.getter : current.getter;
      merged.setter = this.hasSetter ? this.setter : current.setter;
    } else {
      merged.hasValue = true;
      merged.value = this.hasValue ? this.value : current.value;
      merged.writable = this.writable ?? current.writable ?? false;
    }
    merged.enumerable = this.enumerable ?? current.enumerable;
    merged.configurable = this.configurable ?? current.configurable;
    return merged;
  }
}
