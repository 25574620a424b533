import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { LimitError, Sandbox } from "../../src/index.ts";
import { readsAsJavaScript } from "../../src/syntax/typescript/parse.ts";

function evaluate(source, limits = {}) {
  return new Sandbox({ tier: "interpreter", limits }).evaluate(source, { language: "ts" });
}

/** Each case is a program, and its completion value. */
function gives(cases) {
  for (const [name, [source, expected]] of Object.entries(cases)) {
    test(name, () => assert.deepEqual(evaluate(source), expected));
  }
}

describe("types are erased", () => {
  gives({
    "annotations, aliases and interfaces": [
      `type Pair<T> = [T, T]; interface Named { name?: string }
       const swap = <T,>([a, b]: Pair<T>, _named?: Named): Pair<T> => [b, a];
       let late!: number; late = 2; swap<number>([1, late])`,
      [2, 1],
    ],
    "assertions, also as targets": [
      `let n: unknown = 1; const o = { m() { return this.v; }, v: 4 } satisfies object;
       (n as number) += 1; (<number>n)++; [n!] = [n! * 2]; [n, (o.m as any)(), o.m!(), (null as any)?.a!.b, (Math.max<never>)(1, 2)]`,
      [6, 4, 4, undefined, 2],
    ],
    "overloads, declarations and this parameters": [
      `declare const absent: number; declare function gone(): void; declare class Gone {} declare enum None { A }
       declare module "elsewhere" { export const x: 1 }
       function size(this: void, x: string): number; function size(x: any) { return x.length; }
       function one(this: Date, x: number) { return x; }
       [size("abc"), one.length, one(5), typeof absent, typeof gone, typeof Gone, typeof None]`,
      [3, 1, 5, "undefined", "undefined", "undefined", "undefined"],
    ],
    "members of classes": [
      `abstract class Shape<T> implements Iterable<T> {
         [key: string]: unknown; declare ghost: number; abstract side: number; abstract area(): number;
         private readonly label?: string; protected static count: number = 1; #secret: number = 3;
         show(): string; show(prefix = ""): string { return prefix + this.area() * this.#secret; }
       }
       class Square extends Shape<number> { side = 2; override area() { return this.side ** 2; } }
       [Object.keys(new Square()), new Square().show("="), Object.getOwnPropertyNames(Shape.prototype)]`,
      [["label", "side"], "=12", ["constructor", "show"]],
    ],
    "parameter properties": [
      `class Base { constructor(public a: number) {} }
       class Derived extends Base { c = 3; constructor(x: number); constructor(x: number, private readonly b = x + 1) { const y = x; super(y); this.c += this.b; } }
       Object.entries(new Derived(1)).join(" ")`,
      "a,1 b,2 c,5",
    ],
    "a directive still counts": ['function f(x: number) { "use strict"; return this; } f(1)', undefined],
  });
});

describe("enums", () => {
  gives({
    "count up, and map back": [
      'enum E { A, B = 5, C, D = B | C << 1, "e-f" = "text", G = "x".length } E',
      { 0: "A", 1: "G", 5: "B", 6: "C", 13: "D", A: 0, B: 5, C: 6, D: 13, "e-f": "text", G: 1 },
    ],
    merge: ["const enum E { A = 1 } const enum E { B = A + 1, E = B + 1 } [E.A, E.B, E.E]", [1, 2, 3]],
    "are local to their block": [
      "function f() { enum L { X = 2 } return L.X; } { enum L { Y } } [f(), typeof L]",
      [2, "undefined"],
    ],
    "leave the completion value": ["7; enum E { A }", 7],
  });
});

describe("namespaces", () => {
  gives({
    "exported variables are live": [
      `namespace N { export let n = 1, unset; export const { a, b: [c] = [3] } = { a: 2 } as any; const hidden = 10;
         export function bump() { n += hidden; return { n }; } }
       N.n = 5; [N.bump(), N.n, N.a, N.c, Object.keys(N)]`,
      [{ n: 15 }, 15, 2, 3, ["n", "a", "c", "bump"]],
    ],
    "an ambient variable is a member": [
      `const size = 1; namespace N { export declare const size: number; export const twice = () => 2 * size; }
       Object.assign(N, { size: 4 }).twice()`,
      8,
    ],
    "an enum and its namespace do not see each other's names": [
      `const A = 7, b = 8; enum E { A, C = b } namespace E { export const b = A; } [E.A, E.b, E.C]`,
      [0, 7, 8],
    ],
    "inner declarations shadow members": [
      `namespace N { export const x = 1;
         export const all = [((x) => x)(2), (() => { { var x = 3; } return x; })(), ({ x: 4 }).x, x];
         for (const x of [5]) all.push(x); try { throw 6; } catch (x) { all.push(x); } { class x { static v = 7; } all.push(x.v); } }
       N.all`,
      [2, 3, 4, 1, 5, 6, 7],
    ],
    "nest and merge": [
      `namespace A.B { export const early = () => late + top; } namespace A { export const top = 1; export namespace B { export const late = 2; }
         export enum E { X = 4 } export class C { e = E.X; } }
       import Short = A.B; [Short.early(), new A.C().e]`,
      [3, 4],
    ],
    "add to functions, classes and enums": [
      `function f() { return f.k; } namespace f { export const k = 1; } class C {} namespace C { export const k = 2; }
       enum E { A = 3 } namespace E { export const first = () => E.A; } [f(), C.k, E.first()]`,
      [1, 2, 3],
    ],
    "of types alone leave nothing": [
      "namespace T { export type X = 1; namespace U { interface I {} } } import X = T.X; typeof T",
      "undefined",
    ],
  });
});

