import { once } from "../process/once.ts";
import { type Family, family, IntrinsicTable } from "../runtime/intrinsic-table.ts";
import { ARRAY_INTRINSICS } from "./array/index.ts";
import { BINARY_INTRINSICS } from "./binary/index.ts";
import { BOOLEAN_INTRINSICS } from "./boolean.ts";
import { COLLECTION_INTRINSICS } from "./collections/index.ts";
import { CONTROL_INTRINSICS } from "./control/index.ts";
import { DATE_INTRINSICS } from "./date/date.ts";
import { ERROR_INTRINSICS } from "./error.ts";
import { FUNCTION_INTRINSICS } from "./function/function.ts";
import { INTL_INTRINSICS } from "./intl/index.ts";
import { ITERATOR_INTRINSICS } from "./iterators/iterator-class.ts";
import { JSON_INTRINSICS } from "./json/json.ts";
import { BIGINT_INTRINSICS } from "./number/bigint.ts";
import { MATH_INTRINSICS } from "./number/math.ts";
import { NUMBER_INTRINSICS } from "./number/number.ts";
import { OBJECT_INTRINSICS } from "./object/constructor.ts";
import { PROXY_INTRINSICS } from "./proxy/proxy.ts";
import { REFLECT_INTRINSICS } from "./reflect.ts";
import { REGEXP_INTRINSICS } from "./regexp/index.ts";
import { STRING_INTRINSICS } from "./string/index.ts";
import { SYMBOL_INTRINSICS } from "./symbol.ts";
import { WEB_INTRINSICS } from "./web/index.ts";

const FAMILIES: readonly Family[] = [
  // Fundamental objects
  family(
    once(() => OBJECT_INTRINSICS),
    ["Object"],
  ),
  family(
    once(() => FUNCTION_INTRINSICS),
    ["Function", "eval"],
    ["ThrowTypeError"],
  ),
  family(
    once(() => SYMBOL_INTRINSICS),
    ["Symbol"],
  ),
  family(
    once(() => ERROR_INTRINSICS),
    [
      "Error",
      "EvalError",
      "RangeError",
      "ReferenceError",
      "SyntaxError",
      "TypeError",
      "URIError",
      "AggregateError",
      "SuppressedError",
    ],
  ),
  family(
    once(() => BOOLEAN_INTRINSICS),
    ["Boolean"],
  ),

  // Numbers and dates
  family(
    once(() => NUMBER_INTRINSICS),
    ["Number", "parseFloat", "parseInt", "isFinite", "isNaN"],
  ),
  family(
    once(() => BIGINT_INTRINSICS),
    ["BigInt"],
  ),
  family(
    once(() => MATH_INTRINSICS),
    ["Math"],
  ),
  family(
    once(() => DATE_INTRINSICS),
    ["Date"],
  ),

  // Text
  family(
    once(() => STRING_INTRINSICS),
    ["String", "decodeURI", "decodeURIComponent", "encodeURI", "encodeURIComponent", "escape", "unescape"],
    ["StringIterator"],
  ),
  family(
    once(() => REGEXP_INTRINSICS),
    ["RegExp"],
    ["RegExpStringIterator"],
  ),

  // Arrays and binary data
  family(
    once(() => ARRAY_INTRINSICS),
    ["Array"],
    ["ArrayIterator"],
  ),
  family(
    once(() => BINARY_INTRINSICS),
    [
      "ArrayBuffer",
      "SharedArrayBuffer",
      "Int8Array",
      "Uint8Array",
      "Uint8ClampedArray",
      "Int16Array",
      "Uint16Array",
      "Int32Array",
      "Uint32Array",
      "Float32Array",
      "Float64Array",
      "Float16Array",
      "BigInt64Array",
      "BigUint64Array",
      "DataView",
      "Atomics",
    ],
    ["TypedArray"],
  ),

  // Collections
  family(
    once(() => COLLECTION_INTRINSICS),
    ["Map", "Set", "WeakMap", "WeakSet", "WeakRef", "FinalizationRegistry"],
    ["MapIterator", "SetIterator"],
  ),

  // Control
  family(
    once(() => ITERATOR_INTRINSICS),
    ["Iterator"],
    ["IteratorHelper", "WrapForValidIterator"],
  ),
  family(
    once(() => CONTROL_INTRINSICS),
    ["Promise", "DisposableStack", "AsyncDisposableStack"],
    [
      "GeneratorFunction",
      "AsyncFunction",
      "AsyncGeneratorFunction",
      "AsyncIterator",
      "AsyncFromSyncIterator",
      "Generator",
      "AsyncGenerator",
    ],
  ),

  // Reflection and structured data
  family(
    once(() => JSON_INTRINSICS),
    ["JSON"],
  ),
  family(
    once(() => REFLECT_INTRINSICS),
    ["Reflect"],
  ),
  family(
    once(() => PROXY_INTRINSICS),
    ["Proxy"],
  ),

  // Beyond the language
  family(
    once(() => INTL_INTRINSICS),
    ["Intl"],
    ["Segments", "SegmentIterator"],
  ),
  family(
    once(() => WEB_INTRINSICS),
    ["atob", "btoa", "structuredClone", "TextDecoder", "TextEncoder", "URL", "URLSearchParams"],
    ["URLSearchParamsIterator"],
  ),
];

export const INTRINSICS = new IntrinsicTable(FAMILIES);
