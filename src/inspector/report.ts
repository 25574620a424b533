// What the inspector records, as plain data. The viewer needs nothing else.

/** One line of any view. */
export interface Row {
  readonly text: string;
  /** Indices into `Report.places`: the code that it came from. */
  readonly places: readonly number[];
  /** A line number, or a bytecode offset. */
  readonly label?: string;
  /** The feedback of an instruction. */
  readonly note?: string;
}

export interface Place {
  /** Tells the files apart, and WebAssembly's functions. */
  readonly file: number;
  readonly line: number;
  /** 0 for the whole line. */
  readonly column: number;
}

export interface NodeRow extends Row {
  /** The same in each pass. */
  readonly node: number;
  /** A frame state, or a part of one. */
  readonly isFloating: boolean;
}

export interface BlockView {
  /** The same in each pass. */
  readonly name: string;
  readonly heading: string;
  readonly isInLoop: boolean;
  readonly successors: readonly string[];
  /** Indices into `CompilationView.nodes`. */
  readonly rows: readonly number[];
}

export interface PassView {
  readonly name: string;
  readonly blocks: readonly BlockView[];
}

/** A function, with its feedback as the compiler saw it. WebAssembly has its instructions for source, and no bytecode. */
export interface FunctionView {
  readonly title: string;
  readonly source: readonly Row[];
  readonly bytecode: readonly Row[];
}

export interface CompilationView {
  readonly id: number;
  readonly name: string;
  readonly location: string;
  /** The compiled function, and then those inlined into it. */
  readonly functions: readonly FunctionView[];
  /** Each form that a node has had, once. */
  readonly nodes: readonly NodeRow[];
  readonly passes: readonly PassView[];
  readonly emitted: readonly Row[];
}

/** Where, what and why. */
export interface Happening {
  readonly kind: "compiled" | "inlined" | "deoptimized" | "discarded" | "refused";
  /** The compilation that it concerns. */
  readonly id: number | null;
  readonly name: string;
  readonly location: string;
  readonly reason: string;
}

export interface TimelineEntry extends Happening {
  readonly atMs: number;
  readonly place: number | null;
  /** How many times it happened. `atMs` is the first. */
  count: number;
}

export interface Report {
  readonly title: string;
  readonly durationMs: number;
  readonly places: readonly Place[];
  readonly compilations: readonly CompilationView[];
  readonly timeline: readonly TimelineEntry[];
  /** Whether it reached its greatest size, and left later compilations or events out. */
  readonly isCut: boolean;
}
