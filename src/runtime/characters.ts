// The host shares its one-character strings only within Latin-1. It would make a list of a long text's other characters
// from as many new objects, and moving those in one collection outlasts what a time limit allows.
import { characterOf, unitAt } from "../regexp/host-text.ts";

const PAGE_BITS = 8;
const PAGE_LENGTH = 1 << PAGE_BITS;

/** For the whole process, and 2 MiB at most. */
const PAGES = Array.from<unknown, readonly string[] | null>({ length: 0x10000 / PAGE_LENGTH }, () => null);

function fillPage(page: number): readonly string[] {
  PAGES[page] = Array.from({ length: PAGE_LENGTH }, (_, offset) => String.fromCharCode(page * PAGE_LENGTH + offset));
  return PAGES[page];
}

/** Allocates nothing. `index` must be inside the text. */
export function sharedCharacterOf(text: string, index: number): string {
  const unit = unitAt(text, index);
  if (unit < PAGE_LENGTH) return characterOf(text, index);
  return (PAGES[unit >> PAGE_BITS] ?? fillPage(unit >> PAGE_BITS))[unit % PAGE_LENGTH];
}
