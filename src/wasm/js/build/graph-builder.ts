import { Environment } from "../../../ir/environment.ts";
import { Graph, type Node } from "../../../ir/graph.ts";
import { OPS } from "../../../ir/ops.ts";
import { Type as NodeType } from "../../../ir/types.ts";
import { BodySummary } from "../../binary/body-summary.ts";
import { type BodyVisitor, type Instruction, Opcode } from "../../binary/instruction.ts";
import type { LocalTypes } from "../../binary/local-types.ts";
import { Kind } from "../../binary/module.ts";
import { OPERATIONS, type Operation } from "../../binary/operations.ts";
import { BodyValidator } from "../../binary/validate-body.ts";
import { RuntimeError, TRAPS } from "../../errors.ts";
import { checkCompiler } from "../compiler-limits.ts";
import type { ModuleCode } from "../module-code.ts";
import { findCallee } from "../storage.ts";
import { defaultWords, wordCount } from "../words.ts";
import { Code, FUNCTION_REFERENCE, type Value } from "./code.ts";
import { ControlFlow, type Label } from "./control-flow.ts";
import { Exceptions } from "./exceptions.ts";
import { shuffle } from "./lanes.ts";
import { floatFromBits } from "./lower-floats.ts";
import { lowerAccess, viewOf } from "./lower-memory.ts";
import { hasType, isNull, lowerReference, popNonNull } from "./lower-references.ts";
import { scalar } from "./lower-scalars.ts";
import { lowerStorage } from "./lower-storage.ts";
import { lowerVector } from "./lower-vectors.ts";
import { WASM_OPS } from "./ops.ts";

/** Long blocks are cut, because a function can be split only between blocks. */
const LONGEST_BLOCK = 400;
const INSTRUCTIONS_PER_CHECK = 256;
const NODE_BYTES = 300;

export interface BuiltFunction {
  readonly graph: Graph;
  /** The first parameter. */
  readonly instance: Node;
  readonly parameterCount: number;
  readonly hasTailCalls: boolean;
}

function unreachableError(): Error {
  return new RuntimeError(TRAPS.unreachable);
}

function withChecks(visitor: BodyVisitor, check: () => void): BodyVisitor {
  let count = 0;
  return {
    begin: (...start) => visitor.begin(...start),
    visit(instruction: Instruction): void {
      if (++count % INSTRUCTIONS_PER_CHECK === 0) check();
      visitor.visit(instruction);
    },
  };
}

/** Reads a body twice: first for what its loops assign and weigh, then to build its graph. */
export function buildFunction(shared: ModuleCode, index: number): BuiltFunction {
  const validator = new BodyValidator(shared.module);
  const summary = new BodySummary();
  validator.validateFunction(
    index,
    withChecks(summary, () => shared.machine.governor.checkClock()),
  );
  const builder = new GraphBuilder(shared, summary);
  validator.validateFunction(
    index,
    withChecks(builder, () => builder.checkLimits()),
  );
  const { graph, instance } = builder.code;
  return { graph, instance, parameterCount: builder.parameterCount, hasTailCalls: summary.hasTailCalls };
}

class GraphBuilder implements BodyVisitor {
  readonly code: Code;
  /** The instance is the first. */
  parameterCount = 1;
  private readonly summary: BodySummary;
  private readonly flow: ControlFlow;
  private readonly exceptions: Exceptions;
  private locals: LocalTypes | null = null;
  /** The first variable of each local that is ever assigned. The others keep their first value. */
  private readonly variables = new Map<number, number>();
  private params: Value[] = [];
  /** The frames left to a callee. */
  private depth: Node;
  private loopCount = 0;
  /** Blocks opened in unreachable code, which get no label. */
  private skippedBlocks = 0;

  constructor(shared: ModuleCode, summary: BodySummary) {
    const graph = new Graph();
    this.summary = summary;
    this.code = new Code(graph, shared, new Environment(graph, graph.entry, []));
    this.depth = this.parameter(NodeType.Int32);
    this.flow = new ControlFlow(this.code);
    this.exceptions = new Exceptions(this.code, this.flow);
  }

  begin(functionIndex: number, locals: LocalTypes): void {
    const { code, summary } = this;
    const { module, machine } = code;
    this.locals = locals;
    this.params = locals.params.map((type) => code.wordTypes([type]).map((word) => code.hint(this.parameter(word))));
    for (const local of new Set(summary.assignments)) {
      const words = this.getLocal(local);
      this.variables.set(local, code.path.size);
      for (const word of words) code.path.set(code.path.size, word);
    }
    this.flow.firstSpare = code.path.size;
    this.flow.open({ params: [], results: module.functions[functionIndex].results });
    if (summary.isPrepaid(module, functionIndex)) return;
    // A function that calls nothing does not count its frame: its callers leave room for it.
    this.depth = summary.body.calls ? code.minus(this.depth, 1) : code.constant(0);
    code.path.add(OPS.Charge, [code.constant(summary.body.weight)], machine.governor);
    code.path.add(WASM_OPS.EnterFunction, [code.constant(machine.governor), this.depth]);
  }

