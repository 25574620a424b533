import { Opcode } from "./instruction.ts";
import { byteSize, Type, type ValueType } from "./types.ts";

/** An instruction whose operand types follow from its opcode alone. */
export interface Operation {
  /** As the text format spells it. */
  readonly name: string;
  /** Without the address of a memory access. */
  readonly params: readonly ValueType[];
  /** `Type.Bottom` for none. */
  readonly result: ValueType;
  /** The bytes of memory accessed, or 0. */
  readonly width: number;
  /** The bound on its lane immediate, or 0 if it has none. */
  readonly lanes: number;
  readonly atomic: boolean;
}

const LETTERS = " ilfdv";
const BULK = Opcode.BulkBase;
const ATOMIC = Opcode.AtomicBase;
const VECTOR = Opcode.VectorBase;
const INTEGER_COMPARISONS = "eq ne lt_s lt_u gt_s gt_u le_s le_u ge_s ge_u";
const INTEGER_ARITHMETIC = "add sub mul div_s div_u rem_s rem_u and or xor shl shr_s shr_u rotl rotr";
const FLOAT_COMPARISONS = "eq ne lt gt le ge";
const FLOAT_UNARY = "abs neg ceil floor trunc nearest sqrt";
const FLOAT_BINARY = "add sub mul div min max copysign";
const SATURATING = "add add_sat_s add_sat_u sub sub_sat_s sub_sat_u";

/** Consecutive opcodes of one signature. In it `@` is an address, and `i l f d v` are i32, i64, f32, f64 and v128. */
type Row = readonly [first: number, signature: string, prefix: string, names: string];

function halves(operation: string, source: string): string {
  return ["s", "u"].map((sign) => `${operation}_low_${source}_${sign} ${operation}_high_${source}_${sign}`).join(" ");
}

/** Each kind of atomic access has seven forms, in one order. */
function atomicRows(first: number, signature: string, name: (bits: string) => string): Row[] {
  const forms = ["i", "l", "i8", "i16", "l8", "l16", "l32"];
  return forms.map((form, index) => {
    const prefix = form[0] === "i" ? "i32.atomic" : "i64.atomic";
    return [ATOMIC + first + index, signature.replaceAll("x", form[0]), prefix, name(form.slice(1))];
  });
}

