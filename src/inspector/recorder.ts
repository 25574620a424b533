// Turns the compiler's events into a report.
import type { CompilerEvent, Origin } from "../jit/events.ts";
import type { Executable } from "../runtime/executable.ts";
import type { WasmEvent } from "../wasm/js/events.ts";
import { CompilationRecord } from "./compilation-record.ts";
import { describeEvent, describeWasmEvent } from "./happenings.ts";
import { placeOfInstruction, viewFunction } from "./javascript-views.ts";
import { PlaceTable } from "./places.ts";
import type { CompilationView, FunctionView, Happening, Report, TimelineEntry } from "./report.ts";
import { listInstructions } from "./wasm-listing.ts";

/** No limit of the guest's counts the report, so it has its own. */
const MAX_ROWS = 400_000;
const MAX_TIMELINE_ENTRIES = 5_000;

/** Records one sandbox, or one WebAssembly module. */
export class Recorder {
  private readonly startTime = performance.now();
  private readonly places = new PlaceTable();
  private readonly records = new Map<number, CompilationRecord>();
  private readonly inlined = new Map<number, Set<Executable>>();
  private readonly compilations: CompilationView[] = [];
  /** By what happened and where, so that repeats are counted and not listed. */
  private readonly timeline = new Map<string, TimelineEntry>();
  private rowCount = 0;
  private isCut = false;

  onEvent(event: CompilerEvent): void {
    const happening = describeEvent(event);
    if (happening !== null) this.note(happening, "origin" in event ? this.placeOf(event.origin) : null);
    if (event.kind === "pass") {
      this.recordFor(event.id, (origin) => this.placeOf(origin as Origin))?.addPass(event.pass, event.graph);
    } else if (event.kind === "inlined") {
      this.inlined.set(event.id, (this.inlined.get(event.id) ?? new Set<Executable>()).add(event.callee));
    } else if (event.kind === "compiled") {
      const executables = new Set([event.executable, ...(this.inlined.get(event.id) ?? [])]);
      this.inlined.delete(event.id);
      this.records.get(event.id)?.addCode(event.text, event.origins);
      this.complete(happening as Happening, () => [...executables].map((one) => viewFunction(this.places, one)));
    }
  }

  onWasmEvent(event: WasmEvent): void {
    const { module, index } = event;
    const placeAt = (offset: unknown): number => this.places.indexOf(module, offset as number, 0);
    if (event.kind === "pass") {
      this.recordFor(index, placeAt)?.addPass(event.pass, event.graph);
      return;
    }
    const happening = describeWasmEvent(event) as Happening;
    this.note(happening, null);
    this.records.get(index)?.addCode(event.text, event.origins);
    if (event.isPart) return;
    const title = `${happening.name}, ${happening.location}`;
    this.complete(happening, () => [{ title, source: listInstructions(module, index, placeAt), bytecode: [] }]);
  }

  finish(title: string): Report {
    const { compilations, isCut } = this;
    const durationMs = performance.now() - this.startTime;
    return {
      title,
      durationMs,
      places: this.places.places,
      compilations,
      timeline: [...this.timeline.values()],
      isCut,
    };
  }

  private placeOf({ executable, pc }: Origin): number {
    return placeOfInstruction(this.places, executable, pc);
  }

  private recordFor(id: number, placeOf: (origin: unknown) => number): CompilationRecord | undefined {
    if (this.records.has(id)) return this.records.get(id);
    if (this.rowCount < MAX_ROWS) this.records.set(id, new CompilationRecord(placeOf));
    else this.isCut = true;
    return this.records.get(id);
  }

  private complete({ id, name, location }: Happening, viewFunctions: () => FunctionView[]): void {
    const record = id === null ? undefined : this.records.get(id);
    if (id === null || record === undefined) return;
    const { nodes, passes, emitted } = record;
    const functions = viewFunctions();
    this.compilations.push({ id, name, location, functions, nodes, passes, emitted });
    this.rowCount += nodes.length + emitted.length;
    for (const { source, bytecode } of functions) this.rowCount += source.length + bytecode.length;
    for (const { blocks } of passes) this.rowCount += blocks.length;
  }

  private note(happening: Happening, place: number | null): void {
    const key = JSON.stringify(happening);
    const known = this.timeline.get(key);
    if (known !== undefined) known.count++;
    else if (this.timeline.size === MAX_TIMELINE_ENTRIES) this.isCut = true;
    else this.timeline.set(key, { ...happening, atMs: performance.now() - this.startTime, place, count: 1 });
  }
}
