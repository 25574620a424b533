// https://tc39.es/ecma402/#segmenter-objects
import type { Census } from "../../runtime/census.ts";
import { toIntegerOrInfinity, toJSString } from "../../runtime/conversions.ts";
import { intrinsic, iteratorNext, method, toStringTag } from "../../runtime/definitions.ts";
import { ObjectClass } from "../../runtime/object-class.ts";
import { createDataProperty } from "../../runtime/objects.ts";
import { createObject, createSpecial } from "../../runtime/prototypes.ts";
import type { Realm } from "../../runtime/realm.ts";
import { stringLength, substring } from "../../runtime/strings.ts";
import { SYMBOLS } from "../../runtime/symbols.ts";
import { HOLE, type JSObject, type JSString } from "../../runtime/values.ts";
import { toBoundedText } from "./host-arguments.ts";
import { ServiceClass } from "./service-class.ts";
import { SERVICE_UNITS } from "./services.ts";

/** The host may copy the whole text for each segment that it gives. */
const MAX_SEGMENTED_LENGTH = 1 << 16;
const SEGMENTS_BYTES = 4096;

class Segments {
  readonly input: JSString;
  private readonly host: Intl.Segments;

  constructor(input: JSString, host: Intl.Segments) {
    this.input = input;
    this.host = host;
  }

  get bytes(): number {
    return SEGMENTS_BYTES + 4 * stringLength(this.input);
  }

  /** `index` lies within the text. */
  containing(realm: Realm, index: number): { record: JSObject; end: number } {
    realm.meter.charge(SERVICE_UNITS + (stringLength(this.input) >> 2));
    const found = this.host.containing(index) as Intl.SegmentData;
    const end = found.index + found.segment.length;
    const record = createObject(realm);
    createDataProperty(realm, record, "segment", substring(realm, this.input, found.index, end));
    createDataProperty(realm, record, "index", found.index);
    createDataProperty(realm, record, "input", this.input);
    if (Object.hasOwn(found, "isWordLike")) createDataProperty(realm, record, "isWordLike", found.isWordLike);
    return { record, end };
  }

  trace(census: Census): void {
    census.add(this.bytes);
    census.visit(this.input);
  }
}

const SEGMENTER = new ServiceClass("Segmenter");
const SEGMENTS = new ObjectClass<Segments>("Segments");
const SEGMENT_ITERATOR = new ObjectClass<{ readonly segments: Segments; index: number }>("Segmenter String Iterator");

const segment = method("segment", 1, (realm, receiver, value) => {
  const { host } = SEGMENTER.require(realm, receiver, "segment").service;
  const input = realm.root(toJSString(realm, value));
  realm.meter.charge(SERVICE_UNITS);
  const segments = new Segments(input, host.segment(toBoundedText(realm, input, "The text", MAX_SEGMENTED_LENGTH)));
  realm.meter.reserve(segments.bytes);
  return createSpecial(realm, SEGMENTS, realm.intrinsic("Segments.prototype"), segments);
});

const containing = method("containing", 1, (realm, receiver, position) => {
  const segments = SEGMENTS.require(realm, receiver, "%Segments.prototype%.containing").data;
  const index = toIntegerOrInfinity(realm, position);
  return index >= 0 && index < stringLength(segments.input) ? segments.containing(realm, index).record : undefined;
});

const iterator = method(SYMBOLS.iterator, 0, (realm, receiver) => {
  const segments = SEGMENTS.require(realm, receiver, "%Segments.prototype%[Symbol.iterator]").data;
  return createSpecial(realm, SEGMENT_ITERATOR, realm.intrinsic("SegmentIterator.prototype"), { segments, index: 0 });
});

const next = iteratorNext((realm, receiver) => {
  const state = SEGMENT_ITERATOR.require(realm, receiver, "%SegmentIterator.prototype%.next").data;
  if (state.index >= stringLength(state.segments.input)) return HOLE;
  const { record, end } = state.segments.containing(realm, state.index);
  state.index = end;
  return record;
});

export const SEGMENTER_INTRINSICS = [
  ...SEGMENTER.define([segment]),
  intrinsic("Segments.prototype", [containing, iterator]),
  intrinsic("SegmentIterator.prototype", [next, toStringTag(SEGMENT_ITERATOR.name)], { parent: "Iterator.prototype" }),
];
