/** Registers that every frame has. The generator never writes the first five, except `This` in a derived constructor. */
export const enum Register {
  Callee,
  /** As the caller passed it. It is `HOLE` in a derived constructor until `super()` returns. */
  This,
  /** The scope that the closure captured. */
  Scope,
  /** Set only where `FunctionCode.readsNewTarget`. */
  NewTarget,
  /** The list of actual arguments, only where `FunctionCode.readsArguments`. Only the argument ops may read it. */
  Arguments,
  FirstParameter,
}

export const enum Operand {
  /** A register that is written after all reads, and only if the instruction does not throw. At most one, and first. */
  Write,
  Read,
  /** A count, then that many registers that are read. Always last. */
  ReadList,
  /** An index into `FunctionCode.constants`. */
  Constant,
  /** An index into `FunctionCode.sites`. Each instruction has its own. */
  Site,
  Immediate,
  /** An absolute offset. Only a `LoopHeader` may be the target of a backward jump. */
  Target,
}

/** Where control goes after an instruction. */
export const enum Flow {
  Next,
  /** To its target or to the next instruction. */
  Branch,
  Jump,
  /** To a target in its table, or to the next instruction. */
  Switch,
  Leave,
}

/** Whether a captured variable keeps its first value other than `undefined` or `HOLE`. */
export const enum Constancy {
  Unwatchable,
  Fixed,
  /** Only running can tell. An operand adds the index of the constant that is the variable: see runtime/variable-watches.ts. */
  Watched,
}

/** What `typeof` can give, for `TypeOfIs`. */
export const TYPE_NAMES = [
  "undefined",
  "object",
  "boolean",
  "number",
  "string",
  "symbol",
  "bigint",
  "function",
] as const;

/**
 * Why a coroutine's frame stopped. The bytecode does all the awaiting, so a driver only passes values on:
 * - A generator, sync or async, first stops at `Start`. It is resumed from there only with `Next`: a driver that
 *   gets `throw` or `return` at that point finishes the generator without running it. Async functions have no `Start`.
 * - `Await` is resumed with `Next` and the value, or with `Throw` and the reason.
 * - In an async generator the operands of `yield` and `return` are already awaited. Resume a `Yield` with `Return`
 *   and the request's value as it is: the bytecode awaits that too.
 * - A module stops at `Start` with its scope as the value. After that it runs like an async function's body.
 */
export const enum Suspension {
  /** It returned. Never an operand. */
  Done,
  /** A generator has bound its parameters, or a module has hoisted its declarations. */
  Start,
  Yield,
  /** A `yield*` in a sync generator: the value is the inner iterator's result object, to be passed on as it is. */
  YieldResult,
  Await,
}

/** How a suspended frame goes on. */
export const enum Resumption {
  Next,
  Throw,
  Return,
}

export const enum Op {
  Move,
  LoadConstant,
  CheckInitialized,
  CoerceThis,
  CreateScope,
  CloneScope,
  GetScoped,
  SetScoped,
  GetImported,
  GetGlobal,
  SetGlobal,
  Add,
  Subtract,
  Multiply,
  Divide,
  Remainder,
  Power,
  BitAnd,
  BitOr,
  BitXor,
  ShiftLeft,
  ShiftRight,
  ShiftRightUnsigned,
  Negate,
  BitNot,
  Increment,
  Decrement,
  ToNumber,
  ToNumeric,
  ToString,
  ToPropertyKey,
  Not,
  TypeOf,
  TypeOfIs,
  Equal,
  StrictEqual,
  Less,
  LessOrEqual,
  Greater,
  GreaterOrEqual,
  InstanceOf,
  In,
  Jump,
  JumpIfTruthy,
  JumpIfNullish,
  JumpIfEqual,
  JumpIfStrictEqual,
  JumpIfLess,
  JumpIfLessOrEqual,
  JumpIfGreater,
  JumpIfGreaterOrEqual,
  Switch,
  LoopHeader,
  GetNamed,
  SetNamed,
  DefineNamed,
  GetKeyed,
  SetKeyed,
  DefineKeyed,
  GetPrivate,
  SetPrivate,
  DefinePrivate,
  CreateObject,
  CreateCopy,
  CopyProperties,
  CreateArray,
  AppendSpread,
  AppendElements,
  CreateClosure,
  CreateRegExp,
  CreateArguments,
  CreateRest,
  ArgumentCount,
  ArgumentAt,
  ApplyArguments,
  SliceArguments,
  IterableArguments,
  GetParameter,
  Call,
  CallSpread,
  Construct,
  ConstructSpread,
  GetPrototype,
  CallRuntime,
  ForInOpen,
  ForInNext,
  IteratorOpen,
  IteratorStep,
  IteratorAdvance,
  Suspend,
  GetResumption,
  Throw,
  Return,
}

