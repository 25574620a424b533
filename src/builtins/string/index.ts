// https://tc39.es/ecma262/#sec-string-objects

import { toJSString } from "../../runtime/conversions.ts";
import { builtinClass, type IntrinsicDefinition, method, type PropertyDefinition } from "../../runtime/definitions.ts";
import { getPrototypeFromConstructor } from "../../runtime/objects.ts";
import { createSpecial } from "../../runtime/prototypes.ts";
import { isString } from "../../runtime/values.ts";
import { STRING_WRAPPER } from "../../runtime/wrappers.ts";
import { convertToString } from "./convert.ts";
import { HTML_METHODS } from "./html.ts";
import { ITERATOR_METHOD, STRING_ITERATOR_PROTOTYPE } from "./iterator.ts";
import { LOCALE_COMPARE } from "./locale.ts";
import { PATTERN_METHODS } from "./patterns.ts";
import { SEARCH_METHODS } from "./searches.ts";
import { SLICE_METHODS } from "./slices.ts";
import { STRING_STATICS } from "./statics.ts";
import { TRIM_METHODS } from "./trim.ts";
import { UNICODE_FORM_METHODS } from "./unicode-forms.ts";
import { URI_INTRINSICS } from "./uri.ts";

/** https://tc39.es/ecma262/#sec-thisstringvalue */
function unwrapMethod(name: string): PropertyDefinition {
  return method(name, 0, (realm, receiver) =>
    isString(receiver) ? receiver : STRING_WRAPPER.require(realm, receiver, `String.prototype.${name}`).data,
  );
}

export const STRING_INTRINSICS: readonly IntrinsicDefinition[] = [
  ...builtinClass({
    name: "String",
    length: 1,
    callList(realm, _receiver, values) {
      return values.length === 0 ? "" : convertToString(realm, values[0]);
    },
    construct(realm, values, newTarget) {
      const string = realm.root(values.length === 0 ? "" : toJSString(realm, values[0]));
      const prototype = getPrototypeFromConstructor(realm, newTarget, "String.prototype");
      return createSpecial(realm, STRING_WRAPPER, prototype, string);
    },
    createPrototype: (realm, parent) => createSpecial(realm, STRING_WRAPPER, parent, ""),
    statics: STRING_STATICS,
    members: [
      unwrapMethod("toString"),
      unwrapMethod("valueOf"),
      ...SLICE_METHODS,
      ...SEARCH_METHODS,
      ...PATTERN_METHODS,
      ...TRIM_METHODS,
      ...UNICODE_FORM_METHODS,
      LOCALE_COMPARE,
      ...HTML_METHODS,
      ITERATOR_METHOD,
    ],
  }),
  STRING_ITERATOR_PROTOTYPE,
  ...URI_INTRINSICS,
];
