// Builds the tree from the events of regexpp's validator. Its own syntax tree is not used: events can be metered.

import { RegExpSyntaxError, RegExpValidator } from "@eslint-community/regexpp";
import type { Meter } from "../limits/meter.ts";
import { sampled } from "../process/samples.ts";
import { MAX_PATTERN_LENGTH } from "../syntax/source.ts";
import { CharSet, closeOverCase, complement, namedSet, packRange, propertySet, setOf } from "./char-set.ts";
import {
  type ClassSet,
  classDifference,
  classIntersection,
  classNode,
  classOf,
  classSize,
  classUnion,
  stringPropertyClass,
} from "./class-set.ts";
import { Flag } from "./flags.ts";
import { PatternError } from "./pattern-error.ts";
import {
  alternationNode,
  backreferenceNode,
  captureNode,
  type Groups,
  inputEndNode,
  inputStartNode,
  lookNode,
  NO_GROUPS,
  type Node,
  repeatNode,
  sequenceNode,
  setNode,
  unitNode,
  wordBoundaryNode,
} from "./tree.ts";
import { caseVariants } from "./unicode.ts";

export const MAX_NESTING = 400;
export const MAX_GROUPS = 32_767;
/** For each character of the pattern. */
const TREE_BYTES = 128;
/** A class of emoji sequences is short to write, and large as a tree. */
const MAX_STRING_PROPERTIES = 256;
const EVENT_TICKS = 64;
/** For each way of treating case. Nodes never change, so all patterns share these. */
const ASCII_NODES = new Array<Node | null>(3 * 128).fill(null);

export interface ParsedPattern {
  readonly root: Node;
  /** The whole match counts as group 0. */
  readonly groupCount: number;
  /** The groups that bear each name, in the order in which the names first appear. */
  readonly groupNames: ReadonlyMap<string, readonly number[]>;
  readonly hasBackreferences: boolean;
}

interface OpenGroup {
  readonly firstGroup: number;
  readonly outerFlags: number;
  readonly alternatives: Node[];
  terms: Node[];
}

/** A range from `packRange`, whose cases are still to be added, or a finished operand. */
type ClassItem = number | ClassSet;

interface Modifiers {
  ignoreCase: boolean;
  multiline: boolean;
  dotAll: boolean;
}

function modifierFlags({ ignoreCase, multiline, dotAll }: Modifiers): number {
  return (ignoreCase ? Flag.IgnoreCase : 0) | (multiline ? Flag.Multiline : 0) | (dotAll ? Flag.DotAll : 0);
}

class TreeBuilder implements RegExpValidator.Options {
  readonly ecmaVersion = 2025;
  readonly strict = false;
  readonly groupNames = new Map<string, number[]>();
  groupCount = 1;
  hasBackreferences = false;
  root = sequenceNode([]);

  private readonly meter: Meter;
  private readonly unicode: boolean;
  private flags: number;
  private readonly openGroups: OpenGroup[] = [];
  private readonly openClasses: ClassItem[][] = [];
  /** The characters so far of one string in `\q{…}`. */
  private openString: number[] | null = null;
  private groupsOfLastTerm = NO_GROUPS;
  private stringProperties = 0;

  constructor(flags: number, meter: Meter) {
    this.meter = meter;
    this.unicode = (flags & Flag.EitherUnicode) !== 0;
    this.flags = flags;
  }

  /** A pattern with named groups may be read twice, since `\k` means something else in it. */
  onPatternEnter(): void {
    this.groupNames.clear();
    this.groupCount = 1;
    this.openGroup();
  }

  onPatternLeave(): void {
    this.root = this.closeGroup().body;
  }

  onAlternativeLeave(): void {
    this.meter.tick(EVENT_TICKS);
    const group = this.openGroups[this.openGroups.length - 1];
    group.alternatives.push(sequenceNode(group.terms));
    group.terms = [];
  }

  onGroupEnter(): void {
    this.openGroup();
  }

  onGroupLeave(): void {
    const { body, groups } = this.closeGroup();
    this.addTerm(body, groups);
  }

  onAddModifiers(_start: number, _end: number, modifiers: Modifiers): void {
    this.flags |= modifierFlags(modifiers);
  }

  onRemoveModifiers(_start: number, _end: number, modifiers: Modifiers): void {
    this.flags &= ~modifierFlags(modifiers);
  }

  onCapturingGroupEnter(_start: number, name: string | null): void {
    if (this.groupCount > MAX_GROUPS) throw new PatternError(`It has more than ${MAX_GROUPS} capture groups`);
    this.openGroup();
    if (name !== null) {
      const namesakes = this.groupNames.get(name) ?? [];
      // The validator compares each group with all its namesakes.
      this.meter.tick(EVENT_TICKS * namesakes.length * this.openGroups.length);
      namesakes.push(this.groupCount);
      this.groupNames.set(name, namesakes);
    }
    this.groupCount++;
  }

