// A computed key that is always one of a few names becomes a choice among accesses by name.
import type { Node } from "../../ir/graph.ts";
import { nameSitesOf } from "../../runtime/computed-names.ts";
import { mapToList } from "../../runtime/host-lists.ts";
import { isPlainName } from "../../runtime/property-keys.ts";
import { Seen, type Site } from "../../runtime/site.ts";
import type { NamedKey } from "../../runtime/values.ts";
import type { Builder } from "./builder.ts";
import type { Outcome } from "./path.ts";
import type { Fallback } from "./properties.ts";
import { hasOpenShape, identityCase } from "./shapes.ts";

/** Over all the names. More would make a longer text than the search that it saves. */
const MAX_SHAPES = 8;

function areFew(sites: readonly Site[]): boolean {
  if (sites.length <= 1) return sites.length === 1;
  const shapes = sites.flatMap((site) => site.shapes ?? []);
  // A table soon has other names.
  return (
    shapes.length <= MAX_SHAPES &&
    shapes.every(({ dictionary }) => dictionary === null) &&
    sites.every(({ seen }) => !(seen & Seen.Generic))
  );
}

/**
 * `specialize` gets each name with its feedback, and gives `null` where it takes `general`. `null` unless the key is
 * known, or expected, to be among a few names.
 */
export function byName(
  builder: Builder,
  site: Site,
  object: Node,
  key: Node,
  specialize: (site: Site, name: NamedKey, otherwise: Fallback) => Outcome[] | null,
  general: () => Outcome[],
): Outcome[] | null {
  const sites = nameSitesOf(site);
  // A site with many names records no more shapes, so exits would teach it nothing.
  const otherwise = site.seen & Seen.ManyNames && hasOpenShape(builder, object) ? general : null;
  const build = (own: Site, name: NamedKey): Outcome[] => specialize(own, name, otherwise) ?? general();
  const { isConstant, data } = key.root;
  if (isConstant) {
    if (typeof data !== "symbol" && !isPlainName(data)) return null;
    return build(
      site.seen & Seen.Generic ? site : (sites.find((own) => own.key === data) ?? sites.at(0) ?? site),
      data,
    );
  }
  if (!builder.speculates || site.seen & (Seen.IndexKey | Seen.Generic | Seen.ManyNames) || !areFew(sites)) return null;
  if (sites.length > 1 && !builder.unit.options.choosesNames) return null;
  return builder.dispatch(
    mapToList(sites, (own) => identityCase(builder, key, own.key as NamedKey, () => build(own, own.key as NamedKey))),
  );
}
