// Turns a pattern's tree into a program. Knowing what may follow each node removes most backtracking.

import type { Meter } from "../limits/meter.ts";
import { sampled } from "../process/samples.ts";
import { Assembler } from "./assembler.ts";
import { ALL_ASCII, CharSet, CODE_POINT_END, Coverage } from "./char-set.ts";
import { shareStarts } from "./common-starts.ts";
import { Flag } from "./flags.ts";
import { type ParsedPattern, parsePattern } from "./parser.ts";
import { findPrefix } from "./prefix.ts";
import { Mode, Op, type Program } from "./program.ts";
import { findLandmark, isAnchored, isLiteral, leadingSpan } from "./start-analysis.ts";
import {
  ANYTHING,
  CERTAIN,
  type Groups,
  Kind,
  type Node,
  type NodeOf,
  type Outlook,
  outlookBefore,
  outlookOf,
  singleCharacterSet,
  UNBOUNDED,
} from "./tree.ts";
import { findWords } from "./word-lists.ts";

const MAX_TEXT_UNITS = 16;
const MAX_OUTSIDERS = 4;
const FRAME_WORDS = 2;
/** A shorter list of alternatives is tried as it is written. */
const MIN_LONG_LIST = 8;
/** Bounds both the copying and the recursion that `shareStarts` adds. */
const MAX_SHARING_DEPTH = 6;

/** Where a node stands in the pattern. */
const enum Place {
  /** Every match passes it exactly once. */
  Required = 0,
  Optional = 1,
  InLoop = 2,
  /** Inside a lookbehind, where outlooks do not apply. */
  Backward = 4,
}

function asciiSet(members: bigint): CharSet {
  const bounds: number[] = [];
  const edges = members ^ (members << 1n);
  for (let base = 0; base <= 128; base += 32) {
    for (let bits = Number(BigInt.asIntN(32, edges >> BigInt(base))); bits !== 0; bits &= bits - 1)
      bounds.push(base + 31 - Math.clz32(bits & -bits));
  }
  return CharSet.ofBounds(bounds);
}

/** Whether the set lacks only a few code units, none of them half of a pair. `.` is such a set. */
function hasFewOutsiders({ bounds }: CharSet): boolean {
  if (bounds.length < 4 || bounds[0] !== 0 || bounds.at(-1) !== CODE_POINT_END) return false;
  let outsiders = 0;
  for (let gap = 1; gap < bounds.length - 1; gap += 2) outsiders += bounds[gap + 1] - bounds[gap];
  return outsiders <= MAX_OUTSIDERS && bounds[bounds.length - 2] <= 0xd800;
}

class Compiler {
  readonly out: Assembler;
  registerCount: number;

  private readonly meter: Meter;
  private readonly pattern: ParsedPattern;
  private readonly unicode: boolean;
  private readonly leadingSpan: Node | null;
  private sharingDepth = 0;

  constructor(pattern: ParsedPattern, unicode: boolean, meter: Meter) {
    this.out = new Assembler(meter);
    this.registerCount = 2 * pattern.groupCount;
    this.meter = meter;
    this.pattern = pattern;
    this.unicode = unicode;
    this.leadingSpan = pattern.hasBackreferences ? null : leadingSpan(pattern.root);
  }

  /** `after` is what may come next once the node has matched. */
  node(node: Node, after: Outlook, place: number): void {
    const { out } = this;
    const direction = place & Place.Backward ? Mode.Backward : Mode.Plain;
    out.payIfDue();
    switch (node.kind) {
      case Kind.Unit:
      case Kind.Set:
        if (node.kind === Kind.Unit && direction === Mode.Plain) out.emit(Op.Text, 1, node.unit);
        else this.step(singleCharacterSet(node) as CharSet, direction);
        break;
      case Kind.Sequence:
        this.sequence(node.terms, after, place);
        break;
      case Kind.Alternation:
        this.alternation(node.alternatives, after, place | Place.Optional);
        break;
      case Kind.Capture:
        this.capture(node, after, place);
        break;
      case Kind.Repeat:
        this.repeat(node, after, place);
        break;
      case Kind.Look:
        this.look(node, place);
        break;
      case Kind.InputStart:
        out.emit(Op.AtStart);
        break;
      case Kind.InputEnd:
        out.emit(Op.AtEnd);
        break;
      case Kind.WordBoundary:
        out.emit(Op.Boundary, out.tables.ofSet(node.word), node.negated ? Mode.Negated : Mode.Plain);
        break;
      case Kind.Backreference:
        this.backreference(node, direction);
        break;
      case Kind.TestedString:
        out.emit(Op.TestedString, out.stringTests.push(node.test) - 1, direction, node.minLength);
        break;
    }
  }

