import { removeDeadValues } from "../../../src/opt/dead-code.ts";
import { removeDeadStores } from "../../../src/opt/dead-stores.ts";
import { unboxDoubleFields } from "../../../src/opt/double-fields.ts";
import { simplifyFlow } from "../../../src/opt/simplify-flow.ts";
import { removeSubsumedChecks } from "../../../src/opt/subsumed-checks.ts";
import { truncate } from "../../../src/opt/truncation.ts";
import { HOLE } from "../../../src/runtime/values.ts";
import { doubleObject, goldenIr, object } from "../golden.ts";

goldenIr("keeps a value that only an exit reads", {
  passes: [removeDeadValues],
  runWith: () => [
    [1, 2],
    [0x7fffffff, 1],
  ],
  ir: `b0:
         v0: int32 = Parameter [0]
         v1: int32 = Parameter [1]
     -   v2: int32 = MultiplyI32 v0, v0
         v3: int32 = BitXor v0, v1
         s0 = FrameState v0, v1, v3
         v4: int32 = CheckedAddI32 v0, v1 exit(s0)
         Return v0`,
});

goldenIr("removes an overwritten store, and sets a shape once", {
  passes: [removeDeadStores],
  runWith: () => [[object(1, 2), object()]],
  ir: `b0:
         v0: object = Parameter [0]
         v1: object = Parameter [1]
     -   StoreSlot [@x] v0, 5
         v2: value = LoadSlot [@y] v0
         StoreSlot [@x] v0, v2
     -   AddSlot [@withX] v1, 3
     +   StoreSlot [@x] v1, 3
         AddSlot [@withXY] v1, 4
         Return`,
});

goldenIr("removes a store past a load from another new object", {
  passes: [removeDeadStores],
  runWith: () => [[]],
  ir: `b0:
         v0: object = NewObject [@withX] 1
         v1: object = NewObject [@withX] 2
     -   StoreSlot [@x] v0, 5
         v2: value = LoadSlot [@x] v1
         StoreSlot [@x] v0, v2
         Return v0`,
});

goldenIr("keeps a store that a load, an exit or a test of the shape may see", {
  passes: [removeDeadStores],
  runWith: () => [
    [object(1), object(2), object(), true],
    [...Array(2).fill(object(1)), object(), false],
  ],
  ir: `b0:
         v0: object = Parameter [0]
         v1: object = Parameter [1]
         v2: object = Parameter [2]
         v3: boolean = Parameter [3]
         StoreSlot [@x] v0, 5
         v4: value = LoadSlot [@x] v1
         StoreSlot [@x] v0, 6
         s0 = FrameState v4
         CheckBranch [true] v3 exit(s0)
         StoreSlot [@x] v0, 7
         AddSlot [@withX] v2, 3
         v5: boolean = HasShape [(@withX)] v2
         AddSlot [@withXY] v2, v5
         Return v4`,
});

goldenIr("drops a check for a hole before a check of the shape", {
  passes: [removeSubsumedChecks],
  runWith: () => [[object(1)], [HOLE], [undefined], [2]],
  ir: `b0:
         v0: value|hole = Parameter [0]
         s0 = FrameState v0
     -   v1: value = CheckType [value] v0 exit(s0)
     -   v2: object = CheckShape [(@withX)] v1 exit(s0)
     +   v2: object = CheckShape [(@withX)] v0 exit(s0)
         v3: value = LoadSlot [@x] v2
         Return v3`,
});

goldenIr("keeps a check whose value is used first, and one that resumes elsewhere", {
  passes: [removeSubsumedChecks],
  runWith: () => [
    [1, 2],
    [HOLE, 2],
    [1, HOLE],
  ],
  ir: `b0:
         v0: value|hole = Parameter [0]
         v1: value|hole = Parameter [1]
         s0 = FrameState 0
         v2: number|null = CheckType [number|null] v0 exit(s0)
         v3: number = Negate v2
         v4: number = CheckType [number] v2 exit(s0)
         v5: value = CheckType [value] v1 exit(s0)
         s1 = FrameState 1
         v6: number = CheckType [number] v5 exit(s1)
         Return v3`,
});

