import type { LineOrigins } from "../../emit/origins.ts";
import type { Graph } from "../../ir/graph.ts";
import type { ModuleInfo } from "../binary/module.ts";

/** `index` is the function's. A node's `origin` is the offset of its instruction in the module. */
export type WasmEvent = { readonly module: ModuleInfo; readonly index: number } & (
  | { readonly kind: "pass"; readonly pass: string; readonly graph: Graph }
  /** A large function is split, and each part is emitted when it is first reached. */
  | { readonly kind: "compiled"; readonly text: string; readonly origins: LineOrigins; readonly isPart: boolean }
);

export type WasmListener = (event: WasmEvent) => void;
