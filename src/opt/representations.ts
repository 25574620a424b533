import type { Graph, Node } from "../ir/graph.ts";
import type { OpInfo } from "../ir/op-info.ts";
import { OPS } from "../ir/ops.ts";
import { Type } from "../ir/types.ts";
import { inferTypes } from "./infer-types.ts";

const CHECKED_FORMS: ReadonlyMap<OpInfo, OpInfo> = new Map([
  [OPS.Add, OPS.CheckedAddI32],
  [OPS.Subtract, OPS.CheckedSubtractI32],
  [OPS.Multiply, OPS.CheckedMultiplyI32],
]);

/**
 * Chooses int32 for arithmetic that feeds an index, through phis too, if all that flows into it is int32. Other
 * arithmetic stays double: the host speculates on it by itself, so an overflow check of ours would only add text.
 * Arithmetic without a frame state has overflowed before. Linear in values plus uses.
 */
export function chooseRepresentations(graph: Graph): void {
  const conversions = graph.blocks.flatMap((block) => block.nodes.filter((node) => node.op === OPS.CheckedToI32));
  if (conversions.length === 0) return;
  const possible = possibleInt32s(conversions);
  const chosen = new Set<Node>();
  const pending = conversions.map((conversion) => conversion.inputs[0].root).filter((value) => possible.has(value));
  for (let node = pending.pop(); node !== undefined; node = pending.pop()) {
    if (node.type === Type.Int32 || chosen.has(node)) continue;
    chosen.add(node);
    for (const input of node.inputs) pending.push(input.root);
  }
  if (chosen.size === 0) return;
  for (const node of chosen) if (node.op !== OPS.Phi) makeChecked(graph, node);
  inferTypes(graph);
  for (const conversion of conversions)
    if (conversion.inputs[0].type === Type.Int32) conversion.replaceWith(conversion.inputs[0]);
  for (const block of graph.blocks) block.compact();
}

/** Assumes that all the arithmetic behind the conversions can be int32, then withdraws that from whatever a double reaches. */
function possibleInt32s(conversions: readonly Node[]): Set<Node> {
  const possible = new Set<Node>();
  const refuted: Node[] = [];
  const users = new Map<Node, Node[]>();
  const pending = conversions.map((conversion) => conversion.inputs[0].root);
  for (let node = pending.pop(); node !== undefined; node = pending.pop()) {
    if (possible.has(node)) continue;
    possible.add(node);
    if (node.type === Type.Int32) continue;
    if (node.op !== OPS.Phi && !(CHECKED_FORMS.has(node.op) && node.state !== null)) {
      refuted.push(node);
      continue;
    }
    for (const { root } of node.inputs) {
      pending.push(root);
      if (users.has(root)) users.get(root)?.push(node);
      else users.set(root, [node]);
    }
  }
  for (let node = refuted.pop(); node !== undefined; node = refuted.pop()) {
    if (possible.delete(node)) for (const user of users.get(node) ?? []) refuted.push(user);
  }
  return possible;
}

function makeChecked(graph: Graph, node: Node): void {
  const checked = CHECKED_FORMS.get(node.op) as OpInfo;
  if (checked !== OPS.CheckedMultiplyI32) {
    node.become(checked, node.inputs);
    return;
  }
  const product = graph.node(checked, node.inputs);
  Object.assign(product, { state: node.state, origin: node.origin, block: node.block });
  node.block?.nodes.splice(node.block.nodes.indexOf(node), 0, product);
  node.become(OPS.CheckNotMinusZero, [product]);
}
