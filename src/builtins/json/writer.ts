import type { Realm } from "../../runtime/realm.ts";
import { flatten, StringBuilder } from "../../runtime/strings.ts";
import type { JSString } from "../../runtime/values.ts";
import { Char } from "./scanner.ts";

const CHUNK_LENGTH = 1 << 13;
/** Up to this length a loop finds what needs escaping sooner than the host's own quoting would. */
const MAX_SCANNED_LENGTH = 48;

/** https://tc39.es/ecma262/#sec-quotejsonstring */
export function quote(text: string): string {
  if (text.length > MAX_SCANNED_LENGTH) return JSON.stringify(text);
  for (let index = 0; index < text.length; index++) {
    const char = text.charCodeAt(index);
    if (char < Char.Space || char === Char.Quote || char === Char.Backslash || char >= 0xd800)
      return JSON.stringify(text);
  }
  return `"${text}"`;
}

/** Gathers many small pieces into flat chunks, and pays for them a chunk at a time. */
export class Writer {
  private chunk = "";
  private readonly realm: Realm;
  private readonly builder: StringBuilder;

  constructor(realm: Realm) {
    this.realm = realm;
    this.builder = realm.root(new StringBuilder(realm));
  }

  write(piece: string): void {
    this.chunk += piece;
    if (this.chunk.length > CHUNK_LENGTH) this.flush();
  }

  writeQuoted(text: string): void {
    if (text.length <= CHUNK_LENGTH) {
      this.write(quote(text));
      return;
    }
    this.write('"');
    for (let start = 0, end = 0; start < text.length; start = end) {
      end = Math.min(start + CHUNK_LENGTH, text.length);
      if ((text.codePointAt(end - 1) as number) > 0xffff) end++;
      this.write(quote(text.slice(start, end)).slice(1, -1));
    }
    this.write('"');
  }

  finish(): JSString {
    this.flush();
    return this.builder.finish();
  }

  private flush(): void {
    const { chunk } = this;
    this.chunk = "";
    this.realm.meter.charge(chunk.length >> 2);
    this.builder.append(chunk);
    if (chunk !== "") flatten(chunk);
  }
}
