import type { Report } from "./report.ts";
import script from "./viewer/main.ts?bundled";
import style from "./viewer/viewer.css?bundled";

/** One HTML file that loads nothing. Guest text is only in the JSON, where no `<` is left to end its element. */
export function renderPage(report: Report): string {
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="content-security-policy" content="default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'">
<title>Tappet inspector</title>
<style>${style}</style>
<body>
<script type="application/json" id="report">${JSON.stringify(report).replaceAll("<", "\\u003c")}</script>
<script type="module">${script}</script>
</body>
</html>
`;
}
