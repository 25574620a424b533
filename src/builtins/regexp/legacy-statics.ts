// `RegExp.$1` and its kin: https://github.com/tc39/proposal-regexp-legacy-features
import { toJSString } from "../../runtime/conversions.ts";
import { accessor, type PropertyDefinition } from "../../runtime/definitions.ts";
import type { FixedCall } from "../../runtime/natives.ts";
import type { Realm } from "../../runtime/realm.ts";
import { stringLength, substring, textOf } from "../../runtime/strings.ts";
import type { JSString, Value } from "../../runtime/values.ts";
import { groupText } from "./exec.ts";
import { type RegExpState, regExpState } from "./state.ts";

function stateOf(realm: Realm, receiver: Value): RegExpState {
  if (receiver === realm.intrinsic("RegExp")) return regExpState(realm);
  throw realm.typeError(`The last match can be read only from RegExp itself, not from ${realm.describe(receiver)}`);
}

function lastBounds(state: RegExpState): Int32Array | null {
  const { lastProgram, matcher, realm } = state;
  if (state.lastBounds === null && lastProgram !== null) {
    matcher.search(lastProgram, textOf(realm, state.lastInput), state.lastStart, true);
    state.lastBounds = matcher.registers.slice(0, 2 * lastProgram.groupCount);
  }
  return state.lastBounds;
}

type Reader = (realm: Realm, input: JSString, bounds: Int32Array) => JSString | undefined;

function lastMatchAccessors(names: readonly string[], read: Reader): PropertyDefinition[] {
  const getter: FixedCall = (realm, receiver) => {
    const state = stateOf(realm, receiver);
    const bounds = lastBounds(state);
    return (bounds === null ? undefined : read(realm, state.lastInput, bounds)) ?? "";
  };
  return names.map((name) => accessor(name, getter));
}

function getInput(realm: Realm, receiver: Value): Value {
  const state = stateOf(realm, receiver);
  return state.assignedInput ?? state.lastInput;
}

function setInput(realm: Realm, receiver: Value, value: Value): undefined {
  stateOf(realm, receiver).assignedInput = toJSString(realm, value);
}

export const LEGACY_STATICS: readonly PropertyDefinition[] = [
  accessor("input", getInput, setInput),
  accessor("$_", getInput, setInput),
  ...lastMatchAccessors(["lastMatch", "$&"], (realm, input, bounds) => groupText(realm, input, bounds, 0)),
  ...lastMatchAccessors(["lastParen", "$+"], (realm, input, bounds) =>
    bounds.length > 2 ? groupText(realm, input, bounds, bounds.length / 2 - 1) : "",
  ),
  ...lastMatchAccessors(["leftContext", "$`"], (realm, input, bounds) => substring(realm, input, 0, bounds[0])),
  ...lastMatchAccessors(["rightContext", "$'"], (realm, input, bounds) =>
    substring(realm, input, bounds[1], stringLength(input)),
  ),
  ...[1, 2, 3, 4, 5, 6, 7, 8, 9].flatMap((group) =>
    lastMatchAccessors([`$${group}`], (realm, input, bounds) =>
      2 * group < bounds.length ? groupText(realm, input, bounds, group) : "",
    ),
  ),
];