  onCapturingGroupLeave(): void {
    const { body, groups } = this.closeGroup();
    this.addTerm(captureNode(groups.firstGroup, body), groups);
  }

  onLookaroundAssertionEnter(): void {
    this.openGroup();
  }

  onLookaroundAssertionLeave(_start: number, _end: number, kind: "lookahead" | "lookbehind", negate: boolean): void {
    const { body, groups } = this.closeGroup();
    this.addTerm(lookNode(body, kind === "lookbehind", negate, groups), groups);
  }

  onQuantifier(_start: number, _end: number, min: number, max: number, greedy: boolean): void {
    const body = this.openGroups[this.openGroups.length - 1].terms.pop() as Node;
    this.addTerm(repeatNode(body, min, max, greedy, this.groupsOfLastTerm));
  }

  onEdgeAssertion(_start: number, _end: number, kind: "start" | "end"): void {
    if (this.has(Flag.Multiline)) {
      this.addTerm(lookNode(setNode(namedSet("withinLine")), kind === "start", true, NO_GROUPS));
    } else {
      this.addTerm(kind === "start" ? inputStartNode() : inputEndNode());
    }
  }

  onWordBoundaryAssertion(_start: number, _end: number, _kind: "word", negate: boolean): void {
    this.addTerm(wordBoundaryNode(this.wordCharacters(), negate));
  }

  onBackreference(_start: number, _end: number, target: number | string): void {
    this.hasBackreferences = true;
    this.addTerm(backreferenceNode(target, this.has(Flag.IgnoreCase)));
  }

  onCharacter(_start: number, _end: number, codePoint: number): void {
    this.meter.tick(EVENT_TICKS);
    if (this.openString !== null) this.openString.push(codePoint);
    else if (this.openClasses.length > 0) this.items.push(packRange(codePoint, codePoint));
    else this.addTerm(this.characterNode(codePoint));
  }

  onAnyCharacterSet(): void {
    this.addTerm(setNode(namedSet(this.has(Flag.DotAll) ? "any" : "withinLine")));
  }

  onEscapeCharacterSet(_start: number, _end: number, kind: "digit" | "space" | "word", negate: boolean): void {
    const set = kind === "word" ? this.wordCharacters() : namedSet(kind);
    this.addClass(classOf(negate ? complement(set) : set));
  }

  onUnicodePropertyCharacterSet(
    _start: number,
    _end: number,
    _kind: "property",
    key: string,
    value: string | null,
    negate: boolean,
    strings: boolean,
  ): void {
    if (strings) {
      if (++this.stringProperties > MAX_STRING_PROPERTIES) throw new PatternError("It has too many emoji classes");
      const { characters, listed, test, cost } = stringPropertyClass(key, this.meter);
      this.addClass(classOf(this.withCases(characters), listed, test, cost));
      return;
    }
    const set = propertySet(value === null ? key : `${key}=${value}`, this.meter);
    // `v` adds the other cases before it negates, and `u` after.
    if (!negate) this.addClass(classOf(this.withCases(set)));
    else if (this.has(Flag.UnicodeSets)) this.addClass(classOf(complement(this.withCases(set))));
    else this.addClass(classOf(this.withCases(complement(set))));
  }

  onCharacterClassEnter(): void {
    this.checkNesting();
    this.openClasses.push([]);
  }

  onCharacterClassLeave(_start: number, _end: number, negate: boolean): void {
    const set = this.combine(this.openClasses.pop() as ClassItem[]);
    this.addClass(negate ? classOf(complement(set.characters)) : set);
  }

  onCharacterClassRange(_start: number, _end: number, min: number, max: number): void {
    // Both ends were reported as characters, and without `v` so was the hyphen.
    this.items.length -= this.has(Flag.UnicodeSets) ? 2 : 3;
    this.items.push(packRange(min, max));
  }

  onClassIntersection(): void {
    const [left, right] = this.items.splice(-2);
    this.addClass(classIntersection(this.combine([left]), this.combine([right])));
  }

  onClassSubtraction(): void {
    const [left, right] = this.items.splice(-2);
    this.addClass(classDifference(this.combine([left]), this.combine([right])));
  }

  onClassStringDisjunctionEnter(): void {
    this.openClasses.push([]);
  }

  onClassStringDisjunctionLeave(): void {
    this.addClass(this.combine(this.openClasses.pop() as ClassItem[]));
  }

  onStringAlternativeEnter(): void {
    this.openString = [];
  }

