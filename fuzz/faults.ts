// For each pass, a mistake that it could make. Planting these shows that the generated programs would notice.
import type { Block, Graph, Node } from "../src/ir/graph.ts";
import type { OpInfo } from "../src/ir/op-info.ts";
import { OPS } from "../src/ir/ops.ts";
import { Type } from "../src/ir/types.ts";
import type { EventListener } from "../src/jit/events.ts";
import { isInvariant } from "../src/opt/loops.ts";

export interface Fault {
  readonly mistake: string;
  /** Sees each node of the graph that the pass has left. */
  readonly plant: (node: Node, block: Block, graph: Graph) => void;
}

function dropping(mistake: string, ...ops: OpInfo[]): Fault {
  return {
    mistake,
    plant(node) {
      if (ops.includes(node.op)) node.block = null;
    },
  };
}

function trusting(mistake: string, check: OpInfo): Fault {
  return {
    mistake,
    plant(node) {
      if (node.op === check) node.become(OPS.Refine, [node.inputs[0]], node.type);
    },
  };
}

function replacing(mistake: string, right: OpInfo, wrong: OpInfo): Fault {
  return {
    mistake,
    plant(node) {
      if (node.op === right) node.become(wrong, node.inputs);
    },
  };
}

/** By the pass's name. "build" is the graph builder. */
export const FAULTS: Readonly<Record<string, Fault>> = {
  build: dropping("forgets to charge fuel", OPS.Charge),
  "simplify-phis": {
    mistake: "takes a phi for its first input",
    plant(node, block) {
      if (node.op === OPS.Phi && !block.isLoopHeader && node.inputs[0].type === Type.Int32 && node.inputs[0].isConstant)
        node.replaceWith(node.inputs[0]);
    },
  },
  "value-numbering": {
    mistake: "merges the loads of two properties of one object",
    plant(node, { nodes }) {
      if (node.op !== OPS.LoadSlot) return;
      const first = nodes.find(({ op, inputs }) => op === node.op && inputs[0].root === node.inputs[0].root) as Node;
      if (first !== node) node.replaceWith(first);
    },
  },
  "infer-types": {
    mistake: "takes any sum or quotient for an int32",
    plant(node) {
      if (node.op === OPS.Add || node.op === OPS.Divide) node.type = Type.Int32;
    },
  },
  "hoist-invariants": {
    mistake: "hoists a load that the loop overwrites",
    plant(node, { loop }) {
      const isLoad = node.op === OPS.LoadCell || node.op === OPS.LoadVariable;
      if (isLoad && loop !== null && node.inputs.every((input) => isInvariant(input, loop)))
        loop.header.predecessors[0].insertBeforeTerminator(node);
    },
  },
  "fold-checks": trusting("removes a shape check that can fail", OPS.CheckShape),
  representations: {
    mistake: "cuts an index to an int32 without a check",
    plant(node, _block, graph) {
      if (node.op === OPS.CheckedToI32) node.become(OPS.BitOr, [node.inputs[0], graph.constant(0)]);
    },
  },
  "overflow-checks": replacing("lets a sum wrap that can overflow", OPS.CheckedAddI32, OPS.AddI32),
  "bounds-checks": {
    mistake: "is out by one on a length",
    plant(node) {
      if (node.op === OPS.Less && node.inputs[1].root.op === OPS.ListLength) node.become(OPS.LessOrEqual, node.inputs);
    },
  },
  truncation: replacing("truncates a product whose fraction is used", OPS.Multiply, OPS.MultiplyI32),
  "dead-code": dropping("removes a guard because nothing uses it", OPS.CheckValue),
  "sink-allocations": {
    mistake: "puts an object's fields in the wrong order",
    plant(node) {
      if (node.op === OPS.NewObject) node.inputs.reverse();
    },
  },
  "escape-analysis": {
    mistake: "rebuilds an object without its last field",
    plant({ state }, _block, graph) {
      for (const { op, inputs } of state?.inputs ?? []) {
        if (op === OPS.Virtual && inputs.length > 1 && inputs[inputs.length - 1].type & Type.Number)
          inputs[inputs.length - 1] = graph.constant(0);
      }
    },
  },
  "late-fold-checks": trusting("removes a type check that can fail", OPS.CheckType),
  "simplify-flow": {
    mistake: "sends a jump to the wrong arm",
    plant(node, block) {
      if (node.op === OPS.Branch && node.inputs[0].op === OPS.Less && block.loop === null) block.successors.reverse();
    },
  },
  "subsumed-checks": dropping("removes the check on a branch that has never been taken", OPS.CheckBranch),
  "double-fields": dropping("loses a store to a field of doubles", OPS.StoreDouble),
  "dead-stores": dropping("removes a store that can be seen", OPS.StoreSlot),
  "late-dead-code": dropping("takes a store to a global for dead", OPS.StoreCell),
};

export function planting(pass: string): EventListener {
  return (event) => {
    if (event.kind !== "pass" || event.pass !== pass) return;
    const { graph } = event;
    for (const block of graph.blocks) {
      for (const node of [...block.phis, ...block.nodes])
        if (node.block === block) FAULTS[pass].plant(node, block, graph);
    }
    for (const block of graph.blocks) block.compact();
  };
}
