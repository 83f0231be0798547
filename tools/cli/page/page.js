"use strict";

// Everything from the data enters the document as text, never as markup.
const data = JSON.parse(document.getElementById("data").textContent);
const byId = (id) => document.getElementById(id);
const hex = (offset) => offset.toString(16).padStart(4, "0");
const startOf = (block) => block.lines[0].offset;
const guestOffsets = data.blocks.flatMap((block) => block.lines.map((line) => line.offset));
let chosen;

function add(parent, tag, attributes = {}, text = "") {
  const element = document.createElementNS(parent.namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.textContent = text;
  return parent.appendChild(element);
}

function addLine(pane, offset, text) {
  const line = add(pane, "div", { class: "line" });
  if (offset !== undefined) line.dataset.offset = offset;
  add(line, "span", {}, offset === undefined ? "" : hex(offset));
  add(line, "span", {}, text);
  return line;
}

const LOWERINGS = {
  "per-lane": "No lane can observe another, so each is one invocation, with real branches.",
  "whole-wave": "One subgroup runs each wave in lock-step.",
  "narrow-wave": "A vertex runs as a wave of one lane, and a quad as a wave of four.",
};

function showCause(cause) {
  byId("verdict").append(cause.message);
  if (cause.offset === undefined) return;
  byId("verdict").append(", at ");
  const place = `${hex(cause.offset)} ${cause.instruction ?? ""}`;
  add(byId("verdict"), "a", { href: `#${hex(cause.offset)}` }, place);
}

function showSummary({ name, file, arch, stage, wave, module, refusal }) {
  document.title = `${name}: relane explain`;
  byId("name").textContent = name;
  byId("facts").textContent =
    `${file} · ${arch} ${stage} shader · wave${wave} · ${guestOffsets.length} instructions`;
  byId("resources").hidden = !module?.bindings.length;
  if (refusal) {
    add(byId("verdict"), "b", { class: "refused" }, "Refused: ");
    return showCause(refusal);
  }
  add(byId("verdict"), "b", {}, `Lowered ${module.lowering}. `);
  byId("verdict").append(LOWERINGS[module.lowering]);
  if (module.lowering_cause) {
    byId("verdict").append(" Per-lane was ruled out: ");
    showCause(module.lowering_cause);
  }
  const listed = (names) => names.join(", ") || "none";
  byId("needs").textContent =
    `Host features: ${listed(module.features)} · Approximations: ${listed(module.approximations)}` +
    ` · Push constants: ${module.push_constant_bytes} bytes`;
  for (const { binding, kind, count, read, written } of module.bindings) {
    const row = add(byId("bindings"), "tr");
    const use = [read && "read", written && "written"].filter(Boolean).join(", ");
    for (const cell of [binding, count > 1 ? `${kind} × ${count}` : kind, use]) {
      add(row, "td", {}, cell);
    }
  }
}

function showGuestCode() {
  for (const block of data.blocks) {
    const lines = block.lines.map(({ offset, text }) => addLine(byId("guest"), offset, text));
    lines[0].classList.add("first");
  }
}

function showIr() {
  byId("ir").replaceChildren();
  for (const line of data.passes[byId("pass").selectedIndex]?.text.trimEnd().split("\n") ?? []) {
    const [text, offset] = line.split(" @");
    addLine(byId("ir"), offset === undefined ? undefined : Number(offset), text);
  }
}

function showSpirv() {
  let offset;
  for (const line of data.spirv?.trimEnd().split("\n") ?? []) {
    const [opcode, , number] = line.split(" ");
    if (opcode === "OpLine") offset = Number(number);
    else if (opcode === "OpNoLine") offset = undefined;
    else addLine(byId("spirv"), offset, line);
  }
}

// Blocks are stacked in order of offset. Jumps forward arc to the right, and loops to the left.
function showGraph() {
  const [left, width, height, pitch] = [57, 100, 24, 44];
  const rows = new Map(data.blocks.map((block, row) => [startOf(block), row]));
  const top = (row) => 12 + row * pitch;

  function edge(from, to) {
    if (to === from + 1) return `M${left + width / 2} ${top(from) + height} V${top(to)}`;
    const side = to > from ? left + width : left;
    const bulge = side + (to > from ? 1 : -1) * Math.min(22 + 6 * Math.abs(to - from), 70);
    const [start, end] = [top(from) + height - 6, top(to) + 6];
    return `M${side} ${start} C${bulge} ${start} ${bulge} ${end} ${side} ${end}`;
  }

  byId("graph").setAttribute("height", top(data.blocks.length));
  data.blocks.forEach((block, row) => {
    const node = add(byId("graph"), "g", { "data-offset": startOf(block) });
    add(node, "title", {}, `${block.lines.length} instructions`);
    add(node, "rect", { x: left, y: top(row), width, height, rx: 4 });
    const label = `${hex(startOf(block))}–${hex(block.lines.at(-1).offset)}`;
    add(node, "text", { x: left + width / 2, y: top(row) + 16 }, label);
    for (const next of block.successors.filter((offset) => rows.has(offset))) {
      const to = rows.get(next);
      add(byId("graph"), "path", { d: edge(row, to), class: to > row ? "edge" : "edge back" });
    }
  });
}

function choose(offset, clickedPane) {
  chosen = offset;
  for (const element of document.querySelectorAll(".chosen")) element.classList.remove("chosen");
  const block = data.blocks.find(({ lines }) => lines.some((line) => line.offset === offset));
  for (const pane of document.querySelectorAll(".pane")) {
    const wanted = pane.contains(byId("graph")) ? block && startOf(block) : offset;
    const matches = pane.querySelectorAll(`[data-offset="${wanted}"]`);
    for (const element of matches) element.classList.add("chosen");
    if (pane === clickedPane || matches.length === 0) continue;
    const from = matches[0].getBoundingClientRect().top - pane.getBoundingClientRect().top;
    pane.scrollTop += from - pane.clientHeight / 3;
  }
}

function followLink() {
  if (location.hash) choose(parseInt(location.hash.slice(1), 16));
}

document.addEventListener("click", ({ target }) => {
  const line = target.closest("[data-offset]");
  if (line) choose(Number(line.dataset.offset), line.closest(".pane"));
  else if (target.closest("a")) followLink();
});
document.addEventListener("keydown", (event) => {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!step || event.target === byId("pass")) return;
  event.preventDefault();
  choose(guestOffsets[guestOffsets.indexOf(chosen) + step] ?? chosen);
});
byId("pass").addEventListener("change", () => {
  showIr();
  choose(chosen);
});
window.addEventListener("hashchange", followLink);

for (const { name } of data.passes) add(byId("pass"), "option", {}, name);
byId("pass").selectedIndex = data.passes.length - 1;
showSummary(data);
showGraph();
showGuestCode();
showIr();
showSpirv();
choose((data.refusal ?? data.module.lowering_cause)?.offset);
followLink();
