// Which builder takes each instruction that does not move control.

import { allocateRegExp, createRegExp } from "../../builtins/regexp/create.ts";
import { Op } from "../../bytecode/opcodes.ts";
import { RuntimeCall, type TemplateStrings } from "../../bytecode/runtime-calls.ts";
import { BINARY_OPERATIONS } from "../../interpreter/operator-steps.ts";
import { RUNTIME_CALLS } from "../../interpreter/runtime-calls/index.ts";
import { getTemplateObject } from "../../interpreter/runtime-calls/literals.ts";
import type { Node } from "../../ir/graph.ts";
import { OPS } from "../../ir/ops.ts";
import { isWithin, Type } from "../../ir/types.ts";
import { FRAME_OPS } from "../frame-ops.ts";
import {
  buildArgumentOp,
  buildCreateArguments,
  buildCreateRest,
  buildGetParameter,
  buildIterableArguments,
  buildSliceArguments,
} from "./arguments.ts";
import type { Builder } from "./builder.ts";
import { buildCall, buildCallSpread } from "./calls.ts";
import { buildConstruct, buildGetPrototype, buildInstanceOf, buildSuperProperty } from "./constructions.ts";
import { buildGetKeyed, buildSetKeyed } from "./elements.ts";
import { buildForInNext, buildForInOpen } from "./enumeration.ts";
import { buildIteratorAdvance, buildIteratorClose, buildIteratorOpen, buildIteratorStep } from "./iteration.ts";
import { buildCopyProperties, buildCreateCopy } from "./object-copies.ts";
import { buildBinary, buildTypeOfIs, buildUnary } from "./operators.ts";
import type { Outcome } from "./path.ts";
import { buildDefineNamed, buildGetNamed, buildSetNamed } from "./properties.ts";
import { buildAppendElements, buildAppendSpread } from "./spread.ts";
import {
  buildArray,
  buildCheckInitialized,
  buildCloneScope,
  buildCreateClosure,
  buildCreateObject,
  buildCreateScope,
  buildGetGlobal,
  buildGetImported,
  buildGetScoped,
  buildSetGlobal,
  buildSetScoped,
} from "./variables.ts";

/** Gives the instruction's value on the current path, or each way that it can end, or `null` if it has no value. */
// biome-ignore format: one line an instruction
export function buildInstruction(builder: Builder, op: Op): Node | Outcome[] | null {
  switch (op) {
    case Op.Move: return builder.read(2);
    case Op.LoadConstant: return builder.constant(builder.executable.constants[builder.word(2)]);
    case Op.CheckInitialized: return buildCheckInitialized(builder);
    case Op.CreateScope: return buildCreateScope(builder);
    case Op.CloneScope: return buildCloneScope(builder);
    case Op.GetScoped: return buildGetScoped(builder);
    case Op.SetScoped: return buildSetScoped(builder);
    case Op.GetImported: return buildGetImported(builder);
    case Op.GetGlobal: return buildGetGlobal(builder);
    case Op.SetGlobal: return buildSetGlobal(builder);
    case Op.TypeOfIs: return buildTypeOfIs(builder);
    case Op.InstanceOf: return buildInstanceOf(builder);
    case Op.GetNamed: return buildGetNamed(builder);
    case Op.SetNamed: return buildSetNamed(builder);
    case Op.DefineNamed: return buildDefineNamed(builder);
    case Op.GetKeyed: case Op.GetPrivate: return buildGetKeyed(builder, op);
    case Op.SetKeyed: case Op.DefineKeyed: case Op.SetPrivate: case Op.DefinePrivate: return buildSetKeyed(builder, op);
    case Op.CreateObject: return buildCreateObject(builder);
    case Op.CreateCopy: return buildCreateCopy(builder);
    case Op.CopyProperties: return buildCopyProperties(builder);
    case Op.CreateArray: return buildArray(builder, builder.site(2), builder.readList(3));
    case Op.AppendSpread: return buildAppendSpread(builder);
    case Op.AppendElements: return buildAppendElements(builder);
    case Op.CreateClosure: return buildCreateClosure(builder);
    case Op.CreateRegExp: return buildCreateRegExp(builder);
    case Op.CreateArguments: return buildCreateArguments(builder);
    case Op.CreateRest: return buildCreateRest(builder, builder.word(3));
    case Op.ArgumentCount: case Op.ArgumentAt: case Op.ApplyArguments: return buildArgumentOp(builder, op);
    case Op.IterableArguments: return buildIterableArguments(builder);
    case Op.SliceArguments: return buildSliceArguments(builder);
    case Op.GetParameter: return buildGetParameter(builder);
    case Op.Call: return buildCall(builder);
    case Op.CallSpread: return buildCallSpread(builder);
    case Op.Construct: case Op.ConstructSpread: return buildConstruct(builder, op === Op.ConstructSpread);
    case Op.GetPrototype: return buildGetPrototype(builder);
    case Op.CallRuntime: return buildRuntimeCall(builder);
    case Op.ForInOpen: return buildForInOpen(builder);
    case Op.ForInNext: return buildForInNext(builder);
    case Op.IteratorOpen: return buildIteratorOpen(builder);
    case Op.IteratorStep: return buildIteratorStep(builder);
    case Op.IteratorAdvance: return buildIteratorAdvance(builder);
    case Op.GetResumption: return builder.add(OPS.LoadField, [builder.frame as Node], { name: "resumption" }, Type.Int32);
    default: return BINARY_OPERATIONS.has(op) ? buildBinary(builder, op) : buildUnary(builder, op);
  }
}

function buildCreateRegExp(builder: Builder): Node {
  const { constants } = builder.code;
  const pattern = builder.site(2).extra;
  if (pattern !== null)
    return builder.add(
      OPS.CallAllocator,
      [builder.constant(builder.realm), builder.constant(pattern)],
      allocateRegExp,
      Type.Object,
    );
  return builder.callEngine(
    createRegExp,
    [builder.site(2), constants[builder.word(3)], constants[builder.word(4)]],
    Type.Object,
  );
}

function buildRuntimeCall(builder: Builder): Node | Outcome[] {
  const id = builder.word(2) as RuntimeCall;
  const values = builder.readList(3);
  const general = (): Outcome[] =>
    builder.done(
      builder.call(
        FRAME_OPS.CallRuntime,
        [...values],
        { realm: builder.realm, call: RUNTIME_CALLS[id] },
        Type.Register,
      ),
    );
  if (id === RuntimeCall.IteratorClose || id === RuntimeCall.IteratorAbort)
    return buildIteratorClose(builder, values[1], general);
  if (id === RuntimeCall.GetTemplateObject && builder.speculates && values[0].isConstant)
    return builder.constant(getTemplateObject(builder.realm, values[0].data as TemplateStrings));
  if (id === RuntimeCall.CheckIteratorResult && builder.speculates) return builder.checkType(values[0], Type.AnyObject);
  if (id === RuntimeCall.DerivedResult && values[0].type === Type.Undefined && isWithin(values[1].type, Type.AnyObject))
    return values[1];
  return (
    (id === RuntimeCall.GetSuper ? buildSuperProperty(builder, values[0], values[1], values[2]) : null) ?? general()
  );
}