  private widthOf(set: CharSet): Mode {
    return this.unicode && set.beyondAscii !== Coverage.None ? Mode.Wide : Mode.Plain;
  }

  private step(set: CharSet, how: number): void {
    const mode = how | this.widthOf(set);
    if (mode === Mode.Plain) this.out.emit(Op.Unit, this.out.tables.ofSet(set));
    else this.out.emit(Op.Step, this.out.tables.ofSet(set), mode);
  }

  /** Emits a fork between code that may start with `near` and code that may start with `far`. */
  private fork(near: Outlook, far: Outlook, place: number): number {
    const { out } = this;
    const table =
      place & Place.Backward
        ? out.tables.ofBranches(ANYTHING, ANYTHING)
        : out.tables.ofBranches(near & ANYTHING, near & CERTAIN ? 0n : far & ANYTHING);
    return out.emitPushing(FRAME_WORDS, Op.Fork, table, 0);
  }

  private sequence(terms: readonly Node[], after: Outlook, place: number): void {
    if (place & Place.Backward) {
      for (const term of terms.toReversed()) this.node(term, ANYTHING, place);
      return;
    }
    const outlooks = new Array<Outlook>(terms.length).fill(after);
    for (let i = terms.length - 1; i > 0; i--) outlooks[i - 1] = outlookBefore(terms[i], outlooks[i]);
    for (let i = 0; i < terms.length; ) {
      const units: number[] = [];
      for (; i < terms.length && units.length < MAX_TEXT_UNITS; i++) {
        const term = terms[i];
        if (term.kind !== Kind.Unit) break;
        units.push(term.unit);
      }
      if (units.length === 0) {
        this.node(terms[i], outlooks[i], place);
        i++;
      } else {
        this.out.payIfDue();
        this.out.emit(Op.Text, units.length, ...units);
        this.out.unpaid += units.length >> 1;
      }
    }
  }

  private alternation(alternatives: readonly Node[], after: Outlook, place: number): void {
    if (alternatives.length < MIN_LONG_LIST || place & Place.Backward || this.sharingDepth === MAX_SHARING_DEPTH) {
      this.tryInTurn(alternatives, after, place);
      return;
    }
    this.sharingDepth++;
    this.tryInTurn(shareStarts(alternatives, this.meter), after, place);
    this.sharingDepth--;
  }

  private tryInTurn(alternatives: readonly Node[], after: Outlook, place: number): void {
    const { out } = this;
    const last = alternatives.length - 1;
    const later = new Array<Outlook>(alternatives.length).fill(0n);
    for (let i = last; i > 0; i--) later[i - 1] = later[i] | outlookBefore(alternatives[i], after);
    const exits: number[] = [];
    const wordsAtEntry = out.stackWords;
    let wordsAtExit = 0;
    let unpaidAtExit = 0;
    for (let i = 0; i < last; i++) {
      out.payIfDue();
      const next = this.fork(outlookBefore(alternatives[i], after), later[i], place);
      const unpaidAtFork = out.unpaid;
      this.node(alternatives[i], after, place);
      exits.push(out.emit(Op.Jump, 0));
      unpaidAtExit = Math.max(unpaidAtExit, out.unpaid);
      wordsAtExit = Math.max(wordsAtExit, out.stackWords);
      out.land(next);
      out.unpaid = unpaidAtFork;
      out.stackWords = wordsAtEntry;
    }
    this.node(alternatives[last], after, place);
    for (const exit of exits) out.land(exit);
    out.stackWords = Math.max(wordsAtExit, out.stackWords);
    out.unpaid = Math.max(unpaidAtExit, out.unpaid);
  }

  private capture({ group, body }: NodeOf<Kind.Capture>, after: Outlook, place: number): void {
    const backward = (place & Place.Backward) !== 0;
    // A stale start is harmless while the end is unset, and a stale end is too if every match writes it again.
    this.store(backward ? 2 * group + 1 : 2 * group, (place & (Place.InLoop | Place.Backward)) !== 0);
    this.node(body, after, place);
    this.out.payIfDue();
    this.store(backward ? 2 * group : 2 * group + 1, place !== Place.Required || this.pattern.hasBackreferences);
  }

