// The second tier: a program as host JavaScript. It mirrors interpreter.ts, and pays fuel at the same points.
// The source holds only fixed text and integers, and has no free identifiers: all else arrives as a parameter.
import { type CharSet, Coverage } from "./char-set.ts";
import { lengthOf } from "./host-text.ts";
import { Branch, Cost, instructionLength, Mode, Op, type Program, type Search, Table } from "./program.ts";
import { matchAgain, matchTested, memberLength, settle, spanUntil, spanWide } from "./slow-paths.ts";
import { findText } from "./text-search.ts";
import { UNBOUNDED } from "./tree.ts";
import { splitsPair } from "./utf16.ts";

/** The host does not optimize a function much larger than this gives, and the interpreter beats its slow tiers. */
export const MAX_TRANSLATED_WORDS = 1_400;

// The host inlines only so much into one function, so reads skip `unitAt`.
const { charCodeAt } = String.prototype;
const HELPERS = {
  charCodeAt,
  findText,
  lengthOf,
  matchAgain,
  matchTested,
  memberLength,
  settle,
  spanUntil,
  spanWide,
  splitsPair,
};

/** The index, in any table, of what comes at the position. */
const READ_NEXT = `next = position < length ? (unit = charCodeAt.call(input, position)) < 128 ? unit : ${Table.BeyondAscii} : ${Table.EndOfInput}`;

/** The instructions that never move the position, and those that never go on to the one after them. */
// biome-ignore format: a row reads better than a column
const STAYS: ReadonlySet<Op> = new Set([
  Op.Fork, Op.JumpIfBelow, Op.JumpUnlessBelow, Op.Mark, Op.Save, Op.Clear, Op.Reset, Op.Increment, Op.Progress,
  Op.EnterLook, Op.AtStart, Op.AtEnd, Op.Boundary, Op.Charge,
]);
const LEAVES: ReadonlySet<Op> = new Set([Op.Jump, Op.Loop, Op.Fail, Op.Match]);

function pay(units: number): string {
  return `fuel = settle(meter, fuel - ${units} | 0) | 0;`;
}

/** Wraps a statement that charges the meter itself. */
function metered(statement: string): string {
  return `meter.fuel = fuel; ${statement} fuel = meter.fuel | 0;`;
}

function push(value: string, tag: number | string): string {
  return `stack[height] = ${value}; stack[height + 1 | 0] = ${tag}; height = height + 2 | 0;`;
}

class Translator {
  private readonly program: Program;
  /** Dense numbers for the instructions that loops and backtracking go to, so that the switch becomes a jump table. */
  private readonly labels = new Map<number, number>([[0, 0]]);
  /** A forward jump leaves a block that ends at its target. Each has the `isNextRead` of all the jumps to it so far. */
  private readonly targets = new Map<number, boolean>();
  /** Whether the variable `next` is up to date. Reading a character costs the host more than any other step. */
  private isNextRead = false;

  constructor(program: Program) {
    this.program = program;
  }

  source(): string {
    const { groupCount, stackWords, unicode } = this.program;
    const clearGroups = Array.from({ length: 2 * groupCount - 2 }, (_, index) => `registers[${index + 2}] = -1;`);
    const backtrack = `
      for (;;) {
        if (height === 0) break attempt;
        height = height - 2 | 0; position = stack[height]; label = stack[height + 1 | 0];
        if (label >= 0) break;
        registers[~label] = position;
      }
      ${pay(Cost.Backtrack)}`;
    // `tables` is a variable for the reason that `localsFor` gives in emit/constants.ts.
    return `"use strict";
      const { ${Object.keys(HELPERS).join(", ")} } = helpers;
      const { tables: allTables, sets, stringTests } = program, landmark = program.landmark.text;
      return function search(matcher, input, from, last) {
        const tables = allTables, meter = matcher.meter, registers = matcher.registers, length = lengthOf(input);
        let stack = matcher.stack, fuel = meter.fuel | 0, unit = 0, next = 0, width = 0, floor = 0, left = 0, stop = 0, landmarkAt = -1;
        if (${stackWords} > stack.length) stack = matcher.growStack(stack, ${stackWords});
        ${clearGroups.join(" ")}
        for (let start = from | 0; start <= last; start = start + 1 | 0) {
          ${this.scan()}
          ${pay(Cost.Attempt)}
          ${unicode ? "if (splitsPair(input, start)) continue;" : ""}
          registers[0] = start;
          let position = start, height = 0, label = 0;
          attempt: for (;;) {
            step: { ${this.instructions()} }
            ${stackWords === 0 ? "break;" : backtrack}
          }
        }
        meter.fuel = fuel;
        return false;
      };`;
  }

