// https://encoding.spec.whatwg.org/#interface-textencoder. The host converts, a chunk at a time.
import { toString } from "../../runtime/conversions.ts";
import { accessor, builtinClass, method, toStringTag } from "../../runtime/definitions.ts";
import { ObjectClass } from "../../runtime/object-class.ts";
import { createDataProperty, getPrototypeFromConstructor } from "../../runtime/objects.ts";
import { createObject, createSpecial } from "../../runtime/prototypes.ts";
import type { Realm } from "../../runtime/realm.ts";
import { ElementsKind } from "../../runtime/shape.ts";
import { typeOfKind } from "../binary/element-types.ts";
import { isTypedArray, viewedBytes } from "../binary/index.ts";
import { createTypedArray } from "../binary/typed-array-create.ts";
import { CHUNK_LENGTH, enumerable } from "./interfaces.ts";

const TEXT_ENCODER = new ObjectClass<null>("TextEncoder");

/** The chunk from `start`, paid for. It never ends inside a surrogate pair. */
function chunkAt(realm: Realm, text: string, start: number): string {
  const end = start + CHUNK_LENGTH;
  const splitsPair = end < text.length && (text.charCodeAt(end - 1) & 0xfc00) === 0xd800;
  const chunk = text.slice(start, splitsPair ? end - 1 : end);
  realm.meter.charge(64 + (chunk.length >> 1));
  return chunk;
}

const encode = method("encode", 0, (realm, receiver, input = "") => {
  TEXT_ENCODER.require(realm, receiver, "TextEncoder.prototype.encode");
  const text = toString(realm, input);
  const pieces: Uint8Array[] = realm.root([]);
  let length = 0;
  for (let start = 0; start < text.length; ) {
    const chunk = chunkAt(realm, text, start);
    const piece = new TextEncoder().encode(chunk);
    realm.meter.reserve(piece.length);
    pieces.push(piece);
    length += piece.length;
    start += chunk.length;
  }
  const array = realm.root(createTypedArray(realm, typeOfKind(ElementsKind.Uint8), length));
  let offset = 0;
  for (const piece of pieces) {
    realm.meter.tick(piece.length >> 4);
    (array.elements as unknown as Uint8Array).set(piece, offset);
    offset += piece.length;
  }
  return array;
});

const encodeInto = method("encodeInto", 2, (realm, receiver, input, destination) => {
  TEXT_ENCODER.require(realm, receiver, "TextEncoder.prototype.encodeInto");
  const text = toString(realm, input);
  if (!isTypedArray(destination) || destination.shape.elementsKind !== ElementsKind.Uint8) {
    throw realm.typeError(`The destination must be a Uint8Array, not ${realm.describe(destination)}`);
  }
  const bytes = viewedBytes(destination) as Uint8Array;
  let read = 0;
  let written = 0;
  while (read < text.length) {
    const chunk = chunkAt(realm, text, read);
    const progress = new TextEncoder().encodeInto(chunk, bytes.subarray(written));
    read += progress.read;
    written += progress.written;
    if (progress.read < chunk.length) break;
  }
  const result = createObject(realm);
  createDataProperty(realm, result, "read", read);
  createDataProperty(realm, result, "written", written);
  return result;
});

const encoding = accessor("encoding", (realm, receiver) => {
  TEXT_ENCODER.require(realm, receiver, "TextEncoder.prototype.encoding");
  return "utf-8";
});

export const TEXT_ENCODER_INTRINSICS = builtinClass({
  name: "TextEncoder",
  length: 0,
  construct: (realm, _values, newTarget) =>
    createSpecial(realm, TEXT_ENCODER, getPrototypeFromConstructor(realm, newTarget, "TextEncoder.prototype"), null),
  statics: [],
  members: enumerable([encode, encodeInto, encoding, toStringTag("TextEncoder")]),
});
