/** What a guest may spend. `Infinity` lifts a limit. */
export interface Limits {
  /** Wall time for each entry, waits for the host included. Default 60,000. */
  timeoutMs?: number;
  /** Time spent running in each entry, waits left out. Default 5,000, or `timeoutMs` where that is given. */
  cpuMs?: number;
  /** Work for each entry. Default `Infinity`. */
  fuel?: number;
  /** Live guest data and code. Garbage does not count. Default 128 MiB. */
  memoryBytes?: number;
  /** Guest frames. Past it the guest gets a `RangeError`. Default 10,000. */
  stackDepth?: number;
}

export type ResolvedLimits = Readonly<Required<Limits>>;

const DEFAULT_LIMITS: ResolvedLimits = {
  timeoutMs: 60_000,
  cpuMs: 5_000,
  fuel: Infinity,
  memoryBytes: 128 * 2 ** 20,
  stackDepth: 10_000,
};

export function optionError(message: string): TypeError {
  return Object.assign(new TypeError(message), { code: "invalid-option" });
}

/** Checks what a user passed as `limits`, and returns the entries that it sets. */
export function checkLimits(limits: unknown): Limits {
  if (limits === undefined) return {};
  if (typeof limits !== "object" || limits === null || Array.isArray(limits)) {
    throw optionError("limits must be an object, such as { timeoutMs: 1000 }");
  }
  const checked: Limits = {};
  for (const [name, value] of Object.entries(limits)) {
    if (!Object.hasOwn(DEFAULT_LIMITS, name)) {
      throw optionError(`Unknown option limits.${name}. The limits are ${Object.keys(DEFAULT_LIMITS).join(", ")}.`);
    }
    if (value === undefined) continue;
    if (typeof value !== "number" || !(value > 0)) {
      const found = typeof value === "number" ? value : `a value of type ${typeof value}`;
      throw optionError(`limits.${name} must be a number above 0, or Infinity to lift it, not ${found}`);
    }
    checked[name as keyof Limits] = value;
  }
  return checked;
}

/** Lays checked limits over the defaults, later ones winning. */
export function resolveLimits(...layers: Limits[]): ResolvedLimits {
  const given: Limits = Object.assign(Object.create(null), ...layers);
  return { ...DEFAULT_LIMITS, ...given, cpuMs: given.cpuMs ?? given.timeoutMs ?? DEFAULT_LIMITS.cpuMs };
}
