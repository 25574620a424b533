// A pattern such as `^(?:if|else|while)$` is a list of words. A table answers it at once, whereas the host would discard
// its translation each time that another word first matched.
import { Kind, type Node } from "./tree.ts";

const MIN_WORDS = 4;
const MAX_WORDS = 1000;
const MAX_WORD_LENGTH = 64;

function spell(node: Node): string | null {
  const terms = node.kind === Kind.Sequence ? node.terms : [node];
  if (terms.length > MAX_WORD_LENGTH) return null;
  let word = "";
  for (const term of terms) {
    if (term.kind !== Kind.Unit) return null;
    word += String.fromCharCode(term.unit);
  }
  return word;
}

/** The only inputs that match, or `null` if the pattern is of another form. */
export function findWords(root: Node): ReadonlySet<string> | null {
  if (root.kind !== Kind.Sequence || root.terms.length !== 3) return null;
  const [start, body, end] = root.terms;
  if (start.kind !== Kind.InputStart || body.kind !== Kind.Alternation || end.kind !== Kind.InputEnd) return null;
  if (body.alternatives.length < MIN_WORDS || body.alternatives.length > MAX_WORDS) return null;
  const words = body.alternatives.map(spell);
  return words.includes(null) ? null : new Set(words as string[]);
}
