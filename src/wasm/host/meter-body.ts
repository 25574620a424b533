import { BodySummary, isReferenceBranch, type Region } from "../binary/body-summary.ts";
import { allocatesObject, type BodyVisitor, type Instruction, Opcode } from "../binary/instruction.ts";
import type { LocalTypes } from "../binary/local-types.ts";
import { Kind, type ModuleInfo, type Span } from "../binary/module.ts";
import { TypeCode } from "../binary/read-types.ts";
import { Reader } from "../binary/reader.ts";
import { Type } from "../binary/types.ts";
import { copyLengthType } from "../binary/validate-storage.ts";
import { Cost } from "../store/governor.ts";
import { CompileCost } from "./compile-cost.ts";
import { type Layout, Request } from "./layout.ts";
import { MeterWriter } from "./meter-writer.ts";

/** A small loop is copied until it has about this many bytes, so that several passes share one charge. */
const UNROLLED_BYTES = 768;
const MOST_COPIES = 4;
/** The host gives very large functions a worse register allocator, so large ones are not made larger. */
const LARGEST_UNROLLED_FUNCTION = 8_192;
/** Each block in a copy costs the host's compiler a copy of the frame. */
const WIDEST_UNROLLED_FRAME = 256;

interface Label {
  /** The depth of the block that branches to it now reach, among the blocks written. */
  readonly depth: number;
  readonly loop: Region | null;
  /** Where a loop's outer `loop` and its body start in the output. */
  readonly pollStart: number;
  readonly bodyStart: number;
  /** Whether a `try_table` sends exceptions to it. */
  catches: boolean;
}

/**
 * Rewrites functions to pay fuel, to count their frames, and to ask before they grow or wait. A function pays at its
 * entry, and a loop when it goes round again, since most loops end after a pass or two:
 *
 *     block $exit; loop $poll; loop $pass; block $again; BODY; br $exit; end; PAY; br_if $pass; end; POLL; br $poll; …
 *
 * The poll stays outside the inner loop, which the host compiles better if it has no call.
 */
export class BodyMeter implements BodyVisitor {
  /** The code section's entries. */
  readonly code: MeterWriter;
  /** Whether any function makes a struct or an array, and whether any takes a reference to an exception. */
  allocates = false;
  keepsExceptions = false;
  readonly compileCost = new CompileCost();

  private readonly module: ModuleInfo;
  private readonly layout: Layout;
  private readonly summary = new BodySummary();
  /** The current function's instructions. What goes before them is known only at their end. */
  private readonly out: MeterWriter;
  private readonly labels: Label[] = [];
  private functionIndex = 0;
  private codeStart = 0;
  /** The input up to here has been written or dropped. */
  private copied = 0;

  constructor(module: ModuleInfo, layout: Layout) {
    this.module = module;
    this.layout = layout;
    this.code = new MeterWriter(layout, Math.ceil(module.bytes.length * 1.25));
    this.out = new MeterWriter(layout, 1_024);
  }

  begin(functionIndex: number, locals: LocalTypes, codeStart: number): void {
    this.summary.begin(functionIndex, locals);
    this.compileCost.begin(locals.count);
    this.functionIndex = functionIndex;
    this.codeStart = this.copied = codeStart;
    this.out.length = 0;
    this.out.firstLocal = this.code.firstLocal = locals.count;
    this.labels.push({ depth: 0, loop: null, pollStart: 0, bodyStart: 0, catches: false });
  }

  visit(instruction: Instruction): void {
    this.summary.visit(instruction);
    this.compileCost.add(instruction, this.depth);
    const { opcode } = instruction;
    if (opcode < Opcode.LocalGet) {
      this.control(instruction);
    } else if (opcode === Opcode.GlobalGet || opcode === Opcode.GlobalSet) {
      this.replace(instruction).op(opcode, this.layout.global(instruction.index));
    } else if (opcode === Opcode.MemoryGrow || opcode >= Opcode.BrOnNull) {
      this.rare(instruction);
    }
  }

