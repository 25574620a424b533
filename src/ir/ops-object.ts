// Checks on JavaScript values, and access to the objects that they prove.

import { ARRAY_BYTES } from "../runtime/array-storage.ts";
import { CLOSURE_BYTES, scopeBytes } from "../runtime/closures.ts";
import { createHolder } from "../runtime/double-fields.ts";
import { emptyList, listOf } from "../runtime/host-lists.ts";
import {
  APPENDED_BYTES,
  appendSlot,
  Capacity,
  cellClassFor,
  FIRST_SPILL_SLOT,
  NO_VALUES,
  WORD_BYTES,
} from "../runtime/layouts.ts";
import type { Property } from "../runtime/property.ts";
import { ElementsKind, type Shape } from "../runtime/shape.ts";
import { Kind } from "../runtime/values.ts";
import type { Node } from "./graph.ts";
import { defineOps, type Emission, Heap, PURE, Trait } from "./op-info.ts";
import { typeTest } from "./type-tests.ts";
import { isWithin, Type, typeOfKind } from "./types.ts";

const ANY = [Type.Any];
const OBJECT = Type.AnyObject;
const LIST = Type.Raw | Type.Internal;
const GUARD = Trait.Refines | Trait.RepeatsInputs;

function reading(reads: Heap): { reads: Heap; writes: Heap } {
  return { reads, writes: Heap.None };
}

function writing(writes: Heap): { reads: Heap; writes: Heap; result: Type } {
  return { reads: Heap.None, writes, result: Type.None };
}

export function typeOfShapes(shapes: readonly Shape[]): Type {
  return shapes.reduce((type, shape) => type | typeOfKind(shape.kind), Type.None);
}

/** With `?.` the host would merge the two paths, and then have to check what it compares. */
function unlessNullish(value: string, { inputs: [{ type }] }: Node, test: string): string {
  const notNull = type & Type.Null ? `${value} !== null && ` : "";
  return `${notNull}${type & Type.Undefined ? `${value} !== void 0 && ` : ""}${test}`;
}

/** A primitive has no `shape`, and whatever the host's prototypes may give for one is no `Shape`. */
function shapeTest(value: string, node: Node, emission: Emission): string {
  const shapes = node.data as Shape[];
  if (shapes.length === 1) return unlessNullish(value, node, `${value}.shape === ${emission.constant(shapes[0])}`);
  const tests = shapes.map(
    (shape, index) => `${index === 0 ? `(t = ${value}.shape)` : "t"} === ${emission.constant(shape)}`,
  );
  return unlessNullish(value, node, `(${tests.join(" || ")})`);
}

/** As `isInFamily`. The head is a constant though the text may not name it, so that the code keeps it alive. */
function familyTest(value: string, node: Node, emission: Emission): string {
  const head = node.data as Shape;
  const { count } = head;
  const headName = emission.constant(head);
  const hasLast = (): string => `t.list.items[${count - 1}] === ${emission.constant(head.lastProperty)}`;
  const test = count === 0 ? `t.root === ${headName}` : `t.count >= ${count} && ${hasLast()}`;
  const hasShape = isWithin(node.inputs[0].type, Type.Cell | Type.Nullish) ? "," : " !== void 0 && t !== null &&";
  return unlessNullish(value, node, `((t = ${value}.shape)${hasShape} ${test})`);
}

function slotText(object: string, slot: number): string {
  return slot < FIRST_SPILL_SLOT ? `${object}.s${slot}` : `${object}.spill[${slot - FIRST_SPILL_SLOT}]`;
}

/** The subtraction shows the host a number on both paths, so that it boxes neither. A `+t` that never ran would be a call. */
function loadSlotText([object]: readonly string[], { data, type }: Node, emission: Emission): string {
  const stored = slotText(object, (data as Property).slot);
  if ((data as Property).holderMeter === null) return stored;
  if (isWithin(type, Type.Number)) return `typeof (t = ${stored}) === "number" ? t - 0 : t[0]`;
  return `${emission.constant(Array.isArray)}(t = ${stored}) ? t[0] : t`;
}

function newCellText(fields: readonly string[], { data }: Node, emission: Emission): string {
  const { capacity } = data as Shape;
  const spilled = capacity === Capacity.Special ? [] : fields.slice(capacity);
  const spill = spilled.length > 0 ? listText([...spilled, "void 0"], emission) : emission.constant(NO_VALUES);
  const passed = [emission.constant(data), spill, ...fields.slice(0, fields.length - spilled.length)];
  return `new ${emission.constant(cellClassFor(capacity))}(${passed.join(", ")})`;
}

/** No literal, for the reason in cells.ts. The host stores it as a list of anything, whatever it holds. */
function listText(values: readonly string[], emission: Emission): string {
  return `${emission.constant(listOf)}(${values.join(", ")})`;
}

