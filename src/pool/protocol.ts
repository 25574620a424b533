// What a pool and its workers tell each other about one job.
import type { MessagePort } from "node:worker_threads";
import type { Language } from "../sandbox/types.ts";
import type { Packet } from "./packet.ts";

/** The words of a job's shared memory, which a worker can read while its guest runs. */
export const enum Shared {
  IsStarted,
  IsCancelled,
  /** Messages that the worker has sent and the pool has yet to read. */
  Unread,
  Count,
}

export type Method = "run" | "tryRun";

/** The options that are callbacks with no result. They travel as notices. */
export const LISTENERS = ["console", "onError"] as const;
export type Listener = (typeof LISTENERS)[number];

/** `id` lets a worker parse it once. */
export interface ScriptText {
  readonly id: number;
  readonly source: string;
  readonly filename: string;
  readonly language: Language;
}

export interface Request {
  readonly method: Method;
  readonly source: string | ScriptText;
  readonly options: Packet;
  readonly listeners: readonly Listener[];
  readonly setup: string | undefined;
  readonly shared: Int32Array;
  readonly port: MessagePort;
}

export interface Answer {
  readonly ok: boolean;
  readonly value: Packet;
}
