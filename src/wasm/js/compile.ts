import { ConstantTable } from "../../emit/constants.ts";
import { emitBody } from "../../emit/emitter.ts";
import type { FrameLayout, Target } from "../../emit/statements.ts";
import type { Graph } from "../../ir/graph.ts";
import { Type } from "../../ir/types.ts";
import { optimize } from "../../opt/pipeline.ts";
import type { AnyFunction } from "../host-api.ts";
import type { FunctionInstance } from "../store/objects.ts";
import { buildFunction } from "./build/graph-builder.ts";
import type { JsInstance } from "./js-instance.ts";

/** These passes work on guards, and WebAssembly has none. */
const DISABLED_PASSES: ReadonlySet<string> = new Set(["infer-types", "fold-checks", "representations"]);

export function compileFunction(instance: JsInstance, index: number): AnyFunction {
  const { machine } = instance;
  const callee = instance.spaces.functions[index];
  const { graph, parameterCount, hasTailCalls } = buildFunction(instance, index);
  optimize(graph, { disabledPasses: DISABLED_PASSES, tick: () => machine.governor.checkClock(), observe: null });
  const code = emitFunction(callee, instance, graph, parameterCount);
  if (!hasTailCalls) return code;
  callee.step = code;
  return (depth: number, ...words: unknown[]): unknown => machine.finishTailCalls(depth, code(depth, ...words));
}

function hasNoExits(): never {
  throw new Error("WebAssembly code has no guards, so it cannot exit");
}

function holdsObjects({ blocks }: Graph): boolean {
  return blocks.some(({ nodes }) => nodes.some((node) => (node.type & Type.Cell) !== 0));
}

function emitFunction(
  callee: FunctionInstance,
  { machine }: JsInstance,
  graph: Graph,
  parameterCount: number,
): AnyFunction {
  const constants = new ConstantTable();
  const frames: FrameLayout | null =
    machine.governor.limits.memoryBytes === Infinity || !holdsObjects(graph)
      ? null
      : {
          saveRoot: (variable) => `r.slots[${variable}] = v${variable};\n`,
          markSafepoint: (_node, variables) => `r.live = ${constants.constant(variables)};\n`,
        };
  const target: Target = {
    constants,
    parameterCount,
    frames,
    epilogue: frames === null ? "" : `${constants.constant(machine)}.frames.pop();\n`,
    registerExit: hasNoExits,
    takeExit: hasNoExits,
  };
  const { text, variableCount } = emitBody(graph, target);
  const prologue =
    frames === null
      ? ""
      : `const r = ${constants.constant(machine)}.enterFrame(${constants.constant(callee)}, ${variableCount});\n`;
  const parameters = Array.from({ length: parameterCount }, (_, index) => `v${index}`);
  return constants.instantiate(`function wasm${callee.index}(${parameters.join(", ")}) {\n${prologue}${text}}`);
}
