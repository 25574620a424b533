import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { after } from "node:test";
import { chromium } from "playwright-core";

function findChromium() {
  const names = ["chromium", "chromium-browser", "google-chrome"];
  const candidates = process.env.PATH.split(delimiter).flatMap((folder) => names.map((name) => join(folder, name)));
  const path = process.env.CHROMIUM ?? candidates.find((candidate) => existsSync(candidate));
  if (path === undefined) throw new Error("These tests need Chromium: put it on PATH, or set CHROMIUM to its path.");
  return path;
}

const browser = await chromium.launch({ executablePath: findChromium(), args: ["--disable-gpu", "--disable-quic"] });
after(() => browser.close());

/** `faults` collects what the page throws, and what it logs as an error. */
export async function openPage(url) {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  page.setDefaultTimeout(60_000);
  const faults = [];
  page.on("pageerror", (error) => faults.push(String(error)));
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  await page.goto(url);
  return { page, faults };
}

/** Saves the page wide and narrow, light and dark, for a person to look at. Gives the widths at which it overflows. */
export async function photograph(page, name) {
  const overflowing = [];
  for (const [size, width] of [
    ["narrow", 390],
    ["wide", 1440],
  ]) {
    await page.setViewportSize({ width, height: 900 });
    for (const colorScheme of ["dark", "light"]) {
      await page.emulateMedia({ colorScheme });
      await page.screenshot({ path: `.build/screenshots/${name}-${size}-${colorScheme}.png`, fullPage: true });
    }
    if ((await page.evaluate(() => document.documentElement.scrollWidth)) > width) overflowing.push(width);
  }
  return overflowing;
}