  private instructions(): string {
    const { code } = this.program;
    const statements = new Map<number, string>();
    const relyOnNext = new Set<number>();
    for (let pc = 0, fallsThrough = true; pc < code.length; pc += instructionLength(code, pc)) {
      const isReadByJumps = this.targets.get(pc);
      this.isNextRead = fallsThrough ? this.isNextRead && isReadByJumps !== false : isReadByJumps === true;
      if (this.isNextRead) relyOnNext.add(pc);
      statements.set(pc, this.instruction(pc));
      this.isNextRead &&= STAYS.has(code[pc]);
      fallsThrough = !LEAVES.has(code[pc]);
    }
    const ends = new Set([...this.targets.keys(), ...this.labels.keys()]);
    const blocks = [...ends].sort((a, b) => b - a).map((pc) => `to${pc}: {`);
    const cases = [...this.labels].map(
      ([pc, label]) => `case ${label}: ${relyOnNext.has(pc) ? `${READ_NEXT};` : ""} break to${pc};`,
    );
    const rest = [...statements].map(([pc, text]) => (ends.has(pc) ? `} ${text}` : text));
    return `${blocks.join(" ")} switch (label) { ${cases.join(" ")} }\n${rest.join("\n")}`;
  }

  /** Moves `start` past the places where no match can start. */
  private scan(): string {
    const { landmark, startTable, lastOffset } = this.program;
    const { minOffset, maxOffset } = landmark;
    const byLandmark = `if (start < last && (start + ${minOffset} | 0) > landmarkAt) {
      ${metered(`landmarkAt = findText(meter, input, landmark, start + ${minOffset} | 0) | 0;`)}
      if (landmarkAt < 0) break;
      if ((landmarkAt - ${maxOffset} | 0) > start) start = landmarkAt - ${maxOffset} | 0;
    }`;
    const entry = this.entry(Math.max(startTable, 0), "start");
    const skip =
      lastOffset <= 0
        ? `while (start <= stop && ${entry} === 0) start = start + 1 | 0;`
        : `for (left = 0, stop = stop + ${lastOffset} | 0; start <= stop; start = start + 1 | 0)
            if ((left = (left << 1 | 1) & ${entry}) >= ${1 << lastOffset}) break;
          start = start - ${lastOffset} | 0;`;
    const byTable = `while (start <= last) {
      floor = start; stop = start + fuel | 0;
      if (stop > last) stop = last | 0;
      ${skip}
      fuel = settle(meter, stop = fuel - start + floor | 0) | 0;
      if (stop >= 0) break;
    }`;
    return `${landmark.text === "" ? "" : byLandmark} ${startTable < 0 ? "" : byTable} if (start > last) break;`;
  }

  private label(pc: number): number {
    if (!this.labels.has(pc)) this.labels.set(pc, this.labels.size);
    return this.labels.get(pc) as number;
  }

  private jump(pc: number): string {
    const { code } = this.program;
    // These are as short as a jump to them.
    if (code[pc] === Op.Match || code[pc] === Op.Jump) return `{ ${this.instruction(pc)} }`;
    this.targets.set(pc, this.isNextRead && this.targets.get(pc) !== false);
    return `break to${pc};`;
  }

  /** A table's entry for what comes at `index`. */
  private entry(table: number, index: string): string {
    const { tables } = this.program;
    const base = table * Table.Size;
    const inside = `(unit = charCodeAt.call(input, ${index})) < 128 ? tables[${base} + unit] : ${tables[base + Table.BeyondAscii]}`;
    return `(${index} < length ? ${inside} : ${tables[base + Table.EndOfInput]})`;
  }

  /** The length of the character next to the position if there is one and the set has it, else 0. */
  private lengthIn(set: number, mode: number): string {
    return `(${mode & Mode.Backward ? "position > 0" : "position < length"} ? ${this.lengthOfExisting(set, mode)} : 0)`;
  }

