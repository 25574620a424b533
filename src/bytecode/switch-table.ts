/** The host's hash of an integer is public, so a guest could choose cases that all collide in it. */
const SALT = (Math.random() * 2 ** 30) | 0;

type Case = number | string;

/** Salting it again gives the value back. */
function salted<Held>(value: Held): Held {
  return typeof value === "number" && (value | 0) === value ? ((value ^ SALT) as Held) : value;
}

/** From int32s and short strings to bytecode offsets. */
export class SwitchTable {
  private readonly targets = new Map<unknown, number>();

  get size(): number {
    return this.targets.size;
  }

  get(value: unknown): number | undefined {
    return this.targets.get(salted(value));
  }

  /** Of equal cases, the first counts. */
  add(key: Case, target: number): void {
    if (this.get(key) === undefined) this.targets.set(salted(key), target);
  }

  distinctTargets(): number[] {
    return [...new Set(this.targets.values())];
  }

  /** In the order of the source. */
  entries(): [key: Case, target: number][] {
    return Array.from(this.targets, ([key, target]) => [salted(key as Case), target]);
  }
}
