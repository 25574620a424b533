import { Opcode } from "../binary/instruction.ts";
import { TypeCode } from "../binary/read-types.ts";
import { Type, type ValueType } from "../binary/types.ts";
import { Cost } from "../store/governor.ts";
import { type Layout, Numeric, type Request } from "./layout.ts";
import { Writer } from "./writer.ts";

/** The locals that the meter adds to each function, counted from the end of its own. */
const enum Added {
  Scratch,
  Depth,
  WideScratch,
}

/** Writes the sequences that the meter puts into a function. */
export class MeterWriter extends Writer {
  /** The number of the function's own locals. */
  firstLocal = 0;
  private readonly layout: Layout;

  constructor(layout: Layout, capacity: number) {
    super(capacity);
    this.layout = layout;
  }

  /** Declares the function's own runs of locals, and then the added ones. */
  locals(runCount: number, runs: Uint8Array): void {
    this.unsigned(runCount + 2).bytes(runs);
    this.byte(2).byte(TypeCode.I32).byte(1).byte(TypeCode.I64);
  }

  enterFrame(): void {
    this.op(Opcode.GlobalGet, this.layout.depthGlobal).op(Opcode.LocalSet, this.firstLocal + Added.Depth);
    this.resumeFrame();
  }

  /** Counts this frame as the innermost, which drops any that an exception left. */
  resumeFrame(): void {
    this.op(Opcode.LocalGet, this.firstLocal + Added.Depth).op(Opcode.I32Const, 1);
    this.byte(Numeric.I32Sub).op(Opcode.GlobalSet, this.layout.depthGlobal);
  }

  leaveFrame(): void {
    this.op(Opcode.LocalGet, this.firstLocal + Added.Depth).op(Opcode.GlobalSet, this.layout.depthGlobal);
  }

  /** A spent limit leaves no fuel, so a handler that starts with this traps before it does anything. */
  handler(): void {
    this.resumeFrame();
    this.charge(1);
  }

  charge(weight: number, checksDepth = false): void {
    this.op(Opcode.GlobalGet, this.layout.fuelGlobal).byte(Opcode.I32Const).signed(weight);
    this.pay(checksDepth);
  }

  /** Goes round the innermost loop again, unless a poll is due. */
  chargeAndRepeat(weight: number): void {
    this.op(Opcode.GlobalGet, this.layout.fuelGlobal).byte(Opcode.I32Const).signed(weight);
    this.subtract().op(Opcode.I32Const, 0).byte(Numeric.I32AtLeastSigned).op(Opcode.BrIf, 0);
  }

  /** Pays for the length on top of the stack, and leaves it there. The masks drop only what would trap anyway. */
  chargeLength(type: ValueType, ofTable: boolean): void {
    const wide = type === Type.I64;
    const length = this.firstLocal + (wide ? Added.WideScratch : Added.Scratch);
    this.op(Opcode.LocalTee, length).op(Opcode.GlobalGet, this.layout.fuelGlobal).op(Opcode.LocalGet, length);
    if (!ofTable) {
      this.op(wide ? Opcode.I64Const : Opcode.I32Const, Cost.ByteShift);
      this.byte(wide ? Numeric.I64ShiftRight : Numeric.I32ShiftRight);
    }
    if (wide) this.byte(Numeric.I32FromI64);
    if (wide || ofTable) {
      this.byte(Opcode.I32Const).signed(ofTable ? 0xff_ffff : 0x7fff_ffff);
      this.byte(Numeric.I32And);
    }
    if (ofTable) this.op(Opcode.I32Const, Cost.ElementShift).byte(Numeric.I32ShiftLeft);
    this.pay(false);
  }

  /** Passes the top of the stack through the hook. */
  request(request: Request, index: number, type: ValueType): void {
    this.byte(type === Type.I64 ? Numeric.F64FromU64 : Numeric.F64FromU32);
    this.byte(Opcode.I32Const).signed(index).op(Opcode.I32Const, request).op(Opcode.Call, this.layout.hookFunction);
    this.byte(type === Type.I64 ? Numeric.I64FromF64 : Numeric.I32FromF64);
  }

  poll(): this {
    return this.op(Opcode.Call, this.layout.pollFunction);
  }

  /** Takes the fuel and the price from the stack, and leaves the new fuel there. */
  private subtract(): this {
    const scratch = this.firstLocal + Added.Scratch;
    this.byte(Numeric.I32Sub).op(Opcode.LocalTee, scratch).op(Opcode.GlobalSet, this.layout.fuelGlobal);
    return this.op(Opcode.LocalGet, scratch);
  }

  private pay(checksDepth: boolean): void {
    this.subtract();
    if (checksDepth) this.op(Opcode.LocalGet, this.firstLocal + Added.Depth).byte(Numeric.I32Or);
    this.op(Opcode.I32Const, 0).byte(Numeric.I32LessSigned);
    this.byte(Opcode.If).byte(TypeCode.Empty).poll().byte(Opcode.End);
  }
}
