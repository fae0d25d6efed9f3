// Uses the profile page as a reader would, and writes down what it sees.
// @ts-check
"use strict";
/** @type {string[]} */
const errors = [];
addEventListener("error", event => errors.push(event.message));
addEventListener("load", () => {
  /** @type {(selector: string) => any} */
  const find = selector => document.querySelector(selector);
  const bars = find("#ranks").children, map = find("#map");
  bars[bars.length - 1].dispatchEvent(new MouseEvent("mouseenter"));
  document.querySelectorAll("button").forEach(button => button.click());
  find("#layer").value = "0";
  find("#layer").dispatchEvent(new Event("change"));
  const box = map.getBoundingClientRect(), pitch = box.width / bars.length, pixels = map.width / bars.length;
  map.dispatchEvent(new MouseEvent("mousemove", {clientX: box.left + 1.5 * pitch, clientY: Math.ceil(box.top + 0.25 * pitch)}));
  const opacity = map.getContext("2d").getImageData(Math.floor(1.5 * pixels), Math.floor(pixels / 2), 1, 1).data[3];
  const seen = [
    find("#command").textContent,
    find("#headline").textContent,
    `${bars.length} bars; ${find("#rank-note").textContent}`,
    `${find("#cell").textContent}, ${opacity > 0 ? "painted" : "blank"}`,
    `sites: ${find("#site-section").hidden ? "hidden" : find("#sites").innerText.replace(/\s+/g, " ")}`,
    `waits: ${find("#wait-section").hidden ? "hidden" : "shown"}`,
    `${document.querySelectorAll("tr[hidden]").length} hidden rows, ` +
      `${document.documentElement.scrollWidth > innerWidth ? "" : "no "}sideways scrolling, errors: ${errors.join() || "none"}`,
  ];
  document.body.textContent = seen.map(line => `\nseen: ${line}`).join("") + "\n";
});
