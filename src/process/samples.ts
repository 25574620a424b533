// Once no object of a class is alive, the host may forget its layout, and discards all the machine code that knew it. An
// idle process has no sandbox and no compilation, so it would start cold again. A sample of each class prevents that.

const samples: unknown[] = [];
let isSampling = false;
let hasAnyRunLong = false;

/** A guest has run for long enough that the host starts to optimize the engine. */
export function noteLongRun(): void {
  hasAnyRunLong = true;
}

export function needsSamples(): boolean {
  return hasAnyRunLong && samples.length === 0;
}

/** Marks where a short-lived object is made. Only `takeSamples` keeps it. */
export function sampled<Made>(made: Made): Made {
  if (isSampling) samples.push(made);
  return made;
}

/** `run` must handle nothing of any guest or user, since what it makes is kept for good. */
export function takeSamples(run: () => void): readonly unknown[] {
  isSampling = true;
  try {
    run();
  } finally {
    isSampling = false;
  }
  return samples;
}