export interface OpcodeInfo {
  readonly name: string;
  readonly operands: readonly Operand[];
  readonly flow: Flow;
  /** The word that has its first site, or 0. */
  readonly siteAt: number;
}

function opcode(name: string, operands: readonly Operand[], flow = Flow.Next): OpcodeInfo {
  return { name, operands, flow, siteAt: operands.indexOf(Operand.Site) + 1 };
}

const W = Operand.Write;
const R = Operand.Read;
const LIST = Operand.ReadList;
const K = Operand.Constant;
const SITE = Operand.Site;
const IMM = Operand.Immediate;
const TARGET = Operand.Target;
const UNARY = [W, R];
const BINARY = [W, R, R];
/** value, sense, target: jumps when the test gives `sense`, 1 or 0. */
const TEST_JUMP = [R, IMM, TARGET];
/** left, right, sense, target. */
const COMPARE_JUMP = [R, R, IMM, TARGET];

/** An instruction is its opcode and then these operands, one word each. */
export const OPCODES: Readonly<Record<Op, OpcodeInfo>> = {
  [Op.Move]: opcode("Move", UNARY),
  /** Strings and BigInts become guest values. Anything else is loaded as it is, for a runtime call. */
  [Op.LoadConstant]: opcode("LoadConstant", [W, K]),
  /** value, name: a ReferenceError if the value is `HOLE`. The name "this" gives the message about `super()`. */
  [Op.CheckInitialized]: opcode("CheckInitialized", [R, K]),
  /** What a sloppy function does to its receiver. */
  [Op.CoerceThis]: opcode("CoerceThis", UNARY),

  /** result, parent, `ScopeLayout`. Scopes live in ordinary registers. */
  [Op.CreateScope]: opcode("CreateScope", [W, R, K]),
  [Op.CloneScope]: opcode("CloneScope", UNARY),
  /** result, scope, hops, slot, `Constancy`. */
  [Op.GetScoped]: opcode("GetScoped", [W, R, IMM, IMM, IMM]),
  /** scope, hops, slot, value, `Constancy`. */
  [Op.SetScoped]: opcode("SetScoped", [R, IMM, IMM, R, IMM]),
  /** result, `ImportBinding`: the exporter's variable, which may be `HOLE`. */
  [Op.GetImported]: opcode("GetImported", UNARY),
  /** result, site, lenient: a global lexical or property, with the dead zone checked. `lenient` is 1 under `typeof`. */
  [Op.GetGlobal]: opcode("GetGlobal", [W, SITE, IMM]),
  [Op.SetGlobal]: opcode("SetGlobal", [SITE, R]),

  [Op.Add]: opcode("Add", BINARY),
  [Op.Subtract]: opcode("Subtract", BINARY),
  [Op.Multiply]: opcode("Multiply", BINARY),
  [Op.Divide]: opcode("Divide", BINARY),
  [Op.Remainder]: opcode("Remainder", BINARY),
  [Op.Power]: opcode("Power", BINARY),
  [Op.BitAnd]: opcode("BitAnd", BINARY),
  [Op.BitOr]: opcode("BitOr", BINARY),
  [Op.BitXor]: opcode("BitXor", BINARY),
  [Op.ShiftLeft]: opcode("ShiftLeft", BINARY),
  [Op.ShiftRight]: opcode("ShiftRight", BINARY),
  [Op.ShiftRightUnsigned]: opcode("ShiftRightUnsigned", BINARY),
  [Op.Negate]: opcode("Negate", UNARY),
  [Op.BitNot]: opcode("BitNot", UNARY),
  /** Converts with ToNumeric first, as `Decrement` does. */
  [Op.Increment]: opcode("Increment", UNARY),
  [Op.Decrement]: opcode("Decrement", UNARY),
  [Op.ToNumber]: opcode("ToNumber", UNARY),
  [Op.ToNumeric]: opcode("ToNumeric", UNARY),
  [Op.ToString]: opcode("ToString", UNARY),
  /** Turns an object into a primitive, with the hint "string". Primitives stay: converting them later is unobservable. */
  [Op.ToPropertyKey]: opcode("ToPropertyKey", UNARY),
  [Op.Not]: opcode("Not", UNARY),
  [Op.TypeOf]: opcode("TypeOf", UNARY),
  /** result, value, index into `TYPE_NAMES`. */
  [Op.TypeOfIs]: opcode("TypeOfIs", [W, R, IMM]),
  [Op.Equal]: opcode("Equal", BINARY),
  [Op.StrictEqual]: opcode("StrictEqual", BINARY),
  [Op.Less]: opcode("Less", BINARY),
  [Op.LessOrEqual]: opcode("LessOrEqual", BINARY),
  [Op.Greater]: opcode("Greater", BINARY),
  [Op.GreaterOrEqual]: opcode("GreaterOrEqual", BINARY),
  /** result, value, constructor, site. */
  [Op.InstanceOf]: opcode("InstanceOf", [W, R, R, SITE]),
  /** result, key, object. */
  [Op.In]: opcode("In", BINARY),

  [Op.Jump]: opcode("Jump", [TARGET], Flow.Jump),
  [Op.JumpIfTruthy]: opcode("JumpIfTruthy", TEST_JUMP, Flow.Branch),
  [Op.JumpIfNullish]: opcode("JumpIfNullish", TEST_JUMP, Flow.Branch),
  [Op.JumpIfEqual]: opcode("JumpIfEqual", COMPARE_JUMP, Flow.Branch),
  /** Either side may be `HOLE`. */
  [Op.JumpIfStrictEqual]: opcode("JumpIfStrictEqual", COMPARE_JUMP, Flow.Branch),
  [Op.JumpIfLess]: opcode("JumpIfLess", COMPARE_JUMP, Flow.Branch),
  [Op.JumpIfLessOrEqual]: opcode("JumpIfLessOrEqual", COMPARE_JUMP, Flow.Branch),
  [Op.JumpIfGreater]: opcode("JumpIfGreater", COMPARE_JUMP, Flow.Branch),
  [Op.JumpIfGreaterOrEqual]: opcode("JumpIfGreaterOrEqual", COMPARE_JUMP, Flow.Branch),
  /** value, `SwitchTable`. Its targets lie forward. */
  [Op.Switch]: opcode("Switch", [R, K], Flow.Switch),
  /**
   * weight, end: charges the fuel of one iteration. The loop is the offsets from here up to `end`. It is entered
   * only by falling into this instruction, every jump back to it lies inside it, and loops nest properly.
   */
  [Op.LoopHeader]: opcode("LoopHeader", [IMM, IMM]),

  /** result, object, site. The site's name is never an array index. */
  [Op.GetNamed]: opcode("GetNamed", [W, R, SITE]),
  /** object, site, value. */
  [Op.SetNamed]: opcode("SetNamed", [R, SITE, R]),
  /** object, site, value: CreateDataPropertyOrThrow. */
  [Op.DefineNamed]: opcode("DefineNamed", [R, SITE, R]),
  /** result, object, key, site. Checks the object for `null` and `undefined`, then converts the key. */
  [Op.GetKeyed]: opcode("GetKeyed", [W, R, R, SITE]),
  /** object, key, site, value. */
  [Op.SetKeyed]: opcode("SetKeyed", [R, R, SITE, R]),
  /** As `SetKeyed`, for a field of a literal or a class. */
  [Op.DefineKeyed]: opcode("DefineKeyed", [R, R, SITE, R]),
  /** As the keyed ops, with a private name for the key: fields, methods and accessors alike. */
  [Op.GetPrivate]: opcode("GetPrivate", [W, R, R, SITE]),
  [Op.SetPrivate]: opcode("SetPrivate", [R, R, SITE, R]),
  /** Adds a private field. */
  [Op.DefinePrivate]: opcode("DefinePrivate", [R, R, SITE, R]),

  /** result, site, `ObjectLiteral`, the values of its keys. */
  [Op.CreateObject]: opcode("CreateObject", [W, SITE, K, LIST]),
  /** result, site, source, `ObjectCopy`. */
  [Op.CreateCopy]: opcode("CreateCopy", [W, SITE, R, K]),
  /** a literal's object, its site, source, its site. */
  [Op.CopyProperties]: opcode("CopyProperties", [R, SITE, R, SITE]),
  /** result, site, elements. An elision is `HOLE`. */
  [Op.CreateArray]: opcode("CreateArray", [W, SITE, LIST]),
  /** a literal's array, site, iterable. */
  [Op.AppendSpread]: opcode("AppendSpread", [R, SITE, R]),
  /** a literal's array, site, elements, as for `CreateArray`. */
  [Op.AppendElements]: opcode("AppendElements", [R, SITE, LIST]),
  /** result, scope, index into `FunctionCode.children`. */
  [Op.CreateClosure]: opcode("CreateClosure", [W, R, IMM]),
  /** result, site, pattern, flags. */
  [Op.CreateRegExp]: opcode("CreateRegExp", [W, SITE, K, K]),
  /** result, `Register.Arguments`, `Register.Callee`: an arguments object with nothing mapped. A runtime call maps it. */
  [Op.CreateArguments]: opcode("CreateArguments", BINARY),
  /** result, `Register.Arguments`, first index. */
  [Op.CreateRest]: opcode("CreateRest", [W, R, IMM]),
  /**
   * These five stand for `arguments.length`, `arguments[key]`, `f.apply(receiver, arguments)`, `f.call(arguments, n)` and
   * `...arguments` where a function uses its arguments object in no other way, so none is made. If one must exist after
   * all, they put it in the register.
   * result, `Register.Arguments`.
   */
  [Op.ArgumentCount]: opcode("ArgumentCount", UNARY),
  /** result, `Register.Arguments`, key. */
  [Op.ArgumentAt]: opcode("ArgumentAt", BINARY),
  /** result, site, the value of `f.apply`, `f`, receiver, `Register.Arguments`. */
  [Op.ApplyArguments]: opcode("ApplyArguments", [W, SITE, R, R, R, R]),
  /** result, site, the value of `f.call`, `f`, n + 1 or 0 for no n, `Register.Arguments`. `f` is likely an array's `slice`. */
  [Op.SliceArguments]: opcode("SliceArguments", [W, SITE, R, R, IMM, R]),
  /** result, `Register.Arguments`: an array of the values, or the object where a spread could tell the two apart. */
  [Op.IterableArguments]: opcode("IterableArguments", UNARY),
  /** result, `Register.Arguments`, a parameter's register: its value, unless the object exists and has changed that. */
  [Op.GetParameter]: opcode("GetParameter", BINARY),

  /** result, site, callee, receiver, arguments. The site's name is the callee's source text, for errors. */
  [Op.Call]: opcode("Call", [W, SITE, R, R, LIST]),
  /** result, site, callee, receiver, a fresh array of the arguments. */
  [Op.CallSpread]: opcode("CallSpread", [W, SITE, R, R, R]),
  /** result, site, callee, new target, arguments. */
  [Op.Construct]: opcode("Construct", [W, SITE, R, R, LIST]),
  [Op.ConstructSpread]: opcode("ConstructSpread", [W, SITE, R, R, R]),
  /** result, an ordinary object or function, site: its prototype, for `super`. */
  [Op.GetPrototype]: opcode("GetPrototype", [W, R, SITE]),
  /** result, `RuntimeCall`, at most six arguments: everything too rare or too large for an opcode. */
  [Op.CallRuntime]: opcode("CallRuntime", [W, IMM, LIST]),

  /** result, object: an enumerator, which is empty for `null` and `undefined`. */
  [Op.ForInOpen]: opcode("ForInOpen", UNARY),
  /** result, enumerator: the next key, or `undefined` at the end. */
  [Op.ForInNext]: opcode("ForInNext", UNARY),
  /**
   * cursor, iterable, site. The cursor is the index 0 for an array whose iteration nobody has changed, and otherwise
   * an `IteratorRecord`. The site's name is the iterable's source text, for errors.
   */
  [Op.IteratorOpen]: opcode("IteratorOpen", [W, R, SITE]),
  /** result, iterable, cursor, site: the next value, or `HOLE` at the end. */
  [Op.IteratorStep]: opcode("IteratorStep", [W, R, R, SITE]),
  /** cursor, cursor: follows each step that gave a value. */
  [Op.IteratorAdvance]: opcode("IteratorAdvance", UNARY),

  /** received, `Suspension`, value. The bytecode itself acts on the resumption, which it reads next. */
  [Op.Suspend]: opcode("Suspend", [W, IMM, R]),
  /** The `Resumption` of the `Suspend` just before it. */
  [Op.GetResumption]: opcode("GetResumption", [W]),
  [Op.Throw]: opcode("Throw", [R], Flow.Leave),
  /** A derived constructor's bytecode checks its own result. For other constructors the caller does. */
  [Op.Return]: opcode("Return", [R], Flow.Leave),
};

/** The name of the site of a `CreateArray` whose array only carries arguments to a call. */
export const ARGUMENT_LIST = "arguments";
