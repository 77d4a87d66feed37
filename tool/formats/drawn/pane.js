
// Draws one run.

const NAMES_WIDTH = 124;
const AXIS_HEIGHT = 16;
const ROW_HEIGHT = 18;
const LEAST_ROW_WITH_TEXT = 13;
const CHARACTER_WIDTH = 6.2;
// Rows get thinner to stay within these, so that both panes fit on a screen.
const GROUP_HEIGHTS = { mark: 72, gpu: 72, stream: 108, host: 90 };

function fitted(text, width) {
  const characters = [...text];
  const room = Math.floor(width / CHARACTER_WIDTH);
  return characters.length <= room ? text : `${characters.slice(0, room - 1).join("")}…`;
}

function caption(slice, width) {
  const { kind, name, count } = slice;
  if (count > 1) return fitted(`${count} in a row`, width);
  if (kind === "idle")
    return fitted(`${width > 80 ? "idle " : ""}${timeText(lengthOf(slice))}`, width);
  if (kind !== "kernel" || name.length * CHARACTER_WIDTH <= width) return fitted(name, width);
  // What tells a kernel from its like comes after the first elision.
  const bare = name.replace(/^(\w+::)+/, "");
  const fork = bare.slice(0, -1).indexOf("…");
  if (fork < 0 || bare.length * CHARACTER_WIDTH <= width) return fitted(bare, width);
  const room = Math.max(0, Math.floor(width / CHARACTER_WIDTH) - (bare.length - fork));
  return fitted(bare.slice(0, room) + bare.slice(fork), width);
}

/** Collects boxes into one path for each style, since elements are slow by the thousand. */
class Paths extends Map {
  add(style, { x, y, width, height }) {
    const { outline = "", reach = -1 } = this.get(style) ?? {};
    if (x + width < reach + 0.5) return; // It would change no pixel.
    this.set(style, {
      outline: `${outline}M${x} ${y}h${width}v${height}h${-width}z`,
      reach: x + width,
    });
  }

  /** Copies lie below kernels, or the outlines of tiny memsets would hide them. */
  elements() {
    return [...this]
      .sort(([a], [b]) => b.startsWith("copy") - a.startsWith("copy"))
      .map(([style, { outline }]) => svg("path", { class: style, d: outline }));
  }
}

class Pane {
  /** `focus` is the span that is being compared, or nothing. It begins at time zero. */
  constructor(run, focus) {
    Object.assign(this, { run, focus, anchor: focus?.[0] ?? 0, visited: new Set(), lanes: [] });
    this.outlines = svg("g");
  }

  xOf(time) {
    const share = (time - this.anchor - this.view.from) / this.view.length;
    return NAMES_WIDTH + share * (this.width - NAMES_WIDTH);
  }

  timeAt(x) {
    const share = (x - NAMES_WIDTH) / (this.width - NAMES_WIDTH);
    return this.anchor + this.view.from + share * this.view.length;
  }

  shows(slice) {
    const from = this.anchor + this.view.from;
    return slice.end >= from && slice.begin <= from + this.view.length;
  }

  *slicesInView({ slices }) {
    const first = firstEndingFrom(slices, this.anchor + this.view.from);
    for (let at = first; slices[at] && this.shows(slices[at]); at++) yield slices[at];
  }

  /** The part of a slice that is in view. The shortest still gets a pixel. */
  boxOf(slice, { top, height } = this.lanes.find(({ row }) => row === slice.row)) {
    const x = Math.max(NAMES_WIDTH, this.xOf(slice.begin));
    const length = Math.min(this.width, this.xOf(slice.end)) - x;
    const inset = height * (slice.kind === "call" ? 0.35 : 0.08);
    return {
      x,
      y: top + inset,
      width: Math.max(1, length > 4 ? length - 1 : length),
      height: height - 2 * inset,
    };
  }

  /** A row appears once it has something in view, and then stays, so that the picture is steady. */
  layOut(room) {
    for (const row of this.run.rows) {
      if (row.group === "gpu" || !this.slicesInView(row).next().done) this.visited.add(row);
    }
    const rows = this.run.rows.filter((row) => this.visited.has(row));
    this.height = AXIS_HEIGHT;
    this.lanes = rows.map((row) => {
      const peers = rows.filter(({ group }) => group === row.group);
      const height = clamped(
        Math.floor((room * GROUP_HEIGHTS[row.group]) / peers.length),
        4,
        ROW_HEIGHT,
      );
      this.height += height;
      return { row, peers, height, top: this.height - height };
    });
  }

  /** `sought` is the set of kernels that a search has found, or nothing. `room` scales GROUP_HEIGHTS. */
  draw(picture, view, sought, room) {
    Object.assign(this, { view, sought, width: Math.max(picture.clientWidth, NAMES_WIDTH + 1) });
    this.layOut(room);
    picture.setAttribute("viewBox", `0 0 ${this.width} ${this.height}`);
    picture.replaceChildren(
      ...this.axis(),
      ...this.lanes.flatMap((lane) => [
        ...this.nameOf(lane),
        ...this.loadOf(lane),
        ...this.barsOf(lane),
      ]),
      ...this.veils(),
      this.outlines,
    );
  }