describe("modules", () => {
  const modules = {
    "shapes.ts": `export interface Shape { side: number } type Id = string; const unit: Shape = { side: 1 };
      export { type Id as Key, Id, unit }; export enum Kind { Square } export namespace Util { export const two = 2; }
      export default Shape; export type { Absent } from "absent"; export declare const ghost: 1;`,
    "plain.ts": 'import { Shape, unit } from "shapes.ts"; export const side = unit.side;',
  };

  test("only values are imported and exported", async () => {
    const sandbox = new Sandbox({ modules });
    const source = `import type { A } from "absent"; import { type B } from "absent"; import { Shape, unit, Kind } from "shapes.ts";
      import * as all from "shapes.ts"; import { side } from "plain.ts";
      const shape: Shape = unit; return [shape.side, side, Kind[0], Object.keys(all)];`;
    assert.deepEqual(await sandbox.run(source), [1, 1, "Square", ["Kind", "Util", "unit"]]);
  });

  test("a run keeps an unused import for the next run", async () => {
    const sandbox = new Sandbox({ modules });
    await sandbox.run('import { unit } from "shapes.ts"; let n: number = 1;');
    assert.equal(await sandbox.run("unit.side + n"), 2);
  });

  test("a run is sloppy, unless it has an import, even of a type", async () => {
    const probe = "const self: unknown = await (function () { return this; })(); self === undefined";
    assert.equal(await new Sandbox().run(probe), false);
    assert.equal(await new Sandbox().run(`import type T from "absent"; ${probe}`), true);
  });
});

describe("text that is also JavaScript", () => {
  gives({
    "a generic call is no comparison": ["const id = (x) => x, T = 0; id<T>(5)", 5],
    "nor is a generic construction": ["new Set<Number>([1, 1]).size", 1],
    "a comparison stays one": ["const a = 1, b = 2; [a < b, b > a, a < b > -1]", [true, true, true]],
  });

  test("everyday code needs no TypeScript parser", () => {
    assert.ok(readsAsJavaScript("for (let i = 0; i < n; i++) if (a[i] > 3) list.map((x) => (ok ? f(x) : y));"));
  });
});

describe("faults", () => {
  const faults = {
    "a throw": ['type T = 1;\r\nenum E { A }\r\nconst n: T = <T>1; throw new Error("x");', /x/, 3, 26],
    "a namespace with a reserved name": ["let a: number;\nnamespace default {}", /Unexpected token/, 2, 11],
    "an exported type with no name": ["namespace N {\nexport type [a] = [] }", /Unexpected token/, 2, 13],
    "a syntax error": ["let a: number;\nlet b: = 2;", /Unexpected token/, 2, 8],
    "an early end": ["function f(a: number) {", /end of input/, 1, 24],
    "a decorator": ["let a: 1;\n@sealed class C {}", /Decorators are not supported/, 2, 1],
    "an import in a script": ['let a: 1;\nimport "b";', /Only a module/, 2, 1],
    "an export in a function": ["function f(a: 1) { export const b = 1; }", /top level/, 1, 20],
    "a bad pattern": ["let a: 1 = /(/;", /regular expression/i, 1, 12],
  };
  for (const [name, [source, message, line, column]] of Object.entries(faults)) {
    test(`${name} has its place in the source`, () => assert.throws(() => evaluate(source), { message, line, column }));
  }

  test("CommonJS forms are named", async () => {
    await assert.rejects(new Sandbox().run('import fs = require("fs");'), /CommonJS/);
    await assert.rejects(new Sandbox().run("export = 1;"), /CommonJS/);
  });

  test("the deadline ends exponential backtracking", () => {
    const source = `${"<T>(a = ".repeat(40)}1${")".repeat(40)}`;
    assert.throws(() => evaluate(source, { timeoutMs: 100 }), LimitError);
  });

  test("deep nesting is a syntax error", () => {
    assert.throws(() => evaluate(`let a: ${"(".repeat(1e5)}`), { guestName: "SyntaxError" });
  });

  test("a byte-order mark and a shebang change nothing", () => {
    assert.equal(evaluate("\ufeff#!/usr/bin/env tappet\r\nconst n: number = 3; n"), 3);
  });
});
