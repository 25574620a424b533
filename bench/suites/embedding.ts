// What it costs to start an engine, and to cross its boundary. A name ends with how many times the step is done.
import { type Program, type Suite, scaled } from "../task.ts";

function repeated(name: string, kind: "fresh-sandbox" | "guest-rule" | "host-function", count: number): Program {
  return { name, prepare: async (scale) => ({ kind, count: scaled(count, scale) }) };
}

export const START_UP: Suite = {
  name: "start-up",
  repeats: 7,
  comparesInterpreter: false,
  hasMean: false,
  programs: [
    { name: "first-result", prepare: async () => ({ kind: "first-result" }) },
    repeated("sandbox-1k", "fresh-sandbox", 1_000),
  ],
};

export const BOUNDARY: Suite = {
  name: "boundary",
  repeats: 3,
  comparesInterpreter: false,
  hasMean: false,
  programs: [repeated("guest-rule-200k", "guest-rule", 200_000), repeated("host-call-1m", "host-function", 1_000_000)],
};
