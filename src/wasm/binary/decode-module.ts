import { allocatesObject, Opcode } from "./instruction.ts";
import {
  type ConstantExpression,
  type GlobalType,
  HEADER,
  KIND_NAMES,
  Kind,
  type MemoryType,
  ModuleInfo,
  Most,
  type Placement,
  SECTION_ORDER,
  Section,
  type Sized,
  type TableType,
} from "./module.ts";
import { TypeCode, type TypeReader } from "./read-types.ts";
import { Reader } from "./reader.ts";
import type { TypeRegistry } from "./type-registry.ts";
import { type DefinedType, FUNCREF, Heap, isNullable, nonNull, Type, type ValueType } from "./types.ts";
import { BodyValidator } from "./validate-body.ts";

const enum LimitFlag {
  HasMaximum = 1,
  Shared = 2,
  Wide = 4,
}

const enum SegmentFlag {
  NotActive = 1,
  /** With `NotActive` it means declarative. */
  ExplicitIndex = 2,
  Expressions = 4,
}

/** Decodes and validates everything but the function bodies, which `validateBodies` checks. Linear in the size. */
export function decodeModule(bytes: Uint8Array, registry: TypeRegistry): ModuleInfo {
  return new ModuleDecoder(new ModuleInfo(bytes, registry)).decode();
}

class ModuleDecoder {
  private readonly module: ModuleInfo;
  private readonly reader: Reader;
  private readonly validator: BodyValidator;
  private readonly types: TypeReader;
  private readonly exportNames = new Set<string>();

  constructor(module: ModuleInfo) {
    this.module = module;
    this.reader = new Reader(module.bytes);
    this.validator = new BodyValidator(module, this.reader);
    this.types = this.validator.types;
  }

  decode(): ModuleInfo {
    const { module, reader } = this;
    for (const [index, byte] of HEADER.entries()) {
      if (reader.peek() !== byte) reader.fail(index < 4 ? "magic header not detected" : "unknown binary version");
      reader.position++;
    }
    let lastRank = -1;
    while (reader.position < module.bytes.length) {
      const section = reader.byte();
      const size = reader.count(Infinity, "bytes of a section");
      reader.end = reader.position + size;
      if (section !== Section.Custom) {
        const rank = SECTION_ORDER.indexOf(section);
        if (rank <= lastRank) reader.fail(rank < 0 ? "malformed section id" : "a section is out of order");
        lastRank = rank;
        module.sections.set(section, { start: reader.position, end: reader.end });
      }
      this.section(section);
      if (reader.position !== reader.end) reader.fail("section size mismatch");
      reader.end = module.bytes.length;
    }
    if (module.bodies.length !== module.functions.length - module.importCounts[Kind.Function]) {
      reader.fail("function and code section have inconsistent lengths");
    }
    if (module.dataCount !== undefined && module.dataCount !== module.data.length) {
      reader.fail("data count and data section have inconsistent lengths");
    }
    return module;
  }

  private section(section: Section): void {
    const { module, reader, types } = this;
    switch (section) {
      case Section.Custom:
        module.customSections.push({ name: reader.name(), bytes: module.bytes.subarray(reader.position, reader.end) });
        reader.position = reader.end;
        break;
      case Section.Type:
        reader.vector(Most.Items, "types", () => types.recursionGroup());
        break;
      case Section.Import:
        reader.vector(Most.Items, "imports", () => this.import());
        break;
      case Section.Function:
        reader.vector(Most.Items, "functions", () => this.declare(Kind.Function));
        break;
      case Section.Table:
        reader.vector(Most.Tables, "tables", () => this.table());
        break;
      case Section.Memory:
        reader.vector(Most.Memories, "memories", () => this.declare(Kind.Memory));
        break;
      case Section.Tag:
        reader.vector(Most.Items, "tags", () => this.declare(Kind.Tag));
        break;
      case Section.Global:
        reader.vector(Most.Items, "globals", () => this.global());
        break;
      case Section.Export:
        reader.vector(Most.Items, "exports", () => this.export());
        break;
      case Section.Start: {
        module.start = reader.index(module.functions.length, "function");
        const { params, results } = module.functions[module.start];
        if (params.length + results.length > 0) reader.fail("the start function must take and return nothing");
        break;
      }
      case Section.Element:
        reader.vector(Most.Segments, "element segments", () => this.elementSegment());
        break;
      case Section.DataCount:
        module.dataCount = reader.u32();
        break;
      case Section.Code:
        reader.vector(Most.Items, "function bodies", () => this.body());
        break;
      case Section.Data:
        reader.vector(Most.Segments, "data segments", () => this.dataSegment());
    }
  }

  private kind(): Kind {
    const kind = this.reader.byte();
    return kind <= Kind.Tag ? kind : this.reader.fail("malformed import or export kind");
  }

  /** Reads a type, and adds it to the index space of its kind. */
  private declare(kind: Kind): void {
    const { module } = this;
    if (kind === Kind.Function) module.functions.push(this.types.definedType(Heap.Func));
    else if (kind === Kind.Table) module.tables.push(this.tableType());
    else if (kind === Kind.Memory) module.memories.push(this.memoryType());
    else if (kind === Kind.Global) module.globals.push(this.globalType());
    else module.tags.push(this.tagType());
  }