  /** As `lengthIn`, through `next`. Both of these must stand where they always run. */
  private lengthOfNext(set: number, mode: number): string {
    if (mode & Mode.Backward) return this.lengthIn(set, mode);
    const beyond = this.lengthBeyondAscii(set, mode);
    if (typeof beyond === "number") return this.entryOfNext(set);
    return `(${this.readNext()} === ${Table.BeyondAscii} ? ${beyond} : ${this.entryOfNext(set)})`;
  }

  private entryOfNext(table: number): string {
    return `tables[${table * Table.Size} + ${this.readNext()}]`;
  }

  private readNext(): string {
    if (this.isNextRead) return "next";
    this.isNextRead = true;
    return `(${READ_NEXT})`;
  }

  private lengthBeyondAscii(index: number, mode: number): string | number {
    const { beyondAscii } = this.program.sets[index] as CharSet;
    return beyondAscii === Coverage.Some || mode & Mode.Wide
      ? `memberLength(meter, sets[${index}], input, position, ${mode}) | 0`
      : beyondAscii;
  }

  private lengthOfExisting(index: number, mode: number): string {
    const backward = (mode & Mode.Backward) !== 0;
    const beyond = this.lengthBeyondAscii(index, mode);
    const read = `(unit = charCodeAt.call(input, ${backward ? "position - 1 | 0" : "position"}))`;
    return `${read} < 128 ? tables[${index * Table.Size} + unit] : ${beyond}`;
  }

  /** Consumes up to `count` characters of a set. `left` is 0 afterwards only if it got them all. */
  private run(set: number, mode: number, count: number): string {
    const isWide = (mode & Mode.Wide) !== 0;
    const member = `(width = ${this.lengthIn(set, mode & Mode.Wide)}) !== 0`;
    const body = `{ position = position + ${isWide ? "width" : 1} | 0; ${pay(1)} }`;
    if (count < UNBOUNDED || isWide) return `for (left = ${count}; left > 0 && ${member}; left = left - 1 | 0) ${body}`;
    // Stopping where the fuel would keeps every call out of the inner loop.
    return `for (left = 1; ; ) {
      floor = position; stop = position + fuel + 1 | 0;
      if (stop > length) stop = length;
      while (position < stop && (${this.lengthOfExisting(set, Mode.Plain)}) !== 0) position = position + 1 | 0;
      fuel = settle(meter, stop = fuel - position + floor | 0) | 0;
      if (stop >= 0) break;
    }`;
  }

  private fork(table: number, target: number): string {
    const entries = this.program.tables.subarray(table * Table.Size, (table + 1) * Table.Size);
    const choice = `{ ${push("position", entries.includes(Branch.Both) ? this.label(target) : 0)} }`;
    if (entries.every((entry) => entry === Branch.Both)) return choice;
    return [
      `width = ${this.entryOfNext(table)};`,
      entries.includes(Branch.Far) ? `if (width === ${Branch.Far}) ${this.jump(target)}` : "",
      entries.includes(0) ? "if (width === 0) break step;" : "",
      entries.includes(Branch.Both) ? `if (width === ${Branch.Both}) ${choice}` : "",
    ].join(" ");
  }