const ROWS: readonly Row[] = [
  [0x28, "@:i", "i32", "load"],
  [0x29, "@:l", "i64", "load"],
  [0x2a, "@:f", "f32", "load"],
  [0x2b, "@:d", "f64", "load"],
  [0x2c, "@:i", "i32", "load8_s load8_u load16_s load16_u"],
  [0x30, "@:l", "i64", "load8_s load8_u load16_s load16_u load32_s load32_u"],
  [0x36, "@i:", "i32", "store"],
  [0x37, "@l:", "i64", "store"],
  [0x38, "@f:", "f32", "store"],
  [0x39, "@d:", "f64", "store"],
  [0x3a, "@i:", "i32", "store8 store16"],
  [0x3c, "@l:", "i64", "store8 store16 store32"],
  [0x45, "i:i", "i32", "eqz"],
  [0x46, "ii:i", "i32", INTEGER_COMPARISONS],
  [0x50, "l:i", "i64", "eqz"],
  [0x51, "ll:i", "i64", INTEGER_COMPARISONS],
  [0x5b, "ff:i", "f32", FLOAT_COMPARISONS],
  [0x61, "dd:i", "f64", FLOAT_COMPARISONS],
  [0x67, "i:i", "i32", "clz ctz popcnt"],
  [0x6a, "ii:i", "i32", INTEGER_ARITHMETIC],
  [0x79, "l:l", "i64", "clz ctz popcnt"],
  [0x7c, "ll:l", "i64", INTEGER_ARITHMETIC],
  [0x8b, "f:f", "f32", FLOAT_UNARY],
  [0x92, "ff:f", "f32", FLOAT_BINARY],
  [0x99, "d:d", "f64", FLOAT_UNARY],
  [0xa0, "dd:d", "f64", FLOAT_BINARY],
  [0xa7, "l:i", "i32", "wrap_i64"],
  [0xa8, "f:i", "i32", "trunc_f32_s trunc_f32_u"],
  [0xaa, "d:i", "i32", "trunc_f64_s trunc_f64_u"],
  [0xac, "i:l", "i64", "extend_i32_s extend_i32_u"],
  [0xae, "f:l", "i64", "trunc_f32_s trunc_f32_u"],
  [0xb0, "d:l", "i64", "trunc_f64_s trunc_f64_u"],
  [0xb2, "i:f", "f32", "convert_i32_s convert_i32_u"],
  [0xb4, "l:f", "f32", "convert_i64_s convert_i64_u"],
  [0xb6, "d:f", "f32", "demote_f64"],
  [0xb7, "i:d", "f64", "convert_i32_s convert_i32_u"],
  [0xb9, "l:d", "f64", "convert_i64_s convert_i64_u"],
  [0xbb, "f:d", "f64", "promote_f32"],
  [0xbc, "f:i", "i32", "reinterpret_f32"],
  [0xbd, "d:l", "i64", "reinterpret_f64"],
  [0xbe, "i:f", "f32", "reinterpret_i32"],
  [0xbf, "l:d", "f64", "reinterpret_i64"],
  [0xc0, "i:i", "i32", "extend8_s extend16_s"],
  [0xc2, "l:l", "i64", "extend8_s extend16_s extend32_s"],
  [BULK + 0, "f:i", "i32", "trunc_sat_f32_s trunc_sat_f32_u"],
  [BULK + 2, "d:i", "i32", "trunc_sat_f64_s trunc_sat_f64_u"],
  [BULK + 4, "f:l", "i64", "trunc_sat_f32_s trunc_sat_f32_u"],
  [BULK + 6, "d:l", "i64", "trunc_sat_f64_s trunc_sat_f64_u"],

  [ATOMIC + 0, "@i:i", "memory.atomic", "notify"],
  [ATOMIC + 1, "@il:i", "memory.atomic", "wait32"],
  [ATOMIC + 2, "@ll:i", "memory.atomic", "wait64"],
  ...atomicRows(0x10, "@:x", (bits) => `load${bits}${bits && "_u"}`),
  ...atomicRows(0x17, "@x:", (bits) => `store${bits}`),
  ...["add", "sub", "and", "or", "xor", "xchg", "cmpxchg"].flatMap((name, index) =>
    atomicRows(0x1e + 7 * index, index < 6 ? "@x:x" : "@xx:x", (bits) => `rmw${bits}.${name}${bits && "_u"}`),
  ),

  [VECTOR + 0x00, "@:v", "v128", "load load8x8_s load8x8_u load16x4_s load16x4_u load32x2_s load32x2_u"],
  [VECTOR + 0x07, "@:v", "v128", "load8_splat load16_splat load32_splat load64_splat"],
  [VECTOR + 0x0b, "@v:", "v128", "store"],
  [VECTOR + 0x0e, "vv:v", "i8x16", "swizzle"],
  [VECTOR + 0x0f, "i:v", "", "i8x16.splat i16x8.splat i32x4.splat"],
  [VECTOR + 0x12, "l:v", "i64x2", "splat"],
  [VECTOR + 0x13, "f:v", "f32x4", "splat"],
  [VECTOR + 0x14, "d:v", "f64x2", "splat"],
  [VECTOR + 0x15, "v:i", "i8x16", "extract_lane_s extract_lane_u"],
  [VECTOR + 0x17, "vi:v", "i8x16", "replace_lane"],
  [VECTOR + 0x18, "v:i", "i16x8", "extract_lane_s extract_lane_u"],
  [VECTOR + 0x1a, "vi:v", "i16x8", "replace_lane"],
  [VECTOR + 0x1b, "v:i", "i32x4", "extract_lane"],
  [VECTOR + 0x1c, "vi:v", "i32x4", "replace_lane"],
  [VECTOR + 0x1d, "v:l", "i64x2", "extract_lane"],
  [VECTOR + 0x1e, "vl:v", "i64x2", "replace_lane"],
  [VECTOR + 0x1f, "v:f", "f32x4", "extract_lane"],
  [VECTOR + 0x20, "vf:v", "f32x4", "replace_lane"],
  [VECTOR + 0x21, "v:d", "f64x2", "extract_lane"],
  [VECTOR + 0x22, "vd:v", "f64x2", "replace_lane"],
  [VECTOR + 0x23, "vv:v", "i8x16", INTEGER_COMPARISONS],
  [VECTOR + 0x2d, "vv:v", "i16x8", INTEGER_COMPARISONS],
  [VECTOR + 0x37, "vv:v", "i32x4", INTEGER_COMPARISONS],
  [VECTOR + 0x41, "vv:v", "f32x4", FLOAT_COMPARISONS],
  [VECTOR + 0x47, "vv:v", "f64x2", FLOAT_COMPARISONS],
  [VECTOR + 0x4d, "v:v", "v128", "not"],
  [VECTOR + 0x4e, "vv:v", "v128", "and andnot or xor"],
  [VECTOR + 0x52, "vvv:v", "v128", "bitselect"],
  [VECTOR + 0x53, "v:i", "v128", "any_true"],
  [VECTOR + 0x54, "@v:v", "v128", "load8_lane load16_lane load32_lane load64_lane"],
  [VECTOR + 0x58, "@v:", "v128", "store8_lane store16_lane store32_lane store64_lane"],
  [VECTOR + 0x5c, "@:v", "v128", "load32_zero load64_zero"],
  [VECTOR + 0x5e, "v:v", "", "f32x4.demote_f64x2_zero f64x2.promote_low_f32x4"],
  [VECTOR + 0x60, "v:v", "i8x16", "abs neg popcnt"],
  [VECTOR + 0x63, "v:i", "i8x16", "all_true bitmask"],
  [VECTOR + 0x65, "vv:v", "i8x16", "narrow_i16x8_s narrow_i16x8_u"],
  [VECTOR + 0x67, "v:v", "f32x4", "ceil floor trunc nearest"],
  [VECTOR + 0x6b, "vi:v", "i8x16", "shl shr_s shr_u"],
  [VECTOR + 0x6e, "vv:v", "i8x16", SATURATING],
  [VECTOR + 0x74, "v:v", "f64x2", "ceil floor"],
  [VECTOR + 0x76, "vv:v", "i8x16", "min_s min_u max_s max_u"],
  [VECTOR + 0x7a, "v:v", "f64x2", "trunc"],
  [VECTOR + 0x7b, "vv:v", "i8x16", "avgr_u"],
  [VECTOR + 0x7c, "v:v", "i16x8", "extadd_pairwise_i8x16_s extadd_pairwise_i8x16_u"],
  [VECTOR + 0x7e, "v:v", "i32x4", "extadd_pairwise_i16x8_s extadd_pairwise_i16x8_u"],
  [VECTOR + 0x80, "v:v", "i16x8", "abs neg"],
  [VECTOR + 0x82, "vv:v", "i16x8", "q15mulr_sat_s"],
  [VECTOR + 0x83, "v:i", "i16x8", "all_true bitmask"],
  [VECTOR + 0x85, "vv:v", "i16x8", "narrow_i32x4_s narrow_i32x4_u"],
  [VECTOR + 0x87, "v:v", "i16x8", halves("extend", "i8x16")],
  [VECTOR + 0x8b, "vi:v", "i16x8", "shl shr_s shr_u"],
  [VECTOR + 0x8e, "vv:v", "i16x8", SATURATING],
  [VECTOR + 0x94, "v:v", "f64x2", "nearest"],
  [VECTOR + 0x95, "vv:v", "i16x8", "mul min_s min_u max_s max_u"],
  [VECTOR + 0x9b, "vv:v", "i16x8", `avgr_u ${halves("extmul", "i8x16")}`],
  [VECTOR + 0xa0, "v:v", "i32x4", "abs neg"],
  [VECTOR + 0xa3, "v:i", "i32x4", "all_true bitmask"],
  [VECTOR + 0xa7, "v:v", "i32x4", halves("extend", "i16x8")],
  [VECTOR + 0xab, "vi:v", "i32x4", "shl shr_s shr_u"],
  [VECTOR + 0xae, "vv:v", "i32x4", "add"],
  [VECTOR + 0xb1, "vv:v", "i32x4", "sub"],
  [VECTOR + 0xb5, "vv:v", "i32x4", "mul min_s min_u max_s max_u dot_i16x8_s"],
  [VECTOR + 0xbc, "vv:v", "i32x4", halves("extmul", "i16x8")],
  [VECTOR + 0xc0, "v:v", "i64x2", "abs neg"],
  [VECTOR + 0xc3, "v:i", "i64x2", "all_true bitmask"],
  [VECTOR + 0xc7, "v:v", "i64x2", halves("extend", "i32x4")],
  [VECTOR + 0xcb, "vi:v", "i64x2", "shl shr_s shr_u"],
  [VECTOR + 0xce, "vv:v", "i64x2", "add"],
  [VECTOR + 0xd1, "vv:v", "i64x2", "sub"],
  [VECTOR + 0xd5, "vv:v", "i64x2", `mul eq ne lt_s gt_s le_s ge_s ${halves("extmul", "i32x4")}`],
  [VECTOR + 0xe0, "v:v", "f32x4", "abs neg"],
  [VECTOR + 0xe3, "v:v", "f32x4", "sqrt"],
  [VECTOR + 0xe4, "vv:v", "f32x4", "add sub mul div min max pmin pmax"],
  [VECTOR + 0xec, "v:v", "f64x2", "abs neg"],
  [VECTOR + 0xef, "v:v", "f64x2", "sqrt"],
  [VECTOR + 0xf0, "vv:v", "f64x2", "add sub mul div min max pmin pmax"],
  [VECTOR + 0xf8, "v:v", "i32x4", "trunc_sat_f32x4_s trunc_sat_f32x4_u"],
  [VECTOR + 0xfa, "v:v", "f32x4", "convert_i32x4_s convert_i32x4_u"],
  [VECTOR + 0xfc, "v:v", "i32x4", "trunc_sat_f64x2_s_zero trunc_sat_f64x2_u_zero"],
  [VECTOR + 0xfe, "v:v", "f64x2", "convert_low_i32x4_s convert_low_i32x4_u"],
  [VECTOR + 0x100, "vv:v", "i8x16", "relaxed_swizzle"],
  [VECTOR + 0x101, "v:v", "i32x4", "relaxed_trunc_f32x4_s relaxed_trunc_f32x4_u"],
  [VECTOR + 0x103, "v:v", "i32x4", "relaxed_trunc_f64x2_s_zero relaxed_trunc_f64x2_u_zero"],
  [VECTOR + 0x105, "vvv:v", "f32x4", "relaxed_madd relaxed_nmadd"],
  [VECTOR + 0x107, "vvv:v", "f64x2", "relaxed_madd relaxed_nmadd"],
  [VECTOR + 0x109, "vvv:v", "", "i8x16.relaxed_laneselect i16x8.relaxed_laneselect"],
  [VECTOR + 0x10b, "vvv:v", "", "i32x4.relaxed_laneselect i64x2.relaxed_laneselect"],
  [VECTOR + 0x10d, "vv:v", "f32x4", "relaxed_min relaxed_max"],
  [VECTOR + 0x10f, "vv:v", "f64x2", "relaxed_min relaxed_max"],
  [VECTOR + 0x111, "vv:v", "i16x8", "relaxed_q15mulr_s relaxed_dot_i8x16_i7x16_s"],
  [VECTOR + 0x113, "vvv:v", "i32x4", "relaxed_dot_i8x16_i7x16_add_s"],
];

