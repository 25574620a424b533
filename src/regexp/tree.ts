// The parsed pattern, with flags already applied. Each node knows what the compiler asks about it.
import { ALL_ASCII, CharSet, Coverage, union } from "./char-set.ts";

/**
 * What may come next in the input: a bit for each ASCII character, then `BEYOND_ASCII` and `END_OF_INPUT`.
 * It errs only by allowing too much. `CERTAIN` adds that the match cannot fail from here on.
 */
export type Outlook = bigint;
export const BEYOND_ASCII: Outlook = 1n << 128n;
export const END_OF_INPUT: Outlook = 1n << 129n;
export const ANYTHING: Outlook = ALL_ASCII | BEYOND_ASCII | END_OF_INPUT;
export const CERTAIN: Outlook = 1n << 130n;

export const enum Kind {
  Unit,
  Set,
  Sequence,
  Alternation,
  Capture,
  Repeat,
  Look,
  InputStart,
  InputEnd,
  WordBoundary,
  Backreference,
  TestedString,
}

/** All of these describe a match from left to right. Lengths are in code units. */
interface Facts {
  /** What the node may consume first. */
  readonly first: Outlook;
  /** Before what it may match the empty string. */
  readonly passes: Outlook;
  readonly minLength: number;
  readonly maxLength: number;
}

/** The capture groups inside a node are those from `firstGroup` up to, but not including, `endGroup`. */
export interface Groups {
  readonly firstGroup: number;
  readonly endGroup: number;
}

export type StringTest = (text: string) => boolean;

type Shape =
  | { kind: Kind.Unit; unit: number }
  | { kind: Kind.Set; set: CharSet }
  | { kind: Kind.Sequence; terms: readonly Node[] }
  | { kind: Kind.Alternation; alternatives: readonly Node[] }
  | { kind: Kind.Capture; group: number; body: Node }
  | { kind: Kind.Repeat; body: Node; min: number; max: number; greedy: boolean; groups: Groups }
  | { kind: Kind.Look; body: Node; behind: boolean; negated: boolean; groups: Groups }
  | { kind: Kind.InputStart }
  | { kind: Kind.InputEnd }
  | { kind: Kind.WordBoundary; word: CharSet; negated: boolean }
  | { kind: Kind.Backreference; target: number | string; ignoreCase: boolean }
  | { kind: Kind.TestedString; test: StringTest };

export type Node = Readonly<Shape> & Facts;
export type NodeOf<K extends Kind> = Extract<Node, { kind: K }>;

export const NO_GROUPS: Groups = { firstGroup: 0, endGroup: 0 };
/** Longer than any string, and a small integer on every host. */
export const UNBOUNDED = 2 ** 30 - 1;

/** What may come next at the start of `node`, given what may come after it. */
export function outlookBefore(node: Node, after: Outlook): Outlook {
  return node.passes === 0n ? node.first : node.first | (node.passes & after);
}

export function outlookOf(set: CharSet): Outlook {
  return set.beyondAscii === Coverage.None ? set.ascii : set.ascii | BEYOND_ASCII;
}

/** The characters that `node` matches, if it always consumes exactly one and does nothing else. */
export function singleCharacterSet(node: Node): CharSet | null {
  if (node.kind === Kind.Unit) return CharSet.ofBounds([node.unit, node.unit + 1]);
  return node.kind === Kind.Set ? node.set : null;
}

export function unitNode(unit: number): Node {
  const first = unit < 128 ? 1n << BigInt(unit) : BEYOND_ASCII;
  return { kind: Kind.Unit, first, passes: 0n, minLength: 1, maxLength: 1, unit };
}

export function setNode(set: CharSet): Node {
  const { bounds } = set;
  if (bounds.length === 2 && bounds[1] === bounds[0] + 1 && bounds[0] < 0xd800) return unitNode(bounds[0]);
  return { kind: Kind.Set, first: outlookOf(set), passes: 0n, minLength: 1, maxLength: 2, set };
}

