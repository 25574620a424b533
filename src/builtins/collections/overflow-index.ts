// Finds the keys of an `OrderedTable` that its one host table cannot: those compared by content, and those past its size.
import { isStrictlyEqual } from "../../runtime/equality.ts";
import { MAX_HOST_ENTRIES } from "../../runtime/host-tables.ts";
import { MAX_HOST_HASHED_LENGTH } from "../../runtime/huge-keys.ts";
import { LIST_BYTES } from "../../runtime/layouts.ts";
import type { Realm } from "../../runtime/realm.ts";
import { stringLength, textOf } from "../../runtime/strings.ts";
import { isLongString, Kind, type LargeBigInt, type LongString, type Value } from "../../runtime/values.ts";
import { HOST_ENTRY_BYTES, HOST_TABLE_BYTES, SplitMap } from "./split-map.ts";

type Box = LongString | LargeBigInt;

const SHARD_BITS = 6;
const SHARD_BYTES = HOST_TABLE_BYTES + 2 * LIST_BYTES;
const BUCKET_BYTES = HOST_ENTRY_BYTES + LIST_BYTES + 16;
const HASH_CHUNK = 4096;
/** The greatest prime below `MAX_HOST_ENTRIES`. */
const BIGINT_MODULUS = 262139n;

export function isBox(key: Value): key is Box {
  return typeof key === "object" && key !== null && key.shape.kind < Kind.Plain;
}

function hashText(text: string, start: number, end: number, seed: number): number {
  let hash = seed;
  for (let index = start; index < end; index++) hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  return hash;
}

/** A long string's text, where the host can hash it: the host does that faster, and only once. */
function unboxed(realm: Realm, key: Value): Value {
  if (!isLongString(key) || stringLength(key) > MAX_HOST_HASHED_LENGTH) return key;
  realm.meter.tick(stringLength(key) >> 1);
  return textOf(realm, key);
}

/** The host hashes a BigInt by its lowest word. */
function bucketOf(realm: Realm, box: Box): number {
  if (!isLongString(box)) {
    realm.meter.tick(box.data.bytes >> 3);
    return Number(BigInt.asUintN(18, box.data.value % BIGINT_MODULUS));
  }
  const text = textOf(realm, box);
  let hash = text.length;
  for (let start = 0; start < text.length; start += HASH_CHUNK) {
    const end = Math.min(start + HASH_CHUNK, text.length);
    realm.meter.tick((end - start) >> 1);
    hash = hashText(text, start, end, hash);
  }
  return (hash ^ (hash >>> 15)) & (MAX_HOST_ENTRIES - 1);
}

/** Objects have no hash that the engine can read, so they share one shard. */
function shardOf(key: Value): number {
  let hash = 0;
  if (typeof key === "number") hash = key | 0;
  else if (typeof key === "string") hash = hashText(key, Math.max(0, key.length - 12), key.length, key.length);
  return Math.imul(hash, 0x9e3779b1) >>> (32 - SHARD_BITS);
}

export class OverflowIndex {
  private readonly shards = new Map<number, SplitMap<Value, number>>();
  /** The positions of very long strings and large BigInts. */
  private readonly buckets = new Map<number, number[]>();

  get bytes(): number {
    let bytes = 2 * HOST_TABLE_BYTES + this.buckets.size * BUCKET_BYTES;
    for (const { parts } of this.shards.values()) {
      for (const part of parts) bytes += SHARD_BYTES + part.size * HOST_ENTRY_BYTES;
    }
    return bytes;
  }

  /** The key's position in `keys`, or -1. */
  find(realm: Realm, keys: readonly Value[], given: Value): number {
    const key = unboxed(realm, given);
    if (!isBox(key)) return this.shards.get(shardOf(key))?.get(realm.meter, key) ?? -1;
    const bucket = this.buckets.size === 0 ? undefined : this.buckets.get(bucketOf(realm, key));
    if (bucket === undefined) return -1;
    realm.meter.tick(bucket.length);
    return bucket.find((position) => isStrictlyEqual(realm, keys[position], key)) ?? -1;
  }

  /** Like `remove`, it throws only before it has changed anything. */
  add(realm: Realm, given: Value, position: number): void {
    const key = unboxed(realm, given);
    if (isBox(key)) {
      const hash = bucketOf(realm, key);
      const bucket = this.buckets.get(hash);
      realm.meter.allocate(BUCKET_BYTES);
      if (bucket === undefined) this.buckets.set(hash, [position]);
      else bucket.push(position);
      return;
    }
    const hash = shardOf(key);
    let shard = this.shards.get(hash);
    if (shard === undefined) {
      shard = new SplitMap();
      this.shards.set(hash, shard);
    }
    shard.add(realm.meter, key, position);
  }

  remove(realm: Realm, given: Value, position: number): void {
    const key = unboxed(realm, given);
    if (!isBox(key)) {
      this.shards.get(shardOf(key))?.delete(realm.meter, key);
      return;
    }
    const hash = bucketOf(realm, key);
    const rest = (this.buckets.get(hash) ?? []).filter((other) => other !== position);
    if (rest.length === 0) this.buckets.delete(hash);
    else this.buckets.set(hash, rest);
  }
}
