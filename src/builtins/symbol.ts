// https://tc39.es/ecma262/#sec-symbol-objects
import { toString } from "../runtime/conversions.ts";
import { accessor, builtinClass, constant, method, toStringTag } from "../runtime/definitions.ts";
import { tickForKey, tickForLookup } from "../runtime/host-tables.ts";
import { Flags } from "../runtime/property.ts";
import type { Realm } from "../runtime/realm.ts";
import { reserveString } from "../runtime/strings.ts";
import { SYMBOLS } from "../runtime/symbols.ts";
import { argumentAt, type Value } from "../runtime/values.ts";
import { SYMBOL_WRAPPER } from "../runtime/wrappers.ts";

const SYMBOL_BYTES = 48;

function createSymbol(realm: Realm, description: string | undefined): symbol {
  realm.meter.allocateLate(SYMBOL_BYTES + (description?.length ?? 0));
  return Symbol(description);
}

/** KeyForSymbol. */
export function keyForSymbol(realm: Realm, symbol: symbol): string | undefined {
  const { description } = symbol;
  const { symbolRegistry } = realm.agent;
  if (description === undefined) return undefined;
  tickForLookup(realm.meter, symbolRegistry);
  return symbolRegistry.get(description) === symbol ? description : undefined;
}

/** SymbolDescriptiveString, as host text. */
export function symbolDescriptiveString(realm: Realm, symbol: symbol): string {
  const description = symbol.description ?? "";
  reserveString(realm, description.length + "Symbol()".length);
  return `Symbol(${description})`;
}

function thisSymbolValue(realm: Realm, receiver: Value, name: string): symbol {
  return typeof receiver === "symbol" ? receiver : SYMBOL_WRAPPER.require(realm, receiver, name).data;
}

export const SYMBOL_INTRINSICS = builtinClass({
  name: "Symbol",
  length: 0,
  callList(realm, _receiver, values) {
    const description = argumentAt(values, 0);
    return createSymbol(realm, description === undefined ? undefined : toString(realm, description));
  },
  construct(realm) {
    throw realm.typeError("Symbol is not a constructor");
  },
  statics: [
    method("for", 1, (realm, _receiver, value) => {
      const key = toString(realm, value);
      realm.meter.charge(4 + (key.length >> 4));
      const { symbolRegistry } = realm.agent;
      tickForKey(realm.meter, symbolRegistry, key);
      const known = symbolRegistry.get(key);
      if (known !== undefined) return known;
      const symbol = createSymbol(realm, key);
      realm.meter.allocate(SYMBOL_BYTES);
      symbolRegistry.set(key, symbol);
      return symbol;
    }),
    method("keyFor", 1, (realm, _receiver, symbol) => {
      if (typeof symbol !== "symbol") throw realm.typeError(`${realm.describe(symbol)} is not a symbol`);
      return keyForSymbol(realm, symbol);
    }),
    ...Object.entries(SYMBOLS).map(([name, symbol]) => constant(name, symbol)),
  ],
  members: [
    method("toString", 0, (realm, receiver) =>
      symbolDescriptiveString(realm, thisSymbolValue(realm, receiver, "Symbol.prototype.toString")),
    ),
    method("valueOf", 0, (realm, receiver) => thisSymbolValue(realm, receiver, "Symbol.prototype.valueOf")),
    accessor(
      "description",
      (realm, receiver) => thisSymbolValue(realm, receiver, "Symbol.prototype.description").description,
    ),
    method(
      SYMBOLS.toPrimitive,
      1,
      (realm, receiver) => thisSymbolValue(realm, receiver, "Symbol.prototype[Symbol.toPrimitive]"),
      Flags.Configurable,
    ),
    toStringTag("Symbol"),
  ],
});
