import { HOLE, Kind, type Value } from "../runtime/values.ts";

/**
 * What a value can be, as a set. It gives the representation too: a value within `Int32` is an int32 to the host, one
 * within `Number` a double, and any other is tagged.
 */
export const enum Type {
  None = 0,
  /** Never -0. */
  Int32 = 1,
  OtherNumber = 2,
  Undefined = 4,
  Null = 8,
  Boolean = 16,
  ShortString = 32,
  Symbol = 64,
  SmallBigInt = 128,
  LongString = 256,
  LargeBigInt = 512,
  /** One that cannot be called. */
  Object = 1024,
  Callable = 2048,
  Hole = 4096,
  /** An engine object that can hold guest values: a scope, a cursor, a list of arguments. */
  Internal = 8192,
  /** A host object that a census need not see through this reference: a view, or a list that its owner holds. */
  Raw = 16384,

  Number = Int32 | OtherNumber,
  Nullish = Undefined | Null,
  /** What the host's arithmetic converts just as the guest's does, without running code. */
  Arithmetic = Number | Nullish | Boolean,
  String = ShortString | LongString,
  BigInt = SmallBigInt | LargeBigInt,
  Boxed = LongString | LargeBigInt,
  AnyObject = Object | Callable,
  Cell = Boxed | AnyObject,
  Value = Arithmetic | String | Symbol | BigInt | AnyObject,
  /** What a bytecode register can hold. */
  Register = Value | Hole | Internal,
  /** What a compiled frame must show to a census. */
  Rooted = Cell | Internal,
  Any = Register | Raw,
}

export function isWithin(type: Type, bound: Type): boolean {
  return (type & ~bound) === 0;
}

export function typeOfKind(kind: Kind): Type {
  if (kind >= Kind.Plain) return kind >= Kind.Closure ? Type.Callable : Type.Object;
  return kind === Kind.LongString ? Type.LongString : Type.LargeBigInt;
}

export function typeOfConstant(value: unknown): Type {
  switch (typeof value) {
    case "number":
      return Object.is(value | 0, value) ? Type.Int32 : Type.OtherNumber;
    case "undefined":
      return Type.Undefined;
    case "boolean":
      return Type.Boolean;
    case "string":
      return Type.ShortString;
    case "symbol":
      return value === HOLE ? Type.Hole : Type.Symbol;
    case "bigint":
      return Type.SmallBigInt;
    case "function":
      return Type.Raw;
    default:
      if (value === null) return Type.Null;
      return Object.hasOwn(value as object, "spill")
        ? typeOfKind((value as Extract<Value, object>).shape.kind)
        : Type.Internal;
  }
}
