import { goldenLowering } from "../golden.ts";

goldenLowering("constant-properties", "a global and a field of a constant object", {
  source: `var limit = 10;
    const settings = { step: 2 };
    const f = (x) => x * settings.step + limit`,
  warm: "n",
  ir: `
    b0:
      v0: value = Parameter [3]
      v1: number = CheckType [number] v0
      v2: number = Multiply v1, 2
      v3: number = Add v2, 10
      Return v3`,
  probe: "const first = f(1); limit = 20; const second = f(1); settings.step = 3; [first, second, f(1)]",
});

goldenLowering("constant-properties", "a getter of a constant object", {
  source: `const bundle = { get answer() { return 42 } };
    const f = () => bundle.answer`,
  warm: "",
  ir: `
    b0:
      v0: int32 = LoadField [@reentries] @CallStack
      v1: int32 = CheckBounds v0, 199
      Return 42`,
  probe: "Object.defineProperty(bundle, 'answer', { get: () => 7 }); f()",
});

goldenLowering("variable-watches", "a captured variable that has been assigned once", {
  source: `const [f, set] = (() => { let step; const f = (x) => x + step; return [f, (to) => { step = to }] })();
    set(2)`,
  warm: "n",
  ir: `
    b0:
      v0: value = Parameter [3]
      v1: number = CheckType [number] v0
      v2: number = Add v1, 2
      Return v2`,
  probe: "const first = f(1); set(3); [first, f(1)]",
});

goldenLowering("shape-families", "one check for objects that start alike", {
  source: `const nodes = Array.from({ length: 8 }, (_, n) => ({ start: n, ['kind' + n]: n }));
    const f = (node) => node.start`,
  warm: "nodes[n & 7]",
  ir: `
    b0:
      v0: value = Parameter [3]
      v1: object = CheckFamily [@shape_start] v0
      v2: number = LoadSlot [@start] v1
      Return v2`,
  probe: "[f({ start: 1, other: 2 }), f({ other: 2, start: 3 }), f('text')]",
});

goldenLowering("lasting-families", "no second check after a call", {
  source: `class Point { constructor(x, y) { this.x = x; this.y = y } }
    function f(point, log) { log(point.x); return point.y }`,
  warm: "new Point(n, n), Date.now",
  ir: `
    b0:
      v0: value = Parameter [3]
      v1: value = Parameter [4]
      v2: object = CheckShape [(@shape_y)] v0
      v3: number = LoadSlot [@x] v2
      CheckValue v1, @Function.1
      v4: value = CallNative [@now] undefined, v3
      CheckValid [@CompiledCode]
      v5: number = LoadSlot [@y] v2
      Return v5`,
  probe: "const point = new Point(1, 2); [f(point, () => delete point.x), f(new Point(3, 4), Date.now)]",
});

goldenLowering("branch-pruning", "a branch that has never been taken", {
  source: "const f = (x) => (x < 0 ? [x].join() : x)",
  warm: "n",
  ir: `
    b0:
      v0: value = Parameter [3]
      v1: number = CheckType [number] v0
      v2: boolean = Less v1, 0
      CheckBranch [false] v2
      Return v0`,
  probe: "[f(-1), f(1)]",
});

goldenLowering("computed-names", "a key that is one of two names", {
  source: "const f = (point, axis) => point[axis]",
  warm: "{ x: n, y: 1 }, n & 1 ? 'x' : 'y'",
  ir: `
    b0:
      v0: value = Parameter [3]
      v1: value = Parameter [4]
      v2: boolean = Identical v1, "y"
      Branch v2 -> b1, b2
    b1:
      v3: object = CheckShape [(@shape_y)] v0
      v4: number = LoadSlot [@y] v3
      Goto -> b3
    b2:
      CheckValue v1, "x"
      v5: object = CheckShape [(@shape_y)] v0
      v6: number = LoadSlot [@x] v5
      Goto -> b3
    b3 <- b1, b2:
      v7: number = Phi v4, v6
      Return v7`,
  probe: "[f({ x: 1, y: 2, z: 3 }, 'z'), f({ y: 4 }, ['y']), f('text', 'length'), f([5], '0'), f({ x: 6, y: 7 }, 'x')]",
});

