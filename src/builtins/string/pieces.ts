// The host's conversions of text cannot be interrupted, so long text goes through them a piece at a time.
import { lengthOf } from "../../regexp/host-text.ts";
import { splitsPair } from "../../regexp/utf16.ts";
import type { Realm } from "../../runtime/realm.ts";
import { flatten, makeString, StringBuilder } from "../../runtime/strings.ts";
import type { JSString } from "../../runtime/values.ts";

export const PIECE_LENGTH = 2048;

/** Moves a cut at `index` to a place nearby where converting both sides apart gives the same as converting them whole. */
export type Cut = (realm: Realm, text: string, index: number) => number;
/** Converts a piece that starts at `start` in `text`. */
export type Conversion = (piece: string, realm: Realm, text: string, start: number) => string;

export const betweenCodePoints: Cut = (_realm, text, index) => (splitsPair(text, index) ? index + 1 : index);

/** The caller keeps `text` in the census's sight. */
export function convertInPieces(realm: Realm, text: string, cut: Cut, convert: Conversion): JSString {
  const length = lengthOf(text);
  if (length <= PIECE_LENGTH) {
    realm.meter.charge(8 + length);
    return makeString(realm, convert(text, realm, text, 0));
  }
  const result = realm.root(new StringBuilder(realm));
  for (let start = 0; start < length; ) {
    const end = start + PIECE_LENGTH >= length ? length : cut(realm, text, start + PIECE_LENGTH);
    realm.meter.charge(end - start);
    // One piece can take the host far longer than its length suggests.
    realm.meter.checkClock();
    const converted = convert(text.slice(start, end), realm, text, start);
    // The host may give a rope, whose many nodes the builder would neither count nor expect to copy.
    if (converted !== "") flatten(converted);
    result.append(converted);
    start = end;
  }
  return result.finish();
}
