import { type Access, NO_ACCESS } from "./access.ts";
import type { Census } from "./census.ts";
import { listOf } from "./host-lists.ts";
import { allocateSpecial, NO_VALUES } from "./layouts.ts";
import type { Shape } from "./shape.ts";
import { familiesOf, isSameInFamily } from "./shape-families.ts";
import { type Closure, isClosure, isNullish, type JSFunction, type NamedKey, type Value } from "./values.ts";

export const SITE_BYTES = 120;
/** A site that sees more shapes or targets than this is megamorphic. */
export const MAX_POLYMORPHISM = 6;

/** What a site has seen beyond its shapes and targets. */
export const enum Seen {
  Nothing = 0,
  /** Too many shapes or targets, or something that the compiler has no fast path for. */
  Generic = 1,
  ShortString = 2,
  /** A keyed access with an array index. */
  IndexKey = 4,
  /** A keyed access with a name: see computed-names.ts. */
  NamedKey = 8,
  /** A read of a hole or past the end, or a write that filled a hole or grew the array. */
  OutOfBounds = 16,
  /** Several closures of one function: the compiler may rely on the code, but not on the closure. */
  ManyClosures = 32,
  /** An iteration that went through the iterator protocol. */
  Iterator = 64,
  LongString = 128,
  /** `undefined`, `null` or a boolean, stored in a typed array or spread in an object literal. */
  OddballValue = 256,
  /** A store that left holes before it. */
  Gap = 512,
  /** An array that cannot be unboxed, where others are. */
  Mixed = 1024,
  /** Its shapes stand for their descendants too. */
  Families = 2048,
  /** A named access that took more than a cached read or write of data. */
  Irregular = 4096,
  /** A keyed access with too many names to tell apart. */
  ManyNames = 8192,
  /** A read by name from a number. */
  Number = 16384,
  /** An iterator that gives the pairs of `entries`. */
  Pairs = 32768,
  /** Shapes that a census has since found dead. */
  DeadShapes = 65536,
  /** A spread of arrays that differ in length. */
  ManyLengths = 131072,
  /** A function that had yet to make its properties. The site has the shape that it then got. */
  Unfinished = 262144,
}

/** A closure with no scope, which stands for any of its function's. It is never called. */
function standInFor({ data }: Closure): Closure {
  return allocateSpecial(data.closureShape as Shape, NO_VALUES, data);
}

/** The inline cache and the feedback of one instruction, in one sandbox. */
export class Site {
  /** From the bytecode: a property's name, or source text for an error message. */
  readonly name: string;
  /** The last access, for a named site. */
  access: Access = NO_ACCESS;
  /** The last shape, for a keyed site; the one to allocate, for a literal. */
  shape: Shape | null = null;
  /** The last callee, unless they come and go. */
  target: JSFunction | null = null;
  seen: Seen = Seen.Nothing;
  shapes: Shape[] | null = null;
  /** One for each distinct function. */
  targets: JSFunction[] | null = null;
  key: NamedKey | null = null;
  /** Spreads names over the access cache. */
  hash = 0;
  /** Some of the runs of a call or a `new`: see `callCount`. For a keyed site, how many arrays it has unboxed. */
  calls = 0;
  /** What only one kind of instruction needs, such as an array literal's origin. */
  extra: unknown = null;

  constructor(name: string) {
    this.name = name;
  }

  countCall(): void {
    this.calls = (this.calls + 1) & 0xfffffff;
  }

  recordShape(shape: Shape): void {
    this.shape = shape;
    if (this.seen & Seen.Generic) return;
    if (this.shapes === null) this.shapes = listOf(shape);
    else if (this.shapes.includes(shape)) return;
    else if (this.shapes.length < MAX_POLYMORPHISM) this.shapes.push(shape);
    else this.seen |= Seen.Generic;
  }

  /** As `recordShape`, for an access by the site's own name. Before it gives up, it tries to cover the shapes by families. */
  recordNamedShape(shape: Shape, isStore: boolean): void {
    const { shapes, seen, name } = this;
    if (shapes === null || seen & Seen.Generic) {
      this.recordShape(shape);
      return;
    }
    for (let index = 0; index < shapes.length; index++) {
      const known = shapes[index];
      if (known === shape || (seen & Seen.Families && isSameInFamily(known, shape, name, isStore))) return;
      if (known.list === shape.list && known.count !== shape.count) shape.list.isGrowing = true;
    }
    shapes.push(shape);
    if (shapes.length <= MAX_POLYMORPHISM) return;
    this.shapes = familiesOf(shapes, name, isStore);
    this.seen |= this.shapes.length < MAX_POLYMORPHISM ? Seen.Families : Seen.Generic;
  }

  /** For a value of another type than the instruction usually gets. */
  recordUnusualValue(value: Value): void {
    this.seen |= typeof value === "boolean" || isNullish(value) ? Seen.OddballValue : Seen.Generic;
  }

  /** Where closures come and go it keeps none, since the host could not free a scope that is held here until a census. */
  recordTarget(target: JSFunction): void {
    if (!(this.seen & Seen.Generic)) this.listTarget(target);
    this.target = this.seen & (Seen.Generic | Seen.ManyClosures) ? null : target;
  }

  /** Feedback must not keep garbage alive, so it holds weakly a callee with its scope, a dictionary, and a prototype. */
  trace(census: Census): void {
    census.add(SITE_BYTES);
    census.visit(this.key);
    census.visit(this.extra);
    const { access } = this;
    let unsure = countUnsure(census, this.shape) + countUnsure(census, access.shape) + countUnsure(census, access.next);
    if (this.shapes !== null) for (const shape of this.shapes) unsure += countUnsure(census, shape);
    if (unsure > 0) census.afterward(() => this.forgetDeadShapes(census));
    if (this.targets !== null || this.target !== null) census.afterward(() => this.forgetDeadTargets(census));
  }

  private listTarget(target: JSFunction): void {
    const { targets } = this;
    if (targets === null) {
      this.targets = listOf(target);
      return;
    }
    for (let index = 0; index < targets.length; index++) {
      const known = targets[index];
      if (known.data !== target.data) continue;
      if (known === target) return;
      this.seen |= Seen.ManyClosures;
      if (isClosure(known) && known.elements !== NO_VALUES) targets[index] = standInFor(known);
      return;
    }
    if (targets.length < MAX_POLYMORPHISM) targets.push(target);
    else this.seen |= Seen.Generic;
  }

  private forgetDeadTargets(census: Census): void {
    this.target = null;
    const kept = listOf<JSFunction>();
    for (const target of this.targets ?? []) {
      if (census.isLive(target)) {
        kept.push(target);
        continue;
      }
      this.seen |= Seen.ManyClosures;
      if (isClosure(target) && census.isLive(target.data)) kept.push(standInFor(target));
    }
    this.targets = kept;
  }

  private forgetDeadShapes(census: Census): void {
    if (!census.isLive(this.shape)) this.shape = null;
    if (!census.isLive(this.access.shape) || !census.isLive(this.access.next)) this.access = NO_ACCESS;
    if (this.shapes?.some((shape) => !census.isLive(shape))) this.seen |= Seen.DeadShapes;
    this.shapes = this.shapes?.filter((shape) => census.isLive(shape)) ?? null;
  }
}

/** Tells the census of a shape that a site has seen. Gives 1 if the site may yet lose it. */
function countUnsure(census: Census, shape: Shape | null): number {
  return shape !== null && (shape.dictionary !== null || !census.seenShape(shape)) ? 1 : 0;
}
