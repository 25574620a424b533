import { ConstantTable } from "../../emit/constants.ts";
import { emitBody } from "../../emit/emitter.ts";
import { type FrameLayout, plainPoll } from "../../emit/statements.ts";
import type { Graph } from "../../ir/graph.ts";
import { Type } from "../../ir/types.ts";
import { optimize } from "../../opt/pipeline.ts";
import type { ModuleInfo } from "../binary/module.ts";
import type { AnyFunction } from "../host-api.ts";
import { buildFunction } from "./build/graph-builder.ts";
import { Frame, type Machine } from "./machine.ts";
import { splitGraph } from "./split.ts";

/** These passes work on guards, and WebAssembly has none. */
const DISABLED_PASSES: ReadonlySet<string> = new Set(["infer-types", "fold-checks", "representations"]);

/** A function, or a part of one. It becomes a constant at its first call, as `FunctionInstance.code` does. */
class LazyCode {
  private make: (() => AnyFunction) | null;

  constructor(make: () => AnyFunction) {
    this.make = make;
  }

  get code(): AnyFunction {
    const code = (this.make as () => AnyFunction)();
    Object.defineProperty(this, "code", { value: code });
    this.make = null;
    return code;
  }
}

function hasNoExits(): never {
  throw new Error("WebAssembly code has no guards, so it cannot exit");
}

function holdsObjects({ blocks }: Graph): boolean {
  return blocks.some(({ nodes }) => nodes.some((node) => (node.type & Type.Cell) !== 0));
}

/** The emitted code of one module. Its instances share it, so a fresh instance starts warm. */
export class ModuleCode {
  readonly module: ModuleInfo;
  readonly machine: Machine;
  /** Whether an imported global may be in the host's engine, which makes every access to one a call. */
  readonly importsNativeGlobals: boolean;
  private readonly functions = new Map<number, LazyCode>();

  constructor(module: ModuleInfo, machine: Machine, importsNativeGlobals: boolean) {
    this.module = module;
    this.machine = machine;
    this.importsNativeGlobals = importsNativeGlobals;
  }

  /** For a function that the module defines. */
  functionAt(index: number): { readonly code: AnyFunction } {
    const lazy = this.functions.get(index) ?? new LazyCode(() => this.compile(index));
    this.functions.set(index, lazy);
    return lazy;
  }

  private compile(index: number): AnyFunction {
    const { machine } = this;
    const { graph, instance, parameterCount, hasTailCalls } = buildFunction(this, index);
    optimize(graph, { disabledPasses: DISABLED_PASSES, tick: () => machine.governor.checkClock(), observe: null });
    splitGraph(graph, instance, machine, (part, count) => new LazyCode(() => this.emit(index, part, count)));
    const code = this.emit(index, graph, parameterCount);
    return hasTailCalls ? machine.withTailCalls(code) : code;
  }

  private emit(index: number, graph: Graph, parameterCount: number): AnyFunction {
    const { machine } = this;
    const constants = new ConstantTable();
    const hasFrame = machine.governor.limits.memoryBytes !== Infinity && holdsObjects(graph);
    const innermost = hasFrame ? `${constants.constant(machine)}.frame` : "";
    const frames: FrameLayout = {
      saveRoot: (variable) => `r.slots[${variable}] = v${variable};\n`,
      markSafepoint: (_node, variables) => `r.live = ${constants.constant(variables)}; ${innermost} = r;\n`,
      maxPollValues: 0,
      poll: (node, saved) => `${frames.markSafepoint(node, saved)}${plainPoll(node, constants)}`,
    };
    const { text, variableCount } = emitBody(graph, {
      constants,
      parameterCount,
      frames: hasFrame ? frames : null,
      epilogue: hasFrame ? `${innermost} = r.caller;\n` : "",
      registerExit: hasNoExits,
      takeExit: hasNoExits,
    });
    const prologue = hasFrame
      ? `const r = new ${constants.constant(Frame)}(${innermost}, v0, ${variableCount});\n`
      : "";
    const parameters = Array.from({ length: parameterCount }, (_, position) => `v${position}`);
    return constants.instantiate(`function wasm${index}(${parameters.join(", ")}) {\n${prologue}${text}}`);
  }
}
