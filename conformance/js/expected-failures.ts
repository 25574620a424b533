interface ExpectedFailures {
  readonly reason: string;
  /** From the suite's `test` folder. */
  readonly tests: readonly string[];
}

/** The tests in scope that fail, in every tier. A listed test that passes fails the run too. */
export const EXPECTED_FAILURES: readonly ExpectedFailures[] = [];
