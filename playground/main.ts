// The page: its controls, its console, and the worker that it starts and stops.
import type { Tier, Usage } from "../src/index.ts";
import type { Report } from "../src/inspector/report.ts";
import { element } from "../src/inspector/viewer/dom.ts";
import { mountInspector, summarize } from "../src/inspector/viewer/inspector.ts";
import { createEditor } from "./editor.ts";
import { EXAMPLES } from "./examples.ts";
import type { RunRequest, WorkerMessage } from "./messages.ts";

const MEBIBYTE = 2 ** 20;

function byId<Found extends HTMLElement>(id: string): Found {
  return document.getElementById(id) as Found;
}

/** An empty field lifts its limit. */
function limitIn(id: string): number {
  return byId<HTMLInputElement>(id).valueAsNumber || Infinity;
}

function usageFigures({ cpuMs, wallMs, peakMemoryBytes, fuel, optimized, deopts }: Usage): HTMLElement[] {
  const figures = {
    "CPU time": `${cpuMs.toFixed(1)} ms`,
    "Wall time": `${wallMs.toFixed(1)} ms`,
    "Peak memory": `${(peakMemoryBytes / MEBIBYTE).toFixed(2)} MiB`,
    Fuel: fuel.toLocaleString("en"),
    Compilations: String(optimized),
    Deoptimizations: String(deopts),
  };
  return Object.entries(figures).map(([name, value]) =>
    element("div", "", element("dt", "", name), element("dd", "", value)),
  );
}

class Playground {
  private readonly form = byId<HTMLFormElement>("controls");
  private readonly editor = createEditor(byId("editor"), () => this.form.requestSubmit());
  private worker: Worker | null = null;
  private isRunning = false;
  private report: Report | null = null;

  start(): void {
    const example = byId<HTMLSelectElement>("example");
    const loadExample = (): void => {
      this.editor.text = EXAMPLES[example.value];
    };
    for (const title of Object.keys(EXAMPLES)) example.add(new Option(title));
    loadExample();
    example.addEventListener("change", () => {
      loadExample();
      this.showView("code");
    });
    this.form.addEventListener("submit", (event) => {
      event.preventDefault();
      this.run();
    });
    byId("stop").addEventListener("click", () => this.stop("Stopped"));
    for (const view of ["code", "compiler"] as const)
      byId(`show-${view}`).addEventListener("click", () => this.showView(view));
  }

  private run(): void {
    if (this.isRunning) return;
    for (const id of ["console", "usage", "summary"]) byId(id).replaceChildren();
    this.setReport(null);
    this.setStatus("Running", true);
    const limits = { timeoutMs: limitIn("time"), memoryBytes: limitIn("memory") * MEBIBYTE, fuel: limitIn("fuel") };
    const request: RunRequest = {
      source: this.editor.text,
      limits,
      tier: byId<HTMLSelectElement>("tier").value as Tier,
    };
    this.worker ??= this.createWorker();
    this.worker.postMessage(request);
  }

  private stop(status: string): void {
    this.worker?.terminate();
    this.worker = null;
    this.setStatus(status, false);
  }

  private createWorker(): Worker {
    const worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
    worker.addEventListener("message", (event: MessageEvent<WorkerMessage>) => {
      if (worker === this.worker) this.receive(event.data);
    });
    worker.addEventListener("error", (event) => {
      this.print("error", event.message || "The engine's worker could not be loaded.");
      this.stop("Failed");
    });
    return worker;
  }

  private receive(message: WorkerMessage): void {
    if (message.kind === "log") {
      this.print(message.level, message.text);
      return;
    }
    this.print(message.ok ? "result" : "error", message.text);
    byId("usage").replaceChildren(...usageFigures(message.usage));
    byId("summary").textContent = summarize(message.report);
    this.setStatus(message.ok ? "Done" : "Failed", false);
    this.setReport(message.report);
    if (!message.ok) this.showView("code");
  }

  private print(kind: string, text: string): void {
    byId("console").append(element("div", kind, text));
  }

  private setStatus(status: string, isRunning: boolean): void {
    this.isRunning = isRunning;
    byId("status").textContent = status;
    byId<HTMLButtonElement>("run").disabled = isRunning;
    byId<HTMLButtonElement>("stop").disabled = !isRunning;
  }

  private setReport(report: Report | null): void {
    this.report = report;
    if (!byId("compiler").hidden) this.showView("compiler");
  }

  private showView(shown: "code" | "compiler"): void {
    for (const view of ["code", "compiler"]) {
      byId(view).hidden = view !== shown;
      byId(`show-${view}`).ariaPressed = String(view === shown);
    }
    if (shown === "code") return;
    if (this.report !== null) mountInspector(byId("compiler"), this.report);
    else byId("compiler").replaceChildren(element("p", "empty", "When a run ends, this shows what the compiler did."));
  }
}

new Playground().start();
