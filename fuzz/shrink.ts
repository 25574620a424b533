// Makes a batch as small as it can be while it still shows the same kind of difference.
import type { EventListener } from "../src/jit/events.ts";
import { type Batch, compareBatch, type Difference } from "./compare.ts";
import { type Program, RULES, sourceOf } from "./generate.ts";
import type { Phrase } from "./writer.ts";

export interface Finding {
  readonly batch: Batch;
  readonly difference: Difference;
}

function children({ parts }: Phrase): Phrase[] {
  return parts.filter((part) => typeof part !== "string");
}

/** The nearest phrases within it that could stand in its place. */
function standIns(phrase: Phrase, rule: string): Phrase[] {
  return children(phrase).flatMap((child) => (child.rule === rule ? child : standIns(child, rule)));
}

class Shrinker {
  finding: Finding;
  private readonly onEvent: EventListener | undefined;

  constructor(finding: Finding, onEvent: EventListener | undefined) {
    this.onEvent = onEvent;
    this.finding = finding;
  }

  /** Keeps `programs` if they still differ. */
  attempt(programs: readonly Program[] = this.finding.batch.programs): boolean {
    const batch = { ...this.finding.batch, programs };
    let difference: Difference | null;
    try {
      ({ difference } = compareBatch(batch, this.onEvent));
    } catch {
      // A phrase has been moved to where it is a syntax error.
      return false;
    }
    if (difference?.kind !== this.finding.difference.kind) return false;
    this.finding = { batch, difference };
    return true;
  }

  dropPrograms(): void {
    const { batch, difference } = this.finding;
    if (this.attempt([batch.programs[difference.at]])) return;
    for (let size = 32; size >= 1; size >>= 1) {
      for (let at = 0; at < this.finding.batch.programs.length; ) {
        if (!this.attempt(this.finding.batch.programs.toSpliced(at, size))) at += size;
      }
    }
  }

  simplify(program: Program, phrase: Phrase): void {
    const { rule, parts } = phrase;
    const simplest = rule === "program" || rule === "declaration" ? [] : [[RULES[rule].simple[0]]];
    const before = sourceOf(program);
    for (const candidate of [...simplest, ...standIns(phrase, rule).map((inner) => inner.parts)]) {
      phrase.parts = candidate;
      if (isShorter(program, before) && this.attempt()) {
        this.simplify(program, phrase);
        return;
      }
      phrase.parts = parts;
    }
    for (const child of children(phrase)) this.simplify(program, child);
  }
}

function isShorter(program: Program, source: string): boolean {
  return sourceOf(program).length < source.length;
}

/** It changes the programs in place. */
export function shrink(finding: Finding, onEvent?: EventListener): Finding {
  const shrinker = new Shrinker(finding, onEvent);
  shrinker.dropPrograms();
  for (const program of shrinker.finding.batch.programs.slice(-3)) {
    for (let round = 0; round < 2; round++) {
      for (const phrase of [program.main, ...program.declarations.values()]) shrinker.simplify(program, phrase);
    }
  }
  return shrinker.finding;
}

export function describeFinding({ batch, difference }: Finding): string {
  const { seed, mode, patience, disabledPasses, programs } = batch;
  const settings = `batch ${seed}, mode ${mode}, patience ${patience}, without [${disabledPasses}]`;
  return [`${difference.kind} (${settings})`, difference.detail, ...programs.map(sourceOf)].join("\n");
}