  private store(register: number, undone: boolean): void {
    if (undone) this.out.emitPushing(FRAME_WORDS, Op.Save, register);
    else this.out.emit(Op.Mark, register);
  }

  private clear({ firstGroup, endGroup }: Groups): void {
    if (endGroup === firstGroup) return;
    this.out.emitPushing(2 * FRAME_WORDS * (endGroup - firstGroup), Op.Clear, firstGroup, endGroup);
    this.out.payIfDue();
  }

  private backreference({ target, ignoreCase }: NodeOf<Kind.Backreference>, direction: Mode): void {
    const mode = direction | (ignoreCase ? Mode.IgnoreCase : 0) | (this.unicode ? Mode.Wide : 0);
    // At most one of several namesakes has matched, and a reference to any other matches the empty string.
    for (const group of typeof target === "number" ? [target] : (this.pattern.groupNames.get(target) ?? [])) {
      this.out.payIfDue();
      this.out.emit(Op.Backreference, group, mode);
    }
  }

  private look({ body, behind, negated, groups }: NodeOf<Kind.Look>, outer: number): void {
    const { out } = this;
    const set = singleCharacterSet(body);
    if (set !== null) {
      this.step(set, Mode.Peek | (behind ? Mode.Backward : 0) | (negated ? Mode.Negated : 0));
      return;
    }
    const place = (outer & Place.InLoop) | Place.Optional | (behind ? Place.Backward : 0);
    const register = this.registerCount;
    this.registerCount += 2;
    // Leaving drops the body's frames, so these are the ones that unmatch its groups on backtracking.
    this.clear(groups);
    out.emit(Op.EnterLook, register);
    const otherwise = negated ? this.fork(outlookBefore(body, ANYTHING), ANYTHING, place) : -1;
    const unpaidAtFork = out.unpaid;
    this.node(body, behind ? ANYTHING : ANYTHING | CERTAIN, place);
    out.emit(Op.LeaveLook, register);
    if (!negated) return;
    out.emit(Op.Fail);
    out.land(otherwise);
    out.unpaid = unpaidAtFork;
  }

  private repeat(node: NodeOf<Kind.Repeat>, after: Outlook, place: number): void {
    const { out } = this;
    const set = place & Place.Backward ? null : singleCharacterSet(node.body);
    if (set === null) {
      this.loop(node, node.min, node.max, after, place);
      return;
    }
    const { min, greedy } = node;
    const more = node.max === UNBOUNDED ? UNBOUNDED : node.max - min;
    const width = this.widthOf(set);
    if (min === 1) this.step(set, Mode.Plain);
    else if (min > 1) out.emit(Op.Exactly, out.tables.ofSet(set), width, min);
    if (more === 0) return;
    const overlaps = (outlookOf(set) & after) !== 0n;
    if (!greedy && overlaps) {
      this.loop(node, 0, more, after, place);
      return;
    }
    // Where nothing that the span consumes can follow it, there is only one place for it to stop, lazy or not.
    const retreats = overlaps && (after & CERTAIN) === 0n;
    const mode = width | (retreats ? Mode.Retreats : 0) | (node === this.leadingSpan ? Mode.Leading : 0);
    if (more === UNBOUNDED && hasFewOutsiders(set)) out.emit(Op.SpanUntil, out.tables.ofSet(set), mode);
    else if (more === UNBOUNDED && width === Mode.Wide) out.emit(Op.SpanWide, out.tables.ofSet(set), mode);
    else out.emit(Op.Span, out.tables.ofSet(set), mode, more);
    if (retreats) out.emitPushing(1 + FRAME_WORDS, Op.Retreat, out.tables.ofBranches(after, 0n), width);
  }