  onStringAlternativeLeave(): void {
    const codePoints = this.openString as number[];
    this.openString = null;
    if (codePoints.length === 1) {
      this.items.push(packRange(codePoints[0], codePoints[0]));
      return;
    }
    // One spelling for all cases, so that set operations see equal strings.
    const text = codePoints.map((codePoint) => String.fromCodePoint(this.variantsOf(codePoint)[0])).join("");
    this.addClass(classOf(namedSet("none"), new Set([text])));
  }

  private get items(): ClassItem[] {
    return this.openClasses[this.openClasses.length - 1];
  }

  private has(flag: Flag): boolean {
    return (this.flags & flag) !== 0;
  }

  private checkNesting(): void {
    if (this.openGroups.length + this.openClasses.length > MAX_NESTING) {
      throw new PatternError(`It nests more than ${MAX_NESTING} levels deep`);
    }
  }

  private openGroup(): void {
    this.checkNesting();
    this.openGroups.push({ firstGroup: this.groupCount, outerFlags: this.flags, alternatives: [], terms: [] });
  }

  private closeGroup(): { body: Node; groups: Groups } {
    const { firstGroup, outerFlags, alternatives } = this.openGroups.pop() as OpenGroup;
    this.flags = outerFlags;
    return { body: alternationNode(alternatives), groups: { firstGroup, endGroup: this.groupCount } };
  }

  private addTerm(term: Node, groups = NO_GROUPS): void {
    this.meter.tick(EVENT_TICKS);
    this.openGroups[this.openGroups.length - 1].terms.push(term);
    this.groupsOfLastTerm = groups;
  }

  private addClass(set: ClassSet): void {
    this.meter.tick(8 * EVENT_TICKS + classSize(set));
    if (this.openClasses.length > 0) this.items.push(set);
    else this.addTerm(classNode(set, (codePoint) => this.characterNode(codePoint), this.meter));
  }

  private combine(items: readonly ClassItem[]): ClassSet {
    const ranges = items.filter((item) => typeof item === "number");
    const parts = items.filter((item) => typeof item !== "number");
    if (ranges.length > 0 || parts.length === 0) parts.push(classOf(this.withCases(CharSet.ofRanges(ranges))));
    return classUnion(parts);
  }

  private withCases(set: CharSet): CharSet {
    return this.has(Flag.IgnoreCase) ? closeOverCase(set, this.unicode, this.meter) : set;
  }

  private wordCharacters(): CharSet {
    return this.unicode ? this.withCases(namedSet("word")) : namedSet("word");
  }

  private variantsOf(codePoint: number): readonly number[] {
    return this.has(Flag.IgnoreCase) ? caseVariants(codePoint, this.unicode) : [codePoint];
  }

  private characterNode(codePoint: number): Node {
    this.meter.tick(EVENT_TICKS);
    if (codePoint >= 128) return this.createCharacterNode(codePoint);
    const key = codePoint + (this.has(Flag.IgnoreCase) ? (this.unicode ? 256 : 128) : 0);
    ASCII_NODES[key] ??= this.createCharacterNode(codePoint);
    return ASCII_NODES[key];
  }

  private createCharacterNode(codePoint: number): Node {
    const variants = this.variantsOf(codePoint);
    // Where pairs count as one character, a surrogate must not match half of one.
    const isPlainUnit = !this.unicode || codePoint < 0xd800 || (codePoint > 0xdfff && codePoint <= 0xffff);
    return variants.length === 1 && isPlainUnit ? unitNode(codePoint) : setNode(setOf(variants));
  }
}

function validate(source: string, flags: number, builder?: TreeBuilder): void {
  const mode = { unicode: (flags & Flag.Unicode) !== 0, unicodeSets: (flags & Flag.UnicodeSets) !== 0 };
  try {
    sampled(new RegExpValidator(builder)).validatePattern(source, 0, source.length, mode);
  } catch (error) {
    if (!(error instanceof RegExpSyntaxError)) throw error;
    throw new PatternError(error.message.slice(error.message.lastIndexOf(": ") + 2));
  }
}

/** As `parsePattern`, but it builds nothing, and so finds nothing too large. */
export function checkSyntax(source: string, flags: number, meter: Meter): void {
  meter.tick(source.length * EVENT_TICKS);
  validate(source, flags);
}

/** Throws a `PatternError` for a pattern that is malformed or too large. */
export function parsePattern(source: string, flags: number, meter: Meter): ParsedPattern {
  if (source.length > MAX_PATTERN_LENGTH) throw new PatternError(`It is longer than ${MAX_PATTERN_LENGTH} characters`);
  meter.reserve(source.length * TREE_BYTES);
  const builder = new TreeBuilder(flags, meter);
  validate(source, flags, builder);
  return builder;
}
