import type { GlobalType } from "../binary/module.ts";
import { Type } from "../binary/types.ts";
import type { NativeGlobal } from "../host-api.ts";
import type { Store } from "./store.ts";

/** A global, in the host's engine or in fields that emitted code reads directly, one for each machine word. */
export class GlobalInstance {
  readonly type: GlobalType;
  readonly native: NativeGlobal | null;
  word0 = 0;
  word1 = 0;
  word2 = 0;
  word3 = 0;
  float = 0;
  reference: unknown = null;
  private readonly store: Store;

  constructor(store: Store, type: GlobalType, native: NativeGlobal | null) {
    this.store = store;
    this.type = type;
    this.native = native;
  }

  get(): unknown {
    const { type } = this.type;
    if (this.native !== null) return this.store.fromNative(this.native.value, type);
    switch (type) {
      case Type.I32:
        return this.word0;
      case Type.I64:
        return joinWords([this.word0, this.word1]);
      case Type.V128:
        return joinWords([this.word0, this.word1, this.word2, this.word3]);
      case Type.F32:
      case Type.F64:
        return this.float;
      default:
        return this.reference;
    }
  }

  set(value: unknown): void {
    const { type } = this.type;
    if (this.native !== null) this.native.value = this.store.toNative(value, type);
    else if (type === Type.I32) this.word0 = value as number;
    else if (type === Type.F32 || type === Type.F64) this.float = value as number;
    else if (type !== Type.I64 && type !== Type.V128) this.reference = value;
    else [this.word0, this.word1, this.word2, this.word3] = splitWords(value as bigint, 4);
  }
}

/** The signed integer of 32-bit words, least first. */
export function joinWords(words: readonly number[]): bigint {
  let value = BigInt(words[words.length - 1]);
  for (let index = words.length - 2; index >= 0; index--) value = (value << 32n) | BigInt(words[index] >>> 0);
  return value;
}

export function splitWords(value: bigint, count: number): number[] {
  const words: number[] = [];
  for (let rest = value; words.length < count; rest >>= 32n) words.push(Number(BigInt.asIntN(32, rest)) | 0);
  return words;
}
