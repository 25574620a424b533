export const enum Flag {
  HasIndices = 1,
  Global = 2,
  IgnoreCase = 4,
  Multiline = 8,
  DotAll = 16,
  Unicode = 32,
  UnicodeSets = 64,
  Sticky = 128,

  EitherUnicode = Unicode | UnicodeSets,
  /** The flags that change what a pattern compiles to. */
  Compiled = IgnoreCase | Multiline | DotAll | EitherUnicode,
}

/** In the order of the bits, which is also the order in which `flags` spells them. */
export const FLAG_LETTERS = "dgimsuvy";

/** Returns -1 for an unknown or repeated letter, or for `u` with `v`. */
export function parseFlags(text: string): number {
  let flags = 0;
  for (let i = 0; i < text.length; i++) {
    const bit = FLAG_LETTERS.indexOf(text.charAt(i));
    if (bit < 0 || (flags & (1 << bit)) !== 0) return -1;
    flags |= 1 << bit;
  }
  return (flags & Flag.EitherUnicode) === Flag.EitherUnicode ? -1 : flags;
}

export function formatFlags(flags: number): string {
  let text = "";
  for (let bit = 0; bit < FLAG_LETTERS.length; bit++) {
    if ((flags & (1 << bit)) !== 0) text += FLAG_LETTERS.charAt(bit);
  }
  return text;
}
