// The host maps address space for each resizable buffer, and crashes once it has too many.
import type { Census } from "../../runtime/census.ts";
import type { Realm } from "../../runtime/realm.ts";

export const BALLAST_BYTES = 2 ** 17;
const MAX_RESIZABLE_BUFFERS = 4096;

interface Tally {
  /** Dead buffers included. */
  count: number;
  /** How many ballasts the censuses have reached since this was last reset. */
  reached: number;
}

function createTally(): Tally {
  return { count: 0, reached: 0 };
}

/** Goes with each resizable buffer. Its weight counts as memory, and makes the host's collector hurry after the dead. */
export class Ballast {
  private readonly weight = new ArrayBuffer(BALLAST_BYTES);
  private readonly tally: Tally;

  constructor(tally: Tally) {
    this.tally = tally;
  }

  trace(census: Census): void {
    census.visit(this.weight);
    this.tally.reached++;
  }
}

/** Counts one more resizable buffer, or throws if too many are alive, whatever the memory limit. May run a census. */
export function countResizable(realm: Realm): Tally {
  const tally = realm.state(createTally);
  if (tally.count >= MAX_RESIZABLE_BUFFERS) {
    tally.reached = 0;
    realm.meter.census();
    tally.count = tally.reached;
  }
  if (tally.count >= MAX_RESIZABLE_BUFFERS) {
    throw realm.rangeError(`Array buffer allocation failed: at most ${MAX_RESIZABLE_BUFFERS} may be resizable at once`);
  }
  tally.count++;
  return tally;
}
