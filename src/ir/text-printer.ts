import { Property } from "../runtime/property.ts";
import { Shape } from "../runtime/shape.ts";
import { HOLE } from "../runtime/values.ts";
import type { Block, Graph, Node } from "./graph.ts";
import { Trait } from "./op-info.ts";
import { OPS } from "./ops.ts";
import { hasTypeForData, typeText } from "./type-names.ts";
import { Type } from "./types.ts";

export interface PrintOptions {
  /**
   * The labels of nodes, blocks and `@` data. Printing adds those that are missing, numbered densely in the order of
   * the text, so dumps that share one map call each thing by one name.
   */
  readonly labels?: Map<unknown, string>;
}

export interface PrintedLine {
  readonly text: string;
  readonly block: Block;
  /** `null` on a block's heading. */
  readonly node: Node | null;
}

/** The graph's flow must have been analyzed. */
export function printGraph(graph: Graph, options: PrintOptions = {}): string {
  const lines = new GraphPrinter(graph, options).lines();
  return lines.map(({ text, node }) => (node === null ? text : `  ${text}`)).join("\n");
}

export class GraphPrinter {
  private readonly graph: Graph;
  private readonly labels: Map<unknown, string>;
  private readonly taken: Set<string>;
  private readonly nextNumbers = new Map<string, number>();

  constructor(graph: Graph, { labels = new Map() }: PrintOptions = {}) {
    this.graph = graph;
    this.labels = labels;
    this.taken = new Set(labels.values());
    for (const block of graph.blocks) {
      this.name(block, "b");
      for (const node of [...block.phis, ...block.nodes]) if (node.op.result !== Type.None) this.label(node);
    }
  }

  lines(): PrintedLine[] {
    const lines: PrintedLine[] = [];
    const shown = new Set<Node>();
    for (const block of this.graph.blocks) {
      const showFloating = (node: Node | null): void => {
        if (node === null || !(node.op.traits & Trait.Floating) || node.isConstant || shown.has(node)) return;
        shown.add(node);
        show(node);
      };
      const show = (node: Node): void => {
        for (const input of node.inputs) showFloating(input);
        showFloating(node.state);
        if (node === block.terminator) for (const successor of block.successors) showFloating(successor.entryState);
        lines.push({ text: this.node(node), block, node });
      };
      lines.push({ text: this.heading(block), block, node: null });
      for (const node of [...block.phis, ...block.nodes]) show(node);
    }
    return lines;
  }

  /** How other nodes refer to it. */
  label(node: Node): string {
    if (node.isConstant) return this.literal(node.data);
    return this.name(node, node.op.traits & Trait.Floating ? "s" : "v");
  }

  heading(block: Block): string {
    const predecessors = block.predecessors.length > 1 ? ` <- ${this.blockList(block.predecessors)}` : "";
    const entry = block.entryState === null ? "" : ` entry(${this.label(block.entryState)})`;
    return `${this.name(block, "b")}${predecessors}${entry}:`;
  }

  node(node: Node): string {
    const { op, data, inputs, state, block } = node;
    const parts: string[] = [];
    if (op.traits & Trait.Floating) parts.push(`${this.label(node)} =`);
    else if (op.result !== Type.None) parts.push(`${this.label(node)}: ${typeText(node.type)} =`);
    parts.push(op.name);
    if (hasTypeForData(op)) parts.push(`[${typeText(data as Type)}]`);
    else if (data !== null && op !== OPS.FrameState) parts.push(`[${this.data(data)}]`);
    if (inputs.length > 0) parts.push(inputs.map((input) => this.label(input)).join(", "));
    if (state !== null) parts.push(`exit(${this.label(state)})`);
    if (block?.terminator === node && block.successors.length > 0) parts.push(`-> ${this.blockList(block.successors)}`);
    return parts.join(" ");
  }

  private blockList(blocks: readonly Block[]): string {
    return blocks.map((block) => this.name(block, "b")).join(", ");
  }

  private data(data: unknown): string {
    return Array.isArray(data) ? `(${data.map((item) => this.data(item)).join(", ")})` : this.literal(data);
  }

  private literal(value: unknown): string {
    if (value === HOLE) return "hole";
    if (typeof value === "string") return JSON.stringify(value);
    if (typeof value === "bigint") return `${value}n`;
    if (Object.is(value, -0)) return "-0";
    if (typeof value !== "symbol" && Object(value) !== value) return String(value);
    return this.labels.get(value) ?? this.name(value, `@${describe(value).replace(/\W+/g, "_") || "anonymous"}`);
  }

  private name(thing: unknown, stem: string): string {
    const known = this.labels.get(thing);
    if (known !== undefined) return known;
    let number = this.nextNumbers.get(stem) ?? 0;
    const spell = (): string => (!stem.startsWith("@") ? stem + number : number === 0 ? stem : `${stem}.${number}`);
    while (this.taken.has(spell())) number++;
    this.nextNumbers.set(stem, number);
    this.taken.add(spell());
    this.labels.set(thing, spell());
    return spell();
  }
}

function describe(value: unknown): string {
  if (typeof value === "symbol") return value.description ?? "symbol";
  if (value instanceof Property) return typeof value.key === "string" ? value.key : describe(value.key);
  if (value instanceof Shape) return value.count === 0 ? "shape" : `shape_${describe(value.lastProperty)}`;
  if (Array.isArray(value)) return "list";
  const { name, template, shape } = value as { name?: unknown; template?: unknown; shape?: unknown };
  if (typeof name === "string") return name;
  if (template) return describe(template);
  if (shape instanceof Shape && Object.hasOwn(value as object, "spill")) return shape.objectClass.name;
  return (value as object).constructor.name;
}
