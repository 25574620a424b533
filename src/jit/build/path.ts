import { Environment } from "../../ir/environment.ts";
import type { Node } from "../../ir/graph.ts";
import { OPS } from "../../ir/ops.ts";
import type { Meter } from "../../limits/meter.ts";
import { listOf, mapToList } from "../../runtime/host-lists.ts";
import type { Shape } from "../../runtime/shape.ts";

interface KnownShape {
  readonly object: Node;
  readonly shape: Shape;
}

export interface KnownFamily {
  /** The check's result. */
  readonly checked: Node;
  readonly head: Shape;
  /** It holds across calls and into loops, and whoever uses it must watch that: see `isLastingFamily`. */
  readonly isLasting: boolean;
}

const MAX_KNOWN_SHAPES = 8;
const MAX_KNOWN_FAMILIES = 16;

function isLasting(family: KnownFamily): boolean {
  return family.isLasting;
}

/** An environment, and what the JavaScript front end knows on the way to it. */
export class Path {
  env: Environment;
  /** Used, and not yet taken from the meter. */
  pendingFuel = 0;
  /** A call has run since the code last knew itself to be valid. */
  mayBeInvalid = false;
  /** A frame state since which nothing visible has happened. Any guard can resume there, so guards share it. */
  checkpoint: Node | null = null;
  /** Lets an inlined function specialize on its caller's objects, where its own feedback has seen too many. */
  knownShapes: readonly KnownShape[] = listOf();
  /** Sites name different heads for one object, so no later pass could merge their checks. */
  knownFamilies: readonly KnownFamily[] = listOf();

  constructor(env: Environment) {
    this.env = env;
  }

  with(env: Environment): Path {
    const path = new Path(env);
    path.pendingFuel = this.pendingFuel;
    path.mayBeInvalid = this.mayBeInvalid;
    path.checkpoint = this.checkpoint;
    path.knownShapes = this.knownShapes;
    path.knownFamilies = this.knownFamilies;
    return path;
  }

  shapeOf(object: Node): Shape | null {
    const { root } = object;
    return this.knownShapes.find((known) => known.object === root)?.shape ?? null;
  }

  learnShape(object: Node, shape: Shape): void {
    const { root } = object;
    this.knownShapes = [
      ...this.knownShapes.filter((known) => known.object !== root).slice(-MAX_KNOWN_SHAPES),
      { object: root, shape },
    ];
  }

  familyOf({ root }: Node): KnownFamily | undefined {
    return this.knownFamilies.findLast(({ checked }) => checked.root === root);
  }

  learnFamily(family: KnownFamily): void {
    const families = this.knownFamilies.slice(-MAX_KNOWN_FAMILIES);
    families.push(family);
    this.knownFamilies = families;
  }

  forgetShapes(): void {
    if (this.knownShapes.length > 0) this.knownShapes = listOf();
    if (!this.knownFamilies.every(isLasting)) this.knownFamilies = this.knownFamilies.filter(isLasting);
  }

  /** The path at the start of any turn of a loop that this one enters. */
  intoLoop(env: Environment): Path {
    const path = new Path(env);
    path.knownFamilies = this.knownFamilies;
    path.forgetShapes();
    return path;
  }

  /** Charges what is pending, but for `kept`. */
  flushFuel(meter: Meter, kept = 0): void {
    if (this.pendingFuel === kept) return;
    this.env.add(OPS.Charge, [this.env.graph.constant(this.pendingFuel - kept)], meter);
    this.pendingFuel = kept;
    this.checkpoint = null;
  }

  static merge(paths: readonly Path[], meter: Meter, isLive?: (register: number) => boolean): Path {
    const first = paths[0];
    if (paths.length === 1) return first;
    const leastFuel = paths.reduce((least, path) => Math.min(least, path.pendingFuel), Infinity);
    for (const path of paths) path.flushFuel(meter, leastFuel);
    const merged = first.with(
      Environment.merge(
        mapToList(paths, (path) => path.env),
        isLive,
      ),
    );
    merged.mayBeInvalid = paths.some((path) => path.mayBeInvalid);
    if (paths.some((path) => path.checkpoint !== first.checkpoint)) merged.checkpoint = null;
    merged.knownShapes = first.knownShapes.filter((known) => paths.every((path) => path.knownShapes.includes(known)));
    if (first.knownFamilies.length > 0)
      merged.knownFamilies = first.knownFamilies.filter((known) =>
        paths.every((path) => path.knownFamilies.includes(known)),
      );
    return merged;
  }
}

/** One way in which an instruction can end. */
export interface Outcome {
  readonly path: Path;
  readonly value: Node;
}
