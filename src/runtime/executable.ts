import { type FunctionCode, FunctionKind, type FunctionTemplate } from "../bytecode/function-code.ts";
import { SourceError } from "../syntax/syntax-error.ts";
import { type Access, NO_ACCESS } from "./access.ts";
import type { FrameEntry } from "./agent.ts";
import { makeBigInt } from "./bigints.ts";
import type { Census } from "./census.ts";
import { type DecodedTable, dropDecoded, NOWHERE } from "./decoded.ts";
import { type Frame, takesByPosition } from "./frame.ts";
import { mapToList, undefinedList } from "./host-lists.ts";
import { WORD_BYTES } from "./layouts.ts";
import type { Realm } from "./realm.ts";
import type { Shape } from "./shape.ts";
import { SITE_BYTES, Site } from "./site.ts";
import { makeString } from "./strings.ts";
import type { JSFunction, Value } from "./values.ts";
import type { Watchpoint } from "./watchpoint.ts";

/** How every function is called. `count` is the number of arguments, which follow by position. */
export type Entry = (callee: JSFunction, receiver: Value, count: number, ...values: Value[]) => Value;

/** How the interpreter's loop can make a call by itself. */
export const enum CallForm {
  None,
  /** It fills the registers of a new frame. */
  Frame,
  /** It calls the entry, which takes no notice of further arguments that are `undefined`. */
  Positional,
}

/** What an instruction without a site has seen. Numbers are assumed, and cost nothing to record. */
export const enum Hint {
  None = 0,
  /** For a branch. For a `Switch`, `Taken` is on each target, and `NotTaken` on the instruction itself. */
  Taken = 1,
  NotTaken = 2,
  /** An operand was `undefined`, `null` or a boolean. */
  Oddball = 4,
  String = 8,
  /** Any other operand that is not a number. */
  Other = 16,
  /** An operand was a number, where another run saw something else. */
  Number = 32,
  /** Compiled code guessed int32 here, and was wrong, or a store has overwritten a field with a fraction. */
  NotInt32 = 64,
  /** The instruction is the target of a `Switch` or a handler, and has run as one. */
  Entered = 128,
}

export const EXECUTABLE_BYTES = 384;
const NO_WORDS = new Int32Array(0);
const NO_HINTS = new Uint8Array(0);

/** One function's state in one realm, shared by all its closures: feedback, heat and compiled code. */
export class Executable {
  /** The interpreter, or compiled code. */
  entry: Entry;
  readonly realm: Realm;
  readonly isConstructor: boolean;
  /** Only a `NativeFunction` has one. */
  readonly definition = null;
  callForm = CallForm.None;
  readonly template: FunctionTemplate;
  readonly isCoroutine: boolean;
  /** Set by `prepare`, with the fields up to `children`. */
  code: FunctionCode | null = null;
  words: Int32Array = NO_WORDS;
  constants: Value[] = [];
  sites: Site[] = [];
  decoded: DecodedTable = [];
  firstDecoded = NOWHERE;
  /** Its first call has dropped the instructions before this offset: see `dropPassed`. */
  passedPc = 0;
  /** See `takeFrame`. */
  spareFrame: Frame | null = null;
  /** By bytecode offset. */
  hints: Uint8Array = NO_HINTS;
  children: (Executable | null)[] = [];
  /** The shape of its new closures. */
  closureShape: Shape | null = null;
  /** Of the last new target's `prototype`. */
  prototypeLoad: Access = NO_ACCESS;
  /** Counts up to 2. While it is 1, compiled code may treat the closure's scope as a constant. */
  closureCount = 0;
  onlyClosure: Watchpoint | null = null;
  /** How often the interpreter has entered it. */
  entries = 0;
  /** The interpreter takes one from this for each instruction, and asks the compiler once it is negative. */
  patience: number;
  /** The same, for loop headers and resumptions, which then offer their frame to the compiler. */
  loopPatience = 0;
  /** Whether `entry` is compiled code. */
  isCompiled = false;
  /** It could not do without an arguments object after all. */
  needsArgumentsObject = false;
  /** Fires when that is found. */
  withoutArgumentsObject: Watchpoint | null = null;
  /** The compiler's code for this function by offset, where a resumption finds it without asking. */
  frameCode: ReadonlyMap<number, { readonly frameSize: number; readonly frameEntry: FrameEntry | null }> | null = null;
  /** The compiler's own record of this function. */
  compilerState: unknown = null;

