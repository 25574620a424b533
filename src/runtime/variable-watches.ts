// Captured variables and module bindings that the source could change, but that running has not. In a scope that is a
// constant, compiled code takes such a variable for one too.
import type { Variable } from "../syntax/scopes.ts";
import type { Census } from "./census.ts";
import type { Realm } from "./realm.ts";
import { Watchpoint } from "./watchpoint.ts";

const WATCH_BYTES = 120;

/** Bytecode and its variables are shared between sandboxes, so each realm has its own record of them. */
class VariableWatches {
  readonly changed = new WeakSet<Variable>();
  readonly watchpoints = new Map<Variable, Watchpoint>();

  trace(census: Census): void {
    census.add(this.watchpoints.size * WATCH_BYTES);
    for (const watchpoint of this.watchpoints.values()) census.watchpoint(watchpoint);
    census.lastly(() => {
      for (const [variable, watchpoint] of this.watchpoints)
        if (!watchpoint.isWatched) this.watchpoints.delete(variable);
    });
  }
}

function createWatches(): VariableWatches {
  return new VariableWatches();
}

/** `null` if it has changed, in any of its scopes. */
export function watchVariable(realm: Realm, variable: Variable): Watchpoint | null {
  const { changed, watchpoints } = realm.state(createWatches);
  if (changed.has(variable)) return null;
  if (!watchpoints.has(variable)) watchpoints.set(variable, new Watchpoint());
  return watchpoints.get(variable) as Watchpoint;
}

export function markVariableChanged(realm: Realm, variable: Variable): void {
  const { changed, watchpoints } = realm.state(createWatches);
  changed.add(variable);
  watchpoints.get(variable)?.invalidate();
  watchpoints.delete(variable);
}
