
// Sets the judged run above the one that it is held against, on one scale, and keeps what the
// reader has in view and has selected.

const SHORTEST_VIEW = 50;
const MARGIN = 0.02;
const KINDS = {
  busy: "GPU at work",
  idle: "GPU idle",
  kernel: "kernel",
  copy: "copy or memset",
  submit: "call that submits",
  wait: "call that waits",
  call: "other call",
  range: "NVTX range",
  overhead: "profiler's own time",
};
const MARKED = "A finding is marked where it costs most; other bursts may suffer too. ";
const REDUCED = "A lighter bar is several short ones in a row; --format perfetto has each of them.";

function legendOf(timelines) {
  const kinds = new Set(
    timelines.flatMap(({ labels, gpus }) => [
      ...labels.map(([kind]) => kind),
      ...(gpus.length > 0 ? ["busy", "idle"] : []),
    ]),
  );
  const swatch = (kind) =>
    svg(
      "svg",
      { width: 16, height: 10 },
      svg("rect", {
        class: kind,
        width: 16,
        ...(kind === "call" ? { y: 3, height: 4 } : { height: 10 }),
      }),
    );
  const isMarked = timelines.some(({ marks }) =>
    marks.some((mark) => mark.isLocated && !mark.isCause),
  );
  const isReduced = timelines.some(({ tracks }) =>
    tracks.some(({ slices }) => slices.some((slice) => slice[3] > 1)),
  );
  return html(
    "figcaption",
    {},
    html(
      "div",
      { class: "legend" },
      ...Object.keys(KINDS)
        .filter((kind) => kinds.has(kind))
        .map((kind) => html("span", {}, swatch(kind), ` ${KINDS[kind]}`)),
    ),
    html("p", {}, isMarked ? MARKED : "", isReduced ? REDUCED : ""),
    html("p", { class: "help" }, HELP),
  );
}

class Figure {
  constructor(element) {
    const { names, timelines, moments } = JSON.parse(element.querySelector("script").textContent);
    const kernels = names.map(([whole, brief]) => ({ whole, brief }));
    this.runs = timelines.map((timeline) => new Run(timeline, kernels));
    this.moments = [
      ...moments,
      { title: "The whole run", isWhole: true, spans: this.runs.map(({ work }) => work) },
    ];
    this.sides = this.firstRuns().map((index) => this.makeSide(index));
    this.menu = choice(
      "Part of the run",
      this.moments.map((moment) => this.titleOf(moment)),
      this.moments.indexOf(this.firstMoment()),
      () => this.reset(),
    );
    this.search = new Search(this);
    this.tallRows = html("label", {}, html("input", { type: "checkbox" }), " Rows with names");
    this.tallRows.addEventListener("change", () => this.draw());
    this.tip = html("div", { class: "tip" });
    this.details = html("div", { class: "selection", role: "status" });
    element.append(
      html(
        "div",
        { class: "controls" },
        this.menu,
        button("−", { "aria-label": "Zoom out" }, () => this.zoom(2)),
        button("+", { "aria-label": "Zoom in" }, () => this.zoom(0.5)),
        button("Reset", { "aria-label": "Reset the zoom" }, () => this.reset()),
        this.tallRows,
        this.search.input,
      ),
      this.search.results,
      ...this.sides.map((side) => side.element),
      this.details,
      legendOf(timelines),
      this.tip,
    );
    addEventListener("scroll", () => this.tip.replaceChildren());
    this.reset();
  }

  /** The first judged run with a finding, and below it the same arm before, or the first. */
  firstRuns() {
    const judged = this.runs.filter(({ isJudged }) => isJudged);
    const upper = judged.find(({ marks }) => marks.some((mark) => !mark.isCause)) ?? judged[0];
    const earlier = upper?.title.replace(/^after: /, "before: ");
    const lower = this.runs.findIndex(({ title, isJudged }) => !isJudged && title === earlier);
    return [...new Set([this.runs.indexOf(upper), lower].map((index) => Math.max(0, index)))];
  }