  private get body(): Span {
    return this.module.bodies[this.functionIndex - this.module.importCounts[Kind.Function]];
  }

  private get depth(): number {
    return this.labels[this.labels.length - 1].depth;
  }

  /** Copies the input up to `position`, for something to be written there. */
  private at(position: number): MeterWriter {
    this.out.copy(this.module.bytes, this.copied, position);
    this.copied = position;
    return this.out;
  }

  private replace({ start, end }: Span): MeterWriter {
    this.at(start);
    this.copied = end;
    return this.out;
  }

  private control(instruction: Instruction): void {
    const { opcode, start, end } = instruction;
    switch (opcode) {
      case Opcode.Loop:
        this.openLoop(instruction);
        break;
      case Opcode.Block:
      case Opcode.If:
      case Opcode.Try:
      case Opcode.TryTable:
        if (opcode === Opcode.TryTable) this.catchClauses(instruction);
        this.labels.push({ depth: this.depth + 1, loop: null, pollStart: 0, bodyStart: 0, catches: false });
        break;
      case Opcode.Catch:
      case Opcode.CatchAll:
        this.at(end).handler();
        break;
      case Opcode.End:
      case Opcode.Delegate:
        this.close(instruction);
        break;
      case Opcode.Br:
      case Opcode.BrIf:
        this.relabel(instruction.index, instruction.labelStart, instruction.labelEnd);
        break;
      case Opcode.BrTable: {
        const out = this.replace(instruction).op(opcode, instruction.labels.length - 1);
        for (const label of instruction.labels) out.unsigned(this.writtenLabel(label));
        break;
      }
      case Opcode.Return:
        this.replace(instruction).op(Opcode.Br, this.depth);
        break;
      case Opcode.ReturnCall:
      case Opcode.ReturnCallIndirect:
      case Opcode.ReturnCallRef:
        this.at(start).leaveFrame();
        break;
      case Opcode.Throw:
      case Opcode.ThrowRef:
      case Opcode.Rethrow:
        this.at(start).charge(Cost.Throw);
        if (opcode === Opcode.Rethrow) this.relabel(instruction.index, instruction.labelStart, instruction.labelEnd);
    }
  }

  private rare(instruction: Instruction): void {
    const { memories, tables } = this.module;
    const { opcode, start, end, index, second } = instruction;
    if (allocatesObject(opcode)) this.allocates = true;
    switch (opcode) {
      case Opcode.MemoryGrow:
        this.replace(instruction).request(Request.GrowMemory, index, memories[index].address);
        break;
      case Opcode.TableGrow:
        this.at(start).request(Request.ReserveTable, index, tables[index].address);
        break;
      case Opcode.AtomicWait32:
      case Opcode.AtomicWait64:
        this.at(start).request(Request.CapWait, 0, Type.I64);
        this.at(end).poll();
        break;
      case Opcode.MemoryCopy:
        this.at(start).chargeLength(copyLengthType(memories[index], memories[second]), false);
        break;
      case Opcode.MemoryFill:
        this.at(start).chargeLength(memories[index].address, false);
        break;
      case Opcode.TableCopy:
        this.at(start).chargeLength(copyLengthType(tables[index], tables[second]), true);
        break;
      case Opcode.TableFill:
        this.at(start).chargeLength(tables[index].address, true);
        break;
      case Opcode.TableInit:
        this.at(start).chargeLength(Type.I32, true);
        break;
      case Opcode.MemoryInit:
      case Opcode.ArrayNew:
      case Opcode.ArrayNewDefault:
      case Opcode.ArrayNewData:
      case Opcode.ArrayNewElem:
      case Opcode.ArrayFill:
      case Opcode.ArrayCopy:
      case Opcode.ArrayInitData:
      case Opcode.ArrayInitElem:
        this.at(start).chargeLength(Type.I32, false);
        break;
      default:
        if (isReferenceBranch(opcode)) this.relabel(index, instruction.labelStart, instruction.labelEnd);
    }
  }

  private writtenLabel(label: number): number {
    return this.depth - this.labels[this.labels.length - 1 - label].depth;
  }

