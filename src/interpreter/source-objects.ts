import type { SourceFile } from "../bytecode/function-code.ts";
import type { Census } from "../runtime/census.ts";
import type { Realm } from "../runtime/realm.ts";
import type { JSObject, Value } from "../runtime/values.ts";

class SourceObjects {
  readonly bySource = new Map<SourceFile, Map<object, JSObject>>();

  trace(census: Census): void {
    census.weakEntries(this.bySource as Map<unknown, unknown> as Map<Value, unknown>);
  }
}

function createSourceObjects(): SourceObjects {
  return new SourceObjects();
}

/**
 * The realm's one object for a place in a text, such as a template's strings or `import.meta`. It lives as long as
 * some code of that text does, so `eval` leaks none.
 */
export function sourceObject(realm: Realm, source: SourceFile, place: object, create: () => JSObject): JSObject {
  const { bySource } = realm.state(createSourceObjects);
  const known = bySource.get(source)?.get(place);
  if (known !== undefined) return known;
  const object = create();
  bySource.set(source, (bySource.get(source) ?? new Map()).set(place, object));
  return object;
}
