// What the workers and the submitter agree on.
import { Redis } from "ioredis";

export const QUEUE = "scripts";
/** A Redis hash that guests may read. */
export const SETTINGS = "scripts:settings";

export interface Task {
  readonly source: string;
  readonly input: unknown;
}

export interface Outcome {
  readonly ok: boolean;
  /** The result as the console would print it, or the error. */
  readonly text: string;
}

export function connect(): Redis {
  const url = process.env.REDIS_URL;
  if (url === undefined) throw new Error("Set REDIS_URL, such as redis://127.0.0.1:6379");
  // BullMQ needs commands to wait out a lost connection.
  return new Redis(url, { maxRetriesPerRequest: null });
}
