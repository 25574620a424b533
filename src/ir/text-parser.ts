import { HOLE } from "../runtime/values.ts";
import { analyzeFlow } from "./flow.ts";
import { Block, Graph, type Node } from "./graph.ts";
import { type OpInfo, Trait } from "./op-info.ts";
import { OPS } from "./ops.ts";
import { hasTypeForData, parseType } from "./type-names.ts";

export interface ParseOptions {
  /** What each `@name` stands for. Any other name gets an empty object of its own. */
  readonly bindings?: Readonly<Record<string, unknown>>;
  /** A front end's own ops. */
  readonly ops?: Readonly<Record<string, OpInfo>>;
}

export interface ParsedGraph {
  readonly graph: Graph;
  /** Given to the printer, they keep the text's own names. */
  readonly labels: Map<unknown, string>;
}

/** Checks only the syntax, so that a graph can be wrong on purpose. */
export function parseGraph(text: string, options: ParseOptions = {}): ParsedGraph {
  return new Parser(options).parse(text);
}

const TOKEN = /"(?:[^"\\]|\\.)*"|->|<-|[-+@\w.|]+|\S/g;
const WORDS: ReadonlyMap<string, unknown> = new Map<string, unknown>([
  ["undefined", undefined],
  ["null", null],
  ["true", true],
  ["false", false],
  ["NaN", NaN],
  ["hole", HOLE],
]);

class Parser {
  private readonly graph = new Graph();
  private readonly ops: ReadonlyMap<string, OpInfo>;
  private readonly bindings: ReadonlyMap<string, unknown>;
  private readonly named = new Map<string, unknown>();
  private readonly undefinedLabels = new Set<string>();
  private readonly orderedPredecessors = new Map<Block, Block[]>();
  private block: Block | null = null;
  /** What is left of the line. */
  private tokens: string[] = [];

  constructor({ bindings = {}, ops = {} }: ParseOptions) {
    this.ops = new Map(Object.entries({ ...OPS, ...ops }));
    this.bindings = new Map(Object.entries(bindings));
  }

  parse(text: string): ParsedGraph {
    for (const [index, line] of text.split("\n").entries()) {
      this.tokens = line.match(TOKEN) ?? [];
      if (this.tokens.length === 0) continue;
      try {
        if (/^b\d+$/.test(this.tokens[0])) this.heading();
        else this.definition();
        if (this.tokens.length > 0) throw new SyntaxError(`Unexpected ${this.tokens[0]}`);
      } catch (thrown) {
        throw new SyntaxError(`Line ${index + 1}: ${(thrown as Error).message}`);
      }
    }
    if (this.undefinedLabels.size > 0) throw new SyntaxError(`Never defined: ${[...this.undefinedLabels].join(", ")}`);
    for (const [block, predecessors] of this.orderedPredecessors) block.predecessors = predecessors;
    analyzeFlow(this.graph);
    return { graph: this.graph, labels: new Map([...this.named].map(([label, thing]) => [thing, label])) };
  }

  private heading(): void {
    const label = this.next();
    if (this.block === null) this.named.set(label, this.graph.entry);
    else if (this.named.has(label) && !this.undefinedLabels.has(label))
      throw new SyntaxError(`${label} is defined twice`);
    const block = this.blockNamed(label);
    this.undefinedLabels.delete(label);
    this.block = block;
    if (this.accept("<-")) this.orderedPredecessors.set(block, this.blockList());
    if (this.accept("entry")) block.entryState = this.stateOperand();
    this.expect(":");
  }

  private definition(): void {
    const { block } = this;
    if (block === null) throw new SyntaxError("Expected a block's heading");
    const label = this.tokens[1] === ":" || this.tokens[1] === "=" ? this.next() : null;
    const node = label === null ? this.blankNode() : this.nodeNamed(label);
    if (label !== null && !this.undefinedLabels.delete(label)) throw new SyntaxError(`${label} is defined twice`);
    const type = this.accept(":") ? parseType(this.next()) : null;
    if (label !== null) this.expect("=");
    const name = this.next();
    const op = this.ops.get(name);
    if (op === undefined) throw new SyntaxError(`Unknown op ${name}`);
    node.op = op;
    node.type = type ?? op.result;
    if (this.accept("[")) {
      node.data = hasTypeForData(op) ? parseType(this.next()) : this.data();
      this.expect("]");
    }
    if (this.tokens.length > 0 && this.tokens[0] !== "exit" && this.tokens[0] !== "->")
      for (const input of this.list(() => this.operand())) node.addInput(input);
    if (this.accept("exit")) node.state = this.stateOperand();
    if (this.accept("->")) for (const successor of this.blockList()) block.linkTo(successor);
    if (op.traits & Trait.Floating) return;
    node.block = block;
    (op === OPS.Phi ? block.phis : block.nodes).push(node);
  }

  private stateOperand(): Node {
    this.expect("(");
    const state = this.operand();
    this.expect(")");
    return state;
  }

  private operand(): Node {
    const token = this.next();
    return /^[vs]\d+$/.test(token) ? this.nodeNamed(token) : this.graph.constant(this.literal(token));
  }

  private data(): unknown {
    if (!this.accept("(")) return this.literal(this.next());
    const items = this.tokens[0] === ")" ? [] : this.list(() => this.data());
    this.expect(")");
    return items;
  }

  private literal(token: string): unknown {
    if (WORDS.has(token)) return WORDS.get(token);
    if (token.startsWith('"')) return JSON.parse(token);
    if (/^-?\d+n$/.test(token)) return BigInt(token.slice(0, -1));
    if (token.startsWith("@")) {
      if (!this.named.has(token)) this.named.set(token, this.bindings.get(token.slice(1)) ?? {});
      return this.named.get(token);
    }
    if (Number.isNaN(Number(token))) throw new SyntaxError(`Unexpected ${token}`);
    return Number(token);
  }

  private blockList(): Block[] {
    return this.list(() => this.blockNamed(this.next()));
  }

  private blockNamed(label: string): Block {
    return this.lookUp(label, () => new Block());
  }

  private nodeNamed(label: string): Node {
    return this.lookUp(label, () => this.blankNode());
  }

  /** Its line fills it in, which may come after its first use. */
  private blankNode(): Node {
    return this.graph.node(OPS.Parameter, []);
  }

  private lookUp<Thing>(label: string, create: () => Thing): Thing {
    if (!this.named.has(label)) {
      this.named.set(label, create());
      this.undefinedLabels.add(label);
    }
    return this.named.get(label) as Thing;
  }

  private list<Item>(item: () => Item): Item[] {
    const items = [item()];
    while (this.accept(",")) items.push(item());
    return items;
  }

  private next(): string {
    const token = this.tokens.shift();
    if (token === undefined) throw new SyntaxError("Unexpected end of line");
    return token;
  }

  private accept(token: string): boolean {
    const isThere = this.tokens.length > 0 && this.tokens[0] === token;
    if (isThere) this.tokens.shift();
    return isThere;
  }

  private expect(token: string): void {
    if (!this.accept(token)) throw new SyntaxError(`Expected ${token}`);
  }
}
