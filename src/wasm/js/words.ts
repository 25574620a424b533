// How values are held in emitted code: an i64 as two 32-bit words and a v128 as four, least first.
import { isReference, Type, type ValueType } from "../binary/types.ts";
import { joinWords, splitWords } from "../store/global.ts";

export function wordCount(type: ValueType): number {
  return type === Type.I64 ? 2 : type === Type.V128 ? 4 : 1;
}

export function totalWords(types: readonly ValueType[]): number {
  return types.reduce((total, type) => total + wordCount(type), 0);
}

/** An array that the host will not store as raw doubles, which would lose the payloads of NaNs. */
export function taggedArray(): unknown[] {
  const array: unknown[] = [null];
  array.pop();
  return array;
}

export function toWords(values: readonly unknown[], types: readonly ValueType[]): unknown[] {
  const words = taggedArray();
  for (let index = 0; index < types.length; index++) {
    const count = wordCount(types[index]);
    if (count === 1) words.push(values[index]);
    else words.push(...splitWords(values[index] as bigint, count));
  }
  return words;
}

export function fromWords(words: readonly unknown[], types: readonly ValueType[]): unknown[] {
  const values = taggedArray();
  let position = 0;
  for (const type of types) {
    const count = wordCount(type);
    values.push(count === 1 ? words[position] : joinWords(words.slice(position, position + count) as number[]));
    position += count;
  }
  return values;
}

export function defaultWords(type: ValueType): unknown[] {
  return new Array(wordCount(type)).fill(isReference(type) ? null : 0);
}