  constructor(realm: Realm, template: FunctionTemplate) {
    const { kind } = template;
    this.entry = realm.agent.interpreter.entry;
    this.realm = realm;
    this.isCoroutine = template.isGenerator || template.isAsync;
    this.isConstructor =
      kind === FunctionKind.Normal
        ? !this.isCoroutine
        : kind === FunctionKind.BaseConstructor || kind === FunctionKind.DerivedConstructor;
    this.template = template;
    this.patience = 0;
    realm.meter.allocate(EXECUTABLE_BYTES);
  }

  prepare(): FunctionCode {
    if (this.code !== null) return this.code;
    const { realm } = this;
    const code = generateCode(realm, this.template);
    realm.meter.allocateLate(codeBytes(code) + code.sites.length * SITE_BYTES);
    this.constants = mapToList(code.constants, (constant) => toGuestConstant(realm, constant));
    this.sites = mapToList(code.sites, (name) => new Site(name));
    this.decoded = undefinedList(code.words.length >> 1) as DecodedTable;
    this.hints = new Uint8Array(code.words.length);
    this.children = mapToList(code.children, () => null);
    this.patience = realm.agent.compiler.patienceFor(this, code);
    this.loopPatience = this.patience;
    this.words = code.words;
    this.code = code;
    this.setCompiledEntry(null);
    return code;
  }

  /** `null` sends calls back to the interpreter. */
  setCompiledEntry(entry: Entry | null): void {
    const code = this.code as FunctionCode;
    this.isCompiled = entry !== null;
    if (this.isCoroutine || code.readsArguments) this.callForm = CallForm.None;
    else this.callForm = entry === null ? CallForm.Frame : CallForm.Positional;
    const { interpreter } = this.realm.agent;
    const isShort = this.callForm === CallForm.Frame && takesByPosition(code);
    this.entry = entry ?? (isShort ? interpreter.shortEntry : interpreter.entry);
  }

  child(index: number): Executable {
    this.children[index] ??= new Executable(this.realm, (this.code as FunctionCode).children[index]);
    return this.children[index];
  }

  /** What only makes the next call faster. */
  dropInterpreterState(): void {
    dropDecoded(this, 0, this.words.length);
  }

  trace(census: Census): void {
    census.add(EXECUTABLE_BYTES + (this.code === null ? 0 : codeBytes(this.code)));
    census.visit(this.realm);
    census.visit(this.template.source);
    census.visit(this.closureShape);
    census.visit(this.compilerState);
    census.watchpoint(this.onlyClosure);
    census.watchpoint(this.withoutArgumentsObject);
    this.dropInterpreterState();
    this.prototypeLoad = NO_ACCESS;
    for (const site of this.sites) site.trace(census);
    for (const child of this.children) census.visit(child);
    for (const [index, constant] of this.constants.entries()) {
      if (constant !== this.code?.constants[index]) census.visit(constant);
    }
  }
}

function generateCode(realm: Realm, template: FunctionTemplate): FunctionCode {
  try {
    return template.compile((units) => realm.meter.tick(units));
  } catch (error) {
    throw error instanceof SourceError ? realm.rangeError(error.message) : error;
  }
}

function codeBytes(code: FunctionCode): number {
  const listed = code.registers.length + 6 * code.constants.length + 4 * code.sites.length + 40 * code.children.length;
  return 600 + 9 * code.words.length + code.positions.byteLength + listed * WORD_BYTES;
}

function toGuestConstant(realm: Realm, constant: unknown): Value {
  if (typeof constant === "string") return makeString(realm, constant);
  return typeof constant === "bigint" ? makeBigInt(realm, constant) : (constant as Value);
}
