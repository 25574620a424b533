// The numeric operations that are too long to emit in line. An f32 is a host number; its NaN keeps the payload in the
// top bits of a double's, where the host's own conversion would also set the quiet bit.
import { TRAPS, trap } from "../errors.ts";

const TWO_32 = 2 ** 32;
const TWO_53_HIGH = 1 << 21;
const SIGN = 1 << 31;

type Unary = (value: number) => number;
type Binary = (left: number, right: number) => number;
type WideBinary = (leftLow: number, leftHigh: number, rightLow: number, rightHigh: number) => number;

/** A function that gives an i64 returns its low word, and leaves the high one in `registers[1]`. */
export interface Numerics {
  readonly f32FromBits: Unary;
  readonly f32Bits: Unary;
  readonly f64FromBits: Binary;
  readonly f64Low: Unary;
  readonly f64High: Unary;
  readonly negate: Unary;
  readonly absolute: Unary;
  readonly copySign: Binary;
  readonly truncateWide: (value: number, signed: number, saturating: number) => number;
  readonly divideWideSigned: WideBinary;
  readonly divideWideUnsigned: WideBinary;
  readonly remainderWideSigned: WideBinary;
  readonly remainderWideUnsigned: WideBinary;
}

export function createNumerics(registers: Int32Array): Numerics {
  const scratch = new DataView(new ArrayBuffer(8));

  function f64FromBits(low: number, high: number): number {
    scratch.setInt32(0, low, true);
    scratch.setInt32(4, high, true);
    return scratch.getFloat64(0, true);
  }

  function f64Low(value: number): number {
    scratch.setFloat64(0, value, true);
    return scratch.getInt32(0, true);
  }

  function f64High(value: number): number {
    scratch.setFloat64(0, value, true);
    return scratch.getInt32(4, true);
  }

  function f32FromBits(bits: number): number {
    if ((bits & ~SIGN) > 0x7f80_0000) return f64FromBits(bits << 29, (bits >> 3) | 0x7ff0_0000);
    scratch.setInt32(0, bits, true);
    return scratch.getFloat32(0, true);
  }

  function f32Bits(value: number): number {
    if (value !== value) {
      const high = f64High(value);
      return (high & SIGN) | ((high << 3) & ~SIGN) | (f64Low(value) >>> 29);
    }
    scratch.setFloat32(0, value, true);
    return scratch.getInt32(0, true);
  }

  function copySign(value: number, sign: number): number {
    return f64FromBits(f64Low(value), (f64High(value) & ~SIGN) | (f64High(sign) & SIGN));
  }

  /** For a whole number of at most 64 bits. */
  function wide(value: number): number {
    registers[1] = Math.floor(value / TWO_32);
    return value | 0;
  }

  function wideFromBigInt(value: bigint): number {
    registers[1] = Number(BigInt.asIntN(32, value >> 32n));
    return Number(BigInt.asIntN(32, value)) | 0;
  }

  function truncateWide(value: number, signed: number, saturating: number): number {
    const whole = Math.trunc(value);
    const [least, bound] = signed ? [-(2 ** 63), 2 ** 63] : [0, 2 ** 64];
    if (whole >= least && whole < bound) return wide(whole);
    if (!saturating) trap(TRAPS.badConversion);
    if (!(whole >= bound)) return wide(whole < least ? least : 0);
    registers[1] = signed ? ~SIGN : -1;
    return -1;
  }

  /** Doubles are exact, and far faster than BigInts, while both operands have at most 53 bits. */
  function division(signed: boolean, wantsRemainder: boolean): WideBinary {
    const least = signed ? -TWO_53_HIGH + 1 : 0;
    const toBigInt = (low: number, high: number): bigint =>
      (BigInt(signed ? high : high >>> 0) << 32n) | BigInt(low >>> 0);
    return (leftLow, leftHigh, rightLow, rightHigh) => {
      if ((rightLow | rightHigh) === 0) trap(TRAPS.divideByZero);
      if (leftHigh >= least && leftHigh < TWO_53_HIGH && rightHigh >= least && rightHigh < TWO_53_HIGH) {
        const left = leftHigh * TWO_32 + (leftLow >>> 0);
        const right = rightHigh * TWO_32 + (rightLow >>> 0);
        const quotient = Math.trunc(left / right);
        return wide(wantsRemainder ? left - quotient * right : quotient);
      }
      const left = toBigInt(leftLow, leftHigh);
      const right = toBigInt(rightLow, rightHigh);
      if (wantsRemainder) return wideFromBigInt(left % right);
      if (right === -1n && leftHigh === SIGN && leftLow === 0) trap(TRAPS.divideOverflow);
      return wideFromBigInt(left / right);
    };
  }

  return {
    f32FromBits,
    f32Bits,
    f64FromBits,
    f64Low,
    f64High,
    copySign,
    truncateWide,
    negate: (value) => (value === value ? -value : f64FromBits(f64Low(value), f64High(value) ^ SIGN)),
    absolute: (value) => (value === value ? Math.abs(value) : copySign(value, 0)),
    divideWideSigned: division(true, false),
    divideWideUnsigned: division(false, false),
    remainderWideSigned: division(true, true),
    remainderWideUnsigned: division(false, true),
  };
}

