// The first tier. translator.ts mirrors it instruction by instruction, and must pay fuel at the same points.
import type { Meter } from "../limits/meter.ts";
import { type CharSet, Coverage } from "./char-set.ts";
import { lengthOf, unitAt } from "./host-text.ts";
import type { Matcher } from "./matcher.ts";
import { Branch, Cost, Mode, Op, type Program, Table } from "./program.ts";
import { matchAgain, matchTested, memberLength, settle, spanUntil, spanWide } from "./slow-paths.ts";
import { findText } from "./text-search.ts";
import { splitsPair } from "./utf16.ts";

/** The index, in any table, of what comes at `position`. */
function nextAt(input: string, position: number): number {
  if (position >= lengthOf(input)) return Table.EndOfInput;
  const unit = unitAt(input, position);
  return unit < 128 ? unit : Table.BeyondAscii;
}

/** The length of the character next to `position` if there is one and the set has it, else 0. */
function lengthIn(program: Program, meter: Meter, set: number, input: string, position: number, mode: number): number {
  const index = mode & Mode.Backward ? position - 1 : position;
  if (index < 0 || index >= lengthOf(input)) return 0;
  const unit = unitAt(input, index);
  if (unit < 128) return program.tables[set * Table.Size + unit];
  const coverage = program.tables[set * Table.Size + Table.BeyondAscii];
  if (coverage !== Coverage.Some && (mode & Mode.Wide) === 0) return coverage;
  return memberLength(meter, program.sets[set] as CharSet, input, position, mode);
}

