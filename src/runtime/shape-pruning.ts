// Makes the shapes of garbage be garbage too. A dead shape is left whole, since a built-in may still hold a small
// temporary that no census can see.
import type { Meter } from "../limits/meter.ts";
import type { PropertyList, Shape } from "./shape.ts";

/** The deadline may cut it short between any two shapes. */
export function pruneShapes(meter: Meter, liveShapes: readonly Shape[], isLive: (shape: Shape) => boolean): void {
  for (const shape of liveShapes) {
    meter.tick(16);
    cutDeadLinks(shape, isLive);
  }
  dropDeadProperties(meter, liveShapes);
}

function cutDeadLinks(shape: Shape, isLive: (shape: Shape) => boolean): void {
  const { dictionary, transitions, variants } = shape;
  shape.recentTransition = null;
  shape.lastAddition = null;
  shape.lastPeek = null;
  shape.earlierPeek = null;
  if (dictionary?.roots) dictionary.roots = dictionary.roots.filter(isLive);
  // Every variant holds this same list.
  variants?.splice(0, variants.length, ...variants.filter(isLive));
  for (const [key, first] of transitions ?? []) {
    let head: Shape | null = null;
    for (let next: Shape | null = first; next !== null; ) {
      const candidate: Shape = next;
      next = candidate.sibling;
      if (!isLive(candidate)) continue;
      candidate.sibling = head;
      head = candidate;
    }
    if (head === null) transitions?.delete(key);
    else transitions?.set(key, head);
  }
}

/** Where only dead shapes use the end of a list, the live ones move to a copy of its start. */
function dropDeadProperties(meter: Meter, liveShapes: readonly Shape[]): void {
  const longestUsers = new Map<PropertyList, Shape>();
  for (const shape of liveShapes) {
    meter.tick(16);
    if (shape.count > (longestUsers.get(shape.list)?.count ?? -1)) longestUsers.set(shape.list, shape);
  }
  const shortened = new Map<PropertyList, PropertyList>();
  for (const [list, { count }] of longestUsers) {
    meter.tick(16 + count);
    if (count < list.items.length) shortened.set(list, list.prefix(count));
  }
  for (const shape of liveShapes) {
    meter.tick(16);
    shape.list = shortened.get(shape.list) ?? shape.list;
  }
}
