import { abbreviate } from "../../runtime/describe.ts";
import { crossingError, HostThrow } from "../errors.ts";

/** Objects inside one another. Hosts overflow their own stacks on less, in `JSON.stringify` and `structuredClone`. */
export const MAX_CROSSING_DEPTH = 10_000;
/** Fuel for each object that crosses, and for each value in it. */
export const OBJECT_FUEL = 16;
export const VALUE_FUEL = 4;
const LINEAR_SEARCH_LIMIT = 8;
const MAX_PATH_STEPS = 12;

export type PathKey = string | number;

/** An object and its copy, which is made empty at first sight and filled later. */
export class Pair<Source, Copy> {
  readonly source: Source;
  readonly copy: Copy;
  readonly parent: Pair<Source, Copy> | null;
  readonly key: PathKey;
  readonly depth: number;
  /** False for a copy that was complete when it was made. */
  readonly needsFilling: boolean;
  next: Pair<Source, Copy> | null = null;

  constructor(source: Source, copy: Copy, parent: Pair<Source, Copy> | null, key: PathKey, needsFilling: boolean) {
    this.source = source;
    this.copy = copy;
    this.parent = parent;
    this.key = key;
    this.depth = parent === null ? 1 : parent.depth + 1;
    this.needsFilling = needsFilling;
  }
}

export function withArticle(className: string): string {
  return `${/^[AEIO]/.test(className) ? "an" : "a"} ${className}`;
}

function formatStep(key: PathKey): string {
  if (typeof key === "number") return `[${key}]`;
  return /^[A-Za-z_$][\w$]*$/.test(key) ? `.${abbreviate(key)}` : `[${JSON.stringify(abbreviate(key))}]`;
}

/** One value's way over the boundary, in either direction. It walks a list, not the host's stack. */
export abstract class Crossing<Source, Copy> {
  /** The number of pairs. */
  size = 0;
  protected first: Pair<Source, Copy> | null = null;
  /** The pair that is being filled. */
  protected current: Pair<Source, Copy> | null = null;
  private last: Pair<Source, Copy> | null = null;
  private index: Map<Source, Copy> | null = null;

  protected abstract fill(source: Source, copy: Copy): void;
  /** Where the value is going: "the guest" or "the host". */
  protected abstract get destination(): string;

  protected find(source: Source): Copy | undefined {
    if (this.index !== null) return this.index.get(source);
    for (let pair = this.first; pair !== null; pair = pair.next) if (pair.source === source) return pair.copy;
    return undefined;
  }

  protected add<Made extends Copy>(source: Source, copy: Made, key: PathKey, needsFilling: boolean): Made {
    const pair = new Pair<Source, Copy>(source, copy, this.current, key, needsFilling);
    if (pair.depth > MAX_CROSSING_DEPTH) throw this.refusal(key, `nested more than ${MAX_CROSSING_DEPTH} deep`);
    if (this.last === null) this.first = pair;
    else this.last.next = pair;
    this.last = pair;
    this.index?.set(source, copy);
    if (++this.size === LINEAR_SEARCH_LIMIT) {
      this.index = new Map();
      for (let each = this.first; each !== null; each = each.next) this.index.set(each.source, each.copy);
    }
    return copy;
  }

  protected fillAll(): void {
    for (let pair = this.first; pair !== null; pair = pair.next) {
      this.current = pair;
      if (pair.needsFilling) this.fill(pair.source, pair.copy);
    }
  }

  /** `key` is within the current pair. At the top it names the whole value or, as a number, an argument. */
  protected refusal(key: PathKey, what: string): HostThrow {
    const keys = [key];
    for (let pair = this.current; pair !== null; pair = pair.parent) keys.push(pair.key);
    const root = keys.pop() as PathKey;
    const steps = keys.slice(-MAX_PATH_STEPS).reverse().map(formatStep);
    const start = typeof root === "number" ? `arguments[${root}]` : root;
    const path = `${start}${steps.join("")}${keys.length > MAX_PATH_STEPS ? "…" : ""}`;
    return new HostThrow(crossingError(`${path} is ${what}, which cannot cross to ${this.destination}`));
  }
}
