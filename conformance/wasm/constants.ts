// The values that a script passes and expects.
import { decodeModule } from "../../src/wasm/binary/decode-module.ts";
import { TypeRegistry } from "../../src/wasm/binary/type-registry.ts";
import { BodyValidator } from "../../src/wasm/binary/validate-body.ts";
import { joinWords } from "../../src/wasm/store/global.ts";
import { assemble } from "./assemble.ts";
import { type List, lists, words } from "./script-text.ts";

const WIDTHS = new Map([
  ["i32.const", 32],
  ["f32.const", 32],
  ["i64.const", 64],
  ["f64.const", 64],
  ["v128.const", 128],
]);
const NAN_PATTERN = /nan:(canonical|arithmetic)/g;

export function isNumeric(constant: List): boolean {
  return WIDTHS.has(constant.head);
}

/** The bits of every numeric constant in a script's actions. The assembler reads them, so it does the rounding. */
export class Constants {
  private readonly bits = new Map<string, bigint>();

  static async read(commands: readonly List[]): Promise<Constants> {
    const found = new Map<string, string>();
    const collect = (list: List): void => {
      if (isNumeric(list)) found.set(list.text, list.head);
      else if (list.head !== "module") lists(list.items).forEach(collect);
    };
    commands.forEach(collect);
    const globals = [...found].map(
      ([text, head]) => `(global ${head.split(".")[0]} ${text.replace(NAN_PATTERN, "0")})`,
    );
    const module = decodeModule(await assemble(`(module ${globals.join("\n")})`), new TypeRegistry());
    const constants = new Constants();
    const validator = new BodyValidator(module);
    const entries = [...found];
    for (const [index, expression] of module.globalInitializers) {
      const [text, head] = entries[index];
      validator.rereadConstant(expression, (instruction) => {
        const bits = head === "i32.const" ? BigInt(instruction.index) : joinWords([...instruction.words]);
        constants.bits.set(text, BigInt.asUintN(WIDTHS.get(head) ?? 0, bits));
      });
    }
    return constants;
  }

  bitsOf(constant: List): bigint {
    const bits = this.bits.get(constant.text);
    if (bits === undefined) throw new Error(`Not a number: ${constant.text}`);
    return bits;
  }

  /** Compares lane by lane, since any lane may be a pattern for NaNs. */
  matches(expected: List, actual: bigint): boolean {
    const lanes = words(expected).slice(expected.head === "v128.const" ? 1 : 0);
    const width = (WIDTHS.get(expected.head) ?? 0) / lanes.length;
    const quietNaN = width === 32 ? 0x7fc0_0000n : 0x7ff8_0000_0000_0000n;
    return lanes.every((lane, index) => {
      const shift = BigInt(index * width);
      const bits = BigInt.asUintN(width, actual >> shift);
      if (lane === "nan:canonical") return BigInt.asUintN(width - 1, bits) === quietNaN;
      if (lane === "nan:arithmetic") return (bits & quietNaN) === quietNaN;
      return bits === BigInt.asUintN(width, this.bitsOf(expected) >> shift);
    });
  }
}