  /** The kinds of the marks that a run has around a moment. */
  marksAt({ spans, isWhole }, index) {
    const covers = ([begin, end]) => begin <= spans[index][0] && spans[index][1] <= end;
    return this.runs[index].marks
      .filter((mark) => !isWhole && spans[index] && mark.isLocated && mark.spans.some(covers))
      .map((mark) => mark.kind);
  }

  /** The step, or else a marked burst. Without either, a run by itself is shown whole. */
  firstMoment() {
    const shown = this.sides.map(({ menu }) => menu.selectedIndex);
    const common = this.moments.filter(({ spans }) => shown.every((index) => spans[index]));
    return (
      common.find(({ isStep }) => isStep) ??
      common.find((moment) => this.marksAt(moment, shown[0]).length > 0) ??
      common.at(shown.length > 1 ? 0 : -1)
    );
  }

  titleOf(moment) {
    const kinds = new Set(this.runs.flatMap((_, index) => this.marksAt(moment, index)));
    return moment.title + (kinds.size > 0 ? ` – ${[...kinds].join(", ")}` : "");
  }

  makeSide(index) {
    const side = {
      menu: choice(
        "Run",
        this.runs.map(({ title }) => title),
        index,
        () => this.reset(),
      ),
      picture: svg("svg", { tabindex: 0, role: "application", "aria-label": HELP }),
      gaps: html("span", { class: "gaps" }),
      lack: html("p", { class: "lack" }),
      note: html("p", { class: "note" }),
    };
    side.element = html(
      "div",
      { class: "pane" },
      html("div", { class: "controls" }, side.menu, side.gaps),
      side.lack,
      side.picture,
      side.note,
    );
    listenToMouse(this, side);
    listenToKeys(this, side);
    return side;
  }

  otherThan(side) {
    return this.sides.find((each) => each !== side);
  }

  showProfiler(name) {
    const index = this.runs.findIndex(({ profiler }) => profiler === name);
    if (!name || index < 0) return;
    this.sides[0].menu.selectedIndex = index;
    this.reset();
  }

  /** Shows what the menus say. */
  reset() {
    const { spans, isWhole, isStep } = this.moments[this.menu.selectedIndex];
    const part = isStep ? "step" : "burst";
    let length = SHORTEST_VIEW;
    for (const side of this.sides) {
      const [run, span] = [this.runs, spans].map((list) => list[side.menu.selectedIndex]);
      length = Math.max(length, span ? span[1] - span[0] : 0);
      side.pane = new Pane(run, isWhole ? null : span);
      side.note.textContent =
        run.note + (span ? "" : ` It has no such ${part}, so it is shown from its first submit.`);
      const links = run
        .longestGaps(side.pane.focus ?? run.extent)
        .map((gap) =>
          button(timeText(lengthOf(gap)), { class: "link" }, () => this.goTo(side, gap)),
        );
      const title = `Longest idle gaps of ${side.pane.focus ? `this ${part}` : "the run"}:`;
      side.gaps.replaceChildren(...(links.length > 0 ? [title, ...links] : []));
    }
    for (const side of this.sides)
      side.lack.textContent = lackText(side.pane, this.otherThan(side)?.pane);
    const ends = this.sides.flatMap(({ pane }) =>
      pane.run.extent.map((time) => time - pane.anchor),
    );
    this.ends = [Math.min(...ends), Math.max(length, ...ends)];
    this.search.update();
    this.selection = null;
    this.details.replaceChildren();
    this.show(-MARGIN * length, (1 + 2 * MARGIN) * length);
  }

  boundedLength(length) {
    return clamped(length, SHORTEST_VIEW, (this.ends[1] - this.ends[0]) / (1 - 2 * MARGIN));
  }