/** The host inlines a bound function by feedback alone. Through `call` it needs a constant, which shared code lacks. */
const CODE_UNIT_AT = Function.prototype.call.bind(String.prototype.charCodeAt);
const CHARACTER_AT = Function.prototype.call.bind(String.prototype.charAt);

const MIN_TABLE_LENGTH = 8;

/** Whether its items are constants that are unlikely to be overwritten. Those of a row of counters are all alike. */
function isTable(items: readonly Node[]): boolean {
  return (
    items.length >= MIN_TABLE_LENGTH &&
    items.every(({ root }) => root.isConstant && root.type === Type.Int32) &&
    items.some(({ root }) => root !== items[0].root)
  );
}

/** The host must store it as a list of anything. Lists of its other kinds would reach every access site. */
function taggedListText(values: readonly string[], { inputs }: Node, emission: Emission): string {
  if (values.length === 0) return `${emission.constant(emptyList)}()`;
  // Freezing gives a literal that kind, and its copies share its items until they are written to.
  if (isTable(inputs)) return `[...${emission.once(`${emission.constant(Object.freeze)}([${values.join(", ")}])`)}]`;
  return listText(values, emission);
}

function typedElementType(kind: ElementsKind): Type {
  return kind >= ElementsKind.Int8 && kind <= ElementsKind.Int32 ? Type.Int32 : Type.Number;
}

const propertyKey = (node: Node): unknown => (node.data as Property).key;
const dataItself = (node: Node): unknown => node.data;

