// Calls an export with the exact bits of its values. JavaScript cannot carry vectors, exceptions or a NaN's payload,
// so for those a small module stands in between and passes integers.
import type { TypeRegistry } from "../../src/wasm/binary/type-registry.ts";
import { Heap, isReference, type Signature, Type, typeName, type ValueType } from "../../src/wasm/binary/types.ts";
import type { AnyFunction } from "../../src/wasm/host-api.ts";
import type { WasmModule, WebAssemblyNamespace } from "../../src/wasm.ts";
import { assemble } from "./assemble.ts";

/** A number is its bits, as a bigint. A reference is itself. */
export type ExactValue = unknown;

const scratch = new DataView(new ArrayBuffer(8));

export function toBits(value: unknown, type: ValueType): ExactValue {
  if (isReference(type)) return value;
  if (type === Type.I32 || type === Type.I64) return BigInt(value as number);
  if (type === Type.F32) scratch.setFloat32(4, value as number);
  else scratch.setFloat64(0, value as number);
  return scratch.getBigUint64(0);
}

function fromBits(value: ExactValue, type: ValueType): unknown {
  if (isReference(type) || type === Type.I64) return value;
  scratch.setBigUint64(0, value as bigint);
  if (type === Type.I32) return scratch.getInt32(4);
  return type === Type.F32 ? scratch.getFloat32(4) : scratch.getFloat64(0);
}

function listOf(returned: unknown, count: number): unknown[] {
  return count > 1 ? (returned as unknown[]) : [returned].slice(0, count);
}

/** The types that carry a value through JavaScript, and the code that joins and splits it. */
interface Carrier {
  readonly types: readonly string[];
  readonly join: (first: number) => string;
  readonly split: (local: string) => string;
}

function carrierOf(type: ValueType, registry: TypeRegistry): Carrier {
  const converting = (types: string[], join: string, split: string): Carrier => ({
    types,
    join: (first) => `local.get ${first} ${join}`,
    split: (local) => `local.get ${local} ${split}`,
  });
  if (type === Type.I32) return converting(["i64"], "i32.wrap_i64", "i64.extend_i32_u");
  if (type === Type.F32) {
    return converting(["i64"], "i32.wrap_i64 f32.reinterpret_i32", "i32.reinterpret_f32 i64.extend_i32_u");
  }
  if (type === Type.F64) return converting(["i64"], "f64.reinterpret_i64", "i64.reinterpret_f64");
  if (registry.isIn(type, Heap.Exception)) return converting(["i32"], "drop ref.null noexn", "ref.is_null");
  if (type !== Type.V128) return converting([typeName(type)], "", "");
  return {
    types: ["i64", "i64"],
    join: (first) => `local.get ${first} i64x2.splat local.get ${first + 1} i64x2.replace_lane 1`,
    split: (local) => `local.get ${local} i64x2.extract_lane 0 local.get ${local} i64x2.extract_lane 1`,
  };
}

function adapterText({ params, results }: Signature, registry: TypeRegistry): string {
  const inputs = params.map((type) => carrierOf(type, registry));
  const outputs = results.map((type) => carrierOf(type, registry));
  const typesOf = (carriers: Carrier[]): string[] => carriers.flatMap((carrier) => carrier.types);
  return `(module
    (import "" "" (func (param ${params.map(typeName).join(" ")}) (result ${results.map(typeName).join(" ")})))
    (func (export "") (param ${typesOf(inputs).join(" ")}) (result ${typesOf(outputs).join(" ")})
      ${results.map((type, index) => `(local $${index} ${typeName(type)})`).join(" ")}
      ${inputs.map((carrier, index) => carrier.join(typesOf(inputs.slice(0, index)).length)).join(" ")}
      call 0
      ${results.map((_, index) => `local.set $${results.length - 1 - index}`).join(" ")}
      ${outputs.map((carrier, index) => carrier.split(`$${index}`)).join(" ")}))`;
}

export class ExactCaller {
  private readonly wasm: WebAssemblyNamespace;
  private readonly registry: TypeRegistry;
  private readonly modules = new Map<string, WasmModule>();
  private readonly adapters = new Map<AnyFunction, AnyFunction>();

  constructor(wasm: WebAssemblyNamespace, registry: TypeRegistry) {
    this.wasm = wasm;
    this.registry = registry;
  }

  async call(callee: AnyFunction, signature: Signature, values: ExactValue[], hasNaN: boolean): Promise<ExactValue[]> {
    const { params, results } = signature;
    const isException = (type: ValueType): boolean => this.registry.isIn(type, Heap.Exception);
    if (!hasNaN && ![...params, ...results].some((type) => type === Type.V128 || isException(type))) {
      const returned = callee(...values.map((value, index) => fromBits(value, params[index])));
      return listOf(returned, results.length).map((value, index) => toBits(value, results[index]));
    }
    const adapter = await this.adapterFor(callee, signature);
    const halves = values.flatMap((value, index) =>
      params[index] === Type.V128 ? [value, (value as bigint) >> 64n] : [value],
    );
    const count = results.length + results.filter((type) => type === Type.V128).length;
    const returned = listOf(adapter(...halves), count);
    return results.map((type) => {
      const value = returned.shift();
      if (isException(type)) return value === 1 ? null : {};
      return type === Type.V128 ? BigInt.asUintN(64, value as bigint) | ((returned.shift() as bigint) << 64n) : value;
    });
  }

  private async adapterFor(callee: AnyFunction, signature: Signature): Promise<AnyFunction> {
    const known = this.adapters.get(callee);
    if (known !== undefined) return known;
    const text = adapterText(signature, this.registry);
    const module = this.modules.get(text) ?? new this.wasm.Module(await assemble(text));
    const adapter: AnyFunction = new this.wasm.Instance(module, { "": { "": callee } }).exports[""];
    this.modules.set(text, module);
    this.adapters.set(callee, adapter);
    return adapter;
  }
}