  /** https://tc39.es/ecma262/#sec-runtime-semantics-repeatmatcher-abstract-operation */
  private loop(node: NodeOf<Kind.Repeat>, min: number, max: number, after: Outlook, outer: number): void {
    const { out } = this;
    const { body, greedy } = node;
    const mayBeEmpty = body.minLength === 0;
    const repeats = max > 1;
    const place = outer | Place.Optional | (repeats ? Place.InLoop : 0);
    const isCounted = repeats && (min > 1 || max !== UNBOUNDED || (min === 1 && mayBeEmpty));
    const counter = isCounted ? this.registerCount++ : -1;
    const lastStart = mayBeEmpty ? this.registerCount++ : -1;
    const possiblyAfter = mayBeEmpty || min > 1 ? after & ANYTHING : after;
    const afterBody = repeats ? body.first | possiblyAfter : possiblyAfter;
    const beforeBody = outlookBefore(body, afterBody);
    const toBody: number[] = [];
    const toExit: number[] = [];

    if (isCounted) out.emitPushing(FRAME_WORDS, Op.Reset, counter);
    else if (min === 1) toBody.push(out.emit(Op.Jump, 0));
    const head = out.here;
    if (isCounted && min > 0) toBody.push(out.emit(Op.JumpIfBelow, counter, min, 0));
    if (isCounted && max !== UNBOUNDED) toExit.push(out.emit(Op.JumpUnlessBelow, counter, max, 0));
    if (greedy) {
      toExit.push(this.fork(beforeBody, after, place));
    } else {
      if (max === UNBOUNDED && (place & Place.Backward) === 0) this.skipHopelessStops(body, after);
      toBody.push(this.fork(after, beforeBody, place));
      toExit.push(out.emit(Op.Jump, 0));
    }
    const unpaidAtExit = out.unpaid;

    for (const jump of toBody) out.land(jump);
    if (mayBeEmpty) this.store(lastStart, true);
    if (repeats) this.clear(node.groups);
    this.node(body, afterBody, place);
    if (mayBeEmpty) {
      const stillRequired = min > 0 ? out.emit(Op.JumpIfBelow, counter, min, 0) : -1;
      out.emit(Op.Progress, lastStart);
      if (min > 0) out.land(stillRequired);
    }
    if (isCounted) out.emitPushing(FRAME_WORDS, Op.Increment, counter);
    if (repeats) out.emit(Op.Loop, head);
    for (const jump of toExit) out.land(jump);
    out.unpaid = repeats ? unpaidAtExit : Math.max(unpaidAtExit, out.unpaid);
    out.payIfDue();
  }

  /** A lazy loop over one character can run straight through those before which the rest cannot match. */
  private skipHopelessStops(body: Node, after: Outlook): void {
    const hopeless = singleCharacterSet(body) === null ? 0n : body.first & ALL_ASCII & ~after;
    if (hopeless !== 0n) this.out.emit(Op.Span, this.out.tables.ofSet(asciiSet(hopeless)), Mode.Plain, UNBOUNDED);
  }
}

function addProgramBytes(this: Program, account: { add(bytes: number): void }): void {
  account.add(this.bytes);
}

/** Throws a `PatternError` for a pattern that is malformed or too large. Watches the clock, and costs no fuel. */
export function compilePattern(source: string, flags: number, meter: Meter): Program {
  const pattern = parsePattern(source, flags, meter);
  const { root, groupCount, groupNames } = pattern;
  const unicode = (flags & Flag.EitherUnicode) !== 0;
  const compiler = sampled(new Compiler(pattern, unicode, meter));
  const { out } = compiler;
  compiler.node(root, ANYTHING | CERTAIN, Place.Required);
  out.emit(Op.Match);

  const anchored = isAnchored(root, Kind.InputStart);
  const literal = isLiteral(root);
  const prefix = findPrefix(root, unicode, anchored || (flags & Flag.Sticky) !== 0 || literal);
  const startTable = prefix.length === 0 ? -1 : out.tables.ofPrefix(prefix);
  const { sets } = out.tables;
  const setBytes = sets.reduce((sum, set) => sum + (set === null ? 0 : 8 * set.bounds.length + 200 * set.cost), 0);
  const words = findWords(root);
  const tableBytes = out.tables.bytes + 64 * (words?.size ?? 0);
  const bytes = 800 + 2 * source.length + 16 * out.here + tableBytes + setBytes + 64 * groupCount;
  meter.reserve(bytes);
  const { code, tables } = out.finish();
  return {
    code,
    tables,
    sets,
    stringTests: out.stringTests,
    groupCount,
    groupNames,
    registerCount: compiler.registerCount,
    stackWords: out.stackWords,
    unicode,
    minLength: root.minLength,
    anchored,
    reachFromEnd: isAnchored(root, Kind.InputEnd) ? root.maxLength : UNBOUNDED,
    landmark: findLandmark(root),
    isLiteral: literal,
    words,
    startTable,
    lastOffset: prefix.length - 1,
    bytes,
    // Translated code gains only once the host has optimized it, which takes hundreds of milliseconds for a large pattern.
    warmUp: Math.min(1_000_000 + 30_000 * out.here, UNBOUNDED),
    translated: null,
    trace: addProgramBytes,
  };
}
