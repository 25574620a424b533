import { BASE64_INTRINSICS } from "./base64.ts";
import { STRUCTURED_CLONE } from "./structured-clone.ts";
import { TEXT_DECODER_INTRINSICS } from "./text-decoder.ts";
import { TEXT_ENCODER_INTRINSICS } from "./text-encoder.ts";
import { URL_INTRINSICS } from "./url.ts";
import { SEARCH_PARAMS_INTRINSICS } from "./url-search-params.ts";

export const WEB_INTRINSICS = [
  ...BASE64_INTRINSICS,
  STRUCTURED_CLONE,
  ...TEXT_DECODER_INTRINSICS,
  ...TEXT_ENCODER_INTRINSICS,
  ...URL_INTRINSICS,
  ...SEARCH_PARAMS_INTRINSICS,
];
