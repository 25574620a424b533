// What a pattern's tree says about where a match can start.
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

const MAX_PREFIX = 64;

/** Adds the units that every match of `node` starts with. Returns whether it consumes nothing more. */
function collectPrefix(node: Node, units: number[]): boolean {
  if (units.length === MAX_PREFIX) return false;
  if (node.kind === Kind.Unit) return units.push(node.unit) > 0;
  if (node.kind === Kind.Sequence) return node.terms.every((term) => collectPrefix(term, units));
  if (node.kind === Kind.Capture) return collectPrefix(node.body, units);
  if (node.kind === Kind.Repeat && node.min > 0) collectPrefix(node.body, units);
  return node.maxLength === 0;
}

export function literalPrefix(root: Node): string {
  const units: number[] = [];
  collectPrefix(root, units);
  return String.fromCharCode(...units);
}

/** Whether the pattern is plain text that `literalPrefix` holds in full. */
export function isLiteral(root: Node): boolean {
  const terms = root.kind === Kind.Sequence ? root.terms : [root];
  return terms.length > 0 && terms.length <= MAX_PREFIX && terms.every((term) => term.kind === Kind.Unit);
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