  private import(): void {
    const module = this.reader.name();
    const name = this.reader.name();
    const start = this.reader.position;
    const kind = this.kind();
    this.declare(kind);
    const description = { start, end: this.reader.position };
    this.module.imports.push({ module, name, kind, index: this.module.importCounts[kind]++, description });
  }

  private export(): void {
    const { module, reader } = this;
    const name = reader.name();
    if (this.exportNames.has(name)) reader.fail("duplicate export name");
    this.exportNames.add(name);
    const kind = this.kind();
    const index = reader.index(module.space(kind).length, KIND_NAMES[kind]);
    if (kind === Kind.Function) module.referenced.add(index);
    module.exports.push({ name, kind, index });
  }

  private limits(flags: number, allowedFlags: number, most32: number, most64: number): Sized {
    const { reader } = this;
    if (flags & ~allowedFlags) reader.fail("malformed limits flags");
    const address = flags & LimitFlag.Wide ? Type.I64 : Type.I32;
    const minimum = reader.u64();
    const maximum = flags & LimitFlag.HasMaximum ? reader.u64() : undefined;
    const most = address === Type.I64 ? most64 : most32;
    if (minimum > most || (maximum ?? 0) > most) reader.fail(`size must be at most ${most}`);
    if (minimum > (maximum ?? Infinity)) reader.fail("size minimum must not be greater than maximum");
    return { address, minimum, maximum };
  }

  private tableType(): TableType {
    const element = this.types.referenceType();
    const flags = this.reader.byte();
    return { ...this.limits(flags, LimitFlag.HasMaximum | LimitFlag.Wide, 2 ** 32 - 1, Infinity), element };
  }

  private memoryType(): MemoryType {
    const flags = this.reader.byte();
    const limits = this.limits(flags, LimitFlag.HasMaximum | LimitFlag.Shared | LimitFlag.Wide, 2 ** 16, 2 ** 48);
    const shared = (flags & LimitFlag.Shared) !== 0;
    if (shared && limits.maximum === undefined) this.reader.fail("shared memory must have maximum");
    return { ...limits, shared };
  }

  private globalType(): GlobalType {
    return { type: this.types.valueType(), mutable: this.reader.flag("mutability") };
  }

  private tagType(): DefinedType {
    if (this.reader.byte() !== 0) this.reader.fail("malformed tag attribute");
    const type = this.types.definedType(Heap.Func);
    return type.results.length === 0 ? type : this.reader.fail("non-empty tag result type");
  }

  private constant(type: ValueType): ConstantExpression {
    const { module } = this;
    return this.validator.constantExpression(type, ({ opcode, index, start, end }) => {
      if (opcode === Opcode.GlobalGet) module.constantGlobalReads.push({ index, start, end });
      module.constantsAllocate ||= allocatesObject(opcode);
    });
  }

  private table(): void {
    const { module, reader } = this;
    const initialized = reader.peek() === TypeCode.Empty;
    if (initialized) {
      reader.position++;
      if (reader.byte() !== 0) reader.fail("zero byte expected");
    }
    const type = this.tableType();
    if (initialized) module.tableInitializers.set(module.tables.length, this.constant(type.element));
    else if (!isNullable(type.element)) reader.fail("type mismatch: a table of non-null references needs a value");
    module.tables.push(type);
  }

  private global(): void {
    const { module } = this;
    const type = this.globalType();
    module.globalInitializers.set(module.globals.length, this.constant(type.type));
    module.globals.push(type);
  }

  private placement(flags: number, space: readonly Sized[], what: string): Placement | null {
    if (flags & SegmentFlag.NotActive) return null;
    const index = flags & SegmentFlag.ExplicitIndex ? this.reader.u32() : 0;
    if (index >= space.length) this.reader.fail(`unknown ${what} ${index}`);
    return { index, offset: this.constant(space[index].address) };
  }

  private elementSegment(): void {
    const { module, reader, validator } = this;
    const flags = reader.u32();
    if (flags > 7) reader.fail("malformed elements segment kind");
    const placement = this.placement(flags, module.tables, "table");
    const expressions = (flags & SegmentFlag.Expressions) !== 0;
    let type = expressions ? FUNCREF : nonNull(FUNCREF);
    if (flags & (SegmentFlag.NotActive | SegmentFlag.ExplicitIndex)) {
      if (expressions) type = this.types.referenceType();
      else if (reader.byte() !== 0) reader.fail("malformed element kind");
    }
    if (placement !== null) validator.stack.expect(type, module.tables[placement.index].element);
    const items = reader.vector(Most.Segments, "elements", (): number | ConstantExpression => {
      if (expressions) return this.constant(type);
      const index = reader.index(module.functions.length, "function");
      module.referenced.add(index);
      return index;
    });
    const declarative = placement === null && (flags & SegmentFlag.ExplicitIndex) !== 0;
    module.elements.push({ type, items, placement, declarative });
  }

  private dataSegment(): void {
    const flags = this.reader.u32();
    if (flags > 2) this.reader.fail("malformed data segment kind");
    const placement = this.placement(flags, this.module.memories, "memory");
    this.module.data.push({ placement, bytes: this.reader.sizedBytes() });
  }

  private body(): void {
    const { reader } = this;
    const size = reader.count(Most.BodyBytes, "bytes in a function");
    this.module.bodies.push({ start: reader.position, end: reader.position + size });
    reader.position += size;
  }
}
