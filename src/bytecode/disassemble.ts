import { type FunctionCode, HOLE } from "./function-code.ts";
import { instructionLength } from "./instructions.ts";
import { OPCODES, Op, Operand, Register } from "./opcodes.ts";
import { SwitchTable } from "./switch-table.ts";

const FIXED_REGISTERS = ["callee", "this", "scope", "new.target", "arguments"];

function showValue(value: unknown): string {
  if (value === HOLE) return "hole";
  if (typeof value === "string") return JSON.stringify(value);
  if (typeof value === "bigint") return `${value}n`;
  if (typeof value !== "object" || value === null) return Object.is(value, -0) ? "-0" : String(value);
  if (value instanceof SwitchTable)
    return `{${value
      .entries()
      .map(([key, target]) => `${showValue(key)}: @${target}`)
      .join(", ")}}`;
  if ("initialValues" in value && Array.isArray(value.initialValues)) return showValue(value.initialValues);
  if (Array.isArray(value)) return `[${value.map(showValue).join(", ")}]`;
  if ("values" in value) return showValue(value.values);
  return "keys" in value && Array.isArray(value.keys) ? `{${value.keys.join(", ")}}` : "<data>";
}

function showRegister(code: FunctionCode, register: number): string {
  if (register >= code.firstConstantRegister) return showValue(code.registers[register]);
  return register < Register.FirstParameter ? FIXED_REGISTERS[register] : `r${register - Register.FirstParameter}`;
}

function showOperand(code: FunctionCode, kind: Operand, at: number): string {
  const word = code.words[at];
  switch (kind) {
    case Operand.Write:
    case Operand.Read:
      return showRegister(code, word);
    case Operand.ReadList:
      return `(${Array.from(code.words.subarray(at + 1, at + 1 + word), (item) => showRegister(code, item)).join(", ")})`;
    case Operand.Constant:
      return showValue(code.constants[word]);
    case Operand.Site:
      return `<${code.sites[word]}>`;
    case Operand.Immediate:
      return String(word);
    case Operand.Target:
      return `@${word}`;
  }
}

/** One instruction, such as `r1 = Add r0, 1`. A constant register shows as its value. */
export function showInstruction(code: FunctionCode, pc: number): string {
  const op: Op = code.words[pc];
  const { name, operands } = OPCODES[op];
  const parts = operands.map((kind, index) => showOperand(code, kind, pc + 1 + index));
  if (op === Op.CreateClosure) parts[2] = code.children[code.words[pc + 3]].name || "(anonymous)";
  const result = operands[0] === Operand.Write ? `${parts.shift()} = ` : "";
  return `${result}${name} ${parts.join(", ")}`.trimEnd();
}

/** A line for each instruction, led by its offset, and then one for each handler. */
export function disassemble(code: FunctionCode): string {
  const lines: string[] = [];
  for (let pc = 0; pc < code.words.length; pc += instructionLength(code.words, pc)) {
    lines.push(`${String(pc).padStart(4)}  ${showInstruction(code, pc)}`);
  }
  for (const { start, end, target, register } of code.handlers) {
    lines.push(`      catch @${start}..@${end} in ${showRegister(code, register)} at @${target}`);
  }
  return lines.join("\n");
}
