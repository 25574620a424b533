// https://tc39.es/ecma262/#sec-uint8array: bytes to and from base64 and hex.
import { method } from "../../runtime/definitions.ts";
import { addProperty } from "../../runtime/named-properties.ts";
import { get } from "../../runtime/objects.ts";
import { createObject } from "../../runtime/prototypes.ts";
import type { Realm } from "../../runtime/realm.ts";
import { ElementsKind } from "../../runtime/shape.ts";
import { StringBuilder, textOf } from "../../runtime/strings.ts";
import { isObject, isString, type JSString, type Value } from "../../runtime/values.ts";
import { allocateBytes } from "./buffers.ts";
import { typedArrayFromBytes } from "./host-bytes.ts";
import { type Alphabet, type Decoded, decodeBase64, decodeHex, type LastChunkHandling } from "./text-decoding.ts";
import { isTypedArray, type JSTypedArray, validLength } from "./typed-array-exotic.ts";

const ALPHABETS: readonly Alphabet[] = ["base64", "base64url"];
const HANDLINGS: readonly LastChunkHandling[] = ["loose", "strict", "stop-before-partial"];
const HEX_DIGITS = "0123456789abcdef";
/** Bytes encoded at once. A multiple of three, so that only the last piece of base64 is padded. */
const PIECE_LENGTH = 3 * 1024;

function requireUint8Array(realm: Realm, receiver: Value, name: string): JSTypedArray {
  if (isTypedArray(receiver) && receiver.shape.elementsKind === ElementsKind.Uint8) return receiver;
  throw realm.typeError(
    `Method Uint8Array.prototype.${name} called on incompatible receiver ${realm.describe(receiver)}`,
  );
}

function bytesOf(realm: Realm, array: JSTypedArray, name: string): Uint8Array {
  validLength(realm, array, `Uint8Array.prototype.${name}`);
  return array.elements as unknown as Uint8Array;
}

function requireText(realm: Realm, value: Value): string {
  if (isString(value)) return textOf(realm, value);
  throw realm.typeError(`${realm.describe(value)} is not a string`);
}

function option(realm: Realm, options: Value, name: string): Value {
  if (options === undefined) return undefined;
  if (isObject(options)) return get(realm, options, name);
  throw realm.typeError(`The options must be an object, not ${realm.describe(options)}`);
}

/** The first choice is the default. */
function choice<Choice extends string>(realm: Realm, options: Value, name: string, choices: readonly Choice[]): Choice {
  const value = option(realm, options, name);
  const chosen = value === undefined ? choices[0] : choices.find((each) => each === value);
  if (chosen !== undefined) return chosen;
  throw realm.typeError(`The option ${name} must be one of ${choices.join(", ")}, not ${realm.describe(value)}`);
}

type Decoder = (target: Uint8Array) => Decoded;

function base64Decoder(realm: Realm, text: string, options: Value): Decoder {
  const alphabet = choice(realm, options, "alphabet", ALPHABETS);
  const handling = choice(realm, options, "lastChunkHandling", HANDLINGS);
  return (target) => decodeBase64(realm, text, target, alphabet, handling);
}

function requireDecoded(realm: Realm, decoded: Decoded): Decoded {
  if (decoded.fault !== null) throw realm.syntaxError(decoded.fault);
  return decoded;
}

function decodeToArray(realm: Realm, room: number, decode: Decoder): JSTypedArray {
  const bytes = realm.root(allocateBytes(realm, room, () => new Uint8Array(room)));
  return typedArrayFromBytes(realm, bytes.subarray(0, requireDecoded(realm, decode(bytes)).written));
}

function describeProgress(realm: Realm, decoded: Decoded): Value {
  const { read, written } = requireDecoded(realm, decoded);
  const result = createObject(realm);
  addProperty(realm, result, "read", read);
  addProperty(realm, result, "written", written);
  return result;
}

function encode(realm: Realm, bytes: Uint8Array, encodePiece: (piece: Uint8Array) => string): JSString {
  const builder = realm.root(new StringBuilder(realm));
  for (let start = 0; start < bytes.length; start += PIECE_LENGTH) {
    const piece = bytes.subarray(start, start + PIECE_LENGTH);
    realm.meter.charge(2 * piece.length);
    builder.append(encodePiece(piece));
  }
  return builder.finish();
}

function textOfCodes(codes: Uint8Array): string {
  return String.fromCharCode.apply(null, codes as unknown as number[]);
}

function hexOf(piece: Uint8Array): string {
  const codes = new Uint8Array(2 * piece.length);
  for (let index = 0; index < piece.length; index++) {
    codes[2 * index] = HEX_DIGITS.charCodeAt(piece[index] >> 4);
    codes[2 * index + 1] = HEX_DIGITS.charCodeAt(piece[index] & 15);
  }
  return textOfCodes(codes);
}

export const UINT8_STATICS = [
  method("fromBase64", 1, (realm, _receiver, source, options) => {
    const text = requireText(realm, source);
    // With a byte to spare, the decoder never stops for lack of room.
    return decodeToArray(realm, Math.ceil((text.length * 3) / 4) + 1, base64Decoder(realm, text, options));
  }),
  method("fromHex", 1, (realm, _receiver, source) => {
    const text = requireText(realm, source);
    return decodeToArray(realm, text.length >> 1, (target) => decodeHex(realm, text, target));
  }),
];

export const UINT8_MEMBERS = [
  method("setFromBase64", 1, (realm, receiver, source, options) => {
    const array = requireUint8Array(realm, receiver, "setFromBase64");
    const decode = base64Decoder(realm, requireText(realm, source), options);
    return describeProgress(realm, decode(bytesOf(realm, array, "setFromBase64")));
  }),
  method("setFromHex", 1, (realm, receiver, source) => {
    const array = requireUint8Array(realm, receiver, "setFromHex");
    return describeProgress(realm, decodeHex(realm, requireText(realm, source), bytesOf(realm, array, "setFromHex")));
  }),
  method("toBase64", 0, (realm, receiver, options) => {
    const array = requireUint8Array(realm, receiver, "toBase64");
    const isUrl = choice(realm, options, "alphabet", ALPHABETS) === "base64url";
    const omitsPadding = Boolean(option(realm, options, "omitPadding"));
    return encode(realm, bytesOf(realm, array, "toBase64"), (piece) => {
      const padded = btoa(textOfCodes(piece));
      const text = omitsPadding ? padded.replaceAll("=", "") : padded;
      return isUrl ? text.replaceAll("+", "-").replaceAll("/", "_") : text;
    });
  }),
  method("toHex", 0, (realm, receiver) =>
    encode(realm, bytesOf(realm, requireUint8Array(realm, receiver, "toHex"), "toHex"), hexOf),
  ),
];
