
// Finds kernels by name, lists them, and goes from one of their runs to the next.

const MOST_LISTED = 8;

class Search {
  constructor(figure) {
    this.figure = figure;
    this.input = html("input", {
      type: "search",
      placeholder: "Find a kernel",
      "aria-label": "Find a kernel",
    });
    this.results = html("div", { class: "results" });
    this.input.addEventListener("input", () => {
      this.update();
      figure.draw();
    });
    this.input.addEventListener("keydown", (event) => {
      if (event.key === "Enter" && this.found) this.visit(this.found, event.shiftKey ? -1 : 1);
    });
  }

  /** Sets `found` to the kernels whose names hold every word, or to nothing if there is no word. */
  update() {
    const words = this.input.value
      .toLowerCase()
      .split(/[\s…]+/)
      .filter(Boolean);
    const runs = this.figure.sides.map(({ pane }) => pane.run);
    const kernels = new Set(
      runs.flatMap((run) => [...run.totals.keys(), ...run.namedSlices.map(({ kernel }) => kernel)]),
    );
    const timeOf = (kernel) => Math.max(...runs.map((run) => run.totals.get(kernel)?.time ?? 0));
    const matches = [...kernels]
      .filter(({ whole }) => words.every((word) => whole.toLowerCase().includes(word)))
      .sort((a, b) => timeOf(b) - timeOf(a));
    this.found = words.length > 0 ? new Set(matches) : null;
    this.results.replaceChildren(...(this.found ? this.listOf(matches, runs) : []));
  }

  listOf(matches, runs) {
    const status = (text) => html("p", { class: "note", role: "status" }, text);
    if (matches.length === 0) return [status("No kernel has such a name.")];
    const totalText = (run, kernel) => {
      const { count, time } = run.totals.get(kernel) ?? {};
      if (!count) return "-";
      return run.showsGpu ? `${count} × ${timeText(time / count)}` : counted(count, "launch call");
    };
    const rows = matches.slice(0, MOST_LISTED).map((kernel) =>
      html(
        "tr",
        {},
        html(
          "td",
          {},
          button(kernel.brief, { class: "link" }, () => this.visit(new Set([kernel]), 1)),
        ),
        ...runs.map((run) => html("td", { class: "number" }, totalText(run, kernel))),
      ),
    );
    const head = html(
      "tr",
      {},
      html("th", {}, "kernel, in the whole run"),
      ...runs.map(({ title }) => html("th", { class: "number" }, title)),
    );
    const rest = matches.length > MOST_LISTED ? `; the first ${MOST_LISTED} are listed` : "";
    return [
      status(`Found ${counted(matches.length, "kernel")}${rest}. Enter goes to the next bar.`),
      html("div", { class: "wide" }, html("table", {}, head, ...rows)),
    ];
  }

  /** To the next run of one of `kernels`, or the one before: in the selection's pane, or one with kernels. */
  visit(kernels, way) {
    const { selection, sides } = this.figure;
    const slicesIn = ({ pane }) => pane.run.namedSlices.filter(({ kernel }) => kernels.has(kernel));
    const side = [selection?.side, ...sides.filter(({ pane }) => pane.run.showsGpu), ...sides].find(
      (each) => each && slicesIn(each).length > 0,
    );
    if (!side) return;
    const slices = slicesIn(side);
    const current = slices.indexOf(selection?.slice);
    const next = slices.findIndex(({ launched }) => launched >= side.pane.anchor);
    const at = current >= 0 ? current + way : Math.max(0, next) + Math.min(0, way);
    this.figure.goTo(side, slices.at(at % slices.length));
  }
}
