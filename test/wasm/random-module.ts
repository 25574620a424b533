// Writes random valid modules that always end, and whose results do not depend on the bits of a computed NaN.
import { OPERATIONS } from "../../src/wasm/binary/operations.ts";
import { typeName } from "../../src/wasm/binary/types.ts";
import { seededRandom } from "./support.ts";

const TYPES = ["i32", "i64", "f32", "f64", "v128"];
const LOCALS_PER_TYPE = 3;
const OPERATIONS_BY_RESULT = new Map([...TYPES, "bot"].map((type) => [type, []]));
for (const operation of OPERATIONS) {
  if (operation === null || /relaxed|wait/.test(operation.name)) continue;
  OPERATIONS_BY_RESULT.get(typeName(operation.result)).push(operation);
}
const EDGES = [0, 1, -1, 2, 7, 8, 31, 32, 33, 63, 64, 0x7f, 0x80, 0xffff, 0x7fffffff, -0x80000000];
const FLOATS = "0 -0 1 -1 0.5 -1.5 2.5 1e10 -2147483648 4294967296 0x1p63 0x1p-130 inf -inf nan".split(" ");

const PRELUDE = `
  (memory (export "memory") 1 2) (global $passes (mut i32) (i32.const 0)) (tag $tag (param i32 i64))
  (data $bytes "0123456789abcdef\\ff\\80")
  (func $f32 (param f32) (result f32) local.get 0 f32.const nan local.get 0 local.get 0 f32.eq select)
  (func $f64 (param f64) (result f64) local.get 0 f64.const nan local.get 0 local.get 0 f64.eq select)
  (func $f32x4 (param v128) (result v128)
    local.get 0 v128.const f32x4 nan nan nan nan local.get 0 local.get 0 f32x4.eq v128.bitselect)
  (func $f64x2 (param v128) (result v128)
    local.get 0 v128.const f64x2 nan nan local.get 0 local.get 0 f64x2.eq v128.bitselect)
  (func $again (result i32) global.get $passes i32.const 1 i32.sub global.set $passes global.get $passes i32.const 0 i32.gt_s)`;

class ModuleWriter {
  functions = [];
  labels = [];

  constructor(seed, mayTrap) {
    this.random = seededRandom(seed);
    this.mayTrap = mayTrap;
  }

  times(count, write) {
    return Array.from({ length: count }, write).join("\n");
  }

  types(most) {
    return Array.from({ length: this.random.below(most + 1) }, () => this.random.pick(TYPES));
  }

  word() {
    return this.random.below(2) === 0 ? this.random.pick(EDGES) : this.random.word() | 0;
  }

  constant(type) {
    if (type === "i32") return `i32.const ${this.word()}`;
    if (type === "i64") return `i64.const ${(BigInt(this.word()) << 32n) | BigInt(this.word() >>> 0)}`;
    if (type === "v128") return `v128.const i32x4 ${this.times(4, () => this.word())}`;
    return `${type}.const ${this.random.below(2) === 0 ? this.random.pick(FLOATS) : this.word() / 64}`;
  }

  local(type) {
    return `$${type}_${this.random.below(LOCALS_PER_TYPE)}`;
  }

  values(types, depth) {
    return types.map((type) => this.value(type, depth)).join(" ");
  }

  address(depth, mask) {
    if (this.mayTrap && this.random.below(40) === 0)
      return `i32.const ${this.random.pick([-1, -8, 65520, 65531, 65535])}`;
    return `${this.value("i32", depth)} i32.const ${mask} i32.and`;
  }

  operation(result, depth) {
    const { name, params, width, lanes, atomic } = this.random.pick(OPERATIONS_BY_RESULT.get(result));
    if (/^i..\.(div|rem|trunc_f)/.test(name) && !(this.mayTrap && this.random.below(4) === 0)) {
      if (name.includes("trunc")) return this.operation(result, depth);
      const small = `${this.value(result, depth)} ${result}.const 1 ${result}.shr_u ${result}.const 1 ${result}.or`;
      return `${this.value(result, depth)} ${small} ${name}`;
    }
    const address = width === 0 ? "" : this.address(depth, atomic ? 0xf8 : 0xff);
    const offset = width === 0 ? "" : `offset=${this.random.pick([0, 0, 8, 16])}`;
    const lane = lanes === 0 ? "" : this.random.below(lanes);
    const prefix = name.split(".")[0];
    const computesNaN =
      prefix[0] === "f" && result !== "i32" && !/load|store|lane|splat|x.\.(eq|ne|[lg][te])$/.test(name);
    return `${address} ${this.values(params.map(typeName), depth)} ${name} ${offset} ${lane} ${computesNaN ? `call $${prefix}` : ""}`;
  }

  within(label, write) {
    this.labels.push(label);
    const text = write();
    this.labels.pop();
    return text;
  }

  arm(types, depth) {
    return this.within(types, () => `${this.statements(depth)} ${this.values(types, depth)}`);
  }

  /** Leaves values of the given types, through some kind of block. */
  block(types, depth) {
    const result = `(result ${types.join(" ")})`;
    switch (this.random.below(4)) {
      case 0:
        return `block ${result} ${this.arm(types, depth)} end`;
      case 1:
        return `${this.value("i32", depth)} if ${result} ${this.arm(types, depth)} else ${this.arm(types, depth)} end`;
      case 2: {
        const body = this.within(null, () => `${this.statements(depth)} call $again br_if 0 ${this.statements(depth)}`);
        return `${this.values(types, depth)} loop (param ${types.join(" ")}) ${result} ${body} end`;
      }
      default: {
        const caught = `local.set ${this.local("i64")} local.set ${this.local("i32")} ${this.arm(types, depth)}`;
        const body = this.within(
          types,
          () => `${this.statements(depth)} ${this.thrower(depth)} ${this.values(types, depth)}`,
        );
        return `try ${result} ${body} catch $tag ${caught} end`;
      }
    }
  }

