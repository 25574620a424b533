import { foldChecks } from "../../../src/opt/fold-checks.ts";
import { inferTypes } from "../../../src/opt/infer-types.ts";
import { chooseRepresentations } from "../../../src/opt/representations.ts";
import { simplifyPhis } from "../../../src/opt/simplify-phis.ts";
import { numberValues } from "../../../src/opt/value-numbering.ts";
import { doubleObject, goldenIr, object } from "../golden.ts";

goldenIr("replaces a phi of one value, and keeps one of two", {
  passes: [simplifyPhis],
  runWith: () => [[0], [3]],
  ir: `b0:
         v0: int32 = Parameter [0]
         Goto -> b1
       b1 <- b0, b2:
     -   v1: int32 = Phi v0, v1
         v2: int32 = Phi 0, v4
     -   v3: boolean = Less v2, v1
     +   v3: boolean = Less v2, v0
         Branch v3 -> b2, b3
       b2:
         v4: int32 = AddI32 v2, 1
         Goto -> b1
       b3:
         Return v2`,
});

goldenIr("finds the least type of a loop's phi, and keeps a type that an input needs", {
  passes: [inferTypes],
  runWith: () => [["text"], [1]],
  ir: `b0:
         v0: value = Parameter [0]
         Goto -> b1
       b1 <- b0, b2:
     -   v1: register = Phi 0, v4
     +   v1: int32 = Phi 0, v4
         v2: value = Phi v0, v4
         v3: boolean = Identical v1, 0
         Branch v3 -> b2, b3
       b2:
         v4: int32 = BitOr 1, 2
         Goto -> b1
       b3:
         Return v2`,
});

goldenIr("merges equal values, and forwards a store past one to another property", {
  passes: [numberValues],
  runWith: () => [[object(1, 2), 5]],
  ir: `b0:
         v0: object = Parameter [0]
         v1: int32 = Parameter [1]
         v2: number = Add v1, 1
     -   v3: number = Add v1, 1
     -   StoreSlot [@x] v0, v3
     +   StoreSlot [@x] v0, v2
         StoreSlot [@y] v0, v1
     -   v4: value = LoadSlot [@x] v0
     -   Return v4
     +   Return v2`,
});

goldenIr("knows the length of a new list until it grows", {
  passes: [numberValues],
  runWith: () => [[5]],
  ir: `b0:
         v0: int32 = Parameter [0]
         v1: raw = NewList [false] v0, v0
     -   v2: int32 = ListLength v1
     -   AppendElement v1, v2
     +   AppendElement v1, 2
         v3: int32 = ListLength v1
         Return v3`,
});

goldenIr("keeps a load after a store to what may be the same object, and after a call", {
  passes: [numberValues],
  runWith: () => [[object(1), object(2)], Array(2).fill(object(1))],
  ir: `b0:
         v0: object = Parameter [0]
         v1: object = Parameter [1]
         v2: value = LoadSlot [@x] v0
         StoreSlot [@x] v1, 7
         v3: value = LoadSlot [@x] v0
         v4: value = CallEngine [@touch] v1
         v5: value = LoadSlot [@x] v0
         v6: raw = NewList [false] v2, v3, v5
         Return v6`,
});

goldenIr("forwards a store past one to another new object, but not past one to any object", {
  passes: [numberValues],
  runWith: () => [[object(1)]],
  ir: `b0:
         v0: object = Parameter [0]
         v1: object = NewObject [@withX] 1
         v2: object = NewObject [@withX] 2
         StoreSlot [@x] v2, 7
     -   v3: value = LoadSlot [@x] v1
         v4: value = LoadSlot [@x] v0
         StoreSlot [@x] v1, 8
         v5: value = LoadSlot [@x] v0
     -   v6: raw = NewList [false] v3, v4, v5
     +   v6: raw = NewList [false] 1, v4, v5
         Return v6`,
});

goldenIr("removes a proven check, and the arm that cannot be reached", {
  passes: [foldChecks],
  runWith: () => [[object(1)], [object(1, 2)], [null]],
  ir: `b0:
         v0: value = Parameter [0]
         s0 = FrameState v0
         v1: object = CheckShape [(@withX)] v0 exit(s0)
     -   v2: object = CheckShape [(@withX, @withXY)] v0 exit(s0)
     +   v2: object = Refine [object] v0
     -   v3: boolean = IsType [number] v0
     -   Branch v3 -> b1, b2
     +   Goto -> b2
     - b1:
     -   Return 0
       b2:
         v4: value = LoadSlot [@x] v2
         Return v4`,
});

goldenIr("takes the way that an earlier branch on the same value took", {
  passes: [foldChecks],
  runWith: () => [[0], [""], [1], ["s"]],
  ir: `b0:
         v0: value = Parameter [0]
         Branch v0 -> b1, b2
       b1:
         Return 1
       b2:
     -   Branch v0 -> b3, b4
     +   Goto -> b4
     - b3:
     -   Return 2
       b4:
         Return 3`,
});

goldenIr("knows the shapes of a phi of checked objects", {
  passes: [foldChecks],
  runWith: () => [
    [true, object(1), object(2, 3)],
    [false, object(1), object(2, 3)],
    [false, object(1), object()],
  ],
  ir: `b0:
         v0: boolean = Parameter [0]
         v1: object = Parameter [1]
         v2: object = Parameter [2]
         Branch v0 -> b1, b2
       b1:
         s0 = FrameState v0
         v3: object = CheckShape [(@withX)] v1 exit(s0)
         Goto -> b3
       b2:
         v4: object = CheckShape [(@withXY)] v2 exit(s0)
         Goto -> b3
       b3 <- b1, b2:
         v5: object = Phi v1, v2
     -   v6: object = CheckFamily [@withX] v5 exit(s0)
     +   v6: object = Refine [object] v5
         v7: object = CheckShape [(@withX)] v6 exit(s0)
         v8: value = LoadSlot [@x] v7
         Return v8`,
});

