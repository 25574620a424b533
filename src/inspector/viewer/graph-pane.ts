import type { CompilationView } from "../report.ts";
import { type Change, type MarkedBlock, markChanges } from "./changes.ts";
import { button, checkbox, element, pane } from "./dom.ts";
import { drawGraph } from "./graph-drawing.ts";
import type { Linker } from "./linker.ts";

const SIGNS: readonly (readonly [Change, string])[] = [
  ["added", "+"],
  ["changed", "~"],
  ["removed", "−"],
];

/** Frame states are left out, as they are from the drawing at first. */
function badgesFor(blocks: readonly MarkedBlock[]): HTMLElement[] {
  const rows = blocks.flatMap((block) => block.rows).filter(({ row }) => !row.isFloating);
  return SIGNS.flatMap(([kind, sign]) => {
    const count = rows.filter(({ change }) => change === kind).length;
    return count === 0
      ? []
      : Object.assign(element("span", `count ${kind}`, sign + count), { title: `${count} ${kind}` });
  });
}

/** The graph after each pass. */
export class GraphPane {
  readonly element: HTMLElement;
  private readonly linker: Linker;
  private readonly holder = element("div", "");
  private readonly passList = element("nav", "passes");
  private passes: MarkedBlock[][] = [];
  private passIndex = 0;
  private readonly choices = { showsStates: false, shrinks: true };

  constructor(linker: Linker) {
    this.linker = linker;
    const toggle = (text: string, name: keyof GraphPane["choices"]): HTMLElement =>
      checkbox(text, this.choices[name], (isChecked) => {
        this.choices[name] = isChecked;
        this.draw(this.passIndex);
      });
    this.element = pane(
      "graph",
      "Graph",
      this.holder,
      toggle("Frame states", "showsStates"),
      toggle("Shrink", "shrinks"),
    );
    this.passList.ariaLabel = "Passes";
    this.holder.before(this.passList);
  }

  show(compilation: CompilationView): void {
    this.passes = compilation.passes.map((_, index) => markChanges(compilation, index));
    const buttons = compilation.passes.map(({ name }, index) =>
      button("pass", () => this.draw(index), name, ...badgesFor(this.passes[index])),
    );
    this.passList.replaceChildren(...buttons);
    this.holder.scrollTop = 0;
    this.draw(buttons.length - 1);
  }

  private draw(passIndex: number): void {
    this.passIndex = passIndex;
    for (const [index, pass] of [...this.passList.children].entries()) pass.ariaPressed = String(index === passIndex);
    const blocks = this.passes[passIndex].map((block) => ({
      ...block,
      rows: block.rows.filter(({ row }) => this.choices.showsStates || !row.isFloating),
    }));
    const { scrollTop } = this.holder;
    drawGraph(this.holder, blocks, this.linker, this.choices.shrinks);
    this.holder.scrollTop = scrollTop;
    this.linker.paint();
  }
}
