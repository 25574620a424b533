// A trial makes `a` and `b`, calls one built-in, and changes them from the guest code that the built-in runs.
import { forms, type Rule, type Rules, words } from "../grammar/rule.ts";

/** Marks a form where Node 20 or 26 departs from the standard, or crashes. Only a failure of the engine counts there. */
export const NOT_ON_NODE = "/* not on Node */";

function lines(text: string): Rule {
  return { simple: forms(text) };
}

const LISTS: Rules = {
  list: lines(`
    2* [1, 2, 3, 4, 5]
    2* [0.5, 1.5, 2.5, 3.5]
    ["a", LONG, "c"]
    [1, , 3, , 5, ,]
    [0.5, , 2.5, ,]
    []
    range(150)
    range(150, (n) => n / 2)
    2* [1, lazy(2), 3, lazy(4), 5]
    [[1, 2], [0.5, lazy(3)], [4, [5]]]
    [getter([1, 2], 0, 1), [3, 4], [5, 6]]
    [{ toJSON: gives(1), toLocaleString: gives("x") }, 2, 3]`),
  array: lines(`
    6* <list>
    getter(<list>, <small>, <item>)
    2* own(<list>, Symbol.iterator, undefined)
    getter(<list>, Symbol.iterator, Array.prototype.values)
    getter(<list>, Symbol.isConcatSpreadable, true)
    getter(<list>, "constructor", Array)
    species(<list>, <makeArray>)
    Object.setPrototypeOf(<list>, getter([], 1, 7))
    Object.assign(Object.create(Array.prototype), <list>, { length: lazy(4) })
    Object.setPrototypeOf((function () { return arguments; })(...<list>), Array.prototype)`),
  makeArray: lines(`
    () => <list>
    (length) => new Array(length)
    () => a
    () => b`),
  changeArray: lines(`
    3* <which>.length = <small>
    <which>.length = 300
    2* <which>.push(7, 8, 9)
    <which>.push(...range(200))
    <which>.shift()
    <which>.unshift(0.25)
    <which>.reverse()
    2* <which>[<small>] = <item>
    <which>[<small>][<small>] = <item>
    <which>[<small>].length = 0
    delete <which>[<small>]
    getter(<which>, <small>, 9)
    Object.freeze(<which>)
    Object.preventExtensions(<which>)
    Object.defineProperty(<which>, "length", { writable: false })
    Object.defineProperty(<which>, <small>, { value: 6, writable: false, configurable: false })
    Object.setPrototypeOf(<which>, [9, 9, 9, 9, 9, 9, 9])`),
  arrayCall: lines(`
    4* call(a, "<byIndex>", <index>, <index>, <index>)
    4* call(a, "<byCallback>", <callback>)
    2* call(a, "<bySearch>", <item>, <index>)
    call(a, "<arrayOnly>", <index>, <index>, <item>, b)
    call(a, "<arrayOnly>", <index>)
    call(a, "concat", b, <item>, a)
    call(a, "flatMap", <callback>)
    ${NOT_ON_NODE} call(a, "fill", <item>, <index>, <index>)
    call(a, "with", <index>, <item>)
    call(a, "<whole>")
    call(a, "join", lazy("-"))
    Array.from.call(maker(<makeArray>), a, <mapper>)
    Array.from(a, <mapper>)
    Array.of.call(maker(<makeArray>), ...a)
    a.length = <index>
    a[<index>] = <item>
    new <Type>(a)
    <Type>.from(a, <mapper>)
    <Type>.from.call(maker((length) => new Float64Array(length)), a, <mapper>)
    new Float64Array(buffer).set(a, <index>)
    new <Table>(a)
    Reflect.construct(<Table>, [a], slowTarget(Object))
    Reflect.construct(Array, a, slowTarget(Array))
    Math.<spreadMath>(...a, ...b)
    Math.<spreadMath>.apply(null, a)
    String.fromCharCode.apply(null, a)
    String.raw({ raw: a }, ...b)
    [...a, lazy(1) + 1, ...b]
    (([x = echo(1), y = echo(2), ...rest]) => [x, y, rest])(a)
    Object.fromEntries(a)
    call(<Grouper>, "groupBy", a, <callback>)
    new AggregateError(a, lazy("m")).errors
    JSON.stringify(a)
    JSON.stringify(a, (key, value) => echo(value), <index>)
    JSON.stringify({ 1: lazy(1), a: 2, 3: b }, a)
    JSON.parse("[1, [0.5, 2], 3]", function (key, value) { a = this; return echo(value); })
    Object.<listing>(a)
    Object.assign(b, a)`),
  byIndex: words("at slice copyWithin"),
  byCallback: words("every some filter find findIndex findLast findLastIndex forEach map reduce reduceRight"),
  bySearch: words("includes indexOf lastIndexOf"),
  arrayOnly: words("splice splice toSpliced push unshift flat"),
  whole: words("reverse toReversed toString pop shift"),
  spreadMath: words("max min"),
};

