// A graph as text, one node a line:
//
//   b1 <- b0, b2 entry(s0):                              predecessors, where there are several; the entry state
//     v2: number = Phi 0, v4                             constants are written in place
//     s1 = FrameState v0, v2                             a floating node comes just before its first use
//     v3: object = CheckShape [@point] v0 exit(s1)       data in brackets; `@` names what has no literal
//     Branch v2 -> b2, b3
export { type ParsedGraph, type ParseOptions, parseGraph } from "./text-parser.ts";
export { GraphPrinter, type PrintedLine, type PrintOptions, printGraph } from "./text-printer.ts";
export { typeText } from "./type-names.ts";
