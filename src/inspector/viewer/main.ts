// The script of a report's page.
import type { Report } from "../report.ts";
import { element } from "./dom.ts";
import { mountInspector, summarize } from "./inspector.ts";

const report: Report = JSON.parse(document.getElementById("report")?.textContent ?? "");
const title = element("h1", "", "Tappet ", element("span", "", "inspector"));
const holder = element("main", "");
document.title = `${report.title} · Tappet inspector`;
document.body.append(
  element("header", "masthead", title, element("code", "", report.title), element("p", "hint", summarize(report))),
  holder,
);
mountInspector(holder, report);