  private relabel(label: number, start: number, end: number): void {
    const written = this.writtenLabel(label);
    if (written !== label) this.replace({ start, end }).unsigned(written);
  }

  private catchClauses({ catches }: Instruction): void {
    for (const { label, labelStart, labelEnd, withReference } of catches) {
      this.labels[this.labels.length - 1 - label].catches = true;
      this.keepsExceptions ||= withReference;
      this.relabel(label, labelStart, labelEnd);
    }
  }

  private openLoop(instruction: Instruction): void {
    const { start, end, signature } = instruction;
    const { params } = signature;
    const { loops } = this.summary;
    const passType = params.length === 0 ? -1 : this.layout.blockType({ params, results: params });
    const out = this.replace(instruction);
    out.byte(Opcode.Block).copy(this.module.bytes, start + 1, end);
    const pollStart = out.length;
    this.openBlock(out, Opcode.Loop, passType);
    this.openBlock(out, Opcode.Loop, passType);
    const bodyStart = out.length;
    this.openBlock(out, Opcode.Block, passType);
    this.labels.push({ depth: this.depth + 4, loop: loops[loops.length - 1], pollStart, bodyStart, catches: false });
  }

  private openBlock(out: MeterWriter, opcode: Opcode, type: number): void {
    if (type < 0) out.byte(opcode).byte(TypeCode.Empty);
    else out.byte(opcode).signed(type);
  }

  private close(instruction: Instruction): void {
    const label = this.labels[this.labels.length - 1];
    this.labels.pop();
    if (instruction.opcode === Opcode.Delegate) {
      this.relabel(instruction.index, instruction.labelStart, instruction.labelEnd);
    }
    if (label.loop !== null) this.closeLoop(instruction, label, label.loop);
    else if (label.catches) this.at(instruction.end).handler();
    if (this.labels.length === 0) this.code.sized(() => this.writeFunction());
  }

  private closeLoop(instruction: Instruction, { pollStart, bodyStart, catches }: Label, loop: Region): void {
    const out = this.replace(instruction).op(Opcode.Br, 3).byte(Opcode.End);
    const { start, end } = this.body;
    const isSmall = end - start <= LARGEST_UNROLLED_FUNCTION && this.compileCost.widestFrame <= WIDEST_UNROLLED_FRAME;
    const unrolls = !loop.hasLoops && !loop.calls && isSmall;
    const pass = out.finish().subarray(bodyStart);
    const copies = unrolls ? Math.max(1, Math.min(MOST_COPIES, Math.floor(UNROLLED_BYTES / pass.length))) : 1;
    for (let copy = 1; copy < copies; copy++) out.bytes(pass);
    if (catches) out.resumeFrame();
    if (loop.calls) {
      // One more call costs this loop nothing, so it needs no outer one.
      out.finish()[pollStart] = Opcode.Block;
      out.charge(loop.weight * copies);
      out.op(Opcode.Br, 0).byte(Opcode.End);
    } else {
      out.chargeAndRepeat(loop.weight * copies);
      out.byte(Opcode.End).poll().op(Opcode.Br, 0);
    }
    out.byte(Opcode.End).byte(Opcode.Unreachable).byte(Opcode.End);
  }

  /** The old body becomes a block, so that every way out of it passes the end of the new one. */
  private writeFunction(): void {
    const { module, code, summary } = this;
    const { weight, calls } = summary.body;
    const { results } = module.functions[this.functionIndex];
    const runs = new Reader(module.bytes, this.body.start);
    code.locals(runs.u32(), module.bytes.subarray(runs.position, this.codeStart));
    // A function that calls nothing does not count its frame: its callers leave room for it.
    if (calls) code.enterFrame();
    if (!summary.isPrepaid(module, this.functionIndex)) code.charge(weight, calls);
    this.openBlock(code, Opcode.Block, results.length === 0 ? -1 : this.layout.blockType({ params: [], results }));
    code.bytes(this.at(this.body.end).finish());
    if (calls) code.leaveFrame();
    code.byte(Opcode.End);
  }
}
