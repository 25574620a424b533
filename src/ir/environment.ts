import { sampled } from "../process/samples.ts";
import { mapToList } from "../runtime/host-lists.ts";
import { Block, type Graph, type Node } from "./graph.ts";
import type { OpInfo } from "./op-info.ts";
import { OPS } from "./ops.ts";
import type { Type } from "./types.ts";

/**
 * One path through a graph that is being built: an open block, and the value of each of the front end's variables.
 * Whatever ends the block uses the environment up. An unreachable path has none.
 */
export class Environment {
  readonly graph: Graph;
  readonly block: Block;
  /** `null` where a variable is dead. */
  private values: (Node | null)[];
  /** Paths share `values` until one of them writes. */
  private isShared: boolean;

  constructor(graph: Graph, block: Block, values: (Node | null)[], isShared = false) {
    this.graph = graph;
    this.block = block;
    this.values = values;
    this.isShared = isShared;
  }

  get size(): number {
    return this.values.length;
  }

  get(variable: number): Node | null {
    return variable < this.values.length ? this.values[variable] : null;
  }

  set(variable: number, value: Node | null): void {
    if (this.isShared) this.values = this.values.slice();
    this.isShared = false;
    while (this.values.length <= variable) this.values.push(null);
    this.values[variable] = value;
  }

  add(op: OpInfo, inputs: Node[], data: unknown = null): Node {
    return this.block.append(this.graph.node(op, inputs, data));
  }

  /** The same variables, in another block. */
  at(block: Block): Environment {
    this.isShared = true;
    return new Environment(this.graph, block, this.values, true);
  }

  /** Ends the block with a terminator that has `count` successors, and gives a path for each. */
  split(op: OpInfo, inputs: Node[], count: number, data: unknown = null): Environment[] {
    this.add(op, inputs, data);
    const paths: Environment[] = [];
    for (let index = 0; index < count; index++) {
      const successor = new Block();
      this.block.linkTo(successor);
      paths.push(this.at(successor));
    }
    return paths;
  }

  /** The paths on which `condition` is truthy and falsy. One that cannot be taken is `null`. */
  branch(condition: Node): [Environment | null, Environment | null] {
    if (condition.isConstant) return condition.data ? [this, null] : [null, this];
    const [truthy, falsy] = this.split(OPS.Branch, [condition], 2);
    return [truthy, falsy];
  }

  jumpTo(block: Block): void {
    this.add(OPS.Goto, []);
    this.block.linkTo(block);
  }

  /** Joins paths, with a phi for each live variable on which they differ. */
  static merge(paths: readonly Environment[], isLive: (variable: number) => boolean = () => true): Environment {
    const first = paths[0];
    if (paths.length === 1) return first;
    const block = new Block();
    for (const path of paths) path.jumpTo(block);
    if (paths.every((path) => path.values === first.values)) return first.at(block);
    const values = mapToList(first.values, (value, variable) => {
      if (value === null || !isLive(variable)) return null;
      if (paths.every((path) => path.get(variable) === value)) return value;
      const inputs = mapToList(paths, (path) => path.get(variable));
      return inputs.includes(null) ? null : mergeValues(first.graph, block, inputs as Node[]);
    });
    return new Environment(first.graph, block, values);
  }

  /** Starts a loop. `phiType` gives the type of each live variable that the loop assigns, and `null` for the others. */
  openLoop(phiType: (variable: number, entering: Node) => Type | null): OpenLoop {
    const header = new Block();
    this.jumpTo(header);
    const variables: number[] = [];
    const values = mapToList(this.values, (value, variable) => {
      const type = value === null ? null : phiType(variable, value);
      if (type === null) return value;
      variables.push(variable);
      return this.graph.phi(header, [value as Node], type);
    });
    return sampled(new OpenLoop(new Environment(this.graph, header, values), variables));
  }
}

/** `inputs` has one value for each predecessor of `block`. */
export function mergeValues(graph: Graph, block: Block, inputs: Node[]): Node {
  if (inputs.every((input) => input === inputs[0])) return inputs[0];
  return graph.phi(
    block,
    inputs,
    inputs.reduce((type, input) => type | input.type, inputs[0].type),
  );
}

export class OpenLoop {
  /** The path from the header on. */
  readonly body: Environment;
  private readonly variables: readonly number[];

  constructor(body: Environment, variables: readonly number[]) {
    this.body = body;
    this.variables = variables;
  }

  /** Ends `path` with a jump back to the header. A loop may have any number of these. */
  close(path: Environment): void {
    const header = this.body.block;
    path.jumpTo(header);
    for (const [index, variable] of this.variables.entries())
      header.phis[index].addInput(path.get(variable) ?? header.phis[index]);
  }
}
