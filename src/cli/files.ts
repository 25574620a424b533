// Reading the user's files.
import { readFileSync, realpathSync, statSync } from "node:fs";
import { buffer } from "node:stream/consumers";
import { UsageError } from "./status.ts";

const REASONS: ReadonlyMap<unknown, string> = new Map([
  ["ENOENT", "there is no such file"],
  ["ENOTDIR", "there is no such file"],
  ["EISDIR", "it is a folder"],
  ["EACCES", "permission is denied"],
]);

/** Source text has no NUL so early. A binary file has, and so has UTF-16. */
const SNIFFED_BYTES = 256;

export const STANDARD_INPUT = "-";

export function readBytes(path: string): Uint8Array {
  try {
    return readFileSync(path);
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    throw new UsageError(`cannot read ${path}: ${REASONS.get(code) ?? message}`);
  }
}

export async function readProgram(path: string): Promise<Uint8Array> {
  return path === STANDARD_INPUT ? buffer(process.stdin) : readBytes(path);
}

export function decodeText(name: string, bytes: Uint8Array): string {
  try {
    if (!bytes.subarray(0, SNIFFED_BYTES).includes(0)) return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    // Refused below.
  }
  throw new UsageError(`cannot read ${name}: it is binary, or text in an encoding other than UTF-8`);
}

export function realFolder(path: string): string {
  if (statSync(path, { throwIfNoEntry: false })?.isDirectory()) return realpathSync(path);
  throw new UsageError(`--root ${path} is not a folder`);
}
