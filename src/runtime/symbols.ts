/** The guest's well-known symbols. They are not the host's, so they mean nothing to a host object. */
export const SYMBOLS = {
  asyncDispose: Symbol("Symbol.asyncDispose"),
  asyncIterator: Symbol("Symbol.asyncIterator"),
  dispose: Symbol("Symbol.dispose"),
  hasInstance: Symbol("Symbol.hasInstance"),
  isConcatSpreadable: Symbol("Symbol.isConcatSpreadable"),
  iterator: Symbol("Symbol.iterator"),
  match: Symbol("Symbol.match"),
  matchAll: Symbol("Symbol.matchAll"),
  replace: Symbol("Symbol.replace"),
  search: Symbol("Symbol.search"),
  species: Symbol("Symbol.species"),
  split: Symbol("Symbol.split"),
  toPrimitive: Symbol("Symbol.toPrimitive"),
  toStringTag: Symbol("Symbol.toStringTag"),
  unscopables: Symbol("Symbol.unscopables"),
};

/** The hidden property in which an object that is not a dense array keeps its `IndexedStore`. */
export const INDEXED_KEY = Symbol("indexed");
