// https://url.spec.whatwg.org/#interface-urlsearchparams

import { createArray } from "../../runtime/array-storage.ts";
import { call } from "../../runtime/calls.ts";
import { requireCallable } from "../../runtime/conversions.ts";
import {
  accessor,
  alias,
  builtinClass,
  intrinsic,
  iteratorNext,
  method,
  type PropertyDefinition,
  toStringTag,
  variadicMethod,
} from "../../runtime/definitions.ts";
import { listOf } from "../../runtime/host-lists.ts";
import { iterableToList, iterate } from "../../runtime/iteration.ts";
import { ObjectClass } from "../../runtime/object-class.ts";
import { get, getMethod, getPrototypeFromConstructor } from "../../runtime/objects.ts";
import { keyToValue } from "../../runtime/property-keys.ts";
import { createSpecial } from "../../runtime/prototypes.ts";
import type { Realm } from "../../runtime/realm.ts";
import { SYMBOLS } from "../../runtime/symbols.ts";
import { argumentAt, HOLE, isNullish, isObject, type Value } from "../../runtime/values.ts";
import { enumerableOwnKeys } from "../object/enumeration.ts";
import { enumerable, requireArguments, toUrlText } from "./interfaces.ts";
import { Query, SEARCH_PARAMS } from "./query.ts";

const PROTOTYPE = "URLSearchParams.prototype";
const ITERATOR_PROTOTYPE = "URLSearchParamsIterator.prototype";

type IterationKind = "keys" | "values" | "entries";

class QueryIteration {
  readonly query: Query;
  readonly kind: IterationKind;
  index = 0;

  constructor(query: Query, kind: IterationKind) {
    this.query = query;
    this.kind = kind;
  }
}

const ITERATOR = new ObjectClass<QueryIteration>("URLSearchParams Iterator");

function fill(realm: Realm, query: Query, init: Value): void {
  if (!isObject(init)) {
    if (!isNullish(init)) query.parse(realm, toUrlText(realm, init));
  } else if (getMethod(realm, init, SYMBOLS.iterator) === undefined) {
    for (const key of realm.root(enumerableOwnKeys(realm, init))) {
      query.append(realm, toUrlText(realm, keyToValue(realm, key)), toUrlText(realm, get(realm, init, key)));
    }
  } else {
    iterate(realm, init, (item) => {
      const pair = isObject(item) ? iterableToList(realm, item) : [];
      if (pair.length !== 2) throw realm.typeError("Each query pair must be an iterable [name, value] tuple");
      query.append(realm, toUrlText(realm, pair[0]), toUrlText(realm, pair[1]));
    });
  }
}

function queryOf(realm: Realm, receiver: Value, member: string): Query {
  return SEARCH_PARAMS.require(realm, receiver, `${PROTOTYPE}.${member}`).data;
}

function operation(
  name: string,
  length: number,
  run: (realm: Realm, query: Query, values: Value[]) => unknown,
): PropertyDefinition {
  return variadicMethod(name, length, (realm, receiver, values) => {
    const query = queryOf(realm, receiver, name);
    requireArguments(realm, values, length, `${PROTOTYPE}.${name}`);
    return run(realm, query, values) as Value;
  });
}

function optionalValue(realm: Realm, values: Value[]): string | null {
  return argumentAt(values, 1) === undefined ? null : toUrlText(realm, values[1]);
}

function valuesNamed(realm: Realm, query: Query, name: Value): Value[] {
  return query.select(realm, toUrlText(realm, name)).map(({ value }) => value);
}

function iteration(kind: IterationKind): PropertyDefinition {
  return operation(kind, 0, (realm, query) =>
    createSpecial(realm, ITERATOR, realm.intrinsic(ITERATOR_PROTOTYPE), new QueryIteration(query, kind)),
  );
}

const entries = iteration("entries");

const forEach = method("forEach", 1, (realm, receiver, callback, thisArgument) => {
  const query = queryOf(realm, receiver, "forEach");
  requireCallable(realm, callback);
  for (let index = 0; index < query.pairs.length; index++) {
    realm.meter.charge(2);
    call(realm, callback, thisArgument, query.pairs[index].value, query.pairs[index].name, receiver);
  }
  return undefined;
});

const next = iteratorNext((realm, receiver) => {
  const state = ITERATOR.require(realm, receiver, `${ITERATOR_PROTOTYPE}.next`).data;
  if (state.index >= state.query.pairs.length) return HOLE;
  const { name, value } = state.query.pairs[state.index++];
  if (state.kind === "entries") return createArray(realm, listOf(name, value));
  return state.kind === "keys" ? name : value;
});

export const SEARCH_PARAMS_INTRINSICS = [
  ...builtinClass({
    name: "URLSearchParams",
    length: 0,
    construct(realm, values, newTarget) {
      const query = realm.root(new Query());
      fill(realm, query, argumentAt(values, 0));
      return createSpecial(realm, SEARCH_PARAMS, getPrototypeFromConstructor(realm, newTarget, PROTOTYPE), query);
    },
    statics: [],
    members: enumerable([
      accessor("size", (realm, receiver) => queryOf(realm, receiver, "size").pairs.length),
      operation("append", 2, (realm, query, [name, value]) =>
        query.append(realm, toUrlText(realm, name), toUrlText(realm, value)),
      ),
      operation("delete", 1, (realm, query, values) =>
        query.delete(realm, toUrlText(realm, values[0]), optionalValue(realm, values)),
      ),
      operation("get", 1, (realm, query, [name]) => argumentAt(valuesNamed(realm, query, name), 0) ?? null),
      operation("getAll", 1, (realm, query, [name]) => createArray(realm, valuesNamed(realm, query, name))),
      operation(
        "has",
        1,
        (realm, query, values) =>
          query.select(realm, toUrlText(realm, values[0]), optionalValue(realm, values)).length > 0,
      ),
      operation("set", 2, (realm, query, [name, value]) =>
        query.set(realm, toUrlText(realm, name), toUrlText(realm, value)),
      ),
      operation("sort", 0, (realm, query) => query.sort(realm)),
      entries,
      forEach,
      iteration("keys"),
      iteration("values"),
      operation("toString", 0, (realm, query) => query.serialize(realm)),
      alias(SYMBOLS.iterator, entries),
      toStringTag("URLSearchParams"),
    ]),
  }),
  intrinsic(ITERATOR_PROTOTYPE, enumerable([next, toStringTag(ITERATOR.name)]), { parent: "Iterator.prototype" }),
];
