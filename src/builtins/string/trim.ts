// https://tc39.es/ecma262/#sec-trimstring
import { lengthOf, unitAt } from "../../regexp/host-text.ts";
import { alias, method, type PropertyDefinition } from "../../runtime/definitions.ts";
import { substring, textOf } from "../../runtime/strings.ts";
import { thisString } from "./receiver.ts";

const SPACES_BEYOND_ASCII = "\xa0\u1680\u2028\u2029\u202f\u205f\u3000\ufeff";

/** WhiteSpace or LineTerminator. */
export function isWhiteSpace(codePoint: number): boolean {
  if (codePoint < 0x80) return codePoint === 0x20 || (codePoint >= 0x9 && codePoint <= 0xd);
  return (codePoint >= 0x2000 && codePoint <= 0x200a) || SPACES_BEYOND_ASCII.includes(String.fromCodePoint(codePoint));
}

function trimMethod(name: string, atStart: boolean, atEnd: boolean): PropertyDefinition {
  return method(name, 0, (realm, receiver) => {
    const string = thisString(realm, receiver, name);
    const text = textOf(realm, string);
    let start = 0;
    let end = lengthOf(text);
    for (; atStart && start < end && isWhiteSpace(unitAt(text, start)); start++) realm.meter.charge(1);
    for (; atEnd && start < end && isWhiteSpace(unitAt(text, end - 1)); end--) realm.meter.charge(1);
    return substring(realm, string, start, end);
  });
}

const TRIM_START = trimMethod("trimStart", true, false);
const TRIM_END = trimMethod("trimEnd", false, true);

export const TRIM_METHODS: readonly PropertyDefinition[] = [
  trimMethod("trim", true, true),
  TRIM_START,
  TRIM_END,
  alias("trimLeft", TRIM_START),
  alias("trimRight", TRIM_END),
];
