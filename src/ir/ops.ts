import { CALL_OPS } from "./ops-call.ts";
import { CONTROL_OPS } from "./ops-control.ts";
import { NUMBER_OPS } from "./ops-number.ts";
import { OBJECT_OPS } from "./ops-object.ts";

/** The ops that passes may name. A front end adds its own with `defineOps`: passes know those by their facts alone. */
export const OPS = { ...CONTROL_OPS, ...NUMBER_OPS, ...OBJECT_OPS, ...CALL_OPS };
