// Elements and figures. Users' text only ever becomes a text node, never markup.

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

const html = (tag, attributes = {}, ...children) =>
  filled(document.createElement(tag), attributes, children);

const svg = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

function button(text, attributes, action) {
  const element = html("button", { type: "button", ...attributes }, text);
  element.addEventListener("click", action);
  return element;
}

function choice(label, titles, selected, onChange) {
  const select = html(
    "select",
    { "aria-label": label },
    ...titles.map((title) => html("option", {}, title)),
  );
  select.selectedIndex = selected;
  select.addEventListener("change", () => onChange(select.selectedIndex));
  return select;
}

/** With as many digits as it takes to tell times that are `step` apart. */
function timeText(ns, step = Math.abs(ns) / 100) {
  const [size, unit] = [
    [1e9, "s"],
    [1e6, "ms"],
    [1e3, "µs"],
  ].find(([least]) => Math.abs(ns) >= least) ?? [1, "ns"];
  const digits = Math.max(0, Math.ceil(Math.log10(size / Math.max(step, 1)) - 1e-9));
  return ns === 0 ? "0" : `${(ns / size).toFixed(digits)} ${unit}`;
}

const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

const clamped = (value, least, most) => Math.max(least, Math.min(most, value));
