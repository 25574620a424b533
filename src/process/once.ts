/**
 * A value that is made at its first use, and then kept. At a module's top level, `once(() => …)` also tells the build to
 * put off every declaration that only that expression needs: see `scripts/defer-declarations.ts`.
 */
export function once<Made extends object>(make: () => Made): () => Made {
  let made: Made | null = null;
  return () => {
    made ??= make();
    return made;
  };
}