function describe(name: string, signature: string): Operation {
  const [inputs, output] = signature.split(":");
  const params = [...inputs.replace("@", "")].map((letter) => LETTERS.indexOf(letter));
  const result = output === "" ? Type.Bottom : LETTERS.indexOf(output);
  let width = 0;
  if (inputs[0] === "@") {
    const [, bits, count] = /(?:load|store|rmw|wait)(\d+)(?:x(\d+))?/.exec(name) ?? [];
    width = bits === undefined ? byteSize(result || params[0]) : (Number(bits) / 8) * Number(count ?? 1);
  }
  let lanes = 0;
  if (name.includes("_lane") && !name.endsWith("select")) {
    lanes = width > 0 ? 16 / width : Number.parseInt(name.slice(name.indexOf("x") + 1), 10);
  }
  return { name, params, result, width, lanes, atomic: name.includes("atomic") };
}

function tabulate(): (Operation | null)[] {
  const table = new Array<Operation | null>(Opcode.Count).fill(null);
  for (const [first, signature, prefix, names] of ROWS) {
    for (const [index, name] of names.split(" ").entries()) {
      table[first + index] = describe(prefix === "" ? name : `${prefix}.${name}`, signature);
    }
  }
  return table;
}

/** By opcode. */
export const OPERATIONS: readonly (Operation | null)[] = tabulate();
