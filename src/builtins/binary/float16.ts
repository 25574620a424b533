// IEEE 754 binary16, which hosts may lack.
const SIGN = 0x8000;
const INFINITY = 0x7c00;
const QUIET_NAN = 0x7e00;
const FRACTION_BITS = 10;
const LEAST_STEP = 2 ** -24;
/** Halfway between the greatest finite value and the next power of two. */
const OVERFLOW = 65520;

export function fromFloat16Bits(bits: number): number {
  const exponent = (bits & INFINITY) >> FRACTION_BITS;
  const fraction = bits & 0x3ff;
  let magnitude: number;
  if (exponent === 0x1f) magnitude = fraction === 0 ? Infinity : NaN;
  else if (exponent === 0) magnitude = fraction * LEAST_STEP;
  else magnitude = (fraction + 0x400) * (1 << (exponent - 1)) * LEAST_STEP;
  return bits & SIGN ? -magnitude : magnitude;
}

/** Rounds once, to the nearest, and ties to even. */
export function toFloat16Bits(value: number): number {
  if (value !== value) return QUIET_NAN;
  const sign = value < 0 || Object.is(value, -0) ? SIGN : 0;
  const magnitude = Math.abs(value);
  if (magnitude >= OVERFLOW) return sign | INFINITY;
  // Each doubling of the magnitude past the first normal binade doubles the step.
  const doublings = 32 - Math.clz32(magnitude * 2 ** 13);
  const steps = magnitude / (LEAST_STEP * (1 << doublings));
  // Adding 2 ** 52 makes the host round to a whole number. A carry out of the fraction raises the exponent.
  return sign | ((doublings << FRACTION_BITS) + (steps + 2 ** 52 - 2 ** 52));
}
