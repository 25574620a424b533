// Counts outcomes, holds them against the expected failures, and prints the result.
import { EXPECTED_FAILURES } from "./expected-failures.ts";
import type { Outcome } from "./run-test.ts";

function count(counts: Map<string, number>, key: string): void {
  counts.set(key, (counts.get(key) ?? 0) + 1);
}

function printCounts(title: string, counts: Map<string, number>): void {
  if (counts.size > 0) console.log(title);
  for (const [reason, tests] of [...counts].sort((first, second) => second[1] - first[1])) {
    console.log(`${String(tests).padStart(7)}  ${reason}`);
  }
}

export class Tally {
  /** New failures, and listed ones that pass. */
  surprises = 0;
  private passed = 0;
  private failed = 0;
  private calledFunctions = 0;
  private completedFunctions = 0;
  private readonly leftOut = new Map<string, number>();
  private readonly expected = new Map<string, number>();
  private readonly reasons = new Map(
    EXPECTED_FAILURES.flatMap(({ reason, tests }) => tests.map((test) => [test, reason] as const)),
  );

  add(test: string, { status, detail, calledFunctions = 0, completedFunctions = 0 }: Outcome): void {
    const reason = this.reasons.get(test.replace(/^test\//, ""));
    this.calledFunctions += calledFunctions;
    this.completedFunctions += completedFunctions;
    if (status === "left out") {
      count(this.leftOut, detail);
    } else if (status === "passed") {
      this.passed++;
      if (reason !== undefined) this.surprise(test, "listed as an expected failure, but it passes");
    } else {
      this.failed++;
      if (reason === undefined) this.surprise(test, detail);
      else count(this.expected, reason);
    }
  }

  print(showsCompiledShare: boolean): void {
    printCounts("Left out:", this.leftOut);
    printCounts("Expected failures:", this.expected);
    if (showsCompiledShare && this.calledFunctions > 0) {
      const share = ((100 * this.completedFunctions) / this.calledFunctions).toFixed(1);
      console.log(`${share}% of ${this.calledFunctions} called functions ran to their end in compiled code`);
    }
    console.log(`passed ${this.passed} of ${this.passed + this.failed}`);
  }

  private surprise(test: string, detail: string): void {
    this.surprises++;
    console.log(`FAIL ${test}: ${detail}`);
  }
}
