// The host has several forms for one primitive. These give the form that its own literals have, which is the fast one.

const MAX_INTERNED_LENGTH = 64;

/** A boxed whole number spreads through the host's arithmetic, and turns every counter that it reaches into a double. */
export function unboxed<Held>(value: Held): Held {
  return typeof value === "number" && Object.is(value | 0, value) ? ((value | 0) as Held) : value;
}

/** The host compares its property names by identity. The object that makes one has no prototype, and is dropped at once. */
export function interned(text: string): string {
  if (text.length < 2 || text.length > MAX_INTERNED_LENGTH) return text;
  const holder: Record<string, null> = Object.create(null);
  holder[text] = null;
  return Object.keys(holder)[0];
}

export function canonical<Held>(value: Held): Held {
  return typeof value === "string" ? (interned(value) as Held) : unboxed(value);
}
