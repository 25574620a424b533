import { ConstantTable } from "../../emit/constants.ts";
import { emitBody } from "../../emit/emitter.ts";
import { originsAfter } from "../../emit/origins.ts";
import { type FrameLayout, plainPoll, type Target } from "../../emit/statements.ts";
import type { Graph } from "../../ir/graph.ts";
import { Type } from "../../ir/types.ts";
import { optimize } from "../../opt/pipeline.ts";
import type { ModuleInfo } from "../binary/module.ts";
import type { AnyFunction } from "../host-api.ts";
import { buildFunction } from "./build/graph-builder.ts";
import { watchLimits } from "./compiler-limits.ts";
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
    const { machine, module } = this;
    const { listener } = machine;
    const { graph, instance, parameterCount, hasTailCalls } = buildFunction(this, index);
    const observe = listener && ((pass: string): void => listener({ kind: "pass", module, index, pass, graph }));
    graph.watch = watchLimits(machine.governor);
    optimize(graph, { disabledPasses: DISABLED_PASSES, tick: () => machine.governor.checkClock(), observe });
    splitGraph(graph, instance, machine, (part, count) => new LazyCode(() => this.emit(index, part, count, true)));
    const code = this.emit(index, graph, parameterCount, false);
    return hasTailCalls ? machine.withTailCalls(code) : code;
  }

  private emit(index: number, graph: Graph, parameterCount: number, isPart: boolean): AnyFunction {
    const { machine, module } = this;
    graph.watch = watchLimits(machine.governor);
    const constants = new ConstantTable();
    const hasFrame = machine.governor.limits.memoryBytes !== Infinity && holdsObjects(graph);
    const innermost = hasFrame ? `${constants.constant(machine)}.frame` : "";
    const frames: FrameLayout = {
      saveRoot: (variable) => `r.slots[${variable}] = v${variable};\n`,
      markSafepoint: (_node, variables) => `r.live = ${constants.constant(variables)}; ${innermost} = r;\n`,
      dropsGarbage: false,
      maxPollValues: 0,
      poll: (node, saved) => `${frames.markSafepoint(node, saved)}${plainPoll(node, constants)}`,
    };
    const target: Target = {
      constants,
      parameterCount,
      frames: hasFrame ? frames : null,
      splitting: null,
      epilogue: hasFrame ? `${innermost} = r.caller;\n` : "",
      registerExit: hasNoExits,
      takeExit: hasNoExits,
    };
    const { opening, text: body, variableCount, origins } = emitBody(graph, target, machine.listener !== null);
    const prologue = hasFrame
      ? `const r = new ${constants.constant(Frame)}(${innermost}, v0, ${variableCount});\n`
      : "";
    const parameters = Array.from({ length: parameterCount }, (_, position) => `v${position}`);
    const heading = `function wasm${index}(${parameters.join(", ")}) {\n${opening}${prologue}`;
    const text = `${heading}${body}}`;
    machine.listener?.({ kind: "compiled", module, index, text, origins: originsAfter(heading, origins), isPart });
    return constants.instantiate(text);
  }
}
