// The host has several classes of list, and discards its code for a site when a new one turns up. `[]` starts as one
// class and `map` may give another, so the lists that hot code reads come from here, and are all of one.
import type { Value } from "./values.ts";

/** A list that the host already stores as holding anything, so that it never has to convert it. */
export function emptyList(): Value[] {
  const list = listOf<Value>(undefined);
  list.pop();
  return list;
}

/** Doubling a longer one would fill its memory up to three times over. */
const MAX_SAMPLE_LENGTH = 2 ** 15;

/** A list of the same host kind as `sample`, whose items are all alike. `new Array(n).fill` gives another kind. */
export function repeatedList<Item>(sample: Item[], length: number): Item[] {
  let list = sample;
  while (2 * list.length <= Math.min(length, MAX_SAMPLE_LENGTH)) list = list.concat(list);
  if (length <= list.length) return list.slice(0, length);
  const copies = new Array<Item[]>(Math.floor(length / list.length) - 1).fill(list);
  return list.concat(...copies, list.slice(0, length % list.length));
}

export function filledList(length: number, value: Value): Value[] {
  const sample = emptyList();
  while (sample.length < Math.min(length, 32)) sample.push(value);
  return length === sample.length ? sample : repeatedList(sample, length);
}

/** By length. Never written. */
const UNDEFINED_LISTS: Value[][] = listOf();
const MAX_KEPT_LENGTH = 128;

/** With no spare room. Pushing would add sixteen words of it. */
export function undefinedList(length: number): Value[] {
  if (length > MAX_KEPT_LENGTH) return filledList(length, undefined);
  while (UNDEFINED_LISTS.length <= length) UNDEFINED_LISTS.push(filledList(UNDEFINED_LISTS.length, undefined));
  return UNDEFINED_LISTS[length].slice();
}

/**
 * Unlike a literal, it has no allocation site. The host may promote a site, and then makes all that comes from it in its
 * old space, and discards the code that inlined it.
 */
export function listOf<Item>(...items: Item[]): Item[] {
  return items;
}

export function mapToList<From, To>(items: readonly From[], convert: (item: From, index: number) => To): To[] {
  if (items.length === 0) return listOf();
  const list = listOf(convert(items[0], 0));
  for (let index = 1; index < items.length; index++) list.push(convert(items[index], index));
  return list;
}
