// Rewrites `ab|cd|ae` as `a(?:b|e)|cd`, so that a long list of words is searched as a tree. Alternatives that start with
// different characters cannot both match, so they may pass each other. That does not hold when matching backward.
import type { Meter } from "../limits/meter.ts";
import { alternationNode, Kind, type Node, sequenceNode } from "./tree.ts";

/** Enough for every case of a letter. */
const MAX_STARTS = 4;
const ALTERNATIVE_TICKS = 64;

/** Alternatives whose first terms match the same few characters. */
interface Family {
  readonly starts: readonly number[];
  readonly members: Node[];
}

function termsOf(node: Node): readonly Node[] {
  return node.kind === Kind.Sequence ? node.terms : [node];
}

/** In ascending order. Empty unless the first term matches one of a few characters. */
function startsOf(alternative: Node): number[] {
  const first = termsOf(alternative).at(0);
  if (first?.kind === Kind.Unit) return [first.unit];
  if (first?.kind !== Kind.Set) return [];
  const { bounds } = first.set;
  const starts: number[] = [];
  for (let i = 0; i < bounds.length; i += 2) {
    for (let character = bounds[i]; character < bounds[i + 1]; character++) {
      if (starts.push(character) > MAX_STARTS) return [];
    }
  }
  return starts;
}

function startsAlike({ starts }: Family, others: readonly number[]): boolean {
  return starts.length === others.length && starts.every((character, index) => character === others[index]);
}

function joinFamily({ members }: Family, meter: Meter): Node {
  if (members.length === 1) return members[0];
  const rests = members.map((member) => {
    const terms = termsOf(member);
    meter.tick(ALTERNATIVE_TICKS + terms.length);
    return sequenceNode(terms.slice(1));
  });
  return sequenceNode([termsOf(members[0])[0], alternationNode(rests)]);
}

/** Shares one character. What follows it is a new list of alternatives, which can be treated in the same way. */
export function shareStarts(alternatives: readonly Node[], meter: Meter): Node[] {
  const families: Family[] = [];
  /** The families that a later alternative may still join, by each of their starts. */
  const open = new Map<number, Family>();
  for (const alternative of alternatives) {
    meter.tick(ALTERNATIVE_TICKS);
    const starts = startsOf(alternative);
    const known = starts.length === 0 ? undefined : open.get(starts[0]);
    if (known !== undefined && startsAlike(known, starts)) {
      known.members.push(alternative);
      continue;
    }
    if (starts.length === 0 || starts.some((character) => open.has(character))) open.clear();
    const family = { starts, members: [alternative] };
    families.push(family);
    for (const character of starts) open.set(character, family);
  }
  return families.map((family) => joinFamily(family, meter));
}