goldenIr("tells two families apart by one test, once it has checked for both", {
  passes: [numberValues, foldChecks],
  runWith: () => [[object(1)], [object(1, 2)], [doubleObject(3)], [object()]],
  ir: `b0:
         v0: object = Parameter [0]
         v1: boolean = InFamily [@withX] v0
         Branch v1 -> b1, b2
       b1:
         Goto -> b3
       b2:
         s0 = FrameState v0
         v2: object = CheckFamily [@withDouble] v0 exit(s0)
         Goto -> b3
       b3 <- b1, b2:
         v3: boolean = InFamily [@withX] v0
         Branch v3 -> b4, b5
       b4:
         v4: object = CheckFamily [@withXY] v0 exit(s0)
         Return 1
       b5:
     -   v5: object = CheckFamily [@withDouble] v0 exit(s0)
     +   v5: object = Refine [object] v0
         Return 2`,
});

goldenIr("knows only a family where one path has checked the shape and the other the family", {
  passes: [foldChecks],
  runWith: () => [
    [true, object(1)],
    [false, object(1)],
    [false, object(1, 2)],
  ],
  ir: `b0:
         v0: boolean = Parameter [0]
         v1: object = Parameter [1]
         Branch v0 -> b1, b2
       b1:
         s0 = FrameState v0
         v2: object = CheckShape [(@withX)] v1 exit(s0)
         Goto -> b3
       b2:
         v3: object = CheckFamily [@withX] v1 exit(s0)
         Goto -> b3
       b3 <- b1, b2:
     -   v4: object = CheckFamily [@withX] v1 exit(s0)
     +   v4: object = Refine [object] v1
         v5: object = CheckShape [(@withX)] v1 exit(s0)
         Return 1`,
});

goldenIr("keeps an object in its family, but not at its shape, when it may have gained a property", {
  passes: [foldChecks],
  runWith: () => [[object(1), object(2)], new Array(2).fill(object(1)), [object(1, 2), object(3)]],
  ir: `b0:
         v0: object = Parameter [0]
         v1: object = Parameter [1]
         s0 = FrameState v0
         v2: object = CheckFamily [@withX] v0 exit(s0)
         v3: object = CheckShape [(@withX)] v1 exit(s0)
         AddSlot [@withXY] v3, 5
     -   v4: object = CheckFamily [@withX] v0 exit(s0)
     +   v4: object = Refine [object] v0
         v5: object = CheckShape [(@withX)] v0 exit(s0)
         Return v5`,
});

goldenIr("knows that a primitive has no shape", {
  passes: [foldChecks],
  runWith: () => [[true]],
  ir: `b0:
         v0: boolean = Parameter [0]
     -   v1: boolean = HasShape [(@withX)] v0
     -   Branch v1 -> b1, b2
     +   Goto -> b2
     - b1:
     -   Return 0
       b2:
         Return v0`,
});

goldenIr("keeps a primitive from a load that cannot be reached", {
  passes: [foldChecks],
  runWith: () => [[false]],
  ir: `b0:
         v0: boolean = Parameter [0]
         Branch v0 -> b1, b2
       b1:
         v1: object = Refine [object] false
         v2: value = LoadSlot [@x] v1
         Return v2
       b2:
         Return 0`,
});

goldenIr("keeps a check of a shape after a call", {
  passes: [foldChecks],
  runWith: () => [[object(1)], [object()]],
  ir: `b0:
         v0: object = Parameter [0]
         s0 = FrameState v0
         v1: object = CheckShape [(@withX)] v0 exit(s0)
         v2: value = CallEngine [@touch] v1
         v3: object = CheckShape [(@withX)] v0 exit(s0)
         Return v2`,
});

goldenIr("makes the arithmetic of an index int32", {
  passes: [chooseRepresentations],
  runWith: () => [[1], [0x7fffffff]],
  ir: `b0:
         v0: int32 = Parameter [0]
         s0 = FrameState v0
     -   v1: number = Add v0, 1 exit(s0)
     -   v2: int32 = CheckedToI32 v1 exit(s0)
     -   Return v2
     +   v1: int32 = CheckedAddI32 v0, 1 exit(s0)
     +   Return v1`,
});

goldenIr("leaves arithmetic that a double reaches", {
  passes: [chooseRepresentations],
  runWith: () => [[1], [0.5]],
  ir: `b0:
         v0: number = Parameter [0]
         s0 = FrameState v0
         v1: number = Add v0, 1 exit(s0)
         v2: int32 = CheckedToI32 v1 exit(s0)
         Return v2`,
});

/** Each link's phi is constant only once the branch before it has been folded. */
function chainOfBranches(length) {
  const link = (n) => `- Branch ${n === 0 ? "true" : `v${n}`} -> b${3 * n + 1}, b${3 * n + 2}
    + Goto -> b${3 * n + 1}
      b${3 * n + 1}:
      Goto -> b${3 * n + 3}
    - b${3 * n + 2}:
    - Goto -> b${3 * n + 3}
    - b${3 * n + 3} <- b${3 * n + 1}, b${3 * n + 2}:
    + b${3 * n + 3}:
    - v${n + 1}: boolean = Phi true, false`;
  return `b0:\n${Array.from({ length }, (_, n) => link(n)).join("\n")}\n- Return v${length}\n+ Return true`;
}

goldenIr("runs to a fixed point", { passes: [foldChecks], runWith: () => [[]], ir: chainOfBranches(7) });
