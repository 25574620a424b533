// Draws a control-flow graph: blocks are boxes of text, and edges are curves behind them.
import { graphlib, layout } from "@dagrejs/dagre";
import type { MarkedBlock } from "./changes.ts";
import { element, list, shape } from "./dom.ts";
import type { Linker } from "./linker.ts";

/** Laying out more would hold the page for seconds, so a larger graph is shown as a column of blocks. */
const MAX_DRAWN_BLOCKS = 250;
/** Smaller text could not be read. */
const LEAST_ZOOM = 0.65;

interface Point {
  readonly x: number;
  readonly y: number;
}

function boxOf({ block, isRemoved, rows }: MarkedBlock, linker: Linker): HTMLElement {
  const lines = rows.map(({ row, change, before }) => {
    const line = linker.row(row);
    line.classList.add(change);
    line.title = before === null ? row.text : `Before: ${before}`;
    return line;
  });
  const kinds = `block${block.isInLoop ? " in-loop" : ""}${isRemoved ? " gone" : ""}`;
  return list(kinds, [element("h3", "", block.heading), ...lines]);
}

function drawEdge(points: readonly Point[], className: string): SVGElement[] {
  const [before, tip] = points.slice(-2);
  const bends = points.slice(1, -1).map(({ x, y }, index) => {
    const next = points[index + 2];
    return `Q${x},${y} ${(x + next.x) / 2},${(y + next.y) / 2}`;
  });
  const degrees = (Math.atan2(tip.y - before.y, tip.x - before.x) * 180) / Math.PI;
  const transform = `translate(${tip.x} ${tip.y}) rotate(${degrees})`;
  return [
    shape("path", {
      class: `edge ${className}`,
      d: `M${points[0].x},${points[0].y} ${bends.join(" ")} L${tip.x},${tip.y}`,
    }),
    shape("path", { class: `arrow ${className}`, d: "M0,0 L-9,-4 L-9,4 Z", transform }),
  ];
}

/** `holder` must be in the document, since the boxes are measured there. */
export function drawGraph(holder: HTMLElement, blocks: readonly MarkedBlock[], linker: Linker, shrinks: boolean): void {
  const boxes = blocks.map((block) => boxOf(block, linker));
  const isDrawn = blocks.length <= MAX_DRAWN_BLOCKS;
  const canvas = list(isDrawn ? "canvas" : "column", boxes);
  holder.replaceChildren(canvas);
  if (!isDrawn) return;

  const graph = new graphlib.Graph();
  graph.setGraph({ nodesep: 24, ranksep: 30, marginx: 16, marginy: 16 });
  const order = new Map(blocks.map(({ block }, index) => [block.name, index]));
  for (const [index, { block, isRemoved }] of blocks.entries()) {
    graph.setNode(block.name, { width: boxes[index].offsetWidth, height: boxes[index].offsetHeight });
    for (const successor of block.successors) {
      const isBackward = (order.get(successor) as number) <= index;
      graph.setEdge(block.name, successor, { kind: isRemoved ? "gone" : isBackward ? "backward" : "" });
    }
  }
  layout(graph);

  const { width = 0, height = 0 } = graph.graph();
  const edges = shape("svg", { width, height, "aria-hidden": "true" });
  for (const edge of graph.edges()) edges.append(...drawEdge(graph.edge(edge).points, graph.edge(edge).kind));
  for (const [index, { block }] of blocks.entries()) {
    const box = graph.node(block.name);
    Object.assign(boxes[index].style, { left: `${box.x - box.width / 2}px`, top: `${box.y - box.height / 2}px` });
  }
  const zoom = shrinks ? Math.max(LEAST_ZOOM, Math.min(1, holder.clientWidth / width)) : 1;
  Object.assign(canvas.style, { width: `${width}px`, height: `${height}px`, zoom: String(zoom) });
  canvas.prepend(edges);
  holder.scrollLeft = graph.node(blocks[0].block.name).x * zoom - holder.clientWidth / 2;
}
