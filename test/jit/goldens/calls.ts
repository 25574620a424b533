import { goldenLowering } from "../golden.ts";

const NOT_NULLISH = "number|boolean|string|symbol|bigint|object|callable";

goldenLowering("inlining", "a method of either of two classes", {
  source: `class Square { area(size) { return size * size } }
    class Line { area() { return 0 } }
    const f = (shape, size) => shape.area(size)`,
  warm: "n & 1 ? new Square() : new Line(), n",
  ir: `
    b0:
      v0: value = Parameter [3]
      v1: value = Parameter [4]
      v2: ${NOT_NULLISH} = CheckType [${NOT_NULLISH}] v0
      v3: boolean = HasShape [(@shape)] v2
      Branch v3 -> b1, b2
    b1:
      Goto -> b3
    b2:
      v4: object = CheckShape [(@shape.1)] v2
      v5: number = CheckType [number] v1
      v6: number = Multiply v5, v5
      Goto -> b3
    b3 <- b1, b2:
      v7: number = Phi 0, v6
      Return v7`,
  probe: `Line.prototype.area = () => 1;
    let thrown;
    try { f(null, 3) } catch (error) { thrown = error.name }
    [f(new Square(), 3), f(new Line(), 3), f({ area: Math.sqrt }, 9), thrown]`,
});

goldenLowering("inlining", "a constructor and an accessor", {
  source: `class Box { constructor(size) { this.size = size } get double() { return 2 * this.size } }
    const f = (size) => new Box(size).double`,
  warm: "n",
  ir: `
    b0:
      v0: value = Parameter [3]
      v1: number = CheckType [number] v0
      v2: int32 = LoadField [@reentries] @CallStack
      v3: int32 = CheckBounds v2, 199
      v4: number = Multiply 2, v1
      Return v4`,
  probe: "[f(1), f('2'), f()]",
});

goldenLowering("inlining", "call, apply and a bound function", {
  source: `function add(a, b) { return a + b }
    const addTwo = add.bind(null, 2);
    const f = (x) => addTwo(add.call(null, x, add.apply(null, [x, 1])))`,
  warm: "n",
  ir: `
    b0:
      v0: value = Parameter [3]
      v1: callable = CheckShape [(@shape)] @Function.1
      v2: number = CheckType [number] v0
      v3: number = Add v2, 1
      v4: number = Add v2, v3
      v5: number = Add 2, v4
      Return v5`,
  probe: "const before = f('x'); add.call = () => 0; [before, f(1)]",
});

goldenLowering("inlining", "closures that are known by their code alone", {
  source: `const scaler = (by) => (x) => x * by;
    const f = (scale, x) => scale(x)`,
  warm: "scaler(n), n",
  ir: `
    b0:
      v0: value = Parameter [3]
      v1: value = Parameter [4]
      v2: callable = CheckExecutable [@anonymous] v0
      v3: internal = LoadClosureScope v2
      v4: value|hole = LoadVariable [2] v3
      v5: number = CheckType [number] v1
      v6: number = CheckType [number] v4
      v7: number = Multiply v5, v6
      Return v7`,
  probe: "[f(scaler(2), 4), f(scaler('3'), 4), f(Math.abs, -4)]",
});

goldenLowering("array-callbacks", "a loop takes the place of the method and its callback", {
  source: "const f = (list) => list.some((item) => item < 0)",
  warm: "[1, 2, (n & 1) - 1]",
  ir: `
    b0:
      v0: value = Parameter [3]
      v1: object = CheckShape [(@shape)] v0
      v2: raw = LoadList v1
      v3: int32 = ListLength v2
      v4: int32 = LoadField [@reentries] @CallStack
      v5: int32 = CheckBounds v4, 199
      v6: boolean = Less 0, v3
      Branch v6 -> b1, b7
    b1:
      Goto -> b2
    b2 <- b1, b5:
      v7: int32 = Phi 0, v12
      v8: int32 = Refine [int32] v7
      v9: value|hole = LoadElement [false] v2, v8
      s1 = Virtual [@buildSpecial] @shape.1, @list, @anonymous
      v10: number = CheckType [number] v9
      v11: boolean = Less v10, 0
      Branch v11 -> b3, b4
    b3:
      Goto -> b8
    b4:
      v12: int32 = ExactAddI32 v7, 1
      v13: boolean = Less v12, v3
      Branch v13 -> b5, b6
    b5:
      Goto -> b2
    b6:
      Goto -> b8
    b7:
      Goto -> b8
    b8 <- b3, b7, b6:
      v14: boolean = Phi true, false, false
      Return v14`,
  probe: "[f([]), f([, -1]), f([0.5, '-1']), f(new Int8Array([-1]))]",
});

