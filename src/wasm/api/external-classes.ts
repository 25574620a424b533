import { type MemoryType, Most, PAGE_BYTES, type Sized } from "../binary/module.ts";
import { isReference, Type } from "../binary/types.ts";
import type { Address, HostWebAssembly } from "../host-api.ts";
import { Account } from "../store/account.ts";
import { GlobalInstance } from "../store/global.ts";
import { MemoryInstance, toAddress } from "../store/memory.ts";
import { ExceptionInstance, TagInstance } from "../store/objects.ts";
import type { Store } from "../store/store.ts";
import { ELEMENT_BYTES, TableInstance } from "../store/table.ts";
import { readAddress, readDictionary, readOptionalValue, readSized, readValueType } from "./descriptors.ts";
import type { Engine } from "./engine.ts";

type ClassOf<Instance> = abstract new (...values: never[]) => Instance;
type HandleClass = new (...values: never[]) => object;

export interface ExternalClasses {
  readonly Memory: HandleClass;
  readonly Table: HandleClass;
  readonly Global: HandleClass;
  readonly Tag: HandleClass;
  readonly Exception: HandleClass;
}

function unwrap<Instance>(store: Store, handle: unknown, wanted: ClassOf<Instance>, name: string): Instance {
  const instance = store.instances.get(handle as object);
  if (instance instanceof wanted) return instance;
  throw new TypeError(`Expected a WebAssembly.${name} of this namespace`);
}

/** Makes an object in the host's engine if that can hold it, because both back ends can then import it. */
function tryNative<Native>(engine: Engine, create: (host: HostWebAssembly) => Native | null): Native | null {
  try {
    return engine.host === null ? null : create(engine.host.host);
  } catch (error) {
    if (error instanceof TypeError) return null;
    throw error;
  }
}

function nativeSizes(type: Sized): object {
  const address = type.address === Type.I64 ? "i64" : "i32";
  const maximum = type.maximum === undefined ? {} : { maximum: toAddress(type, type.maximum) };
  return { address, initial: toAddress(type, type.minimum), ...maximum };
}

function paidAccount(store: Store, bytes: number): Account {
  const account = new Account(store.governor);
  account.charge(bytes);
  return account;
}

function defineMemory(engine: Engine): HandleClass {
  const { store } = engine;
  const memoryOf = (handle: unknown): MemoryInstance => unwrap(store, handle, MemoryInstance, "Memory");
  return class Memory {
    constructor(descriptor: unknown) {
      const fields = readDictionary(descriptor);
      const type: MemoryType = { ...readSized(fields), shared: Boolean(fields.shared) };
      const most = type.address === Type.I64 ? 2 ** 48 : 2 ** 16;
      if ((type.maximum ?? type.minimum) > most) throw new RangeError(`A memory can have at most ${most} pages`);
      if (type.shared && type.maximum === undefined) throw new TypeError("A shared memory needs a maximum");
      const account = paidAccount(store, type.minimum * PAGE_BYTES);
      const native = tryNative(engine, (host) => new host.Memory({ ...nativeSizes(type), shared: type.shared }));
      store.bind(this, new MemoryInstance(type, native, account, false));
    }

    get buffer(): ArrayBufferLike {
      return memoryOf(this).exposeBuffer();
    }

    grow(pages: unknown): Address {
      const memory = memoryOf(this);
      const old = memory.grow(readAddress(pages, memory.type.address, "The number of pages"));
      if (old < 0) throw new RangeError("The memory cannot grow past its maximum or the memory limit");
      return toAddress(memory.type, old);
    }
  };
}

function defineTable(engine: Engine): HandleClass {
  const { store } = engine;
  const tableOf = (handle: unknown): TableInstance => unwrap(store, handle, TableInstance, "Table");
  const indexIn = (table: TableInstance, value: unknown): number => {
    const index = readAddress(value, table.type.address, "The index");
    if (index >= table.length) throw new RangeError(`Index ${index} is past the table's length of ${table.length}`);
    return index;
  };
  return class Table {
    constructor(descriptor: unknown, value: unknown = undefined) {
      const fields = readDictionary(descriptor);
      const elementName = `${fields.element}`;
      const element = readValueType(elementName);
      if (!isReference(element)) throw new TypeError('element must be "anyfunc" or "externref"');
      const type = { ...readSized(fields), element };
      if (type.minimum > Most.TableLength)
        throw new RangeError(`A table can have at most ${Most.TableLength} elements`);
      const initial = readOptionalValue(store, value, element);
      const account = paidAccount(store, type.minimum * ELEMENT_BYTES);
      const native = tryNative(
        engine,
        (host) => new host.Table({ ...nativeSizes(type), element: elementName }, store.toNative(initial, element)),
      );
      const table = new TableInstance(store, type, native, account, false);
      if (native === null) table.extend(type.minimum, initial);
      store.bind(this, table);
    }

    get length(): Address {
      const table = tableOf(this);
      return toAddress(table.type, table.length);
    }

    get(index: unknown): unknown {
      const table = tableOf(this);
      return store.toJavaScript(table.get(indexIn(table, index)), table.type.element);
    }

    set(index: unknown, value: unknown = undefined): void {
      const table = tableOf(this);
      const element = readOptionalValue(store, value, table.type.element);
      table.set(indexIn(table, index), element);
    }

    grow(count: unknown, value: unknown = undefined): Address {
      const table = tableOf(this);
      const { address, element } = table.type;
      const old = table.grow(readAddress(count, address, "The count"), readOptionalValue(store, value, element));
      if (old < 0) throw new RangeError("The table cannot grow past its maximum or the memory limit");
      return toAddress(table.type, old);
    }
  };
}