  visit(instruction: Instruction): void {
    const { code, flow } = this;
    const { opcode } = instruction;
    code.graph.origin = instruction.start;
    if (!flow.isReachable && this.skips(opcode)) return;
    if (flow.isReachable && code.path.block.nodes.length > LONGEST_BLOCK)
      [code.path] = code.path.split(OPS.Goto, [], 1);
    const operation = OPERATIONS[opcode];
    if (operation !== null) this.operation(operation, instruction);
    else if (opcode < Opcode.LocalGet) this.control(instruction);
    else this.data(instruction);
  }

  checkLimits(): void {
    const { graph, path, machine } = this.code;
    const pathBytes = 8 * (this.flow.waitingPaths + this.flow.labels.length) * path.size;
    checkCompiler(machine.governor, graph.nodeCount * NODE_BYTES + pathBytes);
  }

  private parameter(type: NodeType): Node {
    return this.code.add(OPS.Parameter, [], type, this.parameterCount++);
  }

  /** In unreachable code, only the end of the current arm matters. */
  private skips(opcode: Opcode): boolean {
    switch (opcode) {
      case Opcode.Loop:
      case Opcode.Block:
      case Opcode.If:
      case Opcode.Try:
      case Opcode.TryTable:
        if (opcode === Opcode.Loop) this.loopCount++;
        this.skippedBlocks++;
        return true;
      case Opcode.End:
      case Opcode.Delegate:
        if (this.skippedBlocks === 0) return false;
        this.skippedBlocks--;
        return true;
      case Opcode.Else:
      case Opcode.Catch:
      case Opcode.CatchAll:
        return this.skippedBlocks > 0;
      default:
        return true;
    }
  }

  private operation(operation: Operation, instruction: Instruction): void {
    const { code } = this;
    const { name, params, width } = operation;
    if (width > 0) {
      lowerAccess(code, operation, instruction);
    } else if (instruction.opcode >= Opcode.VectorBase) {
      code.stack.push(lowerVector(code, name, code.popAll(params.length), instruction.second));
    } else {
      const last = code.pop();
      code.stack.push(params.length === 1 ? scalar(code, name, last) : scalar(code, name, code.pop(), last));
    }
  }

  private localType(index: number): number {
    return (this.locals as LocalTypes).at(index);
  }

  private getLocal(index: number): Value {
    const { code } = this;
    const first = this.variables.get(index);
    if (first === undefined) {
      if (index < this.params.length) return this.params[index];
      return defaultWords(this.localType(index)).map((word) => code.constant(word));
    }
    const words = [code.path.get(first) as Node];
    for (let count = wordCount(this.localType(index)); words.length < count; ) {
      words.push(code.path.get(first + words.length) as Node);
    }
    return words;
  }

  private data(instruction: Instruction): void {
    const { code, flow } = this;
    const { opcode, index, words } = instruction;
    const constants = (count: number): Node[] => [...words.subarray(0, count)].map((word) => code.constant(word));
    switch (opcode) {
      case Opcode.LocalGet:
        code.stack.push(this.getLocal(index));
        break;
      case Opcode.LocalSet:
      case Opcode.LocalTee: {
        const first = this.variables.get(index) as number;
        const value = opcode === Opcode.LocalSet ? code.pop() : flow.peek();
        for (let word = 0; word < value.length; word++) code.path.set(first + word, value[word]);
        break;
      }
      case Opcode.I32Const:
        code.push(code.constant(index));
        break;
      case Opcode.I64Const:
      case Opcode.V128Const:
        code.stack.push(constants(opcode === Opcode.I64Const ? 2 : 4));
        break;
      case Opcode.F32Const:
      case Opcode.F64Const:
        code.push(floatFromBits(code, constants(opcode === Opcode.F32Const ? 1 : 2)));
        break;
      case Opcode.Shuffle:
        code.stack.push(shuffle(code, code.popAll(2).flat(), words));
        break;
      case Opcode.BrOnNull: {
        const reference = code.popWord();
        flow.jumpIf(flow.label(index), isNull(code, reference));
        code.push(reference);
        break;
      }
      case Opcode.BrOnNonNull:
        flow.jumpIf(flow.label(index), code.not(isNull(code, flow.peek()[0])));
        code.pop();
        break;
      case Opcode.BrOnCast:
      case Opcode.BrOnCastFail: {
        const holds = hasType(code, flow.peek()[0], instruction.type);
        flow.jumpIf(flow.label(index), opcode === Opcode.BrOnCast ? holds : code.not(holds));
        break;
      }
      default:
        if (opcode >= Opcode.RefNull && opcode < Opcode.BulkBase) lowerReference(code, instruction);
        else lowerStorage(code, instruction);
    }
  }

