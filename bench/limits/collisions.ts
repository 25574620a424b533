// V8 hashes an integer by six steps that can each be undone, and with no secret.

function inverseOf(odd: number): number {
  let inverse = odd;
  for (let round = 0; round < 4; round++) inverse = Math.imul(inverse, 2 - Math.imul(odd, inverse));
  return inverse;
}

/** Undoes `value ^ (value >>> shift)`. */
function unshifted(mixed: number, shift: number): number {
  let value = mixed;
  for (let by = shift; by < 32; by += shift) value ^= mixed >>> by;
  return value;
}

/** Positive int32s that share one bucket in any of V8's tables of up to 2¹⁶ entries. There are about that many. */
export function collidingIntegers(count: number): number[] {
  const integers: number[] = [];
  for (let hash = 0; integers.length < count; hash += 2 ** 15) {
    const fourth = Math.imul(unshifted(hash, 16), inverseOf(2057));
    const second = Math.imul(unshifted(fourth, 4), inverseOf(5));
    const integer = Math.imul(unshifted(second, 12) + 1, inverseOf(2 ** 15 - 1));
    if (integer > 0) integers.push(integer);
  }
  return integers;
}