export function countTrailingZeros(value: number): number {
  return value === 0 ? 32 : 31 - Math.clz32(value & -value);
}

export function countOnes(value: number): number {
  const pairs = (value - ((value >>> 1) & 0x5555_5555)) | 0;
  const nibbles = (pairs & 0x3333_3333) + ((pairs >>> 2) & 0x3333_3333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f_0f0f, 0x0101_0101) >>> 24;
}

export function divideSigned(left: number, right: number): number {
  if (right === 0) trap(TRAPS.divideByZero);
  if (right === -1 && left === SIGN) trap(TRAPS.divideOverflow);
  return (left / right) | 0;
}

export function divideUnsigned(left: number, right: number): number {
  return right === 0 ? trap(TRAPS.divideByZero) : ((left >>> 0) / (right >>> 0)) | 0;
}

export function remainderSigned(left: number, right: number): number {
  return right === 0 ? trap(TRAPS.divideByZero) : (left % right) | 0;
}

export function remainderUnsigned(left: number, right: number): number {
  return right === 0 ? trap(TRAPS.divideByZero) : ((left >>> 0) % (right >>> 0)) | 0;
}

export function truncateSigned(value: number): number {
  return value > SIGN - 1 && value < -SIGN ? value | 0 : trap(TRAPS.badConversion);
}

export function truncateUnsigned(value: number): number {
  return value > -1 && value < TWO_32 ? value | 0 : trap(TRAPS.badConversion);
}

export function saturateSigned(value: number): number {
  return Math.max(SIGN, Math.min(~SIGN, value)) | 0;
}

export function saturateUnsigned(value: number): number {
  return Math.max(0, Math.min(TWO_32 - 1, value)) | 0;
}

/** Rounds once. Past 53 bits, the bits that a double would drop are folded into one that still breaks ties. */
export function wideToF32(low: number, high: number, signed: number): number {
  const top = signed ? high : high >>> 0;
  const sticky = Math.abs(top) < TWO_53_HIGH / 2 || (low & 0xfff) === 0 ? low : (low & ~0xfff) | 0x800;
  return Math.fround(top * TWO_32 + (sticky >>> 0));
}

/** The host may hand a signalling NaN straight back where the standard wants a quiet one. */
export function quiet(value: number): number {
  return value === value ? value : Number.NaN;
}

export function ceiling(value: number): number {
  return quiet(Math.ceil(value));
}

export function floor(value: number): number {
  return quiet(Math.floor(value));
}

export function truncate(value: number): number {
  return quiet(Math.trunc(value));
}

export function nearest(value: number): number {
  const rounded = Math.round(value);
  return quiet(rounded - value === 0.5 && rounded % 2 !== 0 ? rounded - 1 : rounded);
}

export function minimum(left: number, right: number): number {
  return quiet(Math.min(left, right));
}

export function maximum(left: number, right: number): number {
  return quiet(Math.max(left, right));
}

/** One word of `i8x16.swizzle`. */
export function swizzleWord(lanes: number, word0: number, word1: number, word2: number, word3: number): number {
  let result = 0;
  for (let shift = 0; shift < 32; shift += 8) {
    const lane = (lanes >>> shift) & 0xff;
    const word = lane < 8 ? (lane < 4 ? word0 : word1) : lane < 12 ? word2 : word3;
    if (lane < 16) result |= ((word >>> (lane << 3)) & 0xff) << shift;
  }
  return result;
}
