// Each element type has its own host access site: a shared one would see too many host classes to stay fast.
import { ElementsKind } from "./shape.ts";
import { HOLE, type SpecialObject, type Value } from "./values.ts";

/** A typed array whose elements the host reads as numbers. */
export function isTyped(kind: ElementsKind): boolean {
  return kind >= ElementsKind.Int8 && kind <= ElementsKind.Float64;
}

/** An element of a `Double` array or a typed array of numbers. `HOLE` if there is none, or it is of another kind. */
// biome-ignore format: one line a kind
export function loadTypedElement(object: SpecialObject, kind: ElementsKind, index: number): Value {
  const view = object.elements as number[];
  switch (kind) {
    case ElementsKind.Double: return index < view.length && view[index] === view[index] ? view[index] : HOLE;
    case ElementsKind.Int8: return view[index] ?? HOLE;
    case ElementsKind.Uint8: return view[index] ?? HOLE;
    case ElementsKind.Uint8Clamped: return view[index] ?? HOLE;
    case ElementsKind.Int16: return view[index] ?? HOLE;
    case ElementsKind.Uint16: return view[index] ?? HOLE;
    case ElementsKind.Int32: return view[index] ?? HOLE;
    case ElementsKind.Uint32: return view[index] ?? HOLE;
    case ElementsKind.Float32: return view[index] ?? HOLE;
    case ElementsKind.Float64: return view[index] ?? HOLE;
    default: return HOLE;
  }
}

function overwriteDouble(numbers: number[], index: number, value: number): boolean {
  if (index >= numbers.length || numbers[index] !== numbers[index] || value !== value) return false;
  numbers[index] = value;
  return true;
}

/** The host ignores a store past a view's end, as the guest must. False for a store that is not handled here. */
// biome-ignore format: one line a kind
export function storeTypedElement(object: SpecialObject, kind: ElementsKind, index: number, value: number): boolean {
  const view = object.elements as number[];
  switch (kind) {
    case ElementsKind.Double: return overwriteDouble(view, index, value);
    case ElementsKind.Int8: view[index] = value; return true;
    case ElementsKind.Uint8: view[index] = value; return true;
    case ElementsKind.Uint8Clamped: view[index] = value; return true;
    case ElementsKind.Int16: view[index] = value; return true;
    case ElementsKind.Uint16: view[index] = value; return true;
    case ElementsKind.Int32: view[index] = value; return true;
    case ElementsKind.Uint32: view[index] = value; return true;
    case ElementsKind.Float32: view[index] = value; return true;
    case ElementsKind.Float64: view[index] = value; return true;
    default: return false;
  }
}
