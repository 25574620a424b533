// https://tc39.es/ecma262/#sec-string-iterator-objects
import { lengthOf, sliceOf } from "../../regexp/host-text.ts";
import { splitsPair } from "../../regexp/utf16.ts";
import { sharedCharacterOf } from "../../runtime/characters.ts";
import { intrinsic, iteratorMethod, iteratorNext, toStringTag } from "../../runtime/definitions.ts";
import { emptyList } from "../../runtime/host-lists.ts";
import { ObjectClass } from "../../runtime/object-class.ts";
import type { Realm } from "../../runtime/realm.ts";
import { STRING_BYTES, textOf } from "../../runtime/strings.ts";
import { SYMBOLS } from "../../runtime/symbols.ts";
import { HOLE, type JSString, type SpecialObject, type Value } from "../../runtime/values.ts";
import { thisString } from "./receiver.ts";

class StringIteration {
  readonly string: JSString;
  position = 0;

  constructor(string: JSString) {
    this.string = string;
  }
}

const STRING_ITERATOR = new ObjectClass<StringIteration>("String Iterator");
const PROTOTYPE = "StringIterator.prototype";

function step(realm: Realm, { data: iteration }: SpecialObject<StringIteration>): Value {
  const { position } = iteration;
  const text = textOf(realm, iteration.string);
  if (position >= lengthOf(text)) return HOLE;
  if (!splitsPair(text, position + 1)) return sharedCharacterOf(text, iteration.position++);
  realm.meter.allocate(STRING_BYTES);
  iteration.position += 2;
  return sliceOf(text, position, position + 2);
}

function takeSteps(realm: Realm, iterator: SpecialObject<StringIteration>, most: number): Value[] {
  const characters = emptyList();
  while (characters.length < most) {
    const character = step(realm, iterator);
    if (typeof character !== "string") break;
    characters.push(character);
  }
  return characters;
}

export const ITERATOR_METHOD = iteratorMethod<JSString>(
  SYMBOLS.iterator,
  { owner: null, iteratorClass: STRING_ITERATOR, prototype: PROTOTYPE, start: (string) => new StringIteration(string) },
  (realm, receiver) => thisString(realm, receiver, "[Symbol.iterator]"),
);

const NEXT = iteratorNext(
  (realm, receiver) => step(realm, STRING_ITERATOR.require(realm, receiver, "%StringIterator%.prototype.next")),
  { isQuiet: (receiver) => receiver.shape.objectClass === STRING_ITERATOR, step, pairs: null, takeSteps },
);

export const STRING_ITERATOR_PROTOTYPE = intrinsic(PROTOTYPE, [NEXT, toStringTag("String Iterator")], {
  parent: "Iterator.prototype",
});
