import {
  constant,
  type IntrinsicDefinition,
  type IntrinsicTable,
  intrinsic,
  reference,
} from "../runtime/definitions.ts";
import { BOOLEAN_INTRINSICS } from "./boolean.ts";
import { DATE_INTRINSICS } from "./date/date.ts";
import { REGEXP_INTRINSICS } from "./regexp/index.ts";
import { STRING_INTRINSICS } from "./string/index.ts";

const DEFINITIONS: readonly IntrinsicDefinition[] = [
  // Fundamental objects
  ...BOOLEAN_INTRINSICS,

  // Numbers and dates
  ...DATE_INTRINSICS,

  // Text
  ...STRING_INTRINSICS,
  ...REGEXP_INTRINSICS,

  // Arrays and binary data

  // Collections

  // Control

  // Reflection and structured data

  // Beyond the language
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
