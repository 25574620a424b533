import { Opcode } from "../binary/instruction.ts";
import { Kind, type ModuleInfo, SECTION_ORDER, Section } from "../binary/module.ts";
import { TypeCode } from "../binary/read-types.ts";
import { Reader } from "../binary/reader.ts";
import { Heap, type HeapType, type Signature, Type } from "../binary/types.ts";
import { validateBodies } from "../binary/validate-body.ts";
import { exportName, Layout, METER_IMPORTS, Numeric, Request } from "./layout.ts";
import { BodyMeter } from "./meter-body.ts";
import { Writer } from "./writer.ts";

export const HOOK_SIGNATURE: Signature = { params: [Type.F64, Type.I32, Type.I32], results: [Type.F64] };

export interface MeteredModule {
  readonly bytes: Uint8Array;
  /** Whether it can fill the host's heap with objects, which nothing here can count. */
  readonly allocates: boolean;
  /** An estimate of the memory that the host needs to compile it. */
  readonly compilerBytes: number;
}

/**
 * Validates a module's functions and rewrites it to obey limits. The result imports from the module "" by position,
 * and has no start function: the caller runs that, within an entry.
 */
export function meterModule(module: ModuleInfo): MeteredModule {
  const layout = new Layout(module);
  const meter = new BodyMeter(module, layout);
  validateBodies(module, meter);
  const bytes = new ModuleMeter(module, layout, meter.code.finish()).write();

  const stored = [...module.tables.map((table) => table.element), ...module.tags.flatMap((tag) => tag.params)];
  const allocates =
    meter.allocates ||
    module.constantsAllocate ||
    (meter.keepsExceptions && stored.some((type) => module.registry.isIn(type, Heap.Exception)));
  return { bytes, allocates, compilerBytes: meter.compileCost.bytesNeeded(module.bytes.length) };
}

/** The indices in one space that JavaScript can come to hold. */
export function reachableIndices(module: ModuleInfo, kind: Kind): Set<number> {
  if (kind === Kind.Function) {
    return module.start === undefined ? module.referenced : new Set([...module.referenced, module.start]);
  }
  const indices =
    kind === Kind.Table || kind === Kind.Memory
      ? [...module.space(kind).keys()]
      : module.exports.filter((entry) => entry.kind === kind).map((entry) => entry.index);
  return new Set(indices.filter((index) => index >= module.importCounts[kind]));
}

class ModuleMeter {
  private readonly module: ModuleInfo;
  private readonly layout: Layout;
  private readonly code: Uint8Array;
  private readonly out: Writer;

  constructor(module: ModuleInfo, layout: Layout, code: Uint8Array) {
    this.module = module;
    this.layout = layout;
    this.code = code;
    this.out = Writer.module(module.bytes.length + Math.ceil(code.length / 2));
  }

  write(): Uint8Array {
    const { module, out } = this;
    for (const section of SECTION_ORDER) this.section(section);
    for (const { name, bytes } of module.customSections) {
      if (name === "name") out.section(Section.Custom, () => out.name(name).bytes(bytes));
    }
    return out.finish();
  }

  private section(section: Section): void {
    const { module, layout, out } = this;
    switch (section) {
      case Section.Type:
        this.extend(section, 2 + layout.blockTypes.length, () => this.addedTypes());
        break;
      case Section.Import:
        out.section(section, () => this.imports());
        break;
      case Section.Function:
        this.extend(section, 2, () => out.unsigned(layout.hookType).unsigned(layout.pollType));
        break;
      case Section.Table:
        this.extend(section, 1, () => out.bytes([TypeCode.Funcref, 1, 1, 1]));
        break;
      case Section.Export:
        out.section(section, () => this.exports());
        break;
      case Section.Start:
        break;
      case Section.Code:
        out.section(section, () => {
          out.unsigned(module.bodies.length + 2).bytes(this.code);
          out.sized(() => this.hookFunction()).sized(() => this.pollFunction());
        });
        break;
      default:
        if (module.sections.has(section)) this.extend(section, 0, () => undefined);
    }
  }

  /** Copies a section with its globals renumbered, and lets `add` write `count` more items. */
  private extend(section: Section, count: number, add: () => void): void {
    const { module, out } = this;
    const { start, end } = module.sections.get(section) ?? { start: 0, end: 0 };
    const reader = new Reader(module.bytes, start, end);
    out.section(section, () => {
      out.unsigned(count + (start === end ? 0 : reader.u32()));
      let { position } = reader;
      for (const read of module.constantGlobalReads) {
        if (read.start < start || read.start >= end) continue;
        out.copy(module.bytes, position, read.start).op(Opcode.GlobalGet, this.layout.global(read.index));
        position = read.end;
      }
      out.copy(module.bytes, position, end);
      add();
    });
  }

  private addedTypes(): void {
    const { out } = this;
    const indices = new Map(this.module.types.map((type, index) => [type.heap, index]));
    const indexOf = (heap: HeapType): number => indices.get(heap) ?? -1;
    out.functionType(HOOK_SIGNATURE, indexOf).functionType({ params: [], results: [] }, indexOf);
    for (const signature of this.layout.blockTypes) out.functionType(signature, indexOf);
  }

  private imports(): void {
    const { module, out } = this;
    out.unsigned(module.imports.length + METER_IMPORTS.length);
    for (const [position, { description }] of module.imports.entries()) {
      out.name("").name(String(position)).copy(module.bytes, description.start, description.end);
    }
    for (const name of METER_IMPORTS) {
      out.name("").name(name).byte(Kind.Global);
      out.bytes(name === "hook" ? [TypeCode.Funcref, 0] : [TypeCode.I32, 1]);
    }
  }

  private exports(): void {
    const kinds = [Kind.Function, Kind.Table, Kind.Memory, Kind.Global, Kind.Tag];
    const spaces = kinds.map((kind) => reachableIndices(this.module, kind));
    this.out.unsigned(spaces.reduce((count, indices) => count + indices.size, 0));
    for (const kind of kinds) {
      for (const index of spaces[kind]) {
        this.out.name(exportName(kind, index)).op(kind, kind === Kind.Global ? this.layout.global(index) : index);
      }
    }
  }

  /** Calls the hook through a table, which it fills at first use: a segment would be skipped if an earlier one trapped. */
  private hookFunction(): void {
    const { out, layout } = this;
    out.byte(0).op(Opcode.I32Const, 0).op(Opcode.TableGet, layout.hookTable).byte(Opcode.RefIsNull);
    out.byte(Opcode.If).byte(TypeCode.Empty).op(Opcode.I32Const, 0).op(Opcode.GlobalGet, layout.hookGlobal);
    out.op(Opcode.TableSet, layout.hookTable).byte(Opcode.End);
    out.op(Opcode.LocalGet, 0).op(Opcode.LocalGet, 1).op(Opcode.LocalGet, 2).op(Opcode.I32Const, 0);
    out.op(Opcode.CallIndirect, layout.hookType).unsigned(layout.hookTable).byte(Opcode.End);
  }

  private pollFunction(): void {
    const { out } = this;
    out.byte(0).op(Opcode.I32Const, 0).byte(Numeric.F64FromU32).op(Opcode.I32Const, 0);
    out.op(Opcode.I32Const, Request.Poll).op(Opcode.Call, this.layout.hookFunction);
    out.byte(Numeric.I32FromF64).byte(Opcode.Drop).byte(Opcode.End);
  }
}
