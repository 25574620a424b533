import type { CompilationView, FunctionView, Report, Row } from "../report.ts";
import { element, list, pane, plural } from "./dom.ts";
import { GraphPane } from "./graph-pane.ts";
import { Linker } from "./linker.ts";
import { timelinePane } from "./timeline.ts";

const NOTHING_COMPILED = "Nothing was compiled. Code runs in the interpreter until a function or a loop is hot.";

export function summarize({ timeline, isCut }: Report): string {
  const total = (kind: string): number =>
    timeline.reduce((sum, entry) => sum + (entry.kind === kind ? entry.count : 0), 0);
  const counts = [
    plural(total("compiled"), "compilation"),
    plural(total("inlined"), "inlined call"),
    plural(total("deoptimized"), "deoptimization"),
  ];
  return counts.join(" · ") + (isCut ? " · the report is full, and leaves later ones out" : "");
}

function textPanes({ functions, emitted }: CompilationView, linker: Linker): HTMLElement[] {
  const rowsOf = (rows: readonly Row[]): HTMLElement[] => rows.map((row) => linker.row(row));
  const byFunction = (pick: (view: FunctionView) => readonly Row[]): HTMLElement => {
    const sections = functions.flatMap((view, index) => [
      element("h3", "", index === 0 ? view.title : `inlined: ${view.title}`),
      ...rowsOf(pick(view)),
    ]);
    return element("div", "", list("rows", sections));
  };
  const isWasm = functions[0].bytecode.length === 0;
  return [
    pane(
      "source",
      isWasm ? "Instructions" : "Source",
      byFunction(({ source }) => source),
      element("span", "hint", "Click a line to follow it"),
    ),
    ...(isWasm
      ? []
      : [
          pane(
            "bytecode",
            "Bytecode and feedback",
            byFunction(({ bytecode }) => bytecode),
          ),
        ]),
    pane("emitted", "Emitted code", element("div", "", list("rows", rowsOf(emitted)))),
  ];
}

/** Fills `holder`, which must be in the document and visible. */
export function mountInspector(holder: HTMLElement, report: Report): void {
  const { compilations } = report;
  const root = element("div", "inspector");
  const linker = new Linker(root, report.places);
  const graph = new GraphPane(linker);
  const texts = element("div", "texts");
  const chooser = element("select", "chooser");
  chooser.ariaLabel = "Compilation";
  for (const { id, name, location } of compilations) chooser.add(new Option(`#${id} ${name}, ${location}`));

  const show = (index: number): void => {
    chooser.selectedIndex = index;
    texts.replaceChildren(...textPanes(compilations[index], linker));
    graph.show(compilations[index]);
  };
  chooser.addEventListener("change", () => show(chooser.selectedIndex));
  const timeline = timelinePane(report, ({ id, place }) => {
    show(compilations.findIndex((compilation) => compilation.id === id));
    linker.select(place === null ? [] : [place]);
  });

  const isEmpty = compilations.length === 0;
  if (report.timeline.length > 0) root.append(element("div", "side", isEmpty ? null : chooser, timeline));
  root.append(...(isEmpty ? [element("p", "empty", NOTHING_COMPILED)] : [texts, graph.element]));
  holder.replaceChildren(root);
  if (!isEmpty) show(0);
}
