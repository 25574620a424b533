// The host's formatters: which options each kind reads, what one costs, and a small cache of them.
import type { Census } from "../../runtime/census.ts";
import type { Realm } from "../../runtime/realm.ts";
import type { Value } from "../../runtime/values.ts";
import { callHost, copyOptions, type HostOptions, requestedLocales } from "./host-arguments.ts";

/** What the host's internationalization library holds for one formatter, outside its JavaScript heap. */
const SERVICE_BYTES = 48 * 1024;
const CREATION_TICKS = 20_000;
const MAX_CACHED = 8;
/** The fuel for finding a formatter, or for using one on short input. */
export const SERVICE_UNITS = 400;

const DIGIT_OPTIONS =
  "minimumIntegerDigits minimumFractionDigits maximumFractionDigits minimumSignificantDigits " +
  "maximumSignificantDigits roundingIncrement roundingMode roundingPriority trailingZeroDisplay";

const OPTION_NAMES = {
  Collator: "usage localeMatcher collation numeric caseFirst sensitivity ignorePunctuation",
  DateTimeFormat:
    "localeMatcher calendar numberingSystem hour12 hourCycle timeZone weekday era year month day dayPeriod " +
    "hour minute second fractionalSecondDigits timeZoneName formatMatcher dateStyle timeStyle",
  DisplayNames: "localeMatcher style type fallback languageDisplay",
  ListFormat: "localeMatcher type style",
  NumberFormat:
    "localeMatcher numberingSystem style currency currencyDisplay currencySign unit unitDisplay notation " +
    `${DIGIT_OPTIONS} compactDisplay useGrouping signDisplay`,
  PluralRules: `localeMatcher type ${DIGIT_OPTIONS}`,
  RelativeTimeFormat: "localeMatcher numberingSystem style numeric",
  Segmenter: "localeMatcher granularity",
};

export type ServiceName = keyof typeof OPTION_NAMES;
export type HostService<Name extends ServiceName> = InstanceType<(typeof Intl)[Name]>;

export class Service<Name extends ServiceName> {
  readonly host: HostService<Name>;
  /** What it was made from. */
  readonly tags: string[];
  readonly options: HostOptions;
  /** For dates, once it is known: see week-years.ts. */
  readonly hasParts: Record<"date" | "range", boolean | null> = { date: null, range: null };

  constructor(host: HostService<Name>, tags: string[], options: HostOptions) {
    this.host = host;
    this.tags = tags;
    this.options = options;
  }

  trace(census: Census): void {
    census.add(SERVICE_BYTES);
    census.visit(this.tags);
  }
}

const optionLists = new Map<ServiceName, readonly string[]>();

function optionNamesOf(name: ServiceName): readonly string[] {
  const names = optionLists.get(name) ?? OPTION_NAMES[name].split(" ");
  optionLists.set(name, names);
  return names;
}

function createCache(): Map<string, unknown> {
  return new Map();
}

/** Formatters never change, so equal requests share one. `adjust` may add defaults to the copied options. */
export function findService<Name extends ServiceName>(
  realm: Realm,
  name: Name,
  locales: Value,
  options: Value,
  adjust: ((options: HostOptions) => void) | null = null,
): Service<Name> {
  realm.meter.charge(SERVICE_UNITS);
  const tags = requestedLocales(realm, locales);
  const copy = copyOptions(realm, options, optionNamesOf(name), name);
  if (name === "DateTimeFormat") copy.timeZone ??= realm.agent.host.timeZone;
  adjust?.(copy);

  const cache = realm.state(createCache);
  let key: string = name;
  for (const tag of tags) key += keyPart(tag);
  for (const option in copy) key += `;${option}${keyPart(copy[option])}`;
  const cached = cache.get(key);
  if (cached !== undefined) return cached as Service<Name>;
  realm.meter.tick(CREATION_TICKS);
  realm.meter.reserve(SERVICE_BYTES);
  const Maker = Intl[name] as unknown as new (tags: string[], options: HostOptions) => HostService<Name>;
  const service = new Service<Name>(
    callHost(realm, () => new Maker(tags, copy)),
    tags,
    copy,
  );
  if (cache.size >= MAX_CACHED) cache.delete(cache.keys().next().value as string);
  cache.set(key, service);
  return service;
}

function keyPart(part: string | number | boolean): string {
  return typeof part === "string" ? `,${part.length}:${part}` : `=${part}`;
}
