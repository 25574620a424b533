// What a pattern's tree says about where a match can start.
import type { Landmark } from "./program.ts";
import { Kind, type Node, singleCharacterSet, UNBOUNDED } from "./tree.ts";

/** Whether every match passes the assertion `edge` before it consumes anything, or for `InputEnd`, after all of it. */
export function isAnchored(node: Node, edge: Kind.InputStart | Kind.InputEnd): boolean {
  switch (node.kind) {
    case Kind.Sequence:
      return (
        node.terms.length > 0 && isAnchored(node.terms[edge === Kind.InputStart ? 0 : node.terms.length - 1], edge)
      );
    case Kind.Alternation:
      return node.alternatives.every((alternative) => isAnchored(alternative, edge));
    case Kind.Capture:
      return isAnchored(node.body, edge);
    default:
      return node.kind === edge;
  }
}

const MAX_LANDMARK = 64;

/** The terms that every match passes, in order. */
function requiredTerms(node: Node, terms: Node[]): Node[] {
  if (node.kind === Kind.Capture) requiredTerms(node.body, terms);
  else if (node.kind !== Kind.Sequence) terms.push(node);
  else for (const term of node.terms) requiredTerms(term, terms);
  return terms;
}

/** Text at a bounded offset rules out the most starts, and longer text occurs less often. */
function worth({ text, maxOffset }: Landmark): number {
  return maxOffset < UNBOUNDED ? text.length * MAX_LANDMARK : text.length;
}

export function findLandmark(root: Node): Landmark {
  let best: Landmark = { text: "", minOffset: 0, maxOffset: 0 };
  let units: number[] = [];
  let minOffset = 0;
  let maxOffset = 0;
  for (const term of [...requiredTerms(root, []), null]) {
    if (term?.kind === Kind.Unit && units.length < MAX_LANDMARK) {
      units.push(term.unit);
    } else if (term === null || term.maxLength > 0) {
      const landmark = { text: String.fromCharCode(...units), minOffset, maxOffset };
      if (worth(landmark) > worth(best)) best = landmark;
      minOffset = Math.min(minOffset + units.length + (term?.minLength ?? 0), UNBOUNDED);
      maxOffset = Math.min(maxOffset + units.length + (term?.maxLength ?? 0), UNBOUNDED);
      units = [];
    }
  }
  return best;
}

/** Whether the pattern is plain text that its landmark holds in full. */
export function isLiteral(root: Node): boolean {
  const terms = root.kind === Kind.Sequence ? root.terms : [root];
  return terms.length > 0 && terms.length <= MAX_LANDMARK && terms.every((term) => term.kind === Kind.Unit);
}

/**
 * The unbounded greedy loop over one character with which the pattern begins, if any. An attempt that starts inside
 * its run could only try again the ends that the attempt before it tried.
 */
export function leadingSpan(node: Node): Node | null {
  if (node.kind === Kind.Sequence) return node.terms.length > 0 ? leadingSpan(node.terms[0]) : null;
  if (node.kind === Kind.Capture) return leadingSpan(node.body);
  if (node.kind !== Kind.Repeat || !node.greedy || node.max !== UNBOUNDED) return null;
  return singleCharacterSet(node.body) === null ? null : node;
}
