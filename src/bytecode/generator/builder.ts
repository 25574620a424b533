import type * as Ast from "../../syntax/ast.ts";
import type { Origin } from "../../syntax/parse.ts";
import { type FunctionSummary, Readiness, type Scope, type Variable } from "../../syntax/scopes.ts";
import { MAX_NAME_LENGTH, type Tick } from "../../syntax/source.ts";
import { interned } from "../canonical.ts";
import { MAX_SHORT_STRING_LENGTH } from "../function-code.ts";
import { Op, Register } from "../opcodes.ts";
import type { RuntimeCall } from "../runtime-calls.ts";
import { Assembler, type Label } from "./assembler.ts";
import type { Control } from "./control.ts";
import type { Resource } from "./disposal.ts";
import type { Template } from "./template.ts";

/** In the place of a destination: the value is not needed. */
export const DISCARD = 0x7fffffff;

const CLOSING_PARENTHESIS = 0x29;
const SPACE = 0x20;

/** The state of generating one function. */
export class Builder extends Assembler {
  readonly summary: FunctionSummary;
  readonly tree: Origin;
  readonly children: Template[] = [];
  /** The properties that the text gives `this`. */
  thisProperties: Set<string> | null = null;
  sharesThis = false;
  resources: Map<Variable, Resource> | null = null;
  scope: Scope;
  isStrict: boolean;
  control: Control | null = null;
  /** Where the optional chain being generated goes when it meets `null` or `undefined`. */
  chainExit: Label | null = null;
  /** The last link of a call chain that has been generated ahead of the call that uses it. */
  evaluated: { readonly node: Ast.Expression; readonly register: number } | null = null;
  /** Takes the value of each expression statement, at the top level of a program that has a completion value. */
  completion = DISCARD;
  parameterCount = 0;
  readsArguments = false;
  readsNewTarget = false;

  /** The variable that lives in each register. */
  private readonly residents: (Variable | null)[] = [];

  constructor(summary: FunctionSummary, tree: Origin, tick: Tick) {
    super(summary.unit.source, tick);
    this.summary = summary;
    this.tree = tree;
    this.scope = summary.scope;
    this.isStrict = summary.isStrict;
    this.position = summary.start;
    while (this.top < Register.FirstParameter) this.temporary();
  }

  temporary(): number {
    const register = this.top++;
    if (register >= this.frameSize) this.frameSize = this.top;
    this.residents[register] = null;
    return register;
  }

  house(variable: Variable, register: number): void {
    variable.register = register;
    this.residents[register] = variable;
  }

  residentOf(register: number): Variable | null {
    return register < 0 || register === DISCARD ? null : this.residents[register];
  }

  /**
   * Where to build a result in several steps. A live variable must keep its value until the last step, since a later
   * operand or an exception handler may read it.
   */
  scratch(destination: number): number {
    if (destination === DISCARD) return this.temporary();
    const resident = this.residentOf(destination);
    return resident === null || resident.readiness === Readiness.Dead ? destination : this.temporary();
  }

  /** Where an instruction may write, even if its result is not needed. */
  sink(destination: number): number {
    return destination === DISCARD ? this.temporary() : destination;
  }

  /** Hands a result over, if it is needed. */
  deliver(destination: number, source: number): void {
    if (destination !== DISCARD) this.move(destination, source);
  }

  copy(source: number): number {
    const register = this.temporary();
    this.move(register, source);
    return register;
  }

  /** A register whose value no statement can change. */
  stable(register: number): number {
    const resident = this.residentOf(register);
    return resident === null || resident.isFixed ? register : this.copy(register);
  }

  /** For an instruction that looks the name up. */
  site(name: string): number {
    const { names } = this.summary.unit;
    if (name.length > MAX_NAME_LENGTH) return this.sites.push(name) - 1;
    let known = name.length < 2 ? name : names.get(name);
    if (known === undefined) {
      known = interned(name);
      names.set(known, known);
    }
    return this.sites.push(known) - 1;
  }

  /** For one whose text is only ever shown in a message. */
  describedSite(text: string): number {
    return this.sites.push(text) - 1;
  }

  string(text: string): number {
    return text.length <= MAX_SHORT_STRING_LENGTH ? this.constant(text) : this.data(text);
  }

  /** Gives the register of the result. */
  callRuntime(destination: number, call: RuntimeCall, ...operands: number[]): number {
    const result = this.sink(destination);
    this.emit(Op.CallRuntime, result, call);
    this.list(operands);
    return result;
  }

  /** Calls for the effect alone, and leaves no register taken. */
  perform(call: RuntimeCall, ...operands: number[]): void {
    this.callRuntime(DISCARD, call, ...operands);
    this.top--;
  }

  throwError(create: RuntimeCall, message: string): void {
    const { top } = this;
    this.emit(Op.Throw, this.callRuntime(DISCARD, create, this.data(message)));
    this.top = top;
  }

  call(destination: number, text: string, callee: number, receiver: number, operands: readonly number[]): void {
    this.emit(Op.Call, this.sink(destination), this.describedSite(text), callee, receiver);
    this.list(operands);
  }

  at(node: Ast.BaseNode): void {
    this.position = this.tree.offsets.inSource(node.start);
  }

  /** Points at the operator or bracket that follows a node. */
  after(node: Ast.BaseNode): void {
    const { text } = this.summary.unit.source;
    let offset = this.tree.offsets.inSource(node.end - 1) + 1;
    while (text.charCodeAt(offset) <= SPACE || text.charCodeAt(offset) === CLOSING_PARENTHESIS) offset++;
    this.position = offset;
  }

  /** The scope that the analysis opened for a node, where it is sure to have opened one. */
  scopeOf(node: Ast.BaseNode): Scope {
    const scope = this.summary.innerScope(this.tree, node);
    if (scope === undefined) throw new Error(`No scope is known at offset ${this.tree.offsets.inSource(node.start)}`);
    return scope;
  }
}
