/** An array's missing element, or a binding in its dead zone. A symbol, so that a leak hands out nothing of the engine. */
export const HOLE: unique symbol = Symbol("hole");

/** A longer string is an engine object, with an identity that the heap walker can count. */
export const MAX_SHORT_STRING_LENGTH = 256;

/** What a register may hold before a function starts. Strings are short. */
export type Immediate = undefined | null | boolean | number | string | typeof HOLE;

export const enum FunctionKind {
  /** Callable and constructible. */
  Normal,
  Arrow,
  /** Also accessors, field initializers and static blocks. */
  Method,
  BaseConstructor,
  DerivedConstructor,
  /** The top level of a script, a module or an `eval`. */
  TopLevel,
  /** Bytecode that compiled code inlines in place of a built-in. As with the built-in, no trace shows its frame. */
  BuiltIn,
}

export interface SourceFile {
  readonly filename: string;
  readonly text: string;
  /** What its `import()` calls are relative to. */
  readonly referrer: string;
  readonly hasTaggedTemplates: boolean;
}

/** A function as its parent knows it. Immutable but for its cached code, and shared between sandboxes. */
export interface FunctionTemplate {
  /** The value of its `name`, inferred where the standard says so. */
  readonly name: string;
  /** The value of its `length`. */
  readonly length: number;
  readonly kind: FunctionKind;
  readonly isStrict: boolean;
  /** Generator and async functions are coroutines: a driver makes their frame and resumes it. */
  readonly isGenerator: boolean;
  readonly isAsync: boolean;
  readonly source: SourceFile;
  /** The range that `toString` shows. */
  readonly start: number;
  readonly end: number;
  /** Generates the bytecode at the first call, and keeps it. `tick` watches the deadline, and may throw. */
  compile(tick: (units: number) => void): FunctionCode;
}

export interface FunctionCode {
  readonly template: FunctionTemplate;
  readonly words: Int32Array;
  /** Arguments arrive in this many registers, from `Register.FirstParameter`. A rest parameter is not one of them. */
  readonly parameterCount: number;
  /** Registers from this one up are never written: they hold the constants that instructions use as operands. */
  readonly firstConstantRegister: number;
  /** The whole frame at entry: `undefined` up to `firstConstantRegister`, then the constants. Each call copies it. */
  readonly registers: readonly Immediate[];
  readonly constants: readonly unknown[];
  /** The name of each site: a property, a global, or source text for an error message. May be empty. */
  readonly sites: readonly string[];
  readonly children: readonly FunctionTemplate[];
  /** Innermost first. */
  readonly handlers: readonly Handler[];
  /** Pairs of bytecode offset and source offset, ascending in the first. A pair holds until the next. */
  readonly positions: Int32Array;
  /** The fuel charged at entry. */
  readonly entryWeight: number;
  readonly readsArguments: boolean;
  /** Whether `callee` on its arguments object is the function, and not an accessor that throws. */
  readonly hasArgumentsCallee: boolean;
  /** True for every class constructor, whose bytecode throws when it finds no new target. */
  readonly readsNewTarget: boolean;
  /** How many distinct properties it gives `this`, as far as its text shows. Sizes the objects that it constructs. */
  readonly expectedPropertyCount: number;
  /** It passes `this` to a call, which may give it more. */
  readonly sharesThis: boolean;
}

/** A guest exception from `start` up to `end` is put in `register`, and control goes forward to `target`. */
export interface Handler {
  readonly start: number;
  readonly end: number;
  readonly target: number;
  readonly register: number;
}

/** At run time a scope is an array: its layout, its parent, then its variables. A slot operand indexes that array. */
export const enum ScopeSlot {
  Layout,
  Parent,
  FirstVariable,
}

export interface ScopeLayout {
  /** What each variable holds at first. */
  readonly initialValues: readonly (undefined | typeof HOLE)[];
  /** Where it holds the object of a `with`, or that of an `eval`'s variables. */
  readonly objectSlot: number | null;
}

export interface ObjectLiteral {
  /** The leading data properties: distinct names, none an array index, and at most 64. */
  readonly keys: readonly string[];
  /** With those that later instructions add. */
  readonly expectedPropertyCount: number;
}

/** A literal that starts with a spread, or the rest of a pattern. */
export interface ObjectCopy {
  readonly excludedKeys: readonly string[];
  /** The first names that later instructions define, and how many parts follow in all. */
  readonly laterKeys: readonly string[];
  readonly laterCount: number;
}

export function sourceOffsetAt(code: FunctionCode, pc: number): number {
  const { positions } = code;
  let low = 0;
  let high = positions.length >> 1;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (positions[2 * middle] <= pc) low = middle + 1;
    else high = middle;
  }
  return low === 0 ? code.template.start : positions[2 * low - 1];
}

export function handlerAt(code: FunctionCode, pc: number): Handler | undefined {
  return code.handlers.find((handler) => pc >= handler.start && pc < handler.end);
}