  thrower(depth) {
    const payload = this.within(null, () => this.values(["i32", "i64"], depth));
    return `${this.value("i32", depth)} i32.const 1 i32.and if ${payload} throw $tag end`;
  }

  value(type, depth) {
    const choice = this.random.below(depth <= 0 ? 4 : 20);
    if (choice === 0) return this.constant(type);
    if (choice < 3) return `local.get ${this.local(type)}`;
    if (choice === 3) return `global.get $${type}`;
    if (choice === 4) return `${this.value(type, depth - 1)} local.tee ${this.local(type)}`;
    if (choice === 5) return `${this.values([type, type, "i32"], depth - 1)} select`;
    if (choice === 6) return this.block([type], depth - 1);
    if (choice === 7 && type === "v128") {
      return `${this.values([type, type], depth - 1)} i8x16.shuffle ${this.times(16, () => this.random.below(32))}`;
    }
    return this.operation(type, depth - 1);
  }

  keep(types) {
    return types
      .map((type) => `local.set ${this.local(type)}`)
      .reverse()
      .join(" ");
  }

  /** A loop's label is left out, since only `$again` may decide to go round. */
  branch(depth) {
    const targets = this.labels.toReversed().flatMap((types, label) => (types === null ? [] : [{ types, label }]));
    const { types, label } = this.random.pick(targets);
    const rarely = `${this.value("i32", depth)} i32.const 7 i32.and`;
    if (this.random.below(2) === 0)
      return `${this.values(types, depth)} ${rarely} i32.eqz br_if ${label} ${this.keep(types)}`;
    const alike = targets.filter((target) => `${target.types}` === `${types}`);
    const table = this.times(3, () => this.random.pick(alike).label + 1);
    const operands = this.within(
      types,
      () => `${this.values(types, depth)} ${this.value("i32", depth)} i32.const 15 i32.and`,
    );
    return `block (result ${types.join(" ")}) ${operands} br_table ${table} 0 end ${this.keep(types)}`;
  }

  call(depth) {
    const index = this.random.below(this.functions.length);
    const { params, results } = this.functions[index];
    const call = this.random.below(2) === 0 ? `call $${index}` : `i32.const ${index} call_indirect (type $${index})`;
    return `${this.values(params, depth)} ${call} ${this.keep(results)}`;
  }

  statement(depth) {
    const type = this.random.pick(TYPES);
    const choice = this.random.below(16);
    const types = this.types(2);
    const bulk = () => this.times(3, () => this.address(0, 0x3f));
    if (choice < 2) return this.operation("bot", depth);
    if (choice === 2) return `${this.value(type, depth)} global.set $${type}`;
    if (choice < 6 && depth > 0) return `${this.block(types, depth - 1)} ${this.keep(types)}`;
    if (choice === 6 && this.labels.some((label) => label !== null)) return this.branch(depth - 1);
    if (choice === 7 && this.functions.length > 0) return this.call(depth - 1);
    if (choice === 8) return `${bulk()} ${this.random.pick(["memory.copy", "memory.fill"])}`;
    if (choice === 9 && this.mayTrap && this.random.below(4) === 0) {
      return this.random.pick([
        this.thrower(0),
        `${bulk()} memory.init $bytes`,
        "i32.const 1 memory.grow global.set $i32",
      ]);
    }
    return `${this.value(type, depth)} local.set ${this.local(type)}`;
  }

  statements(depth, count = this.random.below(4)) {
    return this.times(count, () => this.statement(depth));
  }

  /** Every local is written to memory at the end, so that all the work shows. */
  function(name, signature, statementCount) {
    const locals = TYPES.flatMap((type) =>
      Array.from({ length: LOCALS_PER_TYPE }, (_, index) => [`$${type}_${index}`, type]),
    );
    const start = signature.params.map((type, index) => `local.get ${index} local.set ${this.local(type)}`);
    const body = this.within(this.mayTrap ? signature.results : null, () => this.statements(3, statementCount));
    const saves = locals.map(
      ([local, type], index) => `i32.const ${512 + 16 * index} local.get ${local} ${type}.store`,
    );
    return `(type $${name} (func (param ${signature.params.join(" ")}) (result ${signature.results.join(" ")})))
      (func $${name} (type $${name}) ${locals.map(([local, type]) => `(local ${local} ${type})`).join(" ")}
        ${locals.map(([local, type]) => `${this.constant(type)} local.set ${local}`).join(" ")}
        ${start.join(" ")} ${body} ${saves.join(" ")} ${this.values(signature.results, 0)})`;
  }

  module(statementCount) {
    let text = PRELUDE + TYPES.map((type) => `(global $${type} (mut ${type}) (${this.constant(type)}))`).join("\n");
    while (this.functions.length < 3) {
      const signature = { params: this.types(3), results: this.types(3) };
      text += this.function(this.functions.length, signature, 3);
      this.functions.push(signature);
    }
    return `(module ${text} (table funcref (elem $0 $1 $2))
      ${this.function("main", { params: ["i32", "i64", "f64"], results: ["i32", "i64", "f32"] }, statementCount)}
      (func (export "main") (param i32 i64 f64) (result i32 i64 f32)
        i32.const 25 global.set $passes local.get 0 local.get 1 local.get 2 return_call $main))`;
  }
}

export function randomModuleText(seed, { statements = 8, mayTrap = true } = {}) {
  return new ModuleWriter(seed, mayTrap).module(statements);
}
