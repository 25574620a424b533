import { optimizeBoundsChecks } from "../../../src/opt/bounds-checks.ts";
import { removeOverflowChecks } from "../../../src/opt/overflow-checks.ts";
import { goldenIr } from "../golden.ts";

const EDGES = [0, 1, -1, 2, 255, -256, 0x7fffffff, -0x80000000];
const edgePairs = () => EDGES.flatMap((left) => EDGES.map((right) => [left, right]));

goldenIr("removes the checks that a branch and masks prove", {
  passes: [removeOverflowChecks],
  runWith: edgePairs,
  ir: `b0:
         v0: int32 = Parameter [0]
         v1: int32 = Parameter [1]
         v2: boolean = Less v0, v1
         Branch v2 -> b1, b2
       b1:
     -   s0 = FrameState
     -   v3: int32 = CheckedAddI32 v0, 1 exit(s0)
     +   v3: int32 = ExactAddI32 v0, 1
         Return v3
       b2:
         v4: int32 = BitAnd v0, 255
     -   v5: number = CheckedMultiplyI32 v4, v4 exit(s0)
     -   v6: int32 = CheckNotMinusZero v5 exit(s0)
     -   Return v6
     +   v5: int32 = ExactMultiplyI32 v4, v4
     +   Return v5`,
});

goldenIr("keeps the check for -0 of a product that cannot overflow", {
  passes: [removeOverflowChecks],
  runWith: edgePairs,
  ir: `b0:
         v0: int32 = Parameter [0]
         v1: int32 = Parameter [1]
         v2: int32 = BitAnd v0, 255
         v3: int32 = ShiftRight v1, 16
     -   s0 = FrameState
     -   v4: number = CheckedMultiplyI32 v2, v3 exit(s0)
     +   v4: number = Multiply v2, v3
     +   s0 = FrameState
         v5: int32 = CheckNotMinusZero v4 exit(s0)
         Return v5`,
});

goldenIr("keeps checks at the very edge, and of a remainder that may be NaN", {
  passes: [removeOverflowChecks],
  runWith: edgePairs,
  ir: `b0:
         v0: int32 = Parameter [0]
         v1: int32 = Parameter [1]
         v2: boolean = LessOrEqual v0, v1
         Branch v2 -> b1, b2
       b1:
         s0 = FrameState
         v3: int32 = CheckedAddI32 v0, 1 exit(s0)
         Return v3
       b2:
         v4: int32 = CheckedSubtractI32 v0, 2 exit(s0)
         v5: int32 = BitAnd v1, 255
         v6: number = Remainder v4, v5
         v7: int32 = CheckedToI32 v6 exit(s0)
         Return v7`,
});

/** A loop that sums `list[index]`, where v1 is a limit, v2 the length and v3 the counter. */
function summingLoop({ first = "", before = "", start, test, step, access }) {
  return `b0:
            v0: raw = Parameter [0]
            v1: number = Parameter [1]
            v2: int32 = ListLength v0
            ${first}
            s0 = FrameState "entry"
            ${before}
            Goto -> b1
          b1 <- b0, b2 entry(s0):
            v3: int32 = Phi ${start}, v9
            v4: number = Phi 0, v8
            v5: boolean = ${test}
            Branch v5 -> b2, b3
          b2:
            s1 = FrameState v3
            v9: int32 = ${step} exit(s1)
            ${access}
            v7: number = LoadElement [true] v0, v6
            v8: number = Add v4, v7
            Goto -> b1
          b3:
            Return v4`;
}

const KEPT = "v6: int32 = CheckBounds v3, v2 exit(s1)";
const REMOVED = `- ${KEPT}\n+ v6: int32 = Refine [int32] v3`;
const UP = { start: 0, step: "CheckedAddI32 v3, 1" };
const lists = () => [
  [[], 0],
  [[1, 2, 3], 3],
  [[1, 2, 3], 2.5],
];

goldenIr("removes the check of a counter below the length", {
  passes: [optimizeBoundsChecks],
  runWith: lists,
  ir: summingLoop({ ...UP, test: "Less v3, v2", access: REMOVED }),
});

