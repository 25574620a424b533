import { enumerableOwnKeys } from "../../builtins/object/enumeration.ts";
import { toString } from "../../runtime/conversions.ts";
import { abbreviate } from "../../runtime/describe.ts";
import { tickForKey } from "../../runtime/host-tables.ts";
import { createListFromArrayLike, get, hasOwnProperty } from "../../runtime/objects.ts";
import { nameToKey } from "../../runtime/property-keys.ts";
import type { Realm } from "../../runtime/realm.ts";
import { isCallable, isObject, type JSObject, type PropertyKey, type Value } from "../../runtime/values.ts";
import { inspect } from "./inspect.ts";
import { countOf } from "./primitives.ts";

const MAX_ROWS = 1000;
const MAX_COLUMNS = 50;

function isRow(value: Value): value is JSObject {
  return isObject(value) && !isCallable(value);
}

function draw(realm: Realm, rows: readonly (readonly string[])[]): string {
  const widths = rows[0].map((_, column) => Math.max(...rows.map((row) => row[column].length)));
  const rule = (left: string, middle: string, right: string): string =>
    left + widths.map((width) => "─".repeat(width + 2)).join(middle) + right;
  const lines = rows.map((row) => {
    const line = `│ ${row.map((cell, column) => cell.padEnd(widths[column])).join(" │ ")} │`;
    realm.meter.charge(line.length >> 2);
    return line;
  });
  return [rule("┌", "┬", "┐"), lines[0], rule("├", "┼", "┤"), ...lines.slice(1), rule("└", "┴", "┘")].join("\n");
}

/** The text of `console.table`. */
export function formatTable(realm: Realm, data: JSObject, wanted: Value): string {
  const allKeys = enumerableOwnKeys(realm, data);
  const keys = allKeys.slice(0, MAX_ROWS);
  const columns = new Set<string | number>();
  const paced = <Key extends PropertyKey>(key: Key): Key => {
    tickForKey(realm.meter, columns, key);
    return key;
  };
  const rows = keys.map((key) => realm.root(get(realm, data, paced(key))));
  if (isObject(wanted)) {
    for (const name of createListFromArrayLike(realm, wanted).slice(0, MAX_COLUMNS)) {
      columns.add(paced(nameToKey(toString(realm, name))));
    }
  } else {
    for (const row of rows.filter(isRow)) {
      for (const key of enumerableOwnKeys(realm, row)) if (columns.size < MAX_COLUMNS) columns.add(paced(key));
    }
  }
  const cell = (value: Value): string => abbreviate(inspect(realm, value, 0).replace(/\n */g, " "));
  const hasValues = !rows.every(isRow);
  const header = ["(index)", ...[...columns].map((key) => abbreviate(String(key))), ...(hasValues ? ["Values"] : [])];
  const body = rows.map((row, index) => [
    abbreviate(String(keys[index])),
    ...[...columns].map((key) =>
      isRow(row) && hasOwnProperty(realm, row, paced(key)) ? cell(get(realm, row, key)) : "",
    ),
    ...(hasValues ? [isRow(row) ? "" : cell(row)] : []),
  ]);
  const rest = allKeys.length > keys.length ? `\n... ${countOf(allKeys.length - keys.length, "more row")}` : "";
  return draw(realm, [header, ...body]) + rest;
}