function defineGlobal(engine: Engine): HandleClass {
  const { store } = engine;
  const globalOf = (handle: unknown): GlobalInstance => unwrap(store, handle, GlobalInstance, "Global");
  const read = (global: GlobalInstance): unknown => store.toJavaScript(global.get(), global.type.type);
  return class Global {
    constructor(descriptor: unknown, value: unknown = undefined) {
      const fields = readDictionary(descriptor);
      const mutable = Boolean(fields.mutable);
      const name = `${fields.value}`;
      const type = readValueType(name);
      const initial = readOptionalValue(store, value, type);
      const native = mutable
        ? tryNative(engine, (host) => new host.Global({ value: name, mutable }, store.toNative(initial, type)))
        : null;
      const global = new GlobalInstance(store, { type, mutable }, native);
      global.set(initial);
      store.bind(this, global);
    }

    get value(): unknown {
      return read(globalOf(this));
    }

    set value(value: unknown) {
      const global = globalOf(this);
      if (!global.type.mutable) throw new TypeError("The global is immutable");
      global.set(store.fromJavaScript(value, global.type.type));
    }

    valueOf(): unknown {
      return read(globalOf(this));
    }
  };
}

function defineTag(engine: Engine): HandleClass {
  const { store } = engine;
  return class Tag {
    constructor(descriptor: unknown) {
      const parameters = [...(readDictionary(descriptor).parameters as Iterable<unknown>)].map(String);
      const type = store.registry.functionType({ params: parameters.map(readValueType), results: [] });
      const native = tryNative(engine, (host) => (host.Tag === undefined ? null : new host.Tag({ parameters })));
      store.bind(this, new TagInstance(type, native));
    }
  };
}

function defineException({ store }: Engine): HandleClass {
  const exceptionOf = (handle: unknown): ExceptionInstance => unwrap(store, handle, ExceptionInstance, "Exception");
  const tagOf = (handle: unknown): TagInstance => unwrap(store, handle, TagInstance, "Tag");
  const stacks = new WeakMap<ExceptionInstance, string | undefined>();
  return class Exception {
    constructor(tagHandle: unknown, payload: Iterable<unknown>, options: { traceStack?: unknown } | null = null) {
      const tag = tagOf(tagHandle);
      if (tag === store.jsTag) throw new TypeError("An exception cannot be made with JSTag: throw the value itself");
      if (options !== null) readDictionary(options);
      const { params } = tag.type;
      const given = [...payload];
      if (given.length !== params.length) throw new TypeError(`The tag takes ${params.length} values`);
      const values = params.map((type, index) => store.fromJavaScript(given[index], type));
      const exception = new ExceptionInstance(tag, values);
      if (options?.traceStack) stacks.set(exception, new Error().stack);
      store.bind(this, exception);
    }

    get stack(): string | undefined {
      return stacks.get(exceptionOf(this));
    }

    is(tag: unknown): boolean {
      return exceptionOf(this).is(tagOf(tag));
    }

    getArg(tagHandle: unknown, position: unknown): unknown {
      const exception = exceptionOf(this);
      const tag = tagOf(tagHandle);
      const index = readAddress(position, Type.I32, "The index");
      if (!exception.is(tag)) throw new TypeError("The exception has another tag");
      if (index >= tag.type.params.length) throw new RangeError(`The exception has no value at ${index}`);
      return store.toJavaScript(exception.valueAt(store, tag, index), tag.type.params[index]);
    }
  };
}

/** Each namespace has classes of its own, because what they make counts against its limits. */
export function defineExternalClasses(engine: Engine): ExternalClasses {
  return {
    Memory: defineMemory(engine),
    Table: defineTable(engine),
    Global: defineGlobal(engine),
    Tag: defineTag(engine),
    Exception: defineException(engine),
  };
}
