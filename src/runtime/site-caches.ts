// What the interpreter's loop reads of each site, in one flat list for a function. Going through the `Site` and its
// `Access` would cost two cache misses for most instructions.
import { type Access, AccessKind } from "./access.ts";
import { ElementsKind } from "./shape.ts";
import type { JSString } from "./values.ts";

/** An enum, since the host does not fold a module's constants into a loop that it enters mid-way. */
export const enum Cache {
  /** A site has two pairs of entries: what was seen, and what follows from it. */
  Shift = 2,
  Bytes = 32,
  /** In place of a slot. */
  TaggedLength = -1,
  StringLength = -2,
}

/** An object, so that the host only ever compares objects. */
const NOTHING_SEEN = {};

/** In place of a shape. */
export const SHORT_STRING_SEEN = {};

export type SiteCaches = unknown[];

export function createCaches(siteCount: number): SiteCaches {
  const caches: SiteCaches = [NOTHING_SEEN, 0];
  for (let pair = 1; pair < 2 * siteCount; pair++) caches.push(NOTHING_SEEN, 0);
  return caches;
}

/** The caches keep nothing alive. Numbers stay, since a call's is its count. */
export function clearCaches(caches: SiteCaches): void {
  for (let at = 0; at < caches.length; at += 2) {
    caches[at] = NOTHING_SEEN;
    if (typeof caches[at + 1] !== "number") caches[at + 1] = 0;
  }
}

/** For a site that needs only what it saw last: a shape, or a callee. */
export function cacheSeen(caches: SiteCaches, site: number, seen: object | null): void {
  caches[site << Cache.Shift] = seen ?? NOTHING_SEEN;
}

/** How often a call or a `new` has run in the interpreter. */
export function callCount(caches: SiteCaches, site: number): number {
  return caches[(site << Cache.Shift) + 1] as number;
}

export function countCall(caches: SiteCaches, site: number): void {
  caches[(site << Cache.Shift) + 1] = (callCount(caches, site) + 1) & 0xfffffff;
}

function cachePair(caches: SiteCaches, site: number, seen: object | null, answer: Access | number): void {
  const at = site << Cache.Shift;
  if (seen === null) return;
  if (caches[at] !== seen) {
    caches[at + 2] = caches[at];
    caches[at + 3] = caches[at + 1];
    caches[at] = seen;
  }
  caches[at + 1] = answer;
}

/** Its answer is a slot, `Cache.TaggedLength`, or a `Dictionary` access, which may have fired since. */
export function cacheLoad(caches: SiteCaches, site: number, access: Access): void {
  const { kind } = access;
  if (kind === AccessKind.Slot) cachePair(caches, site, access.shape, access.slot);
  else if (kind === AccessKind.Dictionary) cachePair(caches, site, access.shape, access);
  else if (kind === AccessKind.ArrayLength && access.shape?.elementsKind === ElementsKind.Tagged)
    cachePair(caches, site, access.shape, Cache.TaggedLength);
}

/** Its answer is `Cache.StringLength`, or a `Dictionary` access of `String.prototype`. */
export function cacheStringLoad(caches: SiteCaches, site: number, string: JSString, answer: Access | Cache): void {
  cachePair(caches, site, typeof string === "string" ? SHORT_STRING_SEEN : string.shape, answer);
}

/** Its answer is a slot, the complement of one that takes only numbers, or an `Add` access, which may have fired since. */
export function cacheStore(caches: SiteCaches, site: number, access: Access): void {
  const { kind, slot, property } = access;
  if (kind === AccessKind.Slot) cachePair(caches, site, access.shape, property.holdsOnlyNumbers ? ~slot : slot);
  else if (kind === AccessKind.Add) cachePair(caches, site, access.shape, access);
}

/** Its answer is the global's access, which may have fired since, or 0. */
export function cacheGlobal(caches: SiteCaches, site: number, access: Access): void {
  caches[(site << Cache.Shift) + 1] = access;
}
