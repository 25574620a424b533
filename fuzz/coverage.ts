// Which ops the generated programs have had compiled, and which exits they have taken.
import type { Graph, Node } from "../src/ir/graph.ts";
import { type ExitReason, Trait } from "../src/ir/op-info.ts";
import { OPS } from "../src/ir/ops.ts";
import type { CompilerEvent } from "../src/jit/events.ts";
import { FRAME_OPS } from "../src/jit/frame-ops.ts";

/** A record, so that the type checker notices a new reason. */
const EXIT_REASONS: Readonly<Record<ExitReason, true>> = {
  unreached: true,
  "wrong-type": true,
  "wrong-shape": true,
  "wrong-value": true,
  "wrong-target": true,
  "not-int32": true,
  overflow: true,
  "minus-zero": true,
  "out-of-bounds": true,
  hole: true,
  invalidated: true,
  forced: true,
};

/** Only the WebAssembly front end makes a product that wraps. */
const ALL_OPS = Object.keys({ ...OPS, ...FRAME_OPS }).filter((name) => name !== "MultiplyI32");

export class Coverage {
  compilations = 0;
  readonly exits = new Map<string, number>();
  private readonly ops = new Set<string>();
  private graph: Graph | null = null;

  readonly onEvent = (event: CompilerEvent): void => {
    if (event.kind === "pass") this.graph = event.graph;
    else if (event.kind === "exit") this.exits.set(event.reason, (this.exits.get(event.reason) ?? 0) + 1);
    else if (event.kind === "compiled") this.noteGraph(this.graph as Graph);
  };

  /** The ops and exit reasons that nothing has reached. */
  missing(): string[] {
    return [
      ...ALL_OPS.filter((name) => !this.ops.has(name)),
      ...Object.keys(EXIT_REASONS).filter((reason) => !this.exits.has(reason)),
    ];
  }

  describe(): string {
    const exits = [...this.exits].map(([reason, count]) => `${reason} ${count}`).sort();
    return [
      `${this.compilations} compilations reached ${this.ops.size} of ${ALL_OPS.length} ops`,
      `exits for ${this.exits.size} of ${Object.keys(EXIT_REASONS).length} reasons: ${exits.join(", ")}`,
    ].join("\n");
  }

  /** After the last pass, so an op counts only if it was emitted. */
  private noteGraph(graph: Graph): void {
    this.compilations++;
    if (this.ops.size === ALL_OPS.length) return;
    const note = (node: Node): void => {
      this.ops.add(node.op.name);
      for (const input of node.inputs) if (input.op.traits & Trait.Floating) note(input);
    };
    for (const { phis, nodes } of graph.blocks) {
      for (const node of [...phis, ...nodes]) {
        note(node);
        if (node.state !== null) note(node.state);
      }
    }
  }
}
