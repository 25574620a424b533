import { listOf } from "./host-lists.ts";
import type { Shape } from "./shape.ts";
import type { Cell } from "./values.ts";

const FIRST_CHUNK_LENGTH = 512;
const MAX_CHUNK_LENGTH = 2 ** 15;

/** The store makes it the host's class of list that it will stay, before hot code has seen it as another. */
function createChunk(length: number): unknown[] {
  const chunk = new Array(length);
  chunk[0] = null;
  return chunk;
}

/** The cells that a census has reached, each beside its own shape. It is in chunks, since one list would keep moving. */
export class MarkedCells {
  private readonly fullChunks: unknown[][] = listOf();
  private chunk: unknown[] = createChunk(FIRST_CHUNK_LENGTH);
  private used = 0;

  add(cell: Cell, shape: Shape): void {
    if (this.used === this.chunk.length) this.startChunk();
    const { chunk, used } = this;
    chunk[used] = cell;
    chunk[used + 1] = shape;
    this.used = used + 2;
  }

  restoreShapes(): void {
    for (const chunk of this.fullChunks) restore(chunk, chunk.length);
    restore(this.chunk, this.used);
  }

  private startChunk(): void {
    const next = createChunk(Math.min(2 * this.used, MAX_CHUNK_LENGTH));
    this.fullChunks.push(this.chunk);
    this.chunk = next;
    this.used = 0;
  }
}

function restore(chunk: readonly unknown[], length: number): void {
  for (let index = 0; index < length; index += 2) (chunk[index] as Cell).shape = chunk[index + 1] as Shape;
}
