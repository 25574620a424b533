// Draws the README's chart: how many times QuickJS's speed Tappet and plain Node reach on each program.
import type { Row } from "./table.ts";

const WIDTH = 720;
const LEFT = 120;
const RIGHT = 50;
const TOP = 52;
const ROW_HEIGHT = 20;
const TICKS = [0.25, 1, 4, 16, 64];

/** The scale is logarithmic, so a bar starts at QuickJS's own speed. */
function xOf(ratio: number): number {
  const [least, most] = [TICKS[0], TICKS[TICKS.length - 1]];
  const share = Math.log(Math.min(Math.max(ratio, least), most) / least) / Math.log(most / least);
  return Math.round(LEFT + share * (WIDTH - LEFT - RIGHT));
}

function speedOver(row: Row, engine: string): number {
  return (row.get("quickjs")?.ms ?? NaN) / (row.get(engine)?.ms ?? NaN);
}

function drawRow([name, row]: readonly [string, Row], index: number): string {
  const y = TOP + index * ROW_HEIGHT;
  const tappet = speedOver(row, "tappet");
  const [from, to] = [xOf(Math.min(tappet, 1)), xOf(Math.max(tappet, 1))];
  return [
    `<text x="${LEFT - 10}" y="${y + 14}" text-anchor="end">${name}</text>`,
    `<rect x="${from}" y="${y + 3}" width="${Math.max(to - from, 1)}" height="14" fill="#2f6fde"/>`,
    `<text x="${to + 5}" y="${y + 14}">${tappet.toPrecision(2)}</text>`,
    `<circle cx="${xOf(speedOver(row, "node"))}" cy="${y + 10}" r="3.5" fill="#c2570c"/>`,
  ].join("");
}

export function drawChart(rows: readonly (readonly [name: string, row: Row])[]): string {
  const bottom = TOP + rows.length * ROW_HEIGHT;
  const grid = TICKS.map((tick) => {
    const x = xOf(tick);
    return `<path d="M${x} ${TOP}V${bottom}" stroke="${tick === 1 ? "#555" : "#ddd"}"/><text x="${x}" y="${TOP - 6}" text-anchor="middle">${tick}×</text>`;
  });
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${bottom + 12}" font-family="sans-serif" font-size="12" fill="#222">`,
    "<title>Speed against quickjs-emscripten</title>",
    '<rect width="100%" height="100%" fill="#fff"/>',
    `<text x="${LEFT}" y="20">Times the speed of quickjs-emscripten: <tspan fill="#2f6fde">■ Tappet, limits on</tspan> <tspan fill="#c2570c">● plain Node, no sandbox</tspan></text>`,
    ...grid,
    ...rows.map(drawRow),
    "</svg>\n",
  ].join("\n");
}
