// Sandboxes that run one program mostly emit the same text for it. The text holds no object of a sandbox, since those
// are passed to its factory. So they share the factory, and with it the host's feedback and machine code.

import { compileFactory, type Factory, type FactorySource } from "../emit/constants.ts";
import { BoundedCache } from "../process/bounded-cache.ts";
import { Shape } from "../runtime/shape.ts";
import type { Cell } from "../runtime/values.ts";
import type { CompiledCode } from "./compiled-code.ts";

const MAX_BYTES = 16 * 2 ** 20;
/** With the key, and the host's bytecode, feedback and machine code. */
const BYTES_PER_CHARACTER = 7;
const FACTORY_BYTES = 1500;

const factories = new BoundedCache<{ readonly factory: Factory; readonly makerId: number }>(MAX_BYTES);

/** What the host's feedback on a constant depends on. Code that had met many host classes would be slow for all. */
function hostKindOf(constant: unknown): string {
  if (typeof constant === "function") return constant.name;
  if (ArrayBuffer.isView(constant)) return constant.constructor.name;
  const shape = constant instanceof Shape ? constant : (constant as Partial<Cell>).shape;
  return shape instanceof Shape ? `${shape.capacity} ${shape.elementsKind}` : "";
}

/** The function's name is left out, since it counts the sandbox's compilations. */
function keyOf({ executable }: CompiledCode, { parameters, body }: FactorySource, constants: unknown[]): string {
  return [executable.words.length, constants.map(hostKindOf), parameters, body.replace(/function f\d+/, "")].join();
}

/** Notes in `code` whether the factory is another sandbox's. */
export function sharedFactory(code: CompiledCode, source: FactorySource, constants: unknown[]): Factory {
  const key = keyOf(code, source, constants);
  const known = factories.get(key);
  if (known !== undefined) {
    // The host folds constants only into a factory's first function, so its maker does better with a new one.
    code.isShared = known.makerId !== code.owner.id;
    return code.isShared ? known.factory : compileFactory(source);
  }
  const factory = compileFactory(source);
  factories.set(key, { factory, makerId: code.owner.id }, FACTORY_BYTES + BYTES_PER_CHARACTER * key.length);
  return factory;
}
