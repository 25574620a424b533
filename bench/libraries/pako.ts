import { gzip, ungzip } from "pako";

const LEVELS = [1, 6, 9] as const;

/** Compresses real text, and expands it again. The last bytes of a gzip stream are its checksum and length. */
export function run(round: number, documents: string[]): string {
  const text = documents[round % documents.length];
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  const packed = gzip(bytes, { level: LEVELS[round % LEVELS.length] });
  const unpacked = ungzip(packed);
  return [packed.length, packed.subarray(-64), unpacked.length, unpacked.subarray(-64)].join();
}