export function interpret(matcher: Matcher, program: Program, input: string, from: number, last: number): boolean {
  const { meter, registers } = matcher;
  const { code, tables, landmark, startTable, lastOffset } = program;
  const length = lengthOf(input);
  let { stack } = matcher;
  if (program.stackWords > stack.length) stack = matcher.growStack(stack, program.stackWords);
  let fuel = meter.fuel | 0;
  for (let group = program.groupCount - 1; group > 0; group--) {
    registers[2 * group] = -1;
    registers[2 * group + 1] = -1;
  }

  let landmarkAt = -1;
  for (let start = from; start <= last; start++) {
    if (lengthOf(landmark.text) > 0 && start < last && start + landmark.minOffset > landmarkAt) {
      meter.fuel = fuel;
      landmarkAt = findText(meter, input, landmark.text, start + landmark.minOffset);
      fuel = meter.fuel | 0;
      if (landmarkAt < 0) break;
      start = Math.max(start, landmarkAt - landmark.maxOffset);
    }
    while (startTable >= 0 && start <= last) {
      const stop = Math.min(last + 1, start + fuel + 1) + lastOffset;
      const before = start;
      // Bit n says that a match could have started n characters ago.
      for (let open = 0; start < stop; start++) {
        open = ((open << 1) | 1) & tables[startTable * Table.Size + nextAt(input, start)];
        if (open >> lastOffset !== 0) break;
      }
      start -= lastOffset;
      const left = fuel - (start - before);
      fuel = settle(meter, left) | 0;
      if (left >= 0) break;
    }
    if (start > last) break;
    fuel = settle(meter, fuel - Cost.Attempt) | 0;
    if (program.unicode && splitsPair(input, start)) continue;

    registers[0] = start;
    let position = start;
    let height = 0;
    let pc = 0;
    attempt: for (;;) {
      // Within this switch, `continue` goes on to the instruction at `pc`, and `break` backtracks.
      switch (code[pc] as Op) {
        case Op.Text: {
          const count = code[pc + 1];
          if (position + count > length) break;
          let i = 0;
          while (i < count && unitAt(input, position + i) === code[pc + 2 + i]) i++;
          if (i < count) break;
          position += count;
          pc += 2 + count;
          continue;
        }
        case Op.Unit:
          if (lengthIn(program, meter, code[pc + 1], input, position, Mode.Plain) === 0) break;
          position++;
          pc += 2;
          continue;
        case Op.Step: {
          const mode = code[pc + 2];
          const width = lengthIn(program, meter, code[pc + 1], input, position, mode);
          if ((width === 0) !== ((mode & Mode.Negated) !== 0)) break;
          if ((mode & Mode.Peek) === 0) position += mode & Mode.Backward ? -width : width;
          pc += 3;
          continue;
        }
        case Op.Exactly:
        case Op.Span: {
          const set = code[pc + 1];
          const mode = code[pc + 2];
          const floor = position;
          let left = code[pc + 3];
          while (left > 0) {
            // Most characters take the inner loop, which calls nothing and stops before the fuel does.
            const stop = Math.min(length, position + Math.min(left, fuel));
            const before = position;
            for (const base = set * Table.Size; position < stop; position++) {
              const unit = unitAt(input, position);
              if (unit >= 128 || tables[base + unit] === 0) break;
            }
            fuel -= position - before;
            left -= position - before;
            const width = left === 0 ? 0 : lengthIn(program, meter, set, input, position, mode & Mode.Wide);
            if (width === 0) break;
            position += width;
            left--;
            fuel = settle(meter, fuel - 1) | 0;
          }
          if (left > 0 && code[pc] === Op.Exactly) break;
          if (mode & Mode.Leading) start = position;
          if (mode & Mode.Retreats) {
            stack[height++] = floor;
            position++;
          }
          pc += 4;
          continue;
        }
        case Op.SpanUntil:
        case Op.SpanWide: {
          const mode = code[pc + 2];
          if (mode & Mode.Retreats) stack[height++] = position;
          meter.fuel = fuel;
          if (code[pc] === Op.SpanWide) position = spanWide(meter, program, code[pc + 1], input, position) | 0;
          else position = spanUntil(meter, program, code[pc + 1], input, position) | 0;
          fuel = meter.fuel | 0;
          if (mode & Mode.Leading) start = position;
          if (mode & Mode.Retreats) position++;
          pc += 3;
          continue;
        }
        case Op.Retreat: {
          const floor = stack[--height];
          const table = code[pc + 1];
          const wide = code[pc + 2] === Mode.Wide;
          while (--position >= floor) {
            const mayFollow = tables[table * Table.Size + nextAt(input, position)] !== 0;
            if (mayFollow && !(wide && splitsPair(input, position))) break;
            fuel = settle(meter, fuel - 1) | 0;
          }
          if (position < floor) break;
          if (position > floor) {
            stack[height + 1] = position;
            stack[height + 2] = pc;
            height += 3;
          }
          pc += 3;
          continue;
        }
        case Op.Fork: {
          const next = nextAt(input, position);
          let branches = tables[code[pc + 1] * Table.Size + next];
          // A lexer's pattern is a long row of alternatives, and most cannot start here.
          while (branches === Branch.Far && code[code[pc + 2]] === Op.Fork) {
            pc = code[pc + 2];
            branches = tables[code[pc + 1] * Table.Size + next];
          }
          if (branches === 0) break;
          if (branches === Branch.Both) {
            stack[height++] = position;
            stack[height++] = code[pc + 2];
          }
          pc = branches === Branch.Far ? code[pc + 2] : pc + 3;
          continue;
        }
        case Op.Jump:
          pc = code[pc + 1];
          continue;
        case Op.Loop:
          fuel = settle(meter, fuel - Cost.Loop) | 0;
          if (height + program.stackWords > stack.length) stack = matcher.growStack(stack, height + program.stackWords);
          pc = code[pc + 1];
          continue;
        case Op.JumpIfBelow:
          pc = registers[code[pc + 1]] < code[pc + 2] ? code[pc + 3] : pc + 4;
          continue;
        case Op.JumpUnlessBelow:
          pc = registers[code[pc + 1]] < code[pc + 2] ? pc + 4 : code[pc + 3];
          continue;
        case Op.Mark:
          registers[code[pc + 1]] = position;
          pc += 2;
          continue;
        case Op.Save:
        case Op.Reset:
        case Op.Increment: {
          const register = code[pc + 1];
          const old = registers[register];
          stack[height++] = old;
          stack[height++] = ~register;
          if (code[pc] === Op.Save) registers[register] = position;
          else registers[register] = code[pc] === Op.Reset ? 0 : old + 1;
          pc += 2;
          continue;
        }
        case Op.Clear:
          for (let register = 2 * code[pc + 1]; register < 2 * code[pc + 2]; register++) {
            stack[height++] = registers[register];
            stack[height++] = ~register;
            registers[register] = -1;
          }
          pc += 3;
          continue;
        case Op.Progress:
          if (registers[code[pc + 1]] === position) break;
          pc += 2;
          continue;
        case Op.EnterLook:
          registers[code[pc + 1]] = position;
          registers[code[pc + 1] + 1] = height;
          pc += 2;
          continue;
        case Op.LeaveLook:
          position = registers[code[pc + 1]];
          height = registers[code[pc + 1] + 1];
          pc += 2;
          continue;
        case Op.AtStart:
          if (position !== 0) break;
          pc++;
          continue;
        case Op.AtEnd:
          if (position !== length) break;
          pc++;
          continue;
        case Op.Boundary: {
          const before = lengthIn(program, meter, code[pc + 1], input, position, Mode.Backward);
          const after = lengthIn(program, meter, code[pc + 1], input, position, Mode.Plain);
          if ((before === after) !== (code[pc + 2] === Mode.Negated)) break;
          pc += 3;
          continue;
        }
        case Op.Backreference: {
          const register = 2 * code[pc + 1];
          meter.fuel = fuel;
          position = matchAgain(meter, input, position, registers[register], registers[register + 1], code[pc + 2]) | 0;
          fuel = meter.fuel | 0;
          if (position < 0) break;
          pc += 3;
          continue;
        }
        case Op.TestedString:
          meter.fuel = fuel;
          position =
            matchTested(meter, program.stringTests[code[pc + 1]], input, position, code[pc + 2], code[pc + 3]) | 0;
          fuel = meter.fuel | 0;
          if (position < 0) break;
          pc += 4;
          continue;
        case Op.Charge:
          fuel = settle(meter, fuel - code[pc + 1]) | 0;
          pc += 2;
          continue;
        case Op.Fail:
          break;
        case Op.Match:
          registers[1] = position;
          meter.fuel = fuel;
          return true;
      }

      for (;;) {
        if (height === 0) break attempt;
        pc = stack[--height];
        position = stack[--height];
        if (pc >= 0) break;
        registers[~pc] = position;
      }
      fuel = settle(meter, fuel - Cost.Backtrack) | 0;
    }
  }
  meter.fuel = fuel;
  return false;
}
