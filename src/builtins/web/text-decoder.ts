// https://encoding.spec.whatwg.org/#interface-textdecoder. The host converts, a chunk at a time.
import type { Census } from "../../runtime/census.ts";
import { accessor, builtinClass, method, toStringTag } from "../../runtime/definitions.ts";
import { ObjectClass } from "../../runtime/object-class.ts";
import { getPrototypeFromConstructor } from "../../runtime/objects.ts";
import { createSpecial } from "../../runtime/prototypes.ts";
import { StringBuilder } from "../../runtime/strings.ts";
import { argumentAt } from "../../runtime/values.ts";
import { viewedBytes } from "../binary/index.ts";
import { callHost, toBoundedText } from "../intl/host-arguments.ts";
import { CHUNK_LENGTH, enumerable, readOption } from "./interfaces.ts";

const DECODER_BYTES = 1024;

class Decoder {
  readonly host: InstanceType<typeof TextDecoder>;

  constructor(label: string, fatal: boolean, ignoreBOM: boolean) {
    this.host = new TextDecoder(label, { fatal, ignoreBOM });
  }

  trace(census: Census): void {
    census.add(DECODER_BYTES);
  }
}

const TEXT_DECODER = new ObjectClass<Decoder>("TextDecoder");

const decode = method("decode", 0, (realm, receiver, input, options) => {
  const { host } = TEXT_DECODER.require(realm, receiver, "TextDecoder.prototype.decode").data;
  const isStreaming = Boolean(readOption(realm, options, "stream"));
  const bytes = input === undefined ? new Uint8Array(0) : viewedBytes(input);
  if (bytes === null)
    throw realm.typeError(`The input must be a buffer or a view of one, not ${realm.describe(input)}`);
  const output = realm.root(new StringBuilder(realm));
  let start = 0;
  do {
    const chunk = bytes.subarray(start, start + CHUNK_LENGTH);
    start += CHUNK_LENGTH;
    realm.meter.charge(64 + chunk.length);
    output.append(callHost(realm, () => host.decode(chunk, { stream: isStreaming || start < bytes.length })));
  } while (start < bytes.length);
  return output.finish();
});

export const TEXT_DECODER_INTRINSICS = builtinClass({
  name: "TextDecoder",
  length: 0,
  construct(realm, values, newTarget) {
    const [label = "utf-8", options] = [argumentAt(values, 0), argumentAt(values, 1)];
    const name = toBoundedText(realm, label, "The name of an encoding");
    const fatal = Boolean(readOption(realm, options, "fatal"));
    const ignoreBOM = Boolean(readOption(realm, options, "ignoreBOM"));
    realm.meter.charge(400);
    realm.meter.allocate(DECODER_BYTES);
    const decoder = callHost(realm, () => new Decoder(name, fatal, ignoreBOM));
    return createSpecial(
      realm,
      TEXT_DECODER,
      getPrototypeFromConstructor(realm, newTarget, "TextDecoder.prototype"),
      decoder,
    );
  },
  statics: [],
  members: enumerable([
    decode,
    ...(["encoding", "fatal", "ignoreBOM"] as const).map((name) =>
      accessor(
        name,
        (realm, receiver) => TEXT_DECODER.require(realm, receiver, `TextDecoder.prototype.${name}`).data.host[name],
      ),
    ),
    toStringTag("TextDecoder"),
  ]),
});
