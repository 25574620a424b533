import type { Graph, Node } from "../ir/graph.ts";
import { OPS } from "../ir/ops.ts";

/** Replaces each phi whose inputs are one value, or itself, by that value. Linear in phis plus their uses. */
export function simplifyPhis(graph: Graph): void {
  const pending = graph.blocks.flatMap((block) => block.phis);
  let isChanged = false;
  for (let phi = pending.pop(); phi !== undefined; phi = pending.pop()) {
    graph.watch(0);
    const only = phi.block === null ? null : onlyInput(phi);
    if (only === null) continue;
    for (const user of phi.uses) if (user.op === OPS.Phi && user !== phi) pending.push(user);
    phi.replaceWith(only);
    isChanged = true;
  }
  if (isChanged) for (const block of graph.blocks) if (block.phis.length > 0) block.compact();
}

function onlyInput(phi: Node): Node | null {
  let only: Node | null = null;
  for (const input of phi.inputs) {
    if (input === phi || input === only) continue;
    if (only !== null) return null;
    only = input;
  }
  return only;
}
