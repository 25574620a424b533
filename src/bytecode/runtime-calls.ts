/** The operations behind `Op.CallRuntime`. */
export const enum RuntimeCall {
  /** message */
  ThrowTypeError,
}
