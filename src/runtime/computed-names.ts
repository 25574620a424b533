// Feedback on an access by a computed or private name. While there are few names, each has a site of its own.
import { canonical } from "../bytecode/canonical.ts";
import type { Meter } from "../limits/meter.ts";
import { listOf } from "./host-lists.ts";
import type { Shape } from "./shape.ts";
import { Seen, SITE_BYTES, Site } from "./site.ts";
import type { NamedKey } from "./values.ts";

const MAX_NAMES = 4;
const NO_SITES: readonly Site[] = listOf();

/** In the order of first use. Each has its name in `key`. */
export function nameSitesOf(site: Site): readonly Site[] {
  return (site.extra as Site[] | null) ?? NO_SITES;
}

/** `key` spells no index. */
export function recordName(meter: Meter, site: Site, shape: Shape, key: NamedKey): void {
  if (site.seen & Seen.ManyNames) return;
  site.seen |= Seen.NamedKey;
  site.extra ??= listOf<Site>();
  const sites = site.extra as Site[];
  let index = 0;
  while (index < sites.length && sites[index].key !== key) index++;
  if (index === MAX_NAMES) {
    site.seen |= Seen.ManyNames;
    return;
  }
  if (index === sites.length) {
    meter.allocate(SITE_BYTES);
    sites.push(new Site(""));
    sites[index].key = canonical(key);
  }
  if (sites[index].shape !== shape) sites[index].recordShape(shape);
}
