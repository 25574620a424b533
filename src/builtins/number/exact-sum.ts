const FRACTION_BITS = 52n;
const HIDDEN_BIT = 1n << FRACTION_BITS;
/** The smallest double is two to the minus this. */
const UNIT_EXPONENT = 1074;
/** How many leading bits of a large total are kept for rounding. */
const KEPT_BITS = 960;

/** Adds doubles with no rounding until the end. Every finite double is a whole number of the smallest one. */
export class ExactSum {
  private units = 0n;
  /** The sum of the terms that are not finite. */
  private unbounded = 0;
  private isNegativeZero = true;
  private readonly bytes = new DataView(new ArrayBuffer(8));

  add(term: number): void {
    this.isNegativeZero &&= Object.is(term, -0);
    if (!Number.isFinite(term)) {
      this.unbounded += term;
      return;
    }
    this.bytes.setFloat64(0, Math.abs(term));
    const bits = this.bytes.getBigUint64(0);
    const exponent = bits >> FRACTION_BITS;
    const units = exponent === 0n ? bits : ((bits & (HIDDEN_BIT - 1n)) | HIDDEN_BIT) << (exponent - 1n);
    this.units += term < 0 ? -units : units;
  }

  /** The nearest double, ties to even. */
  total(): number {
    if (this.unbounded !== 0) return this.unbounded;
    if (this.isNegativeZero) return -0;
    const magnitude = this.units < 0n ? -this.units : this.units;
    const dropped = Math.max(0, 4 * magnitude.toString(16).length - KEPT_BITS);
    const kept = magnitude >> BigInt(dropped);
    // One low bit stands for all that were dropped, so that a tie is seen only where there is one.
    const rounded = Number(kept << BigInt(dropped) === magnitude ? kept : kept | 1n);
    const total = rounded * powerOfTwo(dropped - UNIT_EXPONENT);
    return this.units < 0n ? -total : total;
  }
}

/** Exact, which the host's `**` need not be. */
function powerOfTwo(exponent: number): number {
  if (exponent >= 0) return Number(1n << BigInt(exponent));
  const half = -exponent >> 1;
  return 1 / powerOfTwo(half) / powerOfTwo(-exponent - half);
}
