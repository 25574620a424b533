#!/usr/bin/env node
import { parentPort, workerData } from "node:worker_threads";
import { Command, CommanderError } from "commander";
import manifest from "../../package.json" with { type: "json" };
import { LimitError } from "../limits/limit-error.ts";
import { addJsonFlag, addSandboxFlags, type Flags } from "./flags.ts";
import { inspect } from "./observers.ts";
import { evaluateCode, runFile } from "./programs.ts";
import { startRepl } from "./repl.ts";
import { serveRepl } from "./repl-worker.ts";
import { describeError, printFault, statusOf } from "./report.ts";
import { Status, UsageError } from "./status.ts";

const EXAMPLES = `
Examples:
  tappet run report.ts -- north 2024
  tappet run untrusted.js --timeout 2s --memory 64MB
  echo "console.log(6 * 7)" | tappet run -
  tappet eval "[3, 1, 2].toSorted()"
  tappet run program.wasm --fuel 1e9 --stats
  tappet inspect slow.ts --output report.html

Exit status: 0 done, 1 guest error, 2 wrong call or unreadable file, 3 limit reached.`;

function createProgram(): Command {
  const program = new Command("tappet")
    .description("Runs untrusted JavaScript, TypeScript and WebAssembly under limits.")
    .version(manifest.version)
    .addHelpText("afterAll", EXAMPLES)
    .exitOverride();
  addJsonFlag(addSandboxFlags(program.command("run")))
    .description("run a program")
    .argument("<file>", "a .js, .mjs, .cjs, .ts or .wasm file, or - for standard input")
    .argument("[args...]", "the program's own arguments, after --")
    .action(async (file: string, args: string[], flags: Flags) => {
      process.exitCode = await runFile(file, args, flags);
    });
  addJsonFlag(addSandboxFlags(program.command("eval")))
    .description("run code, and print its value")
    .argument("<code>", "JavaScript or TypeScript")
    .action(async (code: string, flags: Flags) => {
      process.exitCode = await evaluateCode(code, flags);
    });
  addSandboxFlags(program.command("repl"))
    .description("run code line by line")
    .action(async (flags: Flags) => {
      process.exitCode = await startRepl(new URL(import.meta.url), flags);
    });
  addJsonFlag(addSandboxFlags(program.command("inspect")))
    .description("run a program, and write an HTML report of what the compiler did")
    .argument("<file>", "as for run")
    .argument("[args...]", "the program's own arguments, after --")
    .option("-o, --output <file>", "where to write the report (default: NAME.tappet.html)")
    .action(async (file: string, args: string[], flags: Flags) => {
      process.exitCode = await inspect(file, flags, (observed) => runFile(file, args, observed));
    });
  return program;
}

async function main(): Promise<void> {
  process.stdout.on("error", () => process.exit(Status.Done));
  try {
    await createProgram().parseAsync();
  } catch (error) {
    if (error instanceof CommanderError) {
      process.exitCode = error.exitCode === 0 ? Status.Done : Status.WrongCall;
    } else {
      const isOurFault = !(error instanceof UsageError) && !(error instanceof LimitError);
      printFault(isOurFault && error instanceof Error ? String(error.stack) : describeError(error));
      process.exitCode = isOurFault ? Status.InternalError : statusOf(error);
    }
  }
}

if (parentPort === null) await main();
else serveRepl(parentPort, workerData);
