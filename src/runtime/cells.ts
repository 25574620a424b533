// Every cell has one of four host classes, because a host access site that sees a fifth becomes several times slower.
//
// They are not literals. The host judges a literal by its first few hundred objects: if those are still alive, it makes all
// later ones in its old space. Where they die with a job, they then keep that job's young objects alive too. The same goes
// for the lists and records that cells hold.
import type { Shape } from "./shape.ts";
import type { Value } from "./values.ts";

export class SpecialCell {
  [field: string]: unknown;

  constructor(shape: Shape, spill: Value[], elements: unknown, data: unknown) {
    this.shape = shape;
    this.spill = spill;
    this.elements = elements;
    this.data = data;
  }
}

// biome-ignore format: rows of slots read better than a column
export class SmallCell {
  [field: string]: unknown;

  constructor(
    shape: Shape, spill: Value[],
    s0?: Value, s1?: Value, s2?: Value,
  ) {
    this.shape = shape; this.spill = spill;
    this.s0 = s0; this.s1 = s1; this.s2 = s2;
  }
}

// biome-ignore format: as above
export class MediumCell {
  [field: string]: unknown;

  constructor(
    shape: Shape, spill: Value[],
    s0?: Value, s1?: Value, s2?: Value, s3?: Value,
    s4?: Value, s5?: Value, s6?: Value, s7?: Value,
  ) {
    this.shape = shape; this.spill = spill;
    this.s0 = s0; this.s1 = s1; this.s2 = s2; this.s3 = s3;
    this.s4 = s4; this.s5 = s5; this.s6 = s6; this.s7 = s7;
  }
}

// biome-ignore format: as above
export class LargeCell {
  [field: string]: unknown;

  constructor(
    shape: Shape, spill: Value[],
    s0?: Value, s1?: Value, s2?: Value, s3?: Value, s4?: Value,
    s5?: Value, s6?: Value, s7?: Value, s8?: Value, s9?: Value,
    s10?: Value, s11?: Value, s12?: Value, s13?: Value, s14?: Value,
    s15?: Value, s16?: Value, s17?: Value, s18?: Value, s19?: Value,
  ) {
    this.shape = shape; this.spill = spill;
    this.s0 = s0; this.s1 = s1; this.s2 = s2; this.s3 = s3; this.s4 = s4;
    this.s5 = s5; this.s6 = s6; this.s7 = s7; this.s8 = s8; this.s9 = s9;
    this.s10 = s10; this.s11 = s11; this.s12 = s12; this.s13 = s13; this.s14 = s14;
    this.s15 = s15; this.s16 = s16; this.s17 = s17; this.s18 = s18; this.s19 = s19;
  }
}
