import type { Shape } from "./shape.ts";

/** Cuts a live shape's links to dead ones, so that the shapes of garbage are garbage too. */
export function pruneShape(shape: Shape, isLive: (shape: Shape) => boolean): void {
  const { dictionary, transitions, variants } = shape;
  shape.recentTransition = null;
  shape.lastAddition = null;
  if (dictionary?.roots) dictionary.roots = dictionary.roots.filter(isLive);
  // Every variant holds this same list.
  variants?.splice(0, variants.length, ...variants.filter(isLive));
  let isListExtended = false;
  for (const [key, first] of transitions ?? []) {
    let head: Shape | null = null;
    for (let next: Shape | null = first; next !== null; ) {
      const candidate: Shape = next;
      next = candidate.sibling;
      if (!isLive(candidate)) continue;
      candidate.sibling = head;
      head = candidate;
      isListExtended ||= candidate.list === shape.list;
    }
    if (head === null) transitions?.delete(key);
    else transitions?.set(key, head);
  }
  if (!isListExtended && (variants === null || variants.length === 1)) shape.list.truncate(shape.count);
}
