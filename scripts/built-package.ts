/** `test.ts` builds the package here, once, if any test imports this file. */
export const BUILT_PACKAGE = ".build/test-package";
