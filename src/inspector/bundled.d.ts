/** The build bundles such a file for browsers, and gives the result as text. */
declare module "*?bundled" {
  const text: string;
  export default text;
}
