import type { Entry } from "./loop/entry.ts";

/** @internal What `currentSignal` needs of an entry. A pool stands in for one that runs on another thread. */
export type Caller = Pick<Entry, "spent" | "controller">;

/** The entry whose host function is running. It is the one thing that sandboxes share, and only for that call. */
const caller: { entry: Caller | null } = { entry: null };

/** @internal */
export function callAsEntry(
  entry: Caller,
  target: (...values: unknown[]) => unknown,
  receiver: unknown,
  values: unknown[],
): unknown {
  const outer = caller.entry;
  caller.entry = entry;
  try {
    return Reflect.apply(target, receiver, values);
  } finally {
    caller.entry = outer;
  }
}

/**
 * Inside a host function, before its first `await`: a signal that fires if the guest's entry ends early, by a limit,
 * an abort, an uncaught error or `dispose`.
 */
export function currentSignal(): AbortSignal {
  const { entry } = caller;
  if (entry === null) {
    const message = "currentSignal() works only in a function that a guest has called, before its first await";
    throw Object.assign(new Error(message), { code: "no-entry" });
  }
  if (entry.spent !== null) return AbortSignal.abort(entry.spent);
  entry.controller ??= new AbortController();
  return entry.controller.signal;
}