  /** The view stops a margin beyond the ends of the runs. */
  show(from, wanted) {
    const length = this.boundedLength(wanted);
    const [first, last] = [this.ends[0] - MARGIN * length, this.ends[1] - (1 - MARGIN) * length];
    this.view = { from: clamped(from, first, last), length };
    this.draw();
  }

  draw() {
    const room = this.tallRows.control.checked ? Infinity : 2 / this.sides.length;
    for (const { pane, picture } of this.sides)
      pane.draw(picture, this.view, this.search.found, room);
    this.tallRows.hidden =
      room < Infinity &&
      this.sides.every(({ pane }) =>
        pane.lanes.every(({ height }) => height >= LEAST_ROW_WITH_TEXT),
      );
    this.point(null, null);
  }

  /** What lies at `share` of the width stays there: unless told, the selection, or the middle. */
  zoom(factor, share) {
    const { slice, side } = this.selection ?? {};
    let pivot = this.view.from + (share ?? 0.5) * this.view.length;
    if (share === undefined && slice && side.pane.shows(slice)) {
      const [begin, end] = [slice.begin, slice.end].map((time) =>
        clamped(time - side.pane.anchor, this.view.from, this.view.from + this.view.length),
      );
      pivot = (begin + end) / 2;
    }
    const length = this.boundedLength(this.view.length * factor);
    this.show(pivot - ((pivot - this.view.from) * length) / this.view.length, length);
  }

  move(share) {
    this.show(this.view.from + share * this.view.length, this.view.length);
  }

  /** Hovers over a slice, or over nothing. */
  point(side, slice) {
    const { slice: chosen, side: chosenSide, twin } = this.selection ?? {};
    for (const each of this.sides) {
      each.pane.outline({
        hovered: each === side && slice,
        [each === chosenSide ? "chosen" : "twin"]: each === chosenSide ? chosen : twin,
      });
    }
    this.tip.replaceChildren(
      ...(slice ? describe(slice, side.pane) : []).map((line) => html("div", {}, line)),
    );
    if (!slice) return;
    const [box, { left, top }] = [side.pane.boxOf(slice), side.picture.getBoundingClientRect()];
    placeTip(this.tip, { left: left + box.x, top: top + box.y, bottom: top + box.y + box.height });
  }

  /** Selects a slice, or nothing. The view follows. */
  select(side, slice) {
    const other = this.otherThan(side)?.pane;
    const match = slice && other && twinOf(slice, side.pane, other);
    this.selection = slice && { side, slice, twin: match?.twin };
    const [title, ...lines] = slice ? describe(slice, side.pane) : [];
    const whole = slice?.count === 1 && slice.kernel?.whole;
    this.details.replaceChildren(
      ...(!slice
        ? []
        : [
            button("×", { "aria-label": "Clear the selection" }, () => this.select(side, null)),
            html("div", {}, html("b", {}, title), ...lines.map((line) => html("span", {}, line))),
            whole && whole !== slice.kernel.brief && html("code", {}, whole),
            match &&
              html(
                "div",
                { class: "match" },
                html("span", {}, twinText(match, other)),
                match.twin ? button("Go to it", { class: "link" }, () => this.goToTwin()) : "",
              ),
          ].filter(Boolean)),
    );
    if (!slice || side.pane.shows(slice)) return this.point(null, null);
    this.show(slice.begin - side.pane.anchor - this.view.length / 2, this.view.length);
  }

  /** Selects a slice and sets it in the middle, at a size that can be seen. */
  goTo(side, slice) {
    const length = clamped(this.view.length, 3 * lengthOf(slice), 40 * lengthOf(slice));
    this.show((slice.begin + slice.end) / 2 - side.pane.anchor - length / 2, length);
    this.select(side, slice);
  }

  goToTwin() {
    const { side, twin } = this.selection ?? {};
    if (!twin) return;
    this.select(this.otherThan(side), twin);
    this.selection.side.picture.focus();
  }
}
