// https://html.spec.whatwg.org/#atob. The host converts, a chunk at a time.
import { rethrowOverflow } from "../../process/host-stack.ts";
import { toString } from "../../runtime/conversions.ts";
import { type IntrinsicDefinition, intrinsic } from "../../runtime/definitions.ts";
import { defineNative, type ListCall } from "../../runtime/natives.ts";
import type { Realm } from "../../runtime/realm.ts";
import { StringBuilder } from "../../runtime/strings.ts";
import { CHUNK_LENGTH, namedError, requireArguments } from "./interfaces.ts";

const WHITESPACE = /[\t\n\f\r ]+/g;
const NOT_BASE64 = "The string to be decoded is not correctly encoded";
const NOT_LATIN1 = "The string to be encoded contains characters outside of the Latin1 range";

function convertChunk(realm: Realm, convert: (chunk: string) => string, chunk: string, complaint: string): string {
  try {
    return convert(chunk);
  } catch (thrown) {
    rethrowOverflow(thrown);
    throw namedError(realm, "InvalidCharacterError", complaint);
  }
}

function forEachChunk(realm: Realm, text: string, visit: (chunk: string) => void): void {
  for (let start = 0; start < text.length; start += CHUNK_LENGTH) {
    const chunk = text.slice(start, start + CHUNK_LENGTH);
    realm.meter.charge(64 + chunk.length);
    visit(chunk);
  }
}

function encode(realm: Realm, text: string, output: StringBuilder): void {
  forEachChunk(realm, text, (chunk) => output.append(convertChunk(realm, btoa, chunk, NOT_LATIN1)));
}

/** The last group of four is always held back, since only it may have padding. */
function decode(realm: Realm, text: string, output: StringBuilder): void {
  let held = "";
  forEachChunk(realm, text, (chunk) => {
    const digits = held + chunk.replace(WHITESPACE, "");
    const groups = digits.slice(0, Math.max(0, digits.length - 1) & ~3);
    if (groups.endsWith("=")) throw namedError(realm, "InvalidCharacterError", NOT_BASE64);
    output.append(convertChunk(realm, atob, groups, NOT_BASE64));
    held = digits.slice(groups.length);
  });
  output.append(convertChunk(realm, atob, held, NOT_BASE64));
}

function converter(name: string, convert: typeof encode): IntrinsicDefinition {
  const callList: ListCall = (realm, _receiver, values) => {
    requireArguments(realm, values, 1, name);
    const text = toString(realm, values[0]);
    const output = realm.root(new StringBuilder(realm));
    convert(realm, text, output);
    return output.finish();
  };
  return intrinsic(name, [], {
    isGlobal: true,
    parent: "Function.prototype",
    native: defineNative(name, 1, { callList }),
  });
}

export const BASE64_INTRINSICS = [converter("atob", decode), converter("btoa", encode)];