goldenIr("removes the check of a counter that comes down from the length", {
  passes: [optimizeBoundsChecks],
  runWith: lists,
  ir: summingLoop({
    first: "v10: int32 = ExactSubtractI32 v2, 1",
    start: "v10",
    test: "LessOrEqual 0, v3",
    step: "CheckedSubtractI32 v3, 1",
    access: REMOVED,
  }),
});

goldenIr("checks a loop's limit once", {
  passes: [optimizeBoundsChecks],
  runWith: lists,
  exitsSoonerWith: () => [3.5, NaN].map((limit) => ({ values: [[1, 2, 3], limit], state: ["entry"] })),
  ir: summingLoop({
    ...UP,
    before: "+ v10: number = CheckAtMost [0] v1, v2 exit(s0)",
    test: "Less v3, v1",
    access: REMOVED,
  }),
});

goldenIr("leaves room for a counter that reaches its limit", {
  passes: [optimizeBoundsChecks],
  runWith: () => [[[1, 2, 3], 2]],
  exitsSoonerWith: () => [{ values: [[1, 2, 3], 3], state: ["entry"] }],
  ir: summingLoop({
    ...UP,
    before: "+ v10: number = CheckAtMost [1] v1, v2 exit(s0)",
    test: "LessOrEqual v3, v1",
    access: REMOVED,
  }),
});

for (const [name, loop] of Object.entries({
  "may start below zero": { ...UP, start: -1, test: "Less v3, v2" },
  "goes down without a floor": { start: 1, step: "CheckedSubtractI32 v3, 1", test: "Less v3, v2" },
  "may reach the length": { start: 1, step: "CheckedAddI32 v3, 2", test: "LessOrEqual v3, v2" },
})) {
  goldenIr(`keeps the check of a counter that ${name}`, {
    passes: [optimizeBoundsChecks],
    runWith: lists,
    ir: summingLoop({ ...loop, access: KEPT }),
  });
}

/** A loop that tests at its end, as the bytecode's do. */
function rotatedLoop(entryTest, access) {
  return `b0:
            v0: raw = Parameter [0]
            v2: int32 = ListLength v0
            v1: boolean = ${entryTest}
            s0 = FrameState "entry"
            CheckBranch [true] v1 exit(s0)
            Goto -> b1
          b1 <- b0, b2:
            v3: int32 = Phi 0, v9
            s1 = FrameState v3
            v9: int32 = CheckedAddI32 v3, 1 exit(s1)
            ${access}
            v7: number = LoadElement [true] v0, v6
            v5: boolean = Less v9, v2
            Branch v5 -> b2, b3
          b2:
            Goto -> b1
          b3:
            Return v7`;
}

goldenIr("removes the check of a counter that is tested on entry and at the end", {
  passes: [optimizeBoundsChecks],
  runWith: lists,
  ir: rotatedLoop("Less 0, v2", REMOVED),
});

goldenIr("keeps the check of a counter whose first value is not tested", {
  passes: [optimizeBoundsChecks],
  runWith: lists,
  ir: rotatedLoop("LessOrEqual 0, v2", KEPT),
});

goldenIr("merges the checks of neighbours, and keeps one that may be negative", {
  passes: [optimizeBoundsChecks],
  runWith: () => edgePairs().filter(([index]) => index < 0x7fffffff - 2),
  ir: `b0:
         v0: int32 = Parameter [0]
         v1: int32 = Parameter [1]
         s0 = FrameState
         v2: int32 = CheckBounds v0, v1 exit(s0)
         v3: int32 = CheckedAddI32 v0, 1 exit(s0)
     -   v4: int32 = CheckBounds v3, v1 exit(s0)
     +   v4: int32 = CheckAtMost [2] v3, v1 exit(s0)
         v5: int32 = CheckedAddI32 v0, 2 exit(s0)
     -   v6: int32 = CheckBounds v5, v1 exit(s0)
     +   v6: int32 = Refine [int32] v5
         v7: int32 = CheckedSubtractI32 v0, 1 exit(s0)
         v8: int32 = CheckBounds v7, v1 exit(s0)
         Return v6`,
});