const VIEWS: Rules = {
  Type: words("Uint8Array Int16Array Uint8ClampedArray Int32Array Float32Array Float64Array"),
  plainView: lines(`
    2* new <Type>(buffer)
    new <Type>(buffer, 8)
    new <Type>(buffer, 8, 3)
    new <Type>([4, 3, 2, 1])`),
  view: lines(`
    3* <plainView>
    getter(<plainView>, "constructor", undefined)
    ${NOT_ON_NODE} species(<plainView>, <makeView>)`),
  makeView: lines(`
    (...values) => new <Type>(...values)
    () => new <Type>(buffer)
    () => a
    () => b`),
  changeBuffer: lines(`
    4* buffer.resize(<bytes>)
    call(buffer, "transfer")
    <which>.fill(9)`),
  // Node 20 refuses a view that tracks a buffer which ends in part of an element.
  bytes: words("0 8 16 24 40 64"),
  viewCall: lines(`
    4* call(a, "<byIndex>", <index>, <index>, <index>)
    4* call(a, "<byCallback>", <callback>)
    2* call(a, "<bySearch>", <item> ?? 0, <index>)
    2* call(a, "subarray", <index>, <index>)
    2* call(a, "set", b, <index>)
    call(a, "set", <list>, <index>)
    ${NOT_ON_NODE} call(a, "fill", <index>, <index>, <index>)
    ${NOT_ON_NODE} call(a, "with", <index>, <index>)
    call(a, "join", lazy("-"))
    ${NOT_ON_NODE} a[<small>] = <index>
    Reflect.defineProperty(a, <small>, { value: <index> })
    ${NOT_ON_NODE} Reflect.set(a, <small>, <index>, b)
    new <Type>(buffer, <offset>, <index>)
    ${NOT_ON_NODE} Reflect.construct(<Type>, [buffer, <offset>], slowTarget(<Type>))
    <Type>.from(a, <mapper>)
    ${NOT_ON_NODE} <Type>.from.call(maker(<makeView>), <list>, <mapper>)
    ${NOT_ON_NODE} <Type>.of.call(maker(<makeView>), 1, <index>, 3)
    Array.from(a, <mapper>)
    Array.prototype.<byIndex>.call(a, <index>, <index>, <index>)
    Array.prototype.<byCallback>.call(a, <callback>)
    Array.prototype.<bySearch>.call(a, <item> ?? 0, <index>)
    buffer.slice(<index>, <index>)
    species(buffer, (length) => new ArrayBuffer(length)).slice(<index>, 30)
    buffer.resize(lazy(<bytes>))
    call(buffer, "<transfer>", lazy(<bytes>))
    new DataView(buffer, <index>, <index>).byteLength
    Reflect.construct(DataView, [buffer, <offset>], slowTarget(DataView)).byteLength
    new DataView(buffer, <small>).get<Field>(<index>)
    new DataView(buffer, <small>, 20).set<Field>(<index>, <index>)`),
  offset: words("0 8 16 lazy(8) lazy(24)"),
  transfer: words("transfer transferToFixedLength"),
  Field: words("Int8 Uint16 Int32 Float64"),
};

const TABLES: Rules = {
  Table: words("Map Set"),
  table: lines(`
    new Set(<list>)
    new Set(range(<size>))
    new Map(range(<size>, (n) => [n, lazy(n)]))`),
  size: words("0 3 9 40"),
  changeTable: lines(`
    <which>.clear()
    <which>.delete(<small>)
    [...<which>.keys()].slice(1, -1).forEach((key) => <which>.delete(key))
    range(<size>, (n) => (a.add ?? a.set).call(a, n + 2, 1))
    { a.delete(1); (a.add ?? a.set).call(a, 1, 1); }`),
  tableCall: lines(`
    call(a, "forEach", <callback>)
    Array.from(a, <mapper>)
    new <Type>(a.values())
    Object.fromEntries(a.entries())
    call(<Grouper>, "groupBy", a, <callback>)
    call(a, "getOrInsertComputed", <small>, <callback>)
    call(a.keys(), "<helper>", <callback>)
    3* call(a, "<setMethod>", <otherSet>)
    ${NOT_ON_NODE} call(a, "intersection", <otherSet>)`),
  otherSet: lines(`
    b
    2* setLike(range(<size>))
    getter(b, "size", <size>)
    getter(b, "keys", b.keys)`),
  helper: words("forEach some find reduce"),
  setMethod: words("union difference symmetricDifference isSubsetOf isSupersetOf isDisjointFrom"),
};

