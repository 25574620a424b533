import { bigIntToString } from "../../runtime/bigints.ts";
import type { Realm } from "../../runtime/realm.ts";
import { textOf } from "../../runtime/strings.ts";
import { isBigInt, isString, type Primitive, type PropertyKey } from "../../runtime/values.ts";
import { LINE_WIDTH } from "./layout.ts";

export const MAX_ITEMS = 100;
const MAX_SHOWN_CHARACTERS = 10_000;
const SHORT_ESCAPES: ReadonlyMap<string, string> = new Map([
  ["\b", "\\b"],
  ["\t", "\\t"],
  ["\n", "\\n"],
  ["\f", "\\f"],
  ["\r", "\\r"],
  ["\\", "\\\\"],
]);

export function countOf(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

function escapeCharacter(character: string): string {
  const code = character.charCodeAt(0).toString(16);
  return SHORT_ESCAPES.get(character) ?? (code.length > 2 ? `\\u${code}` : `\\x${code.toUpperCase().padStart(2, "0")}`);
}

/** In whichever quotes need no escape. */
export function quote(text: string): string {
  const escaped = text.replace(/[\p{Cc}\p{Cs}\\]/gu, escapeCharacter);
  if (!text.includes("'")) return `'${escaped}'`;
  if (!text.includes('"')) return `"${escaped}"`;
  return text.includes("`") || text.includes("${") ? `'${escaped.replaceAll("'", "\\'")}'` : `\`${escaped}\``;
}

function formatText(whole: string, indent: number): string {
  const text = whole.slice(0, MAX_SHOWN_CHARACTERS);
  const rest = whole.length > text.length ? `... ${countOf(whole.length - text.length, "more character")}` : "";
  const lines = text.length > Math.max(16, LINE_WIDTH - indent - 4) ? text.split(/(?<=\n)/) : [text];
  return lines.map(quote).join(` +\n${" ".repeat(indent + 2)}`) + rest;
}

export function formatNumber(value: number): string {
  return Object.is(value, -0) ? "-0" : String(value);
}

export function formatPrimitive(realm: Realm, value: Primitive, indent: number): string {
  if (isString(value)) return formatText(textOf(realm, value), indent);
  if (isBigInt(value)) return `${bigIntToString(realm, value)}n`;
  return typeof value === "number" ? formatNumber(value) : String(value);
}

export function formatKey(key: PropertyKey, isEnumerable: boolean): string {
  const name = String(key).slice(0, MAX_SHOWN_CHARACTERS);
  if (typeof key === "symbol" || !isEnumerable) return `[${name}]`;
  if (name === "__proto__") return "['__proto__']";
  return /^[A-Za-z_]\w*$/.test(name) ? name : quote(name);
}
