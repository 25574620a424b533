// Where a compiled frame is. Its code marks that before anything that may look at the stack. A mark is a number in a
// typed array, since storing an object would take the host's write barrier at every call.
import type { FunctionCode } from "../bytecode/function-code.ts";
import type { Census } from "./census.ts";
import type { Executable } from "./executable.ts";
import type { Dependent } from "./watchpoint.ts";

/** The bits of a mark above these are free for `CallStack.countAges`. */
export const POINT_BITS = 22;

export class Position {
  readonly code: FunctionCode;
  readonly pc: number;

  constructor(code: FunctionCode, pc: number) {
    this.code = code;
    this.pc = pc;
  }
}

export interface PointOwner extends Dependent {
  readonly executable: Executable;
}

export class CallPoint {
  /** What its code stores. */
  readonly id: number;
  /** The slots that the frame takes: at least one for each guest frame in it. */
  size: number;
  /** Innermost first. */
  readonly positions: readonly Position[];
  /** The offsets, within the frame, of the slots that hold live values here. */
  readonly roots: readonly number[];
  readonly owner: PointOwner | null;

  constructor(
    id: number,
    size: number,
    positions: readonly Position[],
    roots: readonly number[],
    owner: PointOwner | null,
  ) {
    this.id = id;
    this.size = size;
    this.positions = positions;
    this.roots = roots;
    this.owner = owner;
  }
}

/** What one run of the interpreter's loop takes of the host's stack. */
export const INTERPRETER_SLOTS = 12;
export const INTERPRETER_POINT = new CallPoint(0, INTERPRETER_SLOTS, [], [], null);

/** The points of one sandbox's code, by id. */
export class PointTable {
  private readonly points: (CallPoint | null)[] = [INTERPRETER_POINT];
  private readonly freeIds: number[] = [];

  /** Whether some ids no longer fit in a mark. Code with one of those must not run. */
  get isOverfull(): boolean {
    return this.points.length > 2 ** POINT_BITS;
  }

  /** Its size is set once the whole frame is known. */
  create(positions: readonly Position[], roots: readonly number[], owner: PointOwner): CallPoint {
    const point = new CallPoint(this.freeIds.pop() ?? this.points.length, 0, positions, roots, owner);
    this.points[point.id] = point;
    return point;
  }

  at(mark: number): CallPoint | null {
    return this.points[mark & (2 ** POINT_BITS - 1)];
  }

  /** Frees the points of code that is not running and can no longer be entered. */
  sweep(census: Census): void {
    const { points } = this;
    for (let id = 1; id < points.length; id++) {
      const owner = points[id]?.owner;
      if (!owner || census.isLive(owner) || (owner.isValid && census.isKept(owner))) continue;
      points[id] = null;
      this.freeIds.push(id);
    }
  }
}