  axis() {
    const least = Math.max(1, (this.view.length * 75) / (this.width - NAMES_WIDTH));
    const power = 10 ** Math.floor(Math.log10(least));
    const step = power * [1, 2, 5, 10].find((factor) => factor * power >= least);
    const parts = [];
    for (let count = Math.ceil(this.view.from / step); ; count++) {
      const x = this.xOf(this.anchor + count * step);
      if (x > this.width - 20) return parts;
      parts.push(
        svg("path", { class: "grid", d: `M${x} ${AXIS_HEIGHT - 3}V${this.height}` }),
        svg("text", { class: "tick", x, y: 10 }, timeText(count * step, step)),
      );
    }
  }

  /** Pales what comes before and after the span that is being compared, while that is in view. */
  veils() {
    if (!this.focus || !this.shows({ begin: this.focus[0], end: this.focus[1] })) return [];
    const [begin, end] = this.focus.map((time) =>
      clamped(this.xOf(time), NAMES_WIDTH - 1, this.width),
    );
    return [
      [NAMES_WIDTH - 1, begin],
      [end, this.width],
    ].map(([x, past]) =>
      svg("rect", { class: "veil", x, y: AXIS_HEIGHT, width: past - x, height: this.height }),
    );
  }

  /** Thin rows share one name. */
  nameOf({ row, peers, top, height }) {
    if (height < LEAST_ROW_WITH_TEXT) {
      const name = `${peers.length} ${row.group === "gpu" ? "GPU" : row.group} rows`;
      return row === peers[0] ? [svg("text", { class: "row-name", y: top + 12 }, name)] : [];
    }
    const y = top + height / 2 + 4;
    return [
      svg(
        "text",
        { class: "row-name", y },
        fitted(row.name, NAMES_WIDTH),
        svg("title", {}, row.name),
      ),
      ...(row.absence
        ? [svg("text", { class: "absent", x: NAMES_WIDTH + 26, y }, row.absence)]
        : []),
    ];
  }

  /** Each column is as high as the GPU is busy in it: bars of a pixel or more would overstate gaps. */
  loadOf({ row, top, height }) {
    if (!row.work) return [];
    const [left, right] = row.work.map((time) => clamped(this.xOf(time), NAMES_WIDTH, this.width));
    const [bottom, full] = [top + 0.92 * height, 0.84 * height];
    let outline = `M${left} ${bottom}`;
    for (let x = left; x < right; x++) {
      const past = Math.min(x + 1, right);
      const [from, to] = [this.timeAt(x), this.timeAt(past)];
      const busy = 1 - (idleUntil(row, to) - idleUntil(row, from)) / (to - from || 1);
      outline += `V${(bottom - busy * full).toFixed(1)}H${past}`;
    }
    return [
      svg("rect", { class: "idle", x: left, width: right - left, y: bottom - full, height: full }),
      svg("path", { class: "busy", d: `${outline}V${bottom}z` }),
    ];
  }

  barsOf(lane) {
    const paths = new Paths();
    const texts = [];
    for (const slice of this.slicesInView(lane.row)) {
      const box = this.boxOf(slice, lane);
      const style = slice.isLocated === false ? `whole ${slice.kind}` : slice.kind;
      const isWork = ["stream", "host"].includes(lane.row.group);
      const match =
        !this.sought || !isWork ? "" : this.sought.has(slice.kernel) ? " sought" : " passed";
      if (slice.kind !== "idle")
        paths.add(style + (slice.count > 1 ? " several" : "") + match, box);
      if (slice.isLocated)
        paths.add(`${slice.kind} shade`, { ...box, y: AXIS_HEIGHT, height: this.height });
      const isPlain =
        slice.kind === "call" || match === " passed" || (slice.kind === "idle" && slice.count > 1);
      if (
        box.width > (slice.kind === "idle" ? 48 : 34) &&
        lane.height >= LEAST_ROW_WITH_TEXT &&
        !isPlain
      ) {
        const veiled = this.xOf(this.anchor) - box.x;
        const indent = 3 + (veiled > 0 && veiled < box.width - 34 ? veiled : 0);
        const place = { x: box.x + indent, y: lane.top + lane.height / 2 + 4 };
        texts.push(
          svg(
            "text",
            { class: `on-${style.split(" ")[0]}`, ...place },
            caption(slice, box.width - indent - 1),
          ),
        );
      }
    }
    return [...paths.elements(), ...texts];
  }

  /** The slice at a point, or within a few pixels of it. */
  find(x, y) {
    const slices =
      this.lanes.find(({ top, height }) => holds([top, top + height], y))?.row.slices ?? [];
    const next = firstEndingFrom(slices, this.timeAt(x));
    const distance = (slice) =>
      slice ? Math.max(this.xOf(slice.begin) - x, x - this.xOf(slice.end)) : Infinity;
    const slice = slices[distance(slices[next]) <= distance(slices[next - 1]) ? next : next - 1];
    return x >= NAMES_WIDTH && distance(slice) < 4 && this.shows(slice) ? slice : null;
  }

  /** Takes a slice, or nothing, for each style. A narrow one gets a line that leads to it. */
  outline(slicesByStyle) {
    this.outlines.replaceChildren(
      ...Object.entries(slicesByStyle)
        .filter(([, slice]) => slice && this.run.rows.includes(slice.row) && this.shows(slice))
        .flatMap(([style, slice]) => {
          const box = this.boxOf(slice);
          const guide = `M${box.x + box.width / 2} ${AXIS_HEIGHT - 3}V${this.height}`;
          return [
            svg("rect", { class: style, ...box }),
            ...(box.width < 8 && style !== "hovered"
              ? [svg("path", { class: "guide", d: guide })]
              : []),
          ];
        }),
    );
  }
}
