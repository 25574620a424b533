import { removeAllocations } from "../../../src/opt/escape-analysis.ts";
import { sinkAllocations } from "../../../src/opt/sink-allocations.ts";
import { BINDINGS, goldenIr, object } from "../golden.ts";

goldenIr("makes an object whole, past a branch and an exit", {
  passes: [sinkAllocations],
  runWith: () => [
    [1, 2],
    [0, 2],
    [1, "text"],
  ],
  ir: `b0:
         v0: value = Parameter [0]
         v1: value = Parameter [1]
     -   v2: object = NewObject [@empty]
         Branch v0 -> b1, b2
       b1:
         Goto -> b3
       b2:
         Goto -> b3
       b3 <- b1, b2:
         v3: value = Phi v0, 7
     -   AddSlot [@withX] v2, v3
     -   s0 = FrameState v2, v1
     -   v4: number = CheckType [number] v1 exit(s0)
     -   AddSlot [@withXY] v2, v4
     +   s1 = Virtual [@buildObject] @withX, v3
     +   s2 = FrameState s1, v1
     +   v4: number = CheckType [number] v1 exit(s2)
     +   v2: object = NewObject [@withXY] v3, v4
         v5: value = CallEngine [@touch] v2
         StoreSlot [@y] v2, v5
         Return v2`,
});

goldenIr("gives a scope its first values", {
  passes: [sinkAllocations],
  runWith: () => [[1]],
  ir: `b0:
         v0: value = Parameter [0]
     -   v1: internal = NewScope @layout, null, hole, hole
     -   StoreVariable [2] v1, v0
     -   v2: value = LoadVariable [2] v1
     -   StoreVariable [3] v1, v2
     +   v1: internal = NewScope @layout, null, v0, v0
         Return v1`,
});

goldenIr("leaves a store on one path, one in a loop, and one of the object itself", {
  passes: [sinkAllocations],
  runWith: () => [[0], [1]],
  ir: `b0:
         v0: int32 = Parameter [0]
         v1: object = NewObject [@withX] 1
         v2: object = NewObject [@withX] 2
         v3: object = NewObject [@withX] 3
         StoreSlot [@x] v3, v3
         Goto -> b1
       b1 <- b0, b2:
         v4: int32 = Phi v0, 0
         v5: value = LoadSlot [@x] v2
         StoreSlot [@x] v2, v4
         Branch v4 -> b2, b3
       b2:
         StoreSlot [@x] v1, 5
         Goto -> b1
       b3:
         v6: raw = NewList [false] v1, v3, v5
         Return v6`,
});

goldenIr("removes an array, its list and the object in it", {
  passes: [removeAllocations],
  runWith: () => [[1], ["text"]],
  ir: `b0:
         v0: value = Parameter [0]
     -   v1: object = NewObject [@withX] v0
     -   v2: raw = NewList [false] v1, v1
     -   v3: object = NewArray [@special] v2, null
     +   v1 = Virtual [@buildObject] @withX, v0
     +   v2 = Virtual [@buildList] v1, v1
     +   v3 = Virtual [@buildSpecial] @special, v2, null
         s0 = FrameState v3
         v4: number = CheckType [number] v0 exit(s0)
     -   v5: raw = LoadList v3
     -   v6: value|hole = LoadElement [false] v5, 1
     -   v7: object = CheckShape [(@withX)] v6 exit(s0)
     -   v8: value = LoadSlot [@x] v7
     -   Return v8
     +   Return v0`,
});

goldenIr("turns a closure's variable into a phi", {
  passes: [removeAllocations],
  runWith: () => [[1], [0x40000000]],
  ir: `b0:
         v0: int32 = Parameter [0]
     -   v1: internal = NewScope @layout, null, 0
     -   v2: callable = NewClosure [@special] v1, @code
         Goto -> b1
       b1 <- b0, b2:
         v3: int32 = Phi 3, v7
     -   v4: internal = LoadClosureScope v2
     -   v5: int32 = LoadVariable [2] v4
     +   v8: int32 = Phi 0, v6
     +   v5: int32 = Refine [int32] v8
         Branch v3 -> b2, b3
       b2:
     -   s0 = FrameState v2, v1
     -   v6: int32 = CheckedAddI32 v5, v0 exit(s0)
     -   StoreVariable [2] v4, v6
     +   s1 = Virtual [@buildList] @layout, null, v8
     +   s2 = Virtual [@buildSpecial] @special, s1, @code
     +   s3 = FrameState s2, s1
     +   v6: int32 = CheckedAddI32 v5, v0 exit(s3)
         v7: int32 = SubtractI32 v3, 1
         Goto -> b1
       b3:
         Return v5`,
});

goldenIr("keeps what is passed, stored, joined, held in a cycle, or fails a check", {
  passes: [removeAllocations],
  runWith: () => [
    [object(0), true],
    [object(BINDINGS.code), false],
  ],
  ir: `b0:
         v0: object = Parameter [0]
         v1: boolean = Parameter [1]
         v2: object = NewObject [@withX] 1
         v3: value = CallEngine [@touch] v2
         v4: object = NewObject [@withX] v3
         StoreSlot [@x] v0, v4
         v5: object = NewObject [@withX] 2
         v6: internal = NewScope @layout, null, 0
         v7: callable = NewClosure [@special] v6, @code
         StoreVariable [2] v6, v7
         Branch v1 -> b1, b2
       b1:
         v8: object = NewObject [@withX] 3
         s0 = FrameState v8, v7
         v9: object = CheckShape [(@withXY)] v8 exit(s0)
         Goto -> b3
       b2:
         Goto -> b3
       b3 <- b1, b2:
         v10: object = Phi v0, v5
         Return v10`,
});

goldenIr("shows a census the list of a removed array", {
  passes: [removeAllocations],
  runWith: () => [[1]],
  ir: `b0:
         v0: value = Parameter [0]
     -   v1: raw = NewList [false]
     -   v2: object = NewArray [@special] v1, null
     -   v3: raw = LoadList v2
     +   v1: internal|raw = NewList [false]
     +   v3: raw = Refine [raw] v1
         AppendElement v3, v0
         v4: int32 = ListLength v3
         Return v4`,
});
