import type { Block, Graph, Node } from "../ir/graph.ts";
import { Trait } from "../ir/op-info.ts";
import { GraphPrinter } from "../ir/text-printer.ts";
import type { NodeRow, PassView, Row } from "./report.ts";

const MAX_ROW_LENGTH = 300;

/** Copies one compilation's graph after each pass, since the next pass changes it in place. */
export class CompilationRecord {
  readonly nodes: NodeRow[] = [];
  readonly passes: PassView[] = [];
  readonly emitted: Row[] = [];
  private readonly placeOf: (origin: unknown) => number;
  private readonly labels = new Map<unknown, string>();
  private readonly latestRows = new Map<Node, number>();

  /** `placeOf` knows what the front end puts in a node's `origin`. */
  constructor(placeOf: (origin: unknown) => number) {
    this.placeOf = placeOf;
  }

  addPass(name: string, graph: Graph): void {
    const printer = new GraphPrinter(graph, { labels: this.labels });
    const rows = new Map<Block, number[]>(graph.blocks.map((block) => [block, []]));
    for (const { text, block, node } of printer.lines())
      if (node !== null) rows.get(block)?.push(this.rowOf(node, text));
    const nameOf = (block: Block): string => this.labels.get(block) as string;
    const blocks = graph.blocks.map((block) => ({
      name: nameOf(block),
      heading: printer.heading(block).replace(/:$/, ""),
      isInLoop: block.loop !== null,
      successors: block.successors.map(nameOf),
      rows: rows.get(block) as number[],
    }));
    this.passes.push({ name, blocks });
  }

  /** `origins` has a list for each line of the text. */
  addCode(text: string, origins: readonly (readonly unknown[])[]): void {
    let depth = 0;
    for (const [index, line] of text.split("\n").entries()) {
      const indent = "  ".repeat(Math.max(0, Math.min(line.startsWith("}") ? depth - 1 : depth, 20)));
      this.emitted.push({ text: indent + line, places: this.placesOf(origins[index] ?? []) });
      depth += line.split("{").length - line.split("}").length;
    }
  }

  private placesOf(origins: readonly unknown[]): number[] {
    return [...new Set(origins.filter((origin) => origin !== null).map(this.placeOf))];
  }

  private rowOf(node: Node, wholeText: string): number {
    const text = wholeText.slice(0, MAX_ROW_LENGTH);
    const latest = this.latestRows.get(node);
    if (latest !== undefined && this.nodes[latest].text === text) return latest;
    const isFloating = (node.op.traits & Trait.Floating) !== 0;
    this.latestRows.set(node, this.nodes.length);
    return this.nodes.push({ text, places: this.placesOf([node.origin]), node: node.id, isFloating }) - 1;
  }
}
