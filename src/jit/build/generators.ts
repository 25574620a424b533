// Calls of a known generator function whose parameters need no code. Such a call only allocates.
import { createStartedGenerator, GENERATOR } from "../../builtins/control/generators.ts";
import { Op } from "../../bytecode/opcodes.ts";
import type { Node } from "../../ir/graph.ts";
import { OPS } from "../../ir/ops.ts";
import { Type } from "../../ir/types.ts";
import type { Executable } from "../../runtime/executable.ts";
import { takesByPosition } from "../../runtime/frame.ts";
import { Capacity } from "../../runtime/layouts.ts";
import { rootShape } from "../../runtime/prototypes.ts";
import type { Closure } from "../../runtime/values.ts";
import type { Builder } from "./builder.ts";
import { pinPrototype } from "./constructions.ts";
import type { CallValues } from "./entries.ts";
import { learnShape } from "./shapes.ts";

export function tryStartGenerator(
  builder: Builder,
  { code, template, realm }: Executable,
  call: CallValues,
): Node | null {
  const { callee, receiver, values } = call;
  if (!template.isGenerator || template.isAsync || code === null || code.words[0] !== Op.Suspend) return null;
  if (!takesByPosition(code) || !builder.speculates || !builder.unit.options.hasIntrinsics || !callee.root.isConstant)
    return null;
  const prototype = pinPrototype(builder, callee.root.data as Closure);
  if (prototype === null) return null;
  const shape = rootShape(realm, GENERATOR, prototype, Capacity.Special);
  builder.chargeFuel(code.entryWeight);
  const inputs = [builder.constant(shape), callee.root, receiver, ...values.slice(0, code.parameterCount)];
  return learnShape(builder, builder.add(OPS.CallAllocator, inputs, createStartedGenerator, Type.Object), shape);
}
