export { LimitError } from "./limits/limit-error.ts";