  private control(instruction: Instruction): void {
    const { code, flow, exceptions } = this;
    const { opcode, index, signature } = instruction;
    switch (opcode) {
      case Opcode.Nop:
        break;
      case Opcode.Unreachable:
        code.path.add(OPS.Throw, [code.check(unreachableError, NodeType.Raw)]);
        flow.isReachable = false;
        break;
      case Opcode.Block:
        flow.open(signature);
        break;
      case Opcode.Loop:
        this.loop(instruction);
        break;
      case Opcode.If:
        flow.openIf(signature, code.condition(code.popWord()));
        break;
      case Opcode.Try:
      case Opcode.TryTable:
        Object.assign(flow.open(signature), { thrown: [], catches: opcode === Opcode.Try ? [] : instruction.catches });
        break;
      case Opcode.Else:
        flow.endArm(flow.label(0));
        flow.beginElse(flow.label(0));
        break;
      case Opcode.Catch:
      case Opcode.CatchAll:
        flow.endArm(flow.label(0));
        exceptions.beginCatch(flow.label(0), opcode === Opcode.Catch ? index : -1);
        break;
      case Opcode.End:
      case Opcode.Delegate:
        this.end(flow.label(0), opcode === Opcode.Delegate ? index : 0);
        break;
      case Opcode.Br:
        flow.jump(flow.label(index));
        break;
      case Opcode.BrIf:
        flow.jumpIf(flow.label(index), code.condition(code.popWord()));
        break;
      case Opcode.BrTable:
        flow.jumpTable(instruction.labels, code.popWord());
        break;
      case Opcode.Return:
        flow.jump(flow.labels[0]);
        break;
      case Opcode.Throw:
        exceptions.throwNew(index);
        break;
      case Opcode.ThrowRef:
        exceptions.throw(popNonNull(code));
        break;
      case Opcode.Rethrow:
        exceptions.throw(flow.label(index).exception as Node);
        break;
      case Opcode.Drop:
        code.pop();
        break;
      case Opcode.Select:
      case Opcode.TypedSelect: {
        const [ifTrue, ifFalse, [flag]] = code.popAll(3);
        code.stack.push(ifTrue.map((word, at) => code.select(code.condition(flag), word, ifFalse[at])));
        break;
      }
      default:
        this.call(instruction);
    }
  }

  private loop({ signature }: Instruction): void {
    const { code, summary } = this;
    const region = summary.loops[this.loopCount++];
    const assigned = new Map<number, NodeType>();
    for (const local of new Set(summary.assignments.slice(region.assignedFrom, region.assignedTo))) {
      const [first, type] = [this.variables.get(local) as number, this.localType(local)];
      for (let word = 0; word < wordCount(type); word++) assigned.set(first + word, code.nodeType(type));
    }
    if (!region.calls && code.module.memories.length > 0) viewOf(code, 0);
    this.flow.openLoop(signature, region, assigned);
    if (assigned.size > INSTRUCTIONS_PER_CHECK) this.checkLimits();
  }

  /** `handlerDepth` says where an exception that the block does not catch goes. */
  private end(label: Label, handlerDepth: number): void {
    const { code, flow } = this;
    const { results } = label.signature;
    flow.endArm(label);
    if (label.otherwise !== null) {
      flow.beginElse(label);
      flow.endArm(label);
    }
    flow.labels.pop();
    this.exceptions.close(label, handlerDepth);
    const words = flow.join(label.arrivals);
    if (!flow.isReachable) return;
    if (flow.labels.length > 0) {
      code.pushAll(words, results);
      return;
    }
    for (const [position, type] of code.wordTypes(results).entries()) {
      if (position > 0) code.writeRegister(position, type, words[position]);
    }
    code.path.add(OPS.Return, words.slice(0, 1));
  }

  /** Gives what holds the callee's code, and the callee's instance. */
  private popCallee({ opcode, index, second, signature }: Instruction): [Node, Node] {
    const { code } = this;
    let callee: Node;
    if (opcode === Opcode.CallRef || opcode === Opcode.ReturnCallRef) {
      callee = popNonNull(code);
    } else if (opcode === Opcode.CallIndirect || opcode === Opcode.ReturnCallIndirect) {
      const [table, position] = [code.entry("tables", second), code.address(code.pop())];
      callee = code.check(findCallee, FUNCTION_REFERENCE, table, position, code.constant(signature));
    } else if (index < code.module.importCounts[Kind.Function]) {
      callee = code.entry("functions", index);
    } else {
      return [code.constant(code.shared.functionAt(index)), code.instance];
    }
    return [callee, code.path.add(WASM_OPS.LoadFixed, [callee], "owner")];
  }

  private call(instruction: Instruction): void {
    const { code } = this;
    const { opcode, signature } = instruction;
    const callee = this.popCallee(instruction);
    const words = code.popAll(signature.params.length).flat();
    if (opcode === Opcode.ReturnCall || opcode === Opcode.ReturnCallIndirect || opcode === Opcode.ReturnCallRef) {
      code.change(code.machine.setTailCall, ...callee, code.plus(this.depth, 1), ...words);
      code.path.add(OPS.Return, []);
      this.flow.isReachable = false;
      return;
    }
    const types = code.wordTypes(signature.results);
    const firstType = types.length === 0 ? NodeType.Undefined : types[0];
    const first = code.add(WASM_OPS.CallFunction, [...callee, this.depth, ...words], firstType);
    this.exceptions.guardCall();
    code.pushAll(
      types.map((type, position) => (position === 0 ? code.hint(first) : code.readRegister(position, type))),
      signature.results,
    );
  }
}
