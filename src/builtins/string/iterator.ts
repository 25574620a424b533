// https://tc39.es/ecma262/#sec-string-iterator-objects
import { characterOf, lengthOf, sliceOf } from "../../regexp/host-text.ts";
import { splitsPair } from "../../regexp/utf16.ts";
import { intrinsic, iteratorNext, method, toStringTag } from "../../runtime/definitions.ts";
import { emptyList } from "../../runtime/host-lists.ts";
import { ObjectClass } from "../../runtime/object-class.ts";
import { createSpecial } from "../../runtime/prototypes.ts";
import type { Realm } from "../../runtime/realm.ts";
import { STRING_BYTES, textOf } from "../../runtime/strings.ts";
import { SYMBOLS } from "../../runtime/symbols.ts";
import { HOLE, type JSString, type Value } from "../../runtime/values.ts";
import { thisString } from "./receiver.ts";

const STRING_ITERATOR = new ObjectClass<{ readonly string: JSString; position: number }>("String Iterator");

function nextCharacter(realm: Realm, receiver: Value): Value {
  const iteration = STRING_ITERATOR.require(realm, receiver, "%StringIterator%.prototype.next").data;
  const { position } = iteration;
  const text = textOf(realm, iteration.string);
  if (position >= lengthOf(text)) return HOLE;
  if (!splitsPair(text, position + 1)) return characterOf(text, iteration.position++);
  realm.meter.allocate(STRING_BYTES);
  iteration.position += 2;
  return sliceOf(text, position, position + 2);
}

function takeCharacters(realm: Realm, receiver: Value, most: number): Value[] {
  const characters = emptyList();
  while (STRING_ITERATOR.is(receiver) && characters.length < most) {
    const character = nextCharacter(realm, receiver);
    if (character === HOLE) break;
    characters.push(character);
  }
  return characters;
}

export const ITERATOR_METHOD = method(SYMBOLS.iterator, 0, (realm, receiver) => {
  const string = thisString(realm, receiver, "[Symbol.iterator]");
  return createSpecial(realm, STRING_ITERATOR, realm.intrinsic("StringIterator.prototype"), { string, position: 0 });
});

export const STRING_ITERATOR_PROTOTYPE = intrinsic(
  "StringIterator.prototype",
  [
    iteratorNext(nextCharacter, (receiver) => STRING_ITERATOR.is(receiver), takeCharacters),
    toStringTag("String Iterator"),
  ],
  { parent: "Iterator.prototype" },
);