  private instruction(pc: number): string {
    const { code, stackWords } = this.program;
    const [a, b, c] = code.subarray(pc + 1, pc + 4);
    switch (code[pc] as Op) {
      case Op.Text: {
        const units = [...code.subarray(pc + 2, pc + 2 + a)];
        const mismatches = units.map((unit, i) =>
          i === 0 && unit < 128 && this.isNextRead
            ? `next !== ${unit}`
            : `charCodeAt.call(input, position + ${i} | 0) !== ${unit}`,
        );
        return `if ((position + ${a} | 0) > length || ${mismatches.join(" || ")}) break step; position = position + ${a} | 0;`;
      }
      case Op.Unit:
        return `if (${this.lengthOfNext(a, Mode.Plain)} === 0) break step; position = position + 1 | 0;`;
      case Op.Step: {
        const test = `if ((width = ${this.lengthOfNext(a, b)}) ${b & Mode.Negated ? "!==" : "==="} 0) break step;`;
        return b & Mode.Peek ? test : `${test} position = position ${b & Mode.Backward ? "-" : "+"} width | 0;`;
      }
      case Op.Exactly:
        return `${this.run(a, b, c)} if (left > 0) break step;`;
      case Op.Span:
      case Op.SpanUntil:
      case Op.SpanWide: {
        const call = `${code[pc] === Op.SpanWide ? "spanWide" : "spanUntil"}(meter, program, ${a}, input, position)`;
        const consume = code[pc] === Op.Span ? this.run(a, b, c) : metered(`position = ${call} | 0;`);
        const run = `${consume} ${b & Mode.Leading ? "start = position;" : ""}`;
        if ((b & Mode.Retreats) === 0) return run;
        return `stack[height] = position; height = height + 1 | 0; ${run} position = position + 1 | 0;`;
      }
      case Op.Retreat: {
        const canStop = `${this.entry(a, "position")} !== 0 ${b === Mode.Wide ? "&& !splitsPair(input, position)" : ""}`;
        return `floor = stack[height = height - 1 | 0];
          for (;;) {
            if ((position = position - 1 | 0) < floor) break step;
            if (${canStop}) break;
            ${pay(1)}
          }
          if (position > floor) { height = height + 1 | 0; ${push("position", this.label(pc))} }`;
      }
      case Op.Fork:
        return this.fork(a, b);
      case Op.Jump:
        return this.jump(a);
      case Op.Loop:
        return `${pay(Cost.Loop)}
          if (height + ${stackWords} > stack.length) stack = matcher.growStack(stack, height + ${stackWords});
          label = ${this.label(a)}; continue attempt;`;
      case Op.JumpIfBelow:
        return `if (registers[${a}] < ${b}) ${this.jump(c)}`;
      case Op.JumpUnlessBelow:
        return `if (registers[${a}] >= ${b}) ${this.jump(c)}`;
      case Op.Mark:
        return `registers[${a}] = position;`;
      case Op.Save:
        return `${push(`registers[${a}]`, ~a)} registers[${a}] = position;`;
      case Op.Reset:
        return `${push(`registers[${a}]`, ~a)} registers[${a}] = 0;`;
      case Op.Increment:
        return `${push(`registers[${a}]`, ~a)} registers[${a}]++;`;
      case Op.Clear:
        return `for (left = ${2 * a}; left < ${2 * b}; left++) { ${push("registers[left]", "~left")} registers[left] = -1; }`;
      case Op.Progress:
        return `if (registers[${a}] === position) break step;`;
      case Op.EnterLook:
        return `registers[${a}] = position; registers[${a + 1}] = height;`;
      case Op.LeaveLook:
        return `position = registers[${a}]; height = registers[${a + 1}];`;
      case Op.AtStart:
        return "if (position !== 0) break step;";
      case Op.AtEnd:
        return "if (position !== length) break step;";
      case Op.Boundary: {
        const fails = b === Mode.Negated ? "!==" : "===";
        return `if (${this.lengthIn(a, Mode.Backward)} ${fails} ${this.lengthOfNext(a, Mode.Plain)}) break step;`;
      }
      case Op.Backreference: {
        const call = `matchAgain(meter, input, position, registers[${2 * a}], registers[${2 * a + 1}], ${b})`;
        return `${metered(`position = ${call} | 0;`)} if (position < 0) break step;`;
      }
      case Op.TestedString: {
        const call = `matchTested(meter, stringTests[${a}], input, position, ${b}, ${c})`;
        return `${metered(`position = ${call} | 0;`)} if (position < 0) break step;`;
      }
      case Op.Charge:
        return pay(a);
      case Op.Fail:
        return "break step;";
      case Op.Match:
        return "registers[1] = position; meter.fuel = fuel; return true;";
    }
  }
}

/** The body of a function of `program` and `helpers` that returns the search. */
export function translatedSource(program: Program): string {
  return new Translator(program).source();
}

export function translate(program: Program): Search {
  // The host shares type feedback between functions of equal source, and then specializes neither.
  const unique = `// ${Math.floor(Math.random() * 2 ** 52)}\n`;
  return new Function("program", "helpers", unique + translatedSource(program))(program, HELPERS);
}
