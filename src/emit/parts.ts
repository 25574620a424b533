// The host does not optimize a very large function. So stretches of its text become functions of their own, which share
// its guest frame. A part returns what the whole does, or else the carrier, with its variables and where to go on.
import { cutBlock } from "../ir/cut-block.ts";
import { analyzeFlow } from "../ir/flow.ts";
import type { Block, Graph } from "../ir/graph.ts";
import { Trait } from "../ir/op-info.ts";
import type { StatementWriter, Target } from "./statements.ts";
import type { Variables } from "./variables.ts";

/** V8 optimizes up to 61,440 bytes of its own bytecode, which may be little more than this many nodes. */
const MAX_WHOLE_NODES = 2_500;
/** In characters. A smaller part is quicker to optimize, and loses less when the host discards it. */
const PART_LENGTH = 12_000;
const MAX_BLOCK_NODES = 300;
const MIN_CUT_NODES = 4;
/** Below this, the call would be as long as the part. */
const MIN_PART_LENGTH = 500;

export interface Splitting {
  /** The list in which a part hands back its variables. */
  readonly carrier: unknown[];
  /** Scales the sizes. Below 1, small functions are split too, for tests. */
  readonly scale: number;
}

const VARIABLE = /\bv\d+/g;
const ASSIGNED = /\b(?:v\d+|e)(?= = )/g;
const LABEL = /\b[bl]\d+(?=: )/g;
const JUMP = /(?:break|continue) ([bl](\d+));/g;
/** The frame's own names, an exception on its way to a handler, and the selector of a switch. */
const SHARED_NAME = /(?<![.\w])[bsrqex]\b/g;

function namesIn(text: string, pattern: RegExp): Set<string> {
  return new Set(text.match(pattern));
}

export function needsParts({ blocks }: Graph, { scale }: Splitting): boolean {
  return blocks.reduce((count, { nodes }) => count + nodes.length, 0) > scale * MAX_WHOLE_NODES;
}

/** Parts start and end with blocks, so a long run of straight-line code must become a chain of them. */
export function cutLongBlocks(graph: Graph, splitting: Splitting): void {
  const most = Math.max(MIN_CUT_NODES, splitting.scale * MAX_BLOCK_NODES);
  const long = needsParts(graph, splitting) ? graph.blocks.filter(({ nodes }) => nodes.length > 2 * most) : [];
  for (const block of long) cutBlock(graph, block, most, ({ op }) => !(op.traits & Trait.FollowsPoll));
  if (long.length > 0) analyzeFlow(graph);
}

export class PartWriter {
  /** Function declarations, which go beside the main function. */
  text = "";
  /** The most parts that can be on the host's stack at once. */
  depth = 0;
  readonly usualLength: number;
  readonly leastLength: number;
  private readonly graph: Graph;
  private readonly target: Target;
  private readonly statements: StatementWriter;
  private readonly variables: Variables;
  private readonly carrier: unknown[];
  /** By part. */
  private readonly depths: number[] = [];

  constructor(
    graph: Graph,
    target: Target,
    statements: StatementWriter,
    variables: Variables,
    { carrier, scale }: Splitting,
  ) {
    this.usualLength = scale * PART_LENGTH;
    this.leastLength = scale * MIN_PART_LENGTH;
    this.graph = graph;
    this.target = target;
    this.statements = statements;
    this.variables = variables;
    this.carrier = carrier;
  }

  /** Gives the statements that stand for `text`, which starts at one of `entries`, and may run off its end into `next`. */
  outline(text: string, entries: readonly Block[], next: Block | null): string {
    this.graph.watch(0);
    const labels = namesIn(text, LABEL);
    const jumps: string[] = [];
    const targets = next === null ? [] : [next];
    const body = text.replace(JUMP, (jump, label: string, index: string) => {
      if (labels.has(label)) return jump;
      if (!jumps.includes(jump)) targets.push(this.graph.blocks[Number(index)]);
      return `{ y = ${jumps.indexOf(jump) + 1 || jumps.push(jump)}; break part; }`;
    });

    const assigned = namesIn(text, ASSIGNED);
    const results = [...this.liveAt(targets)].filter((name) => assigned.has(name));
    const whole = this.statements.finish(`${body}break part;\n`);
    const used = namesIn(whole, VARIABLE);
    const inputs = [...this.liveAt(entries)].filter((name) => used.has(name));
    const parameters = new Set([...inputs, ...results, ...namesIn(whole, SHARED_NAME)]);
    const locals = ["y = 0", "t", ...[...used].filter((name) => !parameters.has(name))];
    locals.push(...this.target.constants.localsFor(whole));

    while (this.carrier.length <= results.length) this.carrier.push(undefined);
    const carrier = this.target.constants.constant(this.carrier);
    const call = `p${this.depths.length}(${[...parameters].join(", ")})`;
    const stores = ["y", ...results].map((name, index) => `${carrier}[${index}] = ${name};\n`).join("");
    this.text += `function ${call} {\nvar ${locals.join(", ")};\npart: {\n${whole}}\n${stores}return ${carrier};\n}\n`;
    this.noteDepth(text);

    const loads = results.map((name, index) => `${name} = ${carrier}[${index + 1}];\n`).join("");
    const tested = jumps.map((jump, index) =>
      next === null && index === jumps.length - 1 ? `${jump}\n` : `if (${carrier}[0] === ${index + 1}) ${jump}\n`,
    );
    if (targets.length === 0) return `return ${call};\n`;
    return `if ((t = ${call}) !== ${carrier}) return t;\n${loads}${tested.join("")}`;
  }

  private liveAt(blocks: readonly Block[]): Set<string> {
    const { liveIn, indices } = this.variables;
    const names = new Set(["e"]);
    for (const { index, phis } of blocks)
      for (const { id } of [...liveIn[index], ...phis]) names.add(`v${indices[id]}`);
    return names;
  }

  private noteDepth(text: string): void {
    const inner = [...text.matchAll(/\bp(\d+)\(/g)].map(([, number]) => this.depths[Number(number)]);
    this.depths.push(1 + Math.max(0, ...inner));
    this.depth = Math.max(this.depth, this.depths[this.depths.length - 1]);
  }
}
