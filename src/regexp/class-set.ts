// The value of a character class. Under the `v` flag it may hold strings as well as characters.
import type { Meter } from "../limits/meter.ts";
import { type CharSet, complement, intersection, namedSet, propertySet, union } from "./char-set.ts";
import { PatternError } from "./pattern-error.ts";
import {
  alternationNode,
  lookNode,
  NO_GROUPS,
  type Node,
  type StringTest,
  sequenceNode,
  setNode,
  testedStringNode,
} from "./tree.ts";
import { LONGEST_PROPERTY_STRING, stringProperty } from "./unicode.ts";

const MAX_STRING_TESTS = 200;

export interface ClassSet {
  readonly characters: CharSet;
  /** Strings that the pattern spells out, none of them one character long. */
  readonly listed: ReadonlySet<string>;
  /** Decides the other strings, which come from properties of strings. */
  readonly test: StringTest | null;
  /** How many simple tests `test` may run. */
  readonly cost: number;
}

const NO_STRINGS: ReadonlySet<string> = new Set();

export function classOf(characters: CharSet, listed = NO_STRINGS, test: StringTest | null = null, cost = 0): ClassSet {
  if (test !== null && cost > MAX_STRING_TESTS) throw new PatternError("A character class is too complex");
  return { characters, listed, test, cost: test === null ? 0 : cost };
}

export function stringPropertyClass(name: string, meter: Meter): ClassSet {
  const characters =
    name === "Basic_Emoji" || name === "RGI_Emoji"
      ? intersection(propertySet("Emoji_Presentation", meter), complement(propertySet("Regional_Indicator", meter)))
      : namedSet("none");
  const isMember = stringProperty(name);
  return classOf(characters, NO_STRINGS, (text) => [...text].length > 1 && isMember(text), 1);
}

function hasString({ listed, test }: ClassSet, text: string): boolean {
  return listed.has(text) || (test !== null && test(text));
}

/** About how much work it is to combine this class with another. */
export function classSize({ characters, listed, cost }: ClassSet): number {
  return 16 * characters.bounds.length + 64 * listed.size * (1 + cost);
}

export function classUnion(parts: readonly ClassSet[]): ClassSet {
  if (parts.length === 1) return parts[0];
  const tests = parts.flatMap(({ test }) => (test === null ? [] : [test]));
  return classOf(
    union(parts.map((part) => part.characters)),
    new Set(parts.flatMap((part) => [...part.listed])),
    tests.length === 0 ? null : (text) => tests.some((test) => test(text)),
    parts.reduce((cost, part) => cost + part.cost, 1),
  );
}

export function classIntersection(left: ClassSet, right: ClassSet): ClassSet {
  const inBoth = (text: string): boolean => hasString(left, text) && hasString(right, text);
  return classOf(
    intersection(left.characters, right.characters),
    new Set([...left.listed, ...right.listed].filter(inBoth)),
    left.test === null || right.test === null ? null : inBoth,
    left.cost + right.cost + 1,
  );
}

export function classDifference(left: ClassSet, right: ClassSet): ClassSet {
  const inLeftOnly = (text: string): boolean => hasString(left, text) && !hasString(right, text);
  return classOf(
    intersection(left.characters, complement(right.characters)),
    new Set([...left.listed].filter(inLeftOnly)),
    left.test === null ? null : inLeftOnly,
    left.cost + right.cost + 1,
  );
}

/** Tries the longest strings first, then the single characters, then the empty string. */
export function classNode(set: ClassSet, characterNode: (codePoint: number) => Node, meter: Meter): Node {
  const { characters, listed, test } = set;
  if (listed.size === 0 && test === null) return setNode(characters);
  const strings: Node[] = [];
  for (const text of listed) {
    if (text !== "") strings.push(sequenceNode(Array.from(text, (one) => characterNode(one.codePointAt(0) as number))));
  }
  const lengths = [...listed].filter((text) => text !== "").map((text) => text.length);
  if (test !== null) {
    const emoji = lookNode(setNode(propertySet("Emoji", meter)), false, false, NO_GROUPS);
    for (let length = 2; length <= LONGEST_PROPERTY_STRING; length++) {
      strings.push(sequenceNode([emoji, testedStringNode(test, length)]));
      lengths.push(length);
    }
  }
  const longestFirst = [...strings.keys()].sort((a, b) => lengths[b] - lengths[a]).map((index) => strings[index]);
  return alternationNode([...longestFirst, setNode(characters), ...(listed.has("") ? [sequenceNode([])] : [])]);
}
