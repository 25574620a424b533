// https://tc39.es/ecma262/#sec-json-object
import { toJSString } from "../../runtime/conversions.ts";
import { type IntrinsicDefinition, intrinsic, method, toStringTag } from "../../runtime/definitions.ts";
import { addProperty } from "../../runtime/named-properties.ts";
import { preventExtensions } from "../../runtime/objects.ts";
import { Flags } from "../../runtime/property.ts";
import { createSpecial } from "../../runtime/prototypes.ts";
import { textOf } from "../../runtime/strings.ts";
import { isCallable } from "../../runtime/values.ts";
import { parseJson } from "./parse.ts";
import { parseAndRevive } from "./revive.ts";
import { RAW_JSON, stringifyJson } from "./stringify.ts";

const parse = method("parse", 2, (realm, _receiver, source, reviver) => {
  const text = textOf(realm, realm.root(toJSString(realm, source)));
  return isCallable(reviver) ? parseAndRevive(realm, text, reviver) : parseJson(realm, text);
});

const rawJSON = method("rawJSON", 1, (realm, _receiver, source) => {
  const string = realm.root(toJSString(realm, source));
  const text = textOf(realm, string);
  if (/[\s[{]/.test(text.slice(0, 1) + text.slice(-1))) {
    throw realm.syntaxError("JSON.rawJSON takes the text of one primitive value, with no white space around it");
  }
  parseJson(realm, text);
  const raw = createSpecial(realm, RAW_JSON, null, string);
  addProperty(realm, raw, "rawJSON", string, Flags.Enumerable);
  preventExtensions(realm, raw);
  return raw;
});

export const JSON_INTRINSICS: readonly IntrinsicDefinition[] = [
  intrinsic(
    "JSON",
    [
      parse,
      method("stringify", 3, (realm, _receiver, value, replacer, space) =>
        stringifyJson(realm, value, replacer, space),
      ),
      rawJSON,
      method("isRawJSON", 1, (_realm, _receiver, value) => RAW_JSON.is(value)),
      toStringTag("JSON"),
    ],
    { isGlobal: true },
  ),
];
