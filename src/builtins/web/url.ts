// https://url.spec.whatwg.org/#url-class. The host's parser does the work, on text of bounded length.
import { rethrowOverflow } from "../../process/host-stack.ts";
import type { Census } from "../../runtime/census.ts";
import {
  accessor,
  builtinClass,
  method,
  type PropertyDefinition,
  toStringTag,
  variadicMethod,
} from "../../runtime/definitions.ts";
import { ObjectClass } from "../../runtime/object-class.ts";
import { getPrototypeFromConstructor } from "../../runtime/objects.ts";
import { createSpecial } from "../../runtime/prototypes.ts";
import type { Realm } from "../../runtime/realm.ts";
import { ownString, textOf } from "../../runtime/strings.ts";
import { argumentAt, type JSObject, type SpecialObject, type Value } from "../../runtime/values.ts";
import { checkUrlLength, enumerable, requireArguments, toUrlText } from "./interfaces.ts";
import { Query, SEARCH_PARAMS } from "./query.ts";

const URL_BYTES = 400;
const PARSING_UNITS = 300;
/** Converting an international domain name takes time that grows with the square of its length. */
const MAX_AUTHORITY_LENGTH = 2048;
const AUTHORITY = /^[\0- ]*(?:(?:https?|wss?|ftp|file):[/\\]*|[/\\]{2,})([^/\\?#]*)/i;
const SETTABLE_PARTS = [
  "protocol",
  "username",
  "password",
  "host",
  "hostname",
  "port",
  "pathname",
  "search",
  "hash",
] as const;

type Part = (typeof SETTABLE_PARTS)[number];

class Address {
  searchParams: SpecialObject<Query> | null = null;
  private host: URL;

  constructor(host: URL) {
    this.host = host;
  }

  /** Catches up with the search parameters first. */
  current(realm: Realm): URL {
    const query = this.searchParams?.data;
    if (query?.isAheadOfUrl) {
      const search = textOf(realm, query.serialize(realm));
      checkUrlLength(realm, search.length);
      this.assign(realm, "search", search);
      query.isAheadOfUrl = false;
    }
    return this.host;
  }

  replace(realm: Realm, host: URL): void {
    this.searchParams?.data.parse(realm, host.search);
    this.host = host;
  }

  change(realm: Realm, part: Part, text: string): void {
    if (part === "host" || part === "hostname") checkAuthority(realm, text);
    if (part !== "search") this.current(realm);
    this.assign(realm, part, text);
    if (part === "search") this.searchParams?.data.parse(realm, this.host.search);
  }

  trace(census: Census): void {
    census.add(URL_BYTES + this.host.href.length);
    census.visit(this.searchParams);
  }

  /**
   * Node's setters parse the URL's text again, and end the process if that fails. Some of them can also leave such text,
   * where the standard has them change nothing. So the change is made to a copy, which must parse before and after.
   */
  private assign(realm: Realm, part: Part, text: string): void {
    realm.meter.charge(PARSING_UNITS + this.host.href.length);
    const copy = tryParse(this.host.href);
    if (copy === null) return;
    copy[part] = text;
    this.host = tryParse(copy.href) ?? this.host;
    realm.meter.allocateLate(this.host.href.length);
  }
}

export const URL_OBJECT = new ObjectClass<Address>("URL");

function checkAuthority(realm: Realm, authority: string): void {
  if (authority.length > MAX_AUTHORITY_LENGTH)
    throw realm.rangeError(`A host name holds at most ${MAX_AUTHORITY_LENGTH} characters`);
}

function tryParse(input: string, base?: string): URL | null {
  try {
    return new URL(input, base);
  } catch (thrown) {
    rethrowOverflow(thrown);
    return null;
  }
}

/** Gives `null` for what is no URL. */
function parseUrl(realm: Realm, input: Value, base: Value): URL | null {
  const texts = (base === undefined ? [input] : [input, base]).map((value) => toUrlText(realm, value));
  for (const text of texts) checkAuthority(realm, AUTHORITY.exec(text.replace(/[\t\n\r]/g, ""))?.[1] ?? "");
  realm.meter.charge(PARSING_UNITS);
  const host = tryParse(...(texts as [string, string?]));
  if (host !== null) realm.meter.allocateLate(URL_BYTES + host.href.length);
  return host;
}

function requireUrl(realm: Realm, input: Value, base: Value): URL {
  const host = parseUrl(realm, input, base);
  if (host === null) throw realm.typeError(`Invalid URL: ${realm.describe(input)}`);
  return host;
}

/** A missing URL is an error, and not the text "undefined". */
function parsingMethod(name: string, finish: (realm: Realm, host: URL | null) => Value): PropertyDefinition {
  return variadicMethod(name, 1, (realm, _receiver, values) => {
    requireArguments(realm, values, 1, `URL.${name}`);
    return finish(realm, parseUrl(realm, values[0], argumentAt(values, 1)));
  });
}

function addressOf(realm: Realm, receiver: Value, member: string): Address {
  return URL_OBJECT.require(realm, receiver, `URL.prototype.${member}`).data;
}

function reader(member: string, part: Part | "href" | "origin"): (realm: Realm, receiver: Value) => Value {
  return (realm, receiver) => {
    const text = addressOf(realm, receiver, member).current(realm)[part];
    realm.meter.charge(8 + (text.length >> 4));
    return ownString(realm, text);
  };
}

function settablePart(part: Part): PropertyDefinition {
  return accessor(part, reader(part, part), (realm, receiver, value) => {
    addressOf(realm, receiver, part).change(realm, part, toUrlText(realm, value));
    return undefined;
  });
}

const href = accessor("href", reader("href", "href"), (realm, receiver, value) => {
  addressOf(realm, receiver, "href").replace(realm, requireUrl(realm, value, undefined));
  return undefined;
});

const searchParams = accessor("searchParams", (realm, receiver) => {
  const address = addressOf(realm, receiver, "searchParams");
  if (address.searchParams === null) {
    const query = new Query();
    query.parse(realm, address.current(realm).search);
    address.searchParams = createSpecial(realm, SEARCH_PARAMS, realm.intrinsic("URLSearchParams.prototype"), query);
  }
  return address.searchParams;
});

function createUrl(realm: Realm, host: URL, prototype: JSObject): JSObject {
  return createSpecial(realm, URL_OBJECT, prototype, new Address(host));
}

export const URL_INTRINSICS = builtinClass({
  name: "URL",
  length: 1,
  construct(realm, values, newTarget) {
    const prototype = realm.root(getPrototypeFromConstructor(realm, newTarget, "URL.prototype"));
    return createUrl(realm, requireUrl(realm, argumentAt(values, 0), argumentAt(values, 1)), prototype);
  },
  statics: enumerable([
    parsingMethod("canParse", (_realm, host) => host !== null),
    parsingMethod("parse", (realm, host) => host && createUrl(realm, host, realm.intrinsic("URL.prototype"))),
  ]),
  members: enumerable([
    method("toString", 0, reader("toString", "href")),
    href,
    accessor("origin", reader("origin", "origin")),
    ...SETTABLE_PARTS.map(settablePart),
    searchParams,
    method("toJSON", 0, reader("toJSON", "href")),
    toStringTag("URL"),
  ]),
});