export const OBJECT_OPS = defineOps({
  /** Data: a `Type`, as for `CheckType`. */
  IsType: {
    ...PURE,
    args: ANY,
    result: Type.Boolean,
    traits: Trait.RepeatsInputs,
    js: ([value], node, emission) => typeTest(value, node.data as Type, node.inputs[0].type, emission),
  },
  CheckType: {
    ...PURE,
    args: ANY,
    result: Type.Any,
    traits: GUARD,
    exit: "wrong-type",
    failsIf: ([value], node, emission) => typeTest(value, ~(node.data as Type), node.inputs[0].type, emission),
    typeOf: (node) => node.inputs[0].type & (node.data as Type),
  },
  /** Data: a list of shapes, as for `CheckShape`. */
  HasShape: {
    ...reading(Heap.Shapes),
    args: ANY,
    result: Type.Boolean,
    traits: Trait.RepeatsInputs,
    js: ([value], node, emission) => shapeTest(value, node, emission),
  },
  CheckShape: {
    ...reading(Heap.Shapes),
    args: ANY,
    result: OBJECT,
    traits: GUARD,
    exit: "wrong-shape",
    failsIf: ([value], node, emission) => `!(${shapeTest(value, node, emission)})`,
    typeOf: (node) => typeOfShapes(node.data as Shape[]),
  },
  /** Data: the head of a family of shapes, as for `CheckFamily`. */
  InFamily: {
    ...reading(Heap.Shapes),
    args: ANY,
    result: Type.Boolean,
    traits: Trait.RepeatsInputs,
    js: ([value], node, emission) => familyTest(value, node, emission),
  },
  CheckFamily: {
    ...reading(Heap.Shapes),
    args: ANY,
    result: Type.Object,
    traits: GUARD,
    exit: "wrong-shape",
    failsIf: ([value], node, emission) => `!(${familyTest(value, node, emission)})`,
    // Adding a property keeps an object in its family.
    alias: dataItself,
  },
  /** A branch of which one side has never run. Data: whether the input has been truthy. */
  CheckBranch: {
    ...PURE,
    args: ANY,
    result: Type.None,
    exit: "unreached",
    failsIf: ([condition], node) => (node.data ? `!${condition}` : condition),
  },
  /** That the two inputs are identical. */
  CheckValue: { ...PURE, args: ANY, result: Type.None, failsIf: "$0 !== $1", exit: "wrong-value" },
  /** That it is a closure of the `Executable` in the data. */
  CheckExecutable: {
    ...PURE,
    args: ANY,
    result: Type.Callable,
    traits: GUARD,
    failsIf: "$0 === null || $0 === void 0 || $0.data !== $d",
    exit: "wrong-target",
  },
  HasExecutable: { ...PURE, args: ANY, result: Type.Boolean, js: "$0 !== null && $0 !== void 0 && $0.data === $d" },
  /** Data: the compiled code. It follows calls, before the next thing that relies on a watchpoint. */
  CheckValid: {
    ...reading(Heap.Validity),
    args: [],
    result: Type.None,
    failsIf: "$d.isValid !== true",
    exit: "invalidated",
  },
  /** Exits when the countdown in the data ends. Only the stress tier has it. */
  CheckCountdown: { ...writing(Heap.Order), args: [], failsIf: "--$d.left === 0", exit: "forced" },
  /** index, length. */
  CheckBounds: {
    ...PURE,
    args: [Type.Int32],
    result: Type.Int32,
    traits: GUARD,
    failsIf: "$0 >>> 0 >= $1",
    exit: "out-of-bounds",
  },
  /** That a number is at least the data below a length: what is left of a bounds check once the lower bound is known. */
  CheckAtMost: {
    ...PURE,
    args: [Type.Number, Type.Int32],
    result: Type.Number,
    traits: GUARD,
    failsIf: ([value, length], { data }, emission) => `!(${value} <= ${length} - ${emission.constant(data)})`,
    exit: "out-of-bounds",
    typeOf: (node) => node.inputs[0].type,
  },
  /** A NaN in a `Double` list is a hole. */
  CheckNotNaN: { ...PURE, args: [Type.Number], result: Type.Number, traits: GUARD, failsIf: "$0 !== $0", exit: "hole" },
  /** `===` where both sides may be boxed. Data: the comparison for boxes. */
  StrictlyEqual: {
    ...PURE,
    args: ANY,
    result: Type.Boolean,
    js: `$0 === $1 || typeof $0 === "object" && $0 !== null && $0.shape.kind < ${Kind.Plain} && $d($0, $1)`,
  },

  /** Data: the `Property`, for these five. The front end sets a load's type. */
  LoadSlot: {
    ...reading(Heap.Slots),
    args: [OBJECT],
    result: Type.Value,
    alias: propertyKey,
    js: loadSlotText,
  },
  StoreSlot: {
    ...writing(Heap.Slots),
    args: [OBJECT, Type.Value],
    alias: propertyKey,
    loadedBy: "LoadSlot",
    js: ([object, value], node) => `${slotText(object, (node.data as Property).slot)} = ${value}`,
  },
  /** As `tryStoreDouble`. The code must depend on the property's holding only numbers. */
  StoreDouble: {
    ...writing(Heap.Slots),
    args: [OBJECT, Type.Number],
    traits: Trait.RepeatsInputs,
    alias: propertyKey,
    loadedBy: "LoadSlot",
    js([object, value], node, emission) {
      const { slot, holderMeter } = node.data as Property;
      const stored = slotText(object, slot);
      const holder = `${emission.constant(createHolder)}(${emission.constant(holderMeter)}, ${value})`;
      return `if (typeof (t = ${stored}) !== "number") t[0] = ${value}; else ${stored} = ${holder}`;
    },
  },
  LoadCell: { ...reading(Heap.Cells), args: [], result: Type.Value, alias: dataItself, js: "$d.value" },
  StoreCell: {
    ...writing(Heap.Cells),
    args: [Type.Value],
    alias: dataItself,
    loadedBy: "LoadCell",
    js: "$d.value = $0",
  },
  /** Adds a property. Data: the shape that has it. Nothing has read that slot, so it changes only the shape. */
  AddSlot: {
    ...writing(Heap.Shapes),
    args: [OBJECT, Type.Value],
    traits: Trait.RepeatsInputs,
    loadedBy: "LoadSlot",
    alias: (node) => (node.data as Shape).lastProperty.key,
    bytes: (node) => ((node.data as Shape).lastProperty.slot < FIRST_SPILL_SLOT ? 0 : 2 * WORD_BYTES),
    js([object, value], node, emission) {
      const { slot } = (node.data as Shape).lastProperty;
      const store =
        slot < FIRST_SPILL_SLOT
          ? `${slotText(object, slot)} = ${value}`
          : `${emission.constant(appendSlot)}(${object}, ${slot}, ${value})`;
      return `${store}; ${object}.shape = ${emission.constant(node.data)}`;
    },
  },

  /** A closure's scope, or a typed array's view. Neither ever changes. */
  LoadClosureScope: { ...PURE, args: [Type.Callable], result: Type.Internal, js: "$0.elements" },
  LoadView: { ...PURE, args: [OBJECT], result: Type.Raw, js: "$0.elements" },
  LoadParentScope: { ...PURE, args: ANY, result: Type.Internal, js: "$0[1]" },
  /** Data: the slot. */
  LoadVariable: { ...reading(Heap.Scopes), args: ANY, result: Type.Register, alias: dataItself, js: "$0[$d]" },
  StoreVariable: { ...writing(Heap.Scopes), args: ANY, alias: dataItself, loadedBy: "LoadVariable", js: "$0[$d] = $1" },

  LoadList: { ...reading(Heap.Lists), args: [OBJECT], result: Type.Raw, js: "$0.elements" },
  ListLength: { ...reading(Heap.Lengths), args: [LIST], result: Type.Int32, js: "$0.length" },
  /** list, an index within it. Data: whether the list is `Double`. */
  LoadElement: {
    ...reading(Heap.Elements),
    args: [LIST, Type.Int32],
    result: Type.Value | Type.Hole,
    alias: dataItself,
    js: "$0[$1]",
    typeOf: (node) => (node.data ? Type.Number : Type.Value | Type.Hole),
  },
  StoreElement: {
    ...writing(Heap.Elements),
    args: [LIST, Type.Int32, Type.Register],
    alias: dataItself,
    loadedBy: "LoadElement",
    js: "$0[$1] = $2",
  },
  AppendElement: { ...writing(Heap.Lengths), args: [LIST, Type.Value], js: "$0.push($1)", bytes: () => APPENDED_BYTES },
  /** The list is not empty. */
  DropElement: { ...writing(Heap.Lengths | Heap.Elements), args: [LIST], js: "$0.pop()" },
  ViewLength: { ...reading(Heap.Views), args: [LIST], result: Type.Number, js: "$0.length" },
  /** view, index. `undefined` past the end, where a host typed array consults no prototype. Data: its `ElementsKind`. */
  LoadTyped: {
    ...reading(Heap.Bytes),
    args: [LIST, Type.Int32],
    result: Type.Number | Type.Undefined,
    js: "$0[$1]",
    typeOf: (node) => typedElementType(node.data as ElementsKind) | Type.Undefined,
  },
  StoreTyped: { ...writing(Heap.Bytes), args: [LIST, Type.Int32, Type.Arithmetic], js: "$0[$1] = $2" },

  /** These three take flat host text of any length, and an index within it. See regexp/host-text.ts. */
  TextLength: {
    ...PURE,
    args: [Type.ShortString | Type.Raw],
    result: Type.Int32,
    js: '($0 + "").length',
    fold: ([text]: string[]) => text.length,
  },
  CodeUnitAt: {
    ...PURE,
    args: [Type.ShortString | Type.Raw, Type.Int32],
    result: Type.Int32,
    js: ([text, index], _node, emission) => `${emission.constant(CODE_UNIT_AT)}(${text}, ${index})`,
  },
  CharacterAt: {
    ...PURE,
    args: [Type.ShortString | Type.Raw, Type.Int32],
    result: Type.ShortString,
    js: ([text, index], _node, emission) => `${emission.constant(CHARACTER_AT)}(${text}, ${index})`,
  },
  /** Data: a function that flattens a long string. */
  TextOf: {
    ...PURE,
    args: [Type.String],
    result: Type.Raw,
    js: 'typeof $0 === "string" ? $0 : $0.data >= 0 ? $0.elements : $d($0)',
  },
  /** Only its end, from the index on at least. Data: a function that finds that in a rope. */
  TextFrom: {
    ...PURE,
    args: [Type.String, Type.Int32],
    result: Type.Raw,
    js: 'typeof $0 === "string" ? $0 : $0.data >= 0 ? $0.elements : $d($0, $1)',
  },
  StringLength: {
    ...PURE,
    args: [Type.String],
    result: Type.Int32,
    js: 'typeof $0 === "string" ? ($0 + "").length : ($0.elements + "").length',
  },

  /** The values of its properties. Data: its shape. */
  NewObject: {
    ...PURE,
    args: [Type.Value],
    result: Type.Object,
    traits: Trait.Allocates,
    js: newCellText,
    bytes: (node) =>
      (node.data as Shape).bytes + Math.max(0, node.inputs.length - (node.data as Shape).capacity) * WORD_BYTES,
  },
  /** Data: whether it is a `Double` list. */
  NewList: {
    ...PURE,
    args: ANY,
    result: Type.Raw,
    traits: Trait.Allocates,
    bytes: (node) => node.inputs.length * WORD_BYTES,
    js: (values, node, emission) => (node.data ? `[${values.join(", ")}]` : taggedListText(values, node, emission)),
  },
  /** list, origin. Data: its shape. */
  NewArray: {
    ...PURE,
    args: [LIST, Type.Any],
    result: Type.Object,
    traits: Trait.Allocates,
    bytes: () => ARRAY_BYTES,
    js: newCellText,
  },
  /** scope, `Executable`. Data: its shape. */
  NewClosure: {
    ...PURE,
    args: ANY,
    result: Type.Callable,
    traits: Trait.Allocates,
    bytes: () => CLOSURE_BYTES,
    js: newCellText,
  },
  /** layout, parent, variables: its inputs are its slots. */
  NewScope: {
    ...PURE,
    args: ANY,
    result: Type.Internal,
    traits: Trait.Allocates,
    js: (values, _node, emission) => listText(values, emission),
    bytes: (node) => scopeBytes(node.inputs.length),
  },
  /** Counts its constant input as allocated. Data: the `Meter`. */
  CountBytes: { ...writing(Heap.Order), args: [Type.Int32], js: "$d.allocated += $0" },
});
