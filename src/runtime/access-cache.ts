import { type Access, loadAccess, NO_ACCESS, storeAccess } from "./access.ts";
import type { Realm } from "./realm.ts";
import type { Shape } from "./shape.ts";
import type { Site } from "./site.ts";

const SIZE = 4096;
/** The tables are made only after this many misses: they would be most of what a short-lived sandbox allocates. */
const MISSES_WITHOUT_TABLES = 200;

/** Accesses by shape and name, for sites that see several shapes. A direct-mapped table in front of each shape's own. */
export class AccessCache {
  private loads: Access[] = [];
  private stores: Access[] = [];
  private shapeCount = 0;
  private missesToSkip = MISSES_WITHOUT_TABLES;

  knownLoad(shape: Shape, site: Site): Access | null {
    const { loads } = this;
    const index = (shape.hash ^ site.hash) & (SIZE - 1);
    if (index >= loads.length) return null;
    const access = loads[index];
    return access.shape === shape && access.key === site.name ? access : null;
  }

  load(realm: Realm, shape: Shape, site: Site): Access {
    return this.knownLoad(shape, site) ?? this.findLoad(realm, shape, site);
  }

  private findLoad(realm: Realm, shape: Shape, site: Site): Access {
    const { loads } = this;
    const access = loadAccess(realm, shape, site.name);
    if (this.skipsMiss()) return access;
    if (loads.length === 0) this.loads = new Array<Access>(SIZE).fill(NO_ACCESS);
    this.loads[this.indexFor(shape, site)] = access;
    return access;
  }

  store(realm: Realm, shape: Shape, site: Site): Access | null {
    const { stores } = this;
    const index = (shape.hash ^ site.hash) & (SIZE - 1);
    if (index < stores.length && stores[index].shape === shape && stores[index].key === site.name) return stores[index];
    const access = storeAccess(realm, shape, site.name);
    if (this.skipsMiss()) return access;
    if (stores.length === 0) this.stores = new Array<Access>(SIZE).fill(NO_ACCESS);
    if (access !== null) this.stores[this.indexFor(shape, site)] = access;
    return access;
  }

  clear(): void {
    this.loads.fill(NO_ACCESS);
    this.stores.fill(NO_ACCESS);
  }

  private skipsMiss(): boolean {
    return this.missesToSkip > 0 && this.missesToSkip-- > 0;
  }

  private indexFor(shape: Shape, site: Site): number {
    if (shape.hash === 0) shape.hash = Math.imul(++this.shapeCount, 0x9e3779b1) >>> 12;
    if (site.hash === 0) site.hash = hashOf(site.name);
    return (shape.hash ^ site.hash) & (SIZE - 1);
  }
}

function hashOf(name: string): number {
  let hash = name.length;
  for (let index = 0; index < Math.min(name.length, 32); index++)
    hash = Math.imul(hash ^ name.charCodeAt(index), 0x01000193);
  return hash >>> 12 || 1;
}
