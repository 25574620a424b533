import { type Access, loadAccess, lookUpLoad, lookUpStore, NO_ACCESS, storeAccess } from "./access.ts";
import type { Realm } from "./realm.ts";
import type { Shape } from "./shape.ts";
import { Seen, type Site } from "./site.ts";
import type { NamedKey } from "./values.ts";

/** A table starts with one entry, since more would be most of what a short-lived sandbox allocates. */
const MISSES_BEFORE_GROWING = 200;
const FIRST_SIZE = 1024;
const MAX_SIZE = 16_384;

/** Direct-mapped. It grows once it has missed several times for each entry. */
class AccessTable {
  private entries = new Array<Access>(1).fill(NO_ACCESS);
  private missesLeft = MISSES_BEFORE_GROWING;

  find(shape: Shape, site: Site): Access | null {
    const { entries } = this;
    const access = entries[(shape.hash ^ site.hash) & (entries.length - 1)];
    return access.shape === shape && access.key === site.name ? access : null;
  }

  /** Apart from `find`, whose comparison the host makes cheaper while it has seen no symbol. */
  findComputed(shape: Shape, key: NamedKey, hash: number): Access | null {
    const { entries } = this;
    const access = entries[(shape.hash ^ hash) & (entries.length - 1)];
    return access.shape === shape && access.key === key ? access : null;
  }

  add(hash: number, access: Access): void {
    const { length } = this.entries;
    if (length < MAX_SIZE && --this.missesLeft === 0) {
      this.entries = new Array<Access>(Math.max(FIRST_SIZE, 4 * length)).fill(NO_ACCESS);
      this.missesLeft = 8 * this.entries.length;
    }
    this.entries[hash & (this.entries.length - 1)] = access;
  }

  clear(): void {
    this.entries.fill(NO_ACCESS);
  }
}

/** Accesses by shape and name, for sites that see several shapes. It stands in front of each shape's own tables. */
export class AccessCache {
  readonly loads = new AccessTable();
  readonly stores = new AccessTable();
  private readonly computedLoads = new AccessTable();
  private readonly isOn: boolean;
  private shapeCount = 0;

  constructor(isOn: boolean) {
    this.isOn = isOn;
  }

  load(realm: Realm, shape: Shape, site: Site): Access {
    const known = this.loads.find(shape, site);
    if (known !== null) return known;
    const access = site.seen & Seen.Generic ? lookUpLoad(realm, shape, site.name) : loadAccess(realm, shape, site.name);
    if (access.shape !== null && this.isOn) this.loads.add(this.hashFor(shape, site), access);
    return access;
  }

  /** For a computed name with this `hashOfKey`. A table, whose shape is its own, gets an access of no use. */
  loadComputed(realm: Realm, shape: Shape, key: NamedKey, hash: number): Access {
    return this.computedLoads.findComputed(shape, key, hash) ?? this.addComputed(realm, shape, key, hash);
  }

  store(realm: Realm, shape: Shape, site: Site): Access | null {
    const known = this.stores.find(shape, site);
    if (known !== null) return known;
    const access =
      site.seen & Seen.Generic ? lookUpStore(realm, shape, site.name) : storeAccess(realm, shape, site.name);
    if (access?.shape && this.isOn) this.stores.add(this.hashFor(shape, site), access);
    return access;
  }

  clear(): void {
    this.loads.clear();
    this.stores.clear();
    this.computedLoads.clear();
  }

  private addComputed(realm: Realm, shape: Shape, key: NamedKey, hash: number): Access {
    if (!this.isOn || (shape.dictionary !== null && shape.loads === null)) return NO_ACCESS;
    const access = lookUpLoad(realm, shape, key);
    if (access.shape !== null) this.computedLoads.add(this.hashOfShape(shape) ^ hash, access);
    return access;
  }

  private hashFor(shape: Shape, site: Site): number {
    if (site.hash === 0) site.hash = hashOfKey(site.name);
    return this.hashOfShape(shape) ^ site.hash;
  }

  private hashOfShape(shape: Shape): number {
    if (shape.hash === 0) shape.hash = Math.imul(++this.shapeCount, 0x9e3779b1) >>> 12;
    return shape.hash;
  }
}

export function hashOfKey(key: NamedKey): number {
  const name = typeof key === "string" ? key : (key.description ?? "");
  let hash = name.length;
  for (let index = 0; index < Math.min(name.length, 32); index++)
    hash = Math.imul(hash ^ name.charCodeAt(index), 0x01000193);
  return hash >>> 12 || 1;
}
