/**
 * The same function, behind a call that the host cannot see through. It would otherwise inline a rare path into each long
 * loop, spend time and room on it, and discard the loop's code when a branch in it first ran.
 */
export function outOfLine<Values extends unknown[], Result>(
  rare: (...values: Values) => Result,
): (...values: Values) => Result {
  const held = [rare];
  return (...values) => Reflect.apply(held[0], undefined, values);
}