goldenLowering("intrinsics", "Math and strings", {
  source: "const f = (text, at) => Math.max(text.charCodeAt(at), 98)",
  warm: "'abc', n % 3",
  ir: `
    b0:
      v0: value = Parameter [3]
      v1: value = Parameter [4]
      v2: shortString = CheckType [shortString] v0
      v3: shortString = Refine [shortString] v0
      v4: raw = TextOf [@textOf] v3
      v5: int32 = TextLength v4
      v6: number = CheckType [number] v1
      v7: int32 = CheckedToI32 v6
      v8: int32 = CheckBounds v7, v5
      v9: int32 = CodeUnitAt v4, v8
      v10: number = CallPure [@max] v9, 98
      Return v10`,
  probe: "const before = [f('xyz', 1), f('xyz', 5), f('xyz', '2')]; Math.max = Math.min; [before, f('abc', 0)]",
});

goldenLowering("intrinsics", "parseInt truncates a number whose text has no exponent", {
  source: "const f = (x) => parseInt(x / 2, 10)",
  warm: "n",
  ir: `
    b0:
      v0: value = Parameter [3]
      v1: number = CheckType [number] v0
      v2: number = Divide v1, 2
      v3: boolean = CallPure [@hasPlainDigits] v2
      CheckValue v3, true
      v4: number = Add v2, 0
      v5: number = CallPure [@trunc] v4
      Return v5`,
  probe: "[15, -15, -1, -0, 2e-6, 18e-7, 2 ** 54, 2e21, NaN, Infinity].map(f).flatMap((n) => [`${n}`, 1 / n < 0])",
});

goldenLowering("intrinsics", "Map, Set and typed arrays", {
  source: "const f = (map, set, bytes) => (set.has(1) ? map.get(1) : bytes.length)",
  warm: "new Map([[1, 2]]), new Set([n & 1]), new Uint8Array(3)",
  ir: `
    b0:
      v0: value = Parameter [3]
      v1: value = Parameter [4]
      v2: value = Parameter [5]
      v3: object = CheckShape [(@shape)] v1
      v4: boolean = CallReader [@tableHas] @Realm, v3, 1
      Branch v4 -> b1, b2
    b1:
      v5: object = CheckShape [(@shape.1)] v0
      v6: value = CallReader [@tableGet] @Realm, v5, 1
      Return v6
    b2:
      v7: object = CheckShape [(@shape.2)] v2
      v8: int32 = LoadField [@reentries] @CallStack
      v9: int32 = CheckBounds v8, 199
      v10: raw = LoadView v7
      v11: number = ViewLength v10
      Return v11`,
  probe: "[f(new Map(), new Set([1])), f(null, new Map(), 'four'), f(null, new Set(), new Int32Array(1))]",
});

