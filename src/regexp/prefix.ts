// What may stand at each of a match's first few offsets. A search rules out starts by all of them, at one read for each.
import { ANYTHING, BEYOND_ASCII, Kind, type Node, type NodeOf, type Outlook, outlookBefore } from "./tree.ts";

/** A table's entry has a bit for each. */
const MAX_OFFSETS = 8;
/** Nested loops multiply the visits. */
const MAX_VISITS = 400;

/** A set of offsets is a number, with a bit for each. Those past the prefix are dropped. */
class Prefix {
  readonly outlooks: Outlook[];
  /** From this offset on, anything may stand. */
  knownLength = MAX_OFFSETS;
  private readonly all: number;
  private readonly unicode: boolean;
  private visits = 0;

  constructor(length: number, unicode: boolean) {
    this.outlooks = new Array<Outlook>(length).fill(0n);
    this.all = (1 << length) - 1;
    this.unicode = unicode;
  }

  /** Notes what the node may consume from these offsets, and gives those at which it may end. */
  pass(node: Node, from: number): number {
    if (from === 0 || node.maxLength === 0) return from;
    if (++this.visits > MAX_VISITS) return this.passAnything(from);
    switch (node.kind) {
      case Kind.Unit:
        return this.consume(node.first, from);
      case Kind.Set: {
        const ends = this.consume(node.first, from);
        return this.unicode && node.first & BEYOND_ASCII ? ends | this.consume(BEYOND_ASCII, ends) : ends;
      }
      case Kind.Sequence:
        return node.terms.reduce((offsets, term) => this.pass(term, offsets), from);
      case Kind.Alternation:
        return node.alternatives.reduce((ends, alternative) => ends | this.pass(alternative, from), 0);
      case Kind.Capture:
        return this.pass(node.body, from);
      case Kind.Repeat:
        return this.passRepeat(node, from);
      default:
        return this.passAnything(from);
    }
  }

  /** After as many turns as there are offsets, further ones reach nothing new. */
  private passRepeat({ body, min, max }: NodeOf<Kind.Repeat>, from: number): number {
    let ends = 0;
    let offsets = from;
    for (let turn = 0; turn < Math.min(max, MAX_OFFSETS); turn++) {
      if (turn >= min) ends |= offsets;
      offsets = this.pass(body, offsets);
    }
    return ends | offsets;
  }

  private passAnything(from: number): number {
    this.knownLength = Math.min(this.knownLength, 31 - Math.clz32(from & -from));
    return 0;
  }

  private consume(outlook: Outlook, from: number): number {
    for (let offset = 0; from >> offset !== 0; offset++) if ((from >> offset) & 1) this.outlooks[offset] |= outlook;
    return (from << 1) & this.all;
  }
}

/** Empty if a match may start anywhere. Where only one start is ever tried, its first character is enough. */
export function findPrefix(root: Node, unicode: boolean, hasOneStart: boolean): Outlook[] {
  const length = hasOneStart ? 1 : Math.max(1, Math.min(root.minLength, MAX_OFFSETS));
  const prefix = new Prefix(length, unicode);
  if (length > 1) prefix.pass(root, 1);
  const outlooks = prefix.outlooks.slice(0, prefix.knownLength);
  outlooks[0] = outlookBefore(root, ANYTHING);
  return outlooks.length === 1 && outlooks[0] === ANYTHING ? [] : outlooks;
}
