// https://tc39.es/ecma262/#sec-internalizejsonproperty

import { call } from "../../runtime/calls.ts";
import { sameValue } from "../../runtime/equality.ts";
import { addProperty } from "../../runtime/named-properties.ts";
import { createDataProperty, deleteProperty, get } from "../../runtime/objects.ts";
import { keyToValue } from "../../runtime/property-keys.ts";
import { createObject } from "../../runtime/prototypes.ts";
import type { Realm } from "../../runtime/realm.ts";
import { substring } from "../../runtime/strings.ts";
import { isClosure, isObject, type JSFunction, type JSObject, type Value } from "../../runtime/values.ts";
import { Cursor, openCursor } from "./containers.ts";
import { ParseRecord, parseJson, parseJsonWithRecords } from "./parse.ts";

/** Most revivers take two parameters. For those, no record of the source need be kept. */
function canSeeContext(reviver: JSFunction): boolean {
  if (!isClosure(reviver)) return true;
  const code = reviver.data.prepare();
  return code.parameterCount > 2 || code.readsArguments;
}

function createContext(realm: Realm, text: string, record: ParseRecord | undefined): JSObject {
  const context = createObject(realm);
  if (record?.children === null)
    addProperty(realm, context, "source", substring(realm, text, record.start, record.end));
  return context;
}

export function parseAndRevive(realm: Realm, text: string, reviver: JSFunction): Value {
  const parsed = canSeeContext(reviver) ? parseJsonWithRecords(realm, text) : undefined;
  const root = realm.root(createObject(realm));
  addProperty(realm, root, "", parsed === undefined ? parseJson(realm, text) : parsed.value);
  const rootRecord = parsed && new ParseRecord(root, 0, 0, new Map([["", parsed]]));
  const cursors = realm.root([new Cursor(root, [""], 1, rootRecord)]);
  const mark = realm.markRoots();
  for (;;) {
    realm.releaseRoots(mark);
    realm.meter.charge(16);
    let cursor = cursors[cursors.length - 1];
    let value: Value;
    let record: ParseRecord | undefined;
    if (cursor.index < cursor.length) {
      value = realm.root(get(realm, cursor.object, cursor.key));
      record = cursor.note?.children?.get(cursor.key);
      if (record !== undefined && !sameValue(realm, record.value, value)) record = undefined;
      if (isObject(value)) {
        cursors.push(openCursor(realm, value, cursors.length, record, null));
        continue;
      }
    } else {
      value = realm.root(cursor.object);
      cursors.pop();
      cursor = cursors[cursors.length - 1];
    }
    const { object, key } = cursor;
    const context = parsed && createContext(realm, text, record);
    const revived = call(realm, reviver, object, keyToValue(realm, key), value, context);
    if (cursors.length === 1) return revived;
    if (revived === undefined) deleteProperty(realm, object, key);
    else createDataProperty(realm, object, key, revived);
    cursor.index++;
  }
}
