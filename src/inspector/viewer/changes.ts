// What a pass did to the graph.
import type { BlockView, CompilationView, NodeRow, PassView } from "../report.ts";

export type Change = "same" | "added" | "changed" | "removed";

export interface MarkedRow {
  readonly row: NodeRow;
  readonly change: Change;
  /** Its text before the pass, where that differs. */
  readonly before: string | null;
}

export interface MarkedBlock {
  readonly block: BlockView;
  readonly isRemoved: boolean;
  readonly rows: MarkedRow[];
}

function locateNodes(nodes: readonly NodeRow[], { blocks }: PassView): Map<number, { row: NodeRow; block: string }> {
  return new Map(
    blocks.flatMap(({ name, rows }) => rows.map((at) => [nodes[at].node, { row: nodes[at], block: name }])),
  );
}

/** The graph after a pass, with what it removed still in place. A node that moved to another block has changed. */
export function markChanges({ nodes, passes }: CompilationView, index: number): MarkedBlock[] {
  const earlier = passes[Math.max(0, index - 1)];
  const before = locateNodes(nodes, earlier);
  const after = locateNodes(nodes, passes[index]);
  const marked = new Map<string, MarkedBlock>();
  for (const block of passes[index].blocks) {
    const rows = block.rows.map((at): MarkedRow => {
      const row = nodes[at];
      const old = before.get(row.node);
      if (old === undefined) return { row, change: "added", before: null };
      if (old.row === row && old.block === block.name) return { row, change: "same", before: null };
      return { row, change: "changed", before: `${old.block}: ${old.row.text}` };
    });
    marked.set(block.name, { block, isRemoved: false, rows });
  }
  for (const block of earlier.blocks) {
    const target = marked.get(block.name) ?? { block, isRemoved: true, rows: [] };
    marked.set(block.name, target);
    let position = 0;
    for (const row of block.rows.map((at) => nodes[at])) {
      const now = after.get(row.node);
      if (now === undefined) target.rows.splice(position++, 0, { row, change: "removed", before: null });
      else if (now.block === block.name) position = target.rows.findIndex((kept) => kept.row === now.row) + 1;
    }
  }
  return [...marked.values()];
}