goldenLowering("intrinsics", "a loop over a Map's entries makes no pair", {
  source: "function f(map) { let sum = 0; for (const [key, value] of map) sum += key * value; return sum }",
  warm: "new Map([[n, 2], [3, 4]])",
  ir: `
    b0:
      v0: value = Parameter [3]
      v1: object = CheckShape [(@shape)] v0
      v2: raw = CallAllocator [@start] v1
      v3: object = CallAllocator [@allocateIterator] @Meter, @shape.1, v2
      v4: internal = CallAllocator [@createIteratorRecord] @Meter, v3, @Function.1
      Goto -> b1
    b1 <- b0, b3:
      v5: number = Phi 0, v19
      v6: value = LoadField [@next] v4
      v7: object|callable = LoadField [@iterator] v4
      v8: int32 = LoadField [@reentries] @CallStack
      v9: int32 = CheckBounds v8, 199
      CheckValue v6, @Function.1
      v10: boolean = CallReader [@isQuiet] v7
      CheckValue v10, true
      v11: boolean = CallReader [@givesPairs] v7
      CheckValue v11, true
      v12: value|hole = CallWriter [@stepToKey] @Realm, v7
      v13: boolean = IsType [hole] v12
      Branch v13 -> b2, b3
    b2:
      Return v5
    b3:
      v14: value = Refine [value] v12
      v15: value = CallReader [@lastValue] v7
      s2 = Virtual [@buildList] v14, v15
      s3 = Virtual [@buildSpecial] @shape.2, s2, null
      v16: number = CheckType [number] v14
      v17: number = CheckType [number] v15
      v18: number = Multiply v16, v17
      v19: number = Add v5, v18
      Goto -> b1`,
  probe: "[f(new Map([['5', 2]])), f([[1, 2]]), f(new Set([3]).entries())]",
});

goldenLowering("table-callbacks", "a loop takes the place of forEach and its callback", {
  source:
    "const set = new Set([1, 2]); function f(table) { let last; table.forEach((key) => { last = key }); return last }",
  warm: "set",
  ir: `
    b0:
      v0: value = Parameter [3]
      v1: object = CheckShape [(@shape)] v0
      v2: raw = CallAllocator [@start] v1
      v3: object = CallAllocator [@allocateIterator] @Meter, @shape.1, v2
      v4: int32 = LoadField [@reentries] @CallStack
      v5: int32 = CheckBounds v4, 199
      v6: value = CallWriter [@nextKey] @Realm, v3
      v7: boolean = Identical v6, v3
      Branch v7 -> b1, b2
    b1:
      Goto -> b5
    b2:
      Goto -> b3
    b3 <- b2, b6:
      v8: value = CallReader [@lastValue] v3
      v9: value = CallWriter [@nextKey] @Realm, v3
      v10: boolean = Identical v9, v3
      Branch v10 -> b4, b6
    b4:
      Goto -> b5
    b5 <- b1, b4:
      v11: value = Phi undefined, v8
      v12: value = Refine [value|hole] v11
      Return v12
    b6:
      Goto -> b3`,
  probe: "[f(new Set(['a', 0.5])), f(new Set()), f(new Map([[1, 2]])), f([3])]",
});

goldenLowering("guest-iterators", "a guest's own next is inlined, and its result is never made", {
  source: `const upTo = (end) => ({ at: 0, end, next, [Symbol.iterator]() { return this } });
    function next() { return { value: this.at++, done: this.at > this.end } }
    function f(range) { let sum = 0; for (const n of range) sum += n; return sum }`,
  warm: "upTo(3)",
  ir: `
    b0:
      v0: value = Parameter [3]
      v1: int32|internal = CallEngine [@openCursor] @Realm, @range, v0
      CheckValid [@CompiledCode]
      v2: internal = CheckType [undefined|null|boolean|string|symbol|bigint|object|callable|hole|internal|raw] v1
      v3: value = LoadField [@next] v2
      v4: callable = CheckType [callable] v3
      v5: object|callable = LoadField [@iterator] v2
      v6: int32 = LoadField [@reentries] @CallStack
      v7: int32 = CheckBounds v6, 199
      CheckValue v4, @Function.1
      v8: object = CheckShape [(@shape_Symbol_iterator)] v5
      v9: number = LoadSlot [@end] v8
      Goto -> b1
    b1 <- b0, b3:
      v10: number = Phi 0, v14
      v11: number = LoadSlot [@at] v8
      v12: number = Add v11, 1
      StoreSlot [@at] v8, v12
      v13: boolean = Less v9, v12
      Branch v13 -> b2, b3
    b2:
      Return v10
    b3:
      v14: number = Add v10, v11
      Goto -> b1`,
  probe: "[f(upTo(0.5)), f(Object.assign(upTo(2), { at: '0' })), f([1, 2])]",
});
