import { Kind, type ModuleInfo } from "../binary/module.ts";
import type { Signature } from "../binary/types.ts";

/** The numeric instructions that the meter writes. */
export const enum Numeric {
  I32LessSigned = 0x48,
  I32AtLeastSigned = 0x4e,
  I32Sub = 0x6b,
  I32And = 0x71,
  I32Or = 0x72,
  I32ShiftLeft = 0x74,
  I32ShiftRight = 0x76,
  I64ShiftRight = 0x88,
  I32FromI64 = 0xa7,
  I32FromF64 = 0xaa,
  I64FromF64 = 0xb0,
  F64FromU32 = 0xb8,
  F64FromU64 = 0xba,
}

/** What metered code asks of the hook, which takes an amount, an index and one of these. To trap, it returns NaN. */
export const enum Request {
  Poll,
  GrowMemory,
  /** Gives back the amount, or -1, with which the growth fails. */
  ReserveTable,
  /** Gives the timeout of a wait, cut to the time that is left. */
  CapWait,
}

/** The names of the three globals that a metered module imports after its own. */
export const METER_IMPORTS = ["fuel", "depth", "hook"] as const;

/**
 * Where the meter's additions are. All but the imported globals go at the end of their index spaces, so only the
 * module's own globals move, and function names and indices in stack traces stay right.
 */
export class Layout {
  readonly fuelGlobal: number;
  readonly depthGlobal: number;
  readonly hookGlobal: number;
  readonly hookTable: number;
  readonly hookFunction: number;
  readonly pollFunction: number;
  readonly hookType: number;
  readonly pollType: number;
  /** The added types after those two. */
  readonly blockTypes: Signature[] = [];
  private readonly blockTypeIndices = new Map<string, number>();

  constructor(module: ModuleInfo) {
    this.fuelGlobal = module.importCounts[Kind.Global];
    this.depthGlobal = this.fuelGlobal + 1;
    this.hookGlobal = this.fuelGlobal + 2;
    this.hookTable = module.tables.length;
    this.hookFunction = module.functions.length;
    this.pollFunction = this.hookFunction + 1;
    this.hookType = module.types.length;
    this.pollType = this.hookType + 1;
  }

  blockType(signature: Signature): number {
    const key = `${signature.params}:${signature.results}`;
    const index = this.blockTypeIndices.get(key) ?? this.pollType + this.blockTypes.push(signature);
    this.blockTypeIndices.set(key, index);
    return index;
  }

  global(index: number): number {
    return index < this.fuelGlobal ? index : index + METER_IMPORTS.length;
  }
}

/** A metered module exports whatever JavaScript can reach, under these names. */
export function exportName(kind: Kind, index: number): string {
  return `${"ftmge"[kind]}${index}`;
}
