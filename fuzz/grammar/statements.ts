import { forms, type Rules } from "./rule.ts";

export const STATEMENTS: Rules = {
  block: {
    simple: ["", "<statement>", "<statement>"],
    nested: ["<statement>", "<statement> <statement>", "<statement> <statement>"],
  },

  statement: {
    simple: ["", "u += <number>;", "v = <number>;", "<place> = <number>;", "<place>++;", "u ^= <number>;", "<jump>"],
    nested: forms(`
      6* <local> = <number>;
      5* u += <number>;
      6* <place> = <number>;
      2* <place> <operator>= <number>;
      2* <place> = <value>;
      3* v = <value>;
      2* log(<value>);
      s = <text>;
      2* o = <object>;
      a = <array>;
      2* u = <place>; <place> = <object>; v = <number>;
      2* v = o.<key>; <place> = <number>; u = o.<key>;
      2* v = (x | 0) + (y | 0); u = <typed>[v];
      v = (x | 0) * (y | 0); u = <typed>[v];
      v = (i >> 4 << 30) + ((i >> 4 << 30) | j); u = T@[v];
      v = (15 - i >> 31) * (x & 8); u = <typed>[v];
      v = a[j]; <statement> u = a[j];
      2* { const t = <object>; t.<key> = <number>; <statement> u += t.p; v = <test> ? t : t.q; }
      { const t = { p: <number>, q: <number> }; if (<test>) t.p = <number>; u = t.p + <number>; v = t.q; }
      { const t = [<number>, <number>]; t[j & 1] = <number>; u = t[0] + <number>; v = t.length; }
      { let t = <number>; const add = (x) => (t += x); add(<number>); u = add(<number>) + t; }
      { const t = { p: <number>, q: i }; G@++; u = x * <number>; v = t.q + t.p; }
      left@.p = <number>; right@.p = x / 4; (<test> ? left@ : o).p = y; u = left@.p; left@.p = 0.5; v = right@.p; left@.p = v;
      { const t = {}; t.p = <number>; t.q = <value>; v = t; }
      4* if (<test>) { <block> }
      3* if (<test>) { <block> } else { <block> }
      3* if (<test>) { <jump> }
      10* <loop>
      2* switch (<index>) { case 0: <block> case 1: <block> break; case 2: case 3: u++; break; case 7: <jump> default: <block> }
      switch (<value>) { case "a": <block> break; default: v++; case "abc": case "p": u--; case "3": case "": <block> }
      switch (<number>) { case x: <block> case <number>: <block> break; case 0.5: u = 0; }
      3* try { <block> } catch (error) { v = caught(error); <block> }
      2* try { <block> if (<test>) throw <value>; <block> } catch (error) { v = caught(error); }
      3* try { <block> } finally { <block> }
      try { <block> <jump> } catch { <block> } finally { log(u); }
      label<id>: { <block> if (<test>) break label<id>; <block> }
      [u, v = <number>] = <iterable>;
      [<place>, , ...v] = <array>;
      [x, y] = [y, <number>];
      ({ p: u, q: v = <number> } = <object>);
      ({ [<name>]: u, ...v } = { ...<object> });
      ({ p: u, ...v } = <object>);
      { if (i > <when>) u = t; let t = <number>; v = t; }
      { const peek = () => t; if (i === <when>) peek(); const t = <number>; u = peek(); }
      { class Local extends Base@ { own = <number:field>; constructor(x, y) { super(x, y); } m(x) { return super.m(x) + this.own; } } u = new Local(x, y).m(u); }
      <array>.forEach((x, j) => { <block:closure> });
      <typed>.forEach((x, j) => { <block:closure> });
      u = <typed>.map((x, j) => <number:closure>).reduce((x, y) => <number:closure>);
      <array>.length = <small>;
      <array>.push(<value>);
      for (const each of kin@) { u = each.p; v = each.z; each.q = <number>; }
      for (const each of kin@) { if (i === <when>) each.<key> = <odd>; v = each.z; }
      M@.set(<number>, <number>);
      2* body@.p += 0.25; body@.q = i / 4; <statement> u = body@.p; v = { ...body@ };
      3* if (i === <when>) { <change> }
      2* churn();
      trace();
      <sloppy>`),
  },

  loop: {
    simple: ["", "for (let j = 0; j < 4; j++) u += <number>;"],
    nested: forms(`
      5* for (let j = 0; j < 4; j++) { <block:loop> }
      3* for (let j = 0; j < a.length && j < 6; j++) { u += a[j]; <block:loop> }
      for (let j = 0; j < T@.length; j++) { T@[j] = <number>; <block:loop> }
      for (let j = 0, n = i >> 2; j < n; j++) u += a[j];
      for (let j = 0; j < 3; j++) u += a[j] * a[j + 1];
      for (let j = 3; j >= 0; j--) { <block:loop> }
      for (let j = 0, n = <index>; j <= n && j < 5; j += 2) { <block:loop> }
      for (let j = x | 0, n = 0; n < 3; n++, j++) { v = a[j]; <block:loop> }
      for (let j = 2147483645, n = 0; n < (i >> 2); n++, j++) { v = T@[j]; u = j; }
      for (let j = 0; j < 40; j++) { u = <number:loop>; if (j === 30 && i === 0) x = <odd>; }
      for (let j = 0; j < 3; j++) { const t = u; u = v; v = t; <block:loop> }
      for (let j = 0, kept = []; j < 3; j++) { kept.push(() => j + u); <block:loop> v = kept[0](); }
      { let j = 0; while (j++ < 3 && <test>) { <block:loop> } }
      { let j = 0; do { <block:loop> } while (++j < 3); }
      4* for (const x of <iterable>) { u += x; <block:loop> }
      2* for (const x of new Walk@(<number>)) { u += x; <block:loop> }
      for (const [j, x] of <array>.entries()) { <block:loop> }
      for (const [y, x] of new Map(M@)) { <block:loop> }
      new Map(M@).forEach((x, y) => { <block:closure> });
      new Set(<array>).forEach((x, y, all) => { if (x === 1) all.delete(<index:closure>); <block:closure> });
      for (const [j, x] of (i > <when> ? T@ : a).entries()) { u += x; <block:loop> }
      2* for (const s in <object>) { v = s; <block:loop> }
      for (const s in o) u += o[s];
      for (const each of kin@) for (const s in each) { <block:loop> if (each.hasOwnProperty(s)) v = (i & 1 ? each : o)[s]; }
      label<id>: for (let n = 0; n < 3; n++) for (let j = 0; j < 3; j++) { if (<test>) continue label<id>; <block:loop> if (<test>) break label<id>; }
      <asyncLoop>`),
  },

  asyncLoop: { simple: [""] },
  forAwait: { simple: ["", "for await (const x of <iterable>) { u += x; <block:loop> }"] },
  jump: { simple: ["", "if (i > <when>) return <number>;", "if (i === <when>) throw <number>;", "u++;"] },
  loopJump: { simple: ["", "break;", "continue;", "continue;", "if (i & 1) break;", "if (i > <when>) return u;"] },
  sloppy: { simple: [""] },
  with: { simple: ["", "with (o) { u += p; <block> }", "eval('var z = u'); v = z;"] },

  /** What breaks the assumptions of hot code. */
  change: {
    simple: forms(`
      ;
      8* X@ = <odd>;
      4* Y@ = <odd>;
      3* X@ = <integer>; Y@ = <integer>;
      2* G@ = <odd>;
      L@ = <odd>;
      2* cell@.set(<odd>);
      2* S@ = <newText>;
      N@ = <newName>;
      4* O@ = <newObject>;
      4* P@ = <newObject>;
      4* A@ = <newArray>;
      2* F@ = <newFunction>;
      T@ = <newTyped>;
      12* <objectChange>
      8* <arrayChange>
      8* <prototypeChange>
      2* <builtInChange>`),
  },

  holder: { simple: ["O@", "O@", "O@", "K@", "K@", "body@", "bundle@", "<prototype>"] },
  prototype: { simple: ["Point@.prototype", "Base@.prototype", "Derived@.prototype", "parent@", "parent@"] },
  list: { simple: ["A@", "A@", "A@", "B@"] },

  objectChange: {
    simple: forms(`
      ;
      5* <holder>.<key> = <odd>;
      2* <holder>.extra = 1;
      2* delete <holder>.<key>;
      2* <holder>.m = <newFunction>;
      2* Reflect.defineProperty(<holder>, "<key>", { get() { log("get"); return G@++; }, set(x) { log(x); }, configurable: true });
      Reflect.defineProperty(<holder>, "<key>", { value: <odd>, writable: false });
      Reflect.defineProperty(<holder>, "<key>", { enumerable: false });
      Object.freeze(<holder>);
      Object.seal(<holder>);
      Object.preventExtensions(<holder>);
      Object.assign(<holder>, { p: <odd>, z: 4 });
      <holder>[<small>] = 9;`),
  },

  arrayChange: {
    simple: forms(`
      ;
      5* <list>[<small>] = <odd>;
      2* <list>.push(<odd>);
      2* <list>.length = <small>;
      2* delete <list>[<small>];
      <list>[9] = 1;
      <list>[5000] = 1; <list>.length = 3;
      <list>.extra = 1;
      <list>.fill(<odd>);
      <list>.push = <newFunction>;
      <list>[Symbol.iterator] = () => count@(1);
      [<list>].forEach((each) => { if (Array.isArray(each) && !Object.isExtensible(each)) Reflect.defineProperty(each, "length", { writable: false }); Object.freeze(each); });
      Object.seal(Array.isArray(A@) ? A@ : B@);
      Object.preventExtensions(<list>);
      [<list>].filter(Array.isArray).forEach((each) => Reflect.defineProperty(each, "length", { writable: false }));
      Reflect.defineProperty(<list>, <small>, { get() { log("element"); return 6; }, configurable: true });
      Reflect.setPrototypeOf(<list>, [9, 8, 7, 6, 5, 4, 3, 2]);
      2* if (U@.buffer.resizable) U@.buffer.resize(<small> * 8);`),
  },

  prototypeChange: {
    simple: forms(`
      ;
      3* <prototype>.m = <newFunction>;
      2* <prototype>.<key> = <odd>;
      delete <prototype>.m;
      2* Reflect.defineProperty(<prototype>, "<key>", { get() { return 11; }, set(x) { log(x); }, configurable: true });
      Reflect.defineProperty(<prototype>, "<key>", { value: 12, writable: false });
      3* Reflect.setPrototypeOf(<holder>, <newObject>);
      Reflect.setPrototypeOf(<holder>, null);
      Reflect.setPrototypeOf(<list>, <prototype>); <prototype>[<small>] = 15;
      Reflect.setPrototypeOf(Derived@, Point@);
      2* Point@.prototype = <newObject>;
      Point@.prototype = 1;
      Reflect.defineProperty(<maker>, Symbol.hasInstance, { value: (x) => x === O@ });
      F@.call = F@.apply = <newFunction>;
      leaf@ = <newFunction>;`),
  },

  /** The prelude undoes each `patch` after the program. */
  builtInChange: {
    simple: forms(`
      ;
      patch(Math, "<unaryMath>", <newFunction>);
      patch(Math, "<binaryMath>", <newFunction>);
      patch(Array.prototype, "push", <newFunction>);
      patch(Array.prototype, "pop", <newFunction>);
      patch(String.prototype, "charCodeAt", <newFunction>);
      patch(Array.prototype, Symbol.iterator, function () { return count@(this.length); });
      patch(Map.prototype, Symbol.iterator, Map.prototype.keys);
      patch(String.prototype, Symbol.iterator, function () { return count@(this.length); });
      patch(ARRAY_ITERATOR, "return", () => { log("closed"); return {}; });
      patch(Object.prototype, "<key>", <odd>);
      patch(Number.prototype, "<key>", 3);
      patch(Array.prototype, <small>, 13);
      patch(Object.prototype, <small>, 14);
      patch(globalThis, "missing", 1);`),
  },
};
