import {
  constant,
  type IntrinsicDefinition,
  type IntrinsicTable,
  intrinsic,
  reference,
} from "../runtime/definitions.ts";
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

const DEFINITIONS: readonly IntrinsicDefinition[] = [
  // Fundamental objects
  ...OBJECT_INTRINSICS,
  ...FUNCTION_INTRINSICS,
  ...SYMBOL_INTRINSICS,
  ...ERROR_INTRINSICS,
  ...BOOLEAN_INTRINSICS,

  // Numbers and dates
  ...NUMBER_INTRINSICS,
  ...BIGINT_INTRINSICS,
  ...MATH_INTRINSICS,
  ...DATE_INTRINSICS,

  // Text
  ...STRING_INTRINSICS,
  ...REGEXP_INTRINSICS,

  // Arrays and binary data
  ...ARRAY_INTRINSICS,
  ...BINARY_INTRINSICS,

  // Collections
  ...COLLECTION_INTRINSICS,

  // Control
  ...ITERATOR_INTRINSICS,
  ...CONTROL_INTRINSICS,

  // Reflection and structured data
  ...JSON_INTRINSICS,
  ...REFLECT_INTRINSICS,
  ...PROXY_INTRINSICS,

  // Beyond the language
  ...INTL_INTRINSICS,
  ...WEB_INTRINSICS,
];

const GLOBAL_OBJECT = intrinsic("globalThis", [
  reference("globalThis", "globalThis"),
  constant("undefined", undefined),
  constant("NaN", NaN),
  constant("Infinity", Infinity),
  ...DEFINITIONS.filter(({ isGlobal }) => isGlobal).map(({ name }) => reference(name, name)),
]);

export const INTRINSICS: IntrinsicTable = new Map(
  [GLOBAL_OBJECT, ...DEFINITIONS].map((definition) => [definition.name, definition]),
);
