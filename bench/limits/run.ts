// Checks that the limits hold, by measuring the host. With no subcommand it runs them all.
import { program } from "commander";
import { measureGrowth } from "./growth.ts";
import { measureLeaks } from "./leaks.ts";
import { fillMemory, measureMemory } from "./memory.ts";
import { measureSteps } from "./steps.ts";
import { measureTime, type TimeOptions } from "./time.ts";
import { measureWasm } from "./wasm.ts";

const EVERYTHING = /(?:)/;
const TIME_DEFAULTS: TimeOptions = { limit: 100, inputs: EVERYTHING, builtins: EVERYTHING };

function pattern(text: string): RegExp {
  return new RegExp(text);
}

function conclude(...results: boolean[]): void {
  process.exitCode = results.every(Boolean) ? 0 : 1;
}

program.name("bench:limits").action(async () => {
  conclude(
    await measureGrowth(),
    await measureLeaks(EVERYTHING),
    measureMemory(EVERYTHING),
    measureSteps(),
    await measureWasm(),
    measureTime(TIME_DEFAULTS),
  );
});
program
  .command("time")
  .description("call every built-in on its worst inputs")
  .option("--limit <ms>", "the time limit", Number, TIME_DEFAULTS.limit)
  .option("--inputs <pattern>", "only these inputs", pattern, EVERYTHING)
  .option("--builtins <pattern>", "only these built-ins", pattern, EVERYTHING)
  .action((options: TimeOptions) => conclude(measureTime(options)));
program
  .command("steps")
  .description("take single steps on the largest values")
  .action(() => conclude(measureSteps()));
program
  .command("memory")
  .description("fill memory in every way")
  .argument("[pattern]", "only these ways", pattern, EVERYTHING)
  .action((wanted: RegExp) => conclude(measureMemory(wanted)));
program
  .command("leaks")
  .description("repeat everyday work")
  .argument("[pattern]", "only this work", pattern, EVERYTHING)
  .action(async (wanted: RegExp) => conclude(await measureLeaks(wanted)));
program
  .command("growth")
  .description("run jobs at ten times their size")
  .action(async () => conclude(await measureGrowth()));
program
  .command("wasm")
  .description("run WebAssembly that makes the most of each instruction")
  .action(async () => conclude(await measureWasm()));
program.command("fill <name>", { hidden: true }).action(fillMemory);
await program.parseAsync();