const RECORDS: Rules = {
  record: lines(`
    { x: 1, get y() { return echo(2); }, z: 0.5, w: 4 }
    getter({ ...<list>, x: 1, z: 3 }, <key>, 2)
    getter(Object.fromEntries(range(<size>, (n) => ["k" + n, n])), <key>, 2)
    { x: { toJSON: gives(1) }, y: lazy(2), z: 3, 1: 4, 100: 5 }
    { x: getter({}, "value", 1), y: { value: 2 }, z: { value: 3 } }
    { set x(value) { hook(); }, set 1(value) { hook(); }, z: 1 }
    trapped({ x: 1, y: 2, z: 3, 1: 4 })`),
  key: words('"x" "y" "z" "w" "k1" "k8" 1 2 100'),
  changeRecord: lines(`
    3* delete <which>[<key>]
    2* <which>[<key>] = <item>
    Object.keys(a).forEach((key) => delete a[key])
    range(<size>, (n) => a["n" + n] = n)
    getter(<which>, <key>, 9)
    Object.defineProperty(<which>, <key>, { enumerable: false })
    Object.freeze(<which>)
    Object.setPrototypeOf(<which>, { y: 8, z: 8, 2: 8 })`),
  recordCall: lines(`
    2* Object.<listing>(a)
    Object.assign(b, a)
    Object.assign({}, a, b)
    { ...a, ...b }
    (({ [lazy(<key>)]: first, ...rest }) => rest)({ ...a })
    Object.defineProperties(b, a)
    Object.create(null, a)
    Object.defineProperty(a, lazy(<key>), getter({}, "value", 1))
    Object.<byKey>(a, lazy(<key>))
    Reflect.<reflection>(a, lazy(<key>), b)
    JSON.stringify(a)
    JSON.stringify([a, b], (key, value) => echo(value))
    JSON.parse('{"x":1,"y":{"z":2},"z":3}', function (key, value) { a = this; return echo(value); })`),
  listing: words("values entries getOwnPropertyDescriptors"),
  byKey: words("hasOwn getOwnPropertyDescriptor"),
  reflection: words("get set has deleteProperty"),
};

const PATTERNS: Rules = {
  pattern: lines(`
    2* <plainPattern>
    Object.assign(<plainPattern>, { lastIndex: lazy(<small>) })
    species(<plainPattern>, (source, flags) => new RegExp(source, flags))
    getter(<plainPattern>, "exec", RegExp.prototype.exec)`),
  plainPattern: words("/a/g /(a)(b)?/g /(b)/y /b/ /(?:)/gu /(a)|c/dg"),
  text: words('"abcab" lazy("abcab") lazy(LONG) LONG'),
  changePattern: lines(`
    a.lastIndex = <small>
    a.compile(<plainPattern>)
    a.exec("cab")
    own(a, "exec", () => null)
    Object.freeze(a)`),
  patternCall: lines(`
    a.exec(<text>)
    a.test(<text>)
    String.prototype.<matching>.call(<text>, a)
    String.prototype.split.call(<text>, a, <index>)
    3* String.prototype.<replacing>.call(<text>, a, <replacement>)
    a[Symbol.replace](<text>, <replacement>)
    new RegExp(a, lazy("g")).source`),
  matching: words("match matchAll search"),
  replacing: words("replace replaceAll"),
  replacement: words('echo gives(lazy("x")) lazy("$1$&") "-"'),
};

export const MEDDLING: Rules = {
  ...LISTS,
  ...VIEWS,
  ...TABLES,
  ...RECORDS,
  ...PATTERNS,
  trial: lines(`
    6* trial(() => { a = <array>; b = <array>; }, () => <arrayCall>, <hook>, () => <changeArray>)
    trial(() => { a = <list>; b = []; }, () => call(a, "<sort>", gives(0)), 1, () => <changeArray>)
    4* trial(() => { a = <view>; b = <view>; }, () => <viewCall>, <hook>, () => <changeBuffer>)
    trial(() => { a = b = <view>; }, () => call(a, "<sort>", gives(0)), 1, () => <changeBuffer>)
    trial(() => { a = <table>; b = <table>; }, () => <tableCall>, <hook>, () => { <changeTable> })
    2* trial(() => { a = <record>; b = <record>; }, () => (<recordCall>), <hook>, () => <changeRecord>)
    trial(() => { a = <pattern>; }, () => <patternCall>, <hook>, () => <changePattern>)`),
  hook: words("1 1 1 2 2 3 4"),
  which: words("a a a b"),
  small: words("0 1 2 3 4"),
  index: words("0 1 3 -1 undefined lazy(0) lazy(1) lazy(2) lazy(4) lazy(-2) lazy(100)"),
  item: words('1 3 0.5 2.5 NaN "c" undefined null'),
  callback: words("echo echo gives(true) gives(false) gives(0.5) gives(lazy(1)) gives([1,[2]])"),
  mapper: words("undefined undefined echo gives(lazy(1))"),
  sort: words("sort toSorted"),
  Grouper: words("Object Map"),
};
