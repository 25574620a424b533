import { FINALIZATION_REGISTRY_INTRINSICS } from "./finalization-registry.ts";
import { MAP_INTRINSICS } from "./map.ts";
import { SET_INTRINSICS } from "./set.ts";
import { WEAK_COLLECTION_INTRINSICS } from "./weak-collections.ts";
import { WEAK_REF_INTRINSICS } from "./weak-ref.ts";

export const COLLECTION_INTRINSICS = [
  ...MAP_INTRINSICS,
  ...SET_INTRINSICS,
  ...WEAK_COLLECTION_INTRINSICS,
  ...WEAK_REF_INTRINSICS,
  ...FINALIZATION_REGISTRY_INTRINSICS,
];