goldenLowering("enumerated-keys", "a read by the key of a for-in", {
  source: "function f(o, other) { for (const key in o) return other[key] }",
  warm: "{ ['k' + (n & 7)]: n }, { k0: 1 }",
  ir: `
    b0:
      v0: value = Parameter [3]
      v1: value = Parameter [4]
      v2: internal = CallEngine [@openEnumerator] @Realm, v0
      CheckValid [@CompiledCode]
      v3: undefined|shortString|hole = CallWriter [@tryNextEnumerated] v2
      v4: boolean = IsType [hole] v3
      Branch v4 -> b1, b2
    b1:
      v5: undefined|string = CallEngine [@nextEnumerated] @Realm, v2
      Goto -> b3
    b2:
      v6: undefined|shortString = Refine [value] v3
      Goto -> b3
    b3 <- b1, b2:
      v7: undefined|string = Phi v5, v6
      v8: boolean = IsType [undefined|null] v7
      CheckBranch [false] v8
      v9: value|hole = CallReader [@tryGetEnumerated] v1, v7, v2
      v10: boolean = IsType [hole] v9
      Branch v10 -> b4, b5
    b4:
      v11: value = CallEngine [@getKeyed] @Realm, @anonymous, v1, v7
      Goto -> b6
    b5:
      v12: value = Refine [value] v9
      Goto -> b6
    b6 <- b4, b5:
      v13: value = Phi v11, v12
      Return v13`,
  probe: `const alike = { a: 1, b: 2 }, lazy = { get a() { return 3 } }, hidden = Object.defineProperty({}, "h", { value: 0 });
    hidden.a = 4;
    [f(alike, { a: 5, b: 6 }), f(lazy, lazy), f(hidden, hidden), f(alike, { b: 7, a: 8 }), f([9], [10]), f({ length: 1 }, "text")]`,
});

goldenLowering("object-copies", "a spread, a second one, and the rest of a pattern", {
  source: `function f(state, patch) {
      const { id, ...rest } = { ...state, seen: true, ...patch };
      return rest;
    }`,
  warm: "{ id: n, size: 1, seen: false }, { size: n }",
  ir: `
    b0:
      v0: value = Parameter [3]
      v1: value = Parameter [4]
      v2: object = CheckShape [(@shape_seen)] v0
      v3: object = CheckShape [(@shape_size)] v1
      v4: number = LoadSlot [@size] v3
      v5: object = NewObject [@shape_seen.1] v4, true
      Return v5`,
  probe: `[f({ id: 1, size: "one" }, { size: null }), f({ id: 1, size: 1, seen: 0 }, { size: "two" }), f("ab", [3]),
    f({ get size() { return 4 } }), f(null, { id: 5, more: 6 })]`,
});

goldenLowering("array-spreads", "a spread of one length in a call, and one of several in a literal", {
  source: `const add = (a, b) => a + b;
    function f(pair, list) { return [...list, add(...pair)] }`,
  warm: "[n, 1], ['a', 'b'].slice(n % 3)",
  ir: `
    b0:
      v0: value = Parameter [3]
      v1: value = Parameter [4]
      s0 = Virtual [@buildList]
      s1 = Virtual [@buildSpecial] @shape, s0, @ArrayOrigin
      v2: object = CheckShape [(@shape)] v1
      v3: raw = LoadList v2
      v4: int32 = ListLength v3
      v5: int32 = CheckBounds v4, 128
      v6: int32 = ExactAddI32 v5, 1
      v7: raw = CallAllocator [@copyQuickly] @Meter, v3
      v8: object = NewArray [@shape] v7, @ArrayOrigin
      v9: int32 = ExactMultiplyI32 v6, 2
      s3 = Virtual [@buildList]
      s4 = Virtual [@buildSpecial] @shape, s3, @ArrayOrigin.1
      v10: object = CheckShape [(@shape)] v0
      v11: raw = LoadList v10
      v12: int32 = ListLength v11
      CheckValue v12, 2
      v13: int32 = CheckBounds 0, v12
      v14: value|hole = LoadElement [false] v11, v13
      v15: int32 = CheckBounds 1, v12
      v16: value|hole = LoadElement [false] v11, v15
      v17: number = CheckType [number] v14
      v18: number = CheckType [number] v16
      v19: number = Add v17, v18
      v20: int32 = ListLength v7
      v21: int32 = CheckBounds v20, 128
      AppendElement v7, v19
      Return v8`,
  probe: `[f([1, 2, 3], [1, , 3]), f([0.5, 1.5], "ab"), f(new Set([1]), [])]`,
});

goldenLowering("intrinsics", "a generator is only allocated, and a date is read once", {
  source: `function* steps(year, month = 0) { yield year + month }
    function f(date) { return steps(date.getUTCFullYear(), date.getUTCMonth()) }`,
  warm: "new Date(n * 1e9)",
  ir: `
    b0:
      v0: value = Parameter [3]
      v1: object = CheckShape [(@shape)] v0
      v2: number = CallReader [@timeOf] v1
      v3: number = CallPure [@fieldOrNaN] v2, 0
      v4: number = CallPure [@fieldOrNaN] v2, 1
      v5: object = CallAllocator [@createStartedGenerator] @shape.1, @Function, undefined, v3, v4
      Return v5`,
  probe: `[f(new Date(NaN)), f(new Date(-1)), f({ getUTCFullYear: () => 1, getUTCMonth() {} })].map((made) => made.next())`,
});
