// https://tc39.es/ecma262/#sec-getsubstitution
import { lengthOf, sliceOf, unitAt } from "../../regexp/host-text.ts";
import { findText } from "../../regexp/text-search.ts";
import { toString } from "../../runtime/conversions.ts";
import { get } from "../../runtime/objects.ts";
import { nameToKey } from "../../runtime/property-keys.ts";
import type { Realm } from "../../runtime/realm.ts";
import { type StringBuilder, stringLength } from "../../runtime/strings.ts";
import type { JSObject, JSString, Value } from "../../runtime/values.ts";

const enum AfterDollar {
  Dollar = 0x24,
  Match = 0x26,
  Following = 0x27,
  Name = 0x3c,
  Preceding = 0x60,
}

/** Whether a replacement may refer to the match. */
export function isTemplate(realm: Realm, replacement: string): boolean {
  return replacement !== "" && findText(realm.meter, replacement, "$", 0) >= 0;
}

function digitAt(text: string, index: number): number {
  const digit = index < lengthOf(text) ? unitAt(text, index) - 0x30 : -1;
  return digit <= 9 ? digit : -1;
}

function textOrEmpty(realm: Realm, value: Value): string {
  return value === undefined ? "" : toString(realm, value);
}

/** `captures` holds the whole match and then each group, as strings or `undefined`. */
export function appendSubstitution(
  realm: Realm,
  result: StringBuilder,
  template: string,
  input: string,
  position: number,
  captures: readonly Value[],
  groups: JSObject | undefined,
): void {
  const { meter } = realm;
  const length = lengthOf(template);
  let copied = 0;
  for (let from = 0; from < length; ) {
    const dollar = findText(meter, template, "$", from);
    if (dollar < 0 || dollar + 1 === length) break;
    meter.charge(8);
    const selector = unitAt(template, dollar + 1);
    let inserted: string | null = null;
    from = dollar + 2;
    if (selector === AfterDollar.Dollar) {
      inserted = "$";
    } else if (selector === AfterDollar.Match) {
      inserted = textOrEmpty(realm, captures[0]);
    } else if (selector === AfterDollar.Preceding) {
      inserted = input.slice(0, position);
    } else if (selector === AfterDollar.Following) {
      inserted = input.slice(position + stringLength(captures[0] as JSString));
    } else if (selector === AfterDollar.Name) {
      const close = groups === undefined ? -1 : findText(meter, template, ">", from);
      if (groups === undefined || close < 0) continue;
      inserted = textOrEmpty(realm, get(realm, groups, nameToKey(template.slice(from, close))));
      from = close + 1;
    } else {
      let group = digitAt(template, dollar + 1);
      const second = digitAt(template, from);
      if (group >= 0 && second >= 0 && 10 * group + second < captures.length) {
        group = 10 * group + second;
        from++;
      }
      if (group > 0 && group < captures.length) inserted = textOrEmpty(realm, captures[group]);
    }
    if (inserted === null) continue;
    result.append(sliceOf(template, copied, dollar));
    result.append(inserted);
    copied = from;
  }
  result.append(sliceOf(template, copied, length));
}