goldenIr("wraps a sum, and drops a conversion before a bitwise op", {
  passes: [truncate],
  runWith: () => [
    [0x7fffffff, -1.5],
    [-5, 2 ** 32 + 3],
    [0, NaN],
  ],
  ir: `b0:
         v0: int32 = Parameter [0]
         v1: number = Parameter [1]
     -   v2: number = Add v0, v0
     -   v3: int32 = BitOr v2, 0
     -   v4: number = ShiftRightUnsigned v1, 0
     -   v5: int32 = BitXor v3, v4
     +   v2: int32 = AddI32 v0, v0
     +   v5: int32 = BitXor v2, v1
         Return v5`,
});

goldenIr("leaves a sum that an exit reads, and a uint32 that is compared", {
  passes: [truncate],
  runWith: () => [[0x7fffffff], [-1]],
  ir: `b0:
         v0: int32 = Parameter [0]
         v1: number = Add v0, 1
         v2: int32 = BitOr v1, 0
         v3: number = ShiftRightUnsigned v0, 0
         v4: boolean = Less v3, v2
         s0 = FrameState v1
         CheckBranch [true] v4 exit(s0)
         Return v2`,
});

goldenIr("threads the jumps of a short circuit", {
  passes: [simplifyFlow],
  runWith: () => [
    [0, 0],
    [0, 1],
    [1, 0],
  ],
  ir: `b0:
         v0: value = Parameter [0]
         v1: value = Parameter [1]
         Branch v0 -> b1, b2
       b1:
     -   Goto -> b3
     +   Goto -> b4
       b2:
     -   Goto -> b3
     - b3 <- b1, b2:
     -   v2: value = Phi v0, v1
     -   Branch v2 -> b4, b5
     - b4:
     +   Branch v1 -> b6, b5
     + b6:
     +   Goto -> b4
     + b4 <- b6, b1:
         Return "yes"
       b5:
         Return "no"`,
});

goldenIr("drops a branch between empty arms, and merges what is left", {
  passes: [simplifyFlow],
  runWith: () => [[0], [1]],
  ir: `b0:
         v0: value = Parameter [0]
     -   Branch v0 -> b1, b2
     - b1:
     -   Goto -> b3
     - b2:
     -   Goto -> b3
     - b3 <- b1, b2:
         Return v0`,
});

goldenIr("leaves a join whose phi has another use", {
  passes: [simplifyFlow],
  runWith: () => [[0], [1]],
  ir: `b0:
         v0: value = Parameter [0]
         Branch v0 -> b1, b2
       b1:
         Goto -> b3
       b2:
         Goto -> b3
       b3 <- b1, b2:
         v1: value = Phi 5, 0
         Branch v1 -> b4, b5
       b4:
         Return v1
       b5:
         Return "no"`,
});

goldenIr("overwrites a double in place, but not in a new object, nor in a field that takes anything", {
  passes: [unboxDoubleFields],
  runWith: () => [
    [doubleObject(0.5), object(1), 2.5],
    [doubleObject(1), object("a"), -0],
  ],
  ir: `b0:
         v0: object = Parameter [0]
         v1: object = Parameter [1]
         v2: number = Parameter [2]
     -   StoreSlot [@d] v0, v2
     +   StoreDouble [@d] v0, v2
         v3: number = LoadSlot [@d] v0
         v4: number = Multiply v3, 3
     -   StoreSlot [@d] v0, v4
     +   StoreDouble [@d] v0, v4
         v5: value = LoadSlot [@d] v0
         StoreSlot [@x] v1, v2
         v6: object = NewObject [@withDouble] 0
         StoreSlot [@d] v6, v2
         v7: object = NewObject [@withXY] v5, v6
         Return v7`,
});
