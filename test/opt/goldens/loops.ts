import { hoistInvariants } from "../../../src/opt/hoist-invariants.ts";
import { goldenIr, object } from "../golden.ts";

goldenIr("hoists a guard and its load, and checks a phi on entry", {
  passes: [hoistInvariants],
  runWith: () => [
    [object(2), 0],
    [object(2), 20],
  ],
  exitsSoonerWith: () => [
    { values: [null, 20], state: ["entry"] },
    { values: [object(2), "text"], state: ["entry"] },
  ],
  ir: `b0:
         v0: value = Parameter [0]
         v1: value = Parameter [1]
         s0 = FrameState "entry"
     +   v8: number = CheckType [number] v1 exit(s0)
     +   v5: object = CheckShape [(@withX)] v0 exit(s0)
     +   v6: number = LoadSlot [@x] v5
         Goto -> b1
       b1 <- b0, b2 entry(s0):
     -   v2: value = Phi v1, v7
     +   v2: number = Phi v8, v7
         s1 = FrameState v2
         v3: number = CheckType [number] v2 exit(s1)
         v4: boolean = Less v3, 9
         Branch v4 -> b2, b3
       b2:
     -   v5: object = CheckShape [(@withX)] v0 exit(s1)
     -   v6: number = LoadSlot [@x] v5
         v7: number = Add v3, v6
         Goto -> b1
       b3:
         Return v3`,
});

goldenIr("leaves what the loop writes, what runs on some turns, and a phi that stops being a number", {
  passes: [hoistInvariants],
  runWith: () => [
    [object(1), "text", 1],
    [object(1), 1, 0],
  ],
  ir: `b0:
         v0: object = Parameter [0]
         v1: value = Parameter [1]
         v2: value = Parameter [2]
         s0 = FrameState "entry"
         Goto -> b1
       b1 <- b0, b2, b3 entry(s0):
         v3: value = Phi v2, "text", 1
         v4: value = LoadSlot [@x] v0
         s1 = FrameState v4
         v5: number = CheckType [number] v3 exit(s1)
         StoreSlot [@x] v0, v5
         Branch v5 -> b2, b3
       b2:
         Goto -> b1
       b3:
         v6: number = CheckType [number] v1 exit(s1)
         Goto -> b1`,
});

goldenIr("leaves the load of a property that the loop adds, and a loop with no entry state", {
  passes: [hoistInvariants],
  runWith: () => [[object(), 1]],
  ir: `b0:
         v0: object = Parameter [0]
         v1: value = Parameter [1]
         s0 = FrameState "entry"
         Goto -> b1
       b1 <- b0, b2 entry(s0):
         AddSlot [@withX] v0, 0
         v2: value = LoadSlot [@x] v0
         Branch v2 -> b2, b3
       b2:
         Goto -> b1
       b3:
         Goto -> b4
       b4 <- b3, b5:
         v3: number = CheckType [number] v1 exit(s0)
         Branch v2 -> b5, b6
       b5:
         Goto -> b4
       b6:
         Return v2`,
});