export function sequenceNode(terms: readonly Node[]): Node {
  if (terms.length === 1) return terms[0];
  let first = 0n;
  let passes = ANYTHING | CERTAIN;
  let minLength = 0;
  let maxLength = 0;
  for (const term of terms) {
    if (passes !== 0n) {
      first |= term.first & passes;
      passes &= term.passes;
    }
    minLength = Math.min(minLength + term.minLength, UNBOUNDED);
    maxLength = Math.min(maxLength + term.maxLength, UNBOUNDED);
  }
  return { kind: Kind.Sequence, first, passes, minLength, maxLength, terms };
}

/** Neighbours that each match one character become one set, which needs no backtracking. */
function mergeSingleCharacters(choices: readonly Node[]): Node[] {
  const merged: Node[] = [];
  let run: CharSet[] = [];
  for (const choice of [...choices, null]) {
    const set = choice === null ? null : singleCharacterSet(choice);
    if (set !== null && set.test === null && set.bounds.length <= 64) {
      run.push(set);
      continue;
    }
    if (run.length > 0) merged.push(setNode(union(run)));
    if (choice !== null) merged.push(choice);
    run = [];
  }
  return merged;
}

export function alternationNode(choices: readonly Node[]): Node {
  const alternatives = choices.length === 1 ? choices : mergeSingleCharacters(choices);
  if (alternatives.length === 1) return alternatives[0];
  let first = 0n;
  let passes = 0n;
  let minLength = UNBOUNDED;
  let maxLength = 0;
  for (const alternative of alternatives) {
    first |= alternative.first;
    passes |= alternative.passes;
    minLength = Math.min(minLength, alternative.minLength);
    maxLength = Math.max(maxLength, alternative.maxLength);
  }
  return { kind: Kind.Alternation, first, passes, minLength, maxLength, alternatives };
}

export function captureNode(group: number, body: Node): Node {
  const { first, passes, minLength, maxLength } = body;
  return { kind: Kind.Capture, first, passes, minLength, maxLength, group, body };
}

export function repeatNode(body: Node, least: number, most: number, greedy: boolean, groups: Groups): Node {
  const min = Math.min(least, UNBOUNDED) | 0;
  const max = Math.min(most, UNBOUNDED) | 0;
  if (max === 0) return sequenceNode([]);
  if (min === 1 && max === 1) return body;
  const passes = min === 0 ? ANYTHING | CERTAIN : body.passes;
  const minLength = Math.min(body.minLength * min, UNBOUNDED) | 0;
  const maxLength = Math.min(body.maxLength * max, UNBOUNDED) | 0;
  return { kind: Kind.Repeat, first: body.first, passes, minLength, maxLength, body, min, max, greedy, groups };
}

export function lookNode(body: Node, behind: boolean, negated: boolean, groups: Groups): Node {
  let passes = ANYTHING;
  if (!behind && !negated) passes = outlookBefore(body, ANYTHING);
  else if (!behind && singleCharacterSet(body) !== null) passes = ANYTHING ^ (body.first & ALL_ASCII);
  return { kind: Kind.Look, first: 0n, passes, minLength: 0, maxLength: 0, body, behind, negated, groups };
}

export function inputStartNode(): Node {
  return { kind: Kind.InputStart, first: 0n, passes: ANYTHING, minLength: 0, maxLength: 0 };
}

export function inputEndNode(): Node {
  return { kind: Kind.InputEnd, first: 0n, passes: END_OF_INPUT, minLength: 0, maxLength: 0 };
}

export function wordBoundaryNode(word: CharSet, negated: boolean): Node {
  return { kind: Kind.WordBoundary, first: 0n, passes: ANYTHING, minLength: 0, maxLength: 0, word, negated };
}

export function backreferenceNode(target: number | string, ignoreCase: boolean): Node {
  const first = ALL_ASCII | BEYOND_ASCII;
  return { kind: Kind.Backreference, first, passes: ANYTHING, minLength: 0, maxLength: UNBOUNDED, target, ignoreCase };
}

/** Matches any `length` code units that pass `test`. */
export function testedStringNode(test: StringTest, length: number): Node {
  const first = ALL_ASCII | BEYOND_ASCII;
  return { kind: Kind.TestedString, first, passes: 0n, minLength: length, maxLength: length, test };
}
