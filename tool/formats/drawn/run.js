
// One run's rows of slices, from the data that html_timelines.cpp writes.

const lengthOf = ({ begin, end }) => end - begin;

const holds = ([begin, end], time) => begin <= time && time < end;

/** The index of the first slice that ends at `time` or later. */
function firstEndingFrom(slices, time) {
  let [low, high] = [0, slices.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (slices[middle].end < time) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** For how long a GPU has been idle by `time`. Within several gaps it is spread evenly. */
function idleUntil({ slices }, time) {
  const gap = slices[firstEndingFrom(slices, time)] ?? slices.at(-1);
  const share = gap ? clamped((time - gap.begin) / Math.max(1, lengthOf(gap)), 0, 1) : 0;
  return gap ? gap.idleBefore + share * (lengthOf(gap) - gap.between) : 0;
}

/**
 * A row's `group` is mark, gpu, stream or host. A slice knows its `row`, and a kernel or its launch
 * also its `kernel`, which is one of `kernels` and the same object in every run.
 */
class Run {
  constructor({ labels, kernels: totals, gpus, tracks, ...facts }, kernels) {
    Object.assign(this, facts, { rows: [] });
    this.totals = new Map(
      totals.map(([kernel, count, time]) => [kernels[kernel], { count, time }]),
    );
    this.processes = [...new Set([...tracks, ...gpus].map((track) => track.process))];
    if (this.processes.length > 1) {
      this.note += ` Processes: ${this.processes.map((name) => this.tagOf(name) + name).join(", ")}.`;
    }
    for (const mark of this.marks) this.addMark(mark);
    for (const gpu of gpus) this.addGpu(gpu);
    if (gpus.length === 0) {
      const absence = this.showsGpu ? "unknown, since kernels are missing" : "not recorded";
      this.addRow({ name: "whole GPU", group: "gpu", absence }, []);
    }
    const abouts = labels.map(([kind, name, detail, kernel]) => ({
      kind,
      name: name || kernels[kernel]?.brief || "",
      detail,
      kernel: kernels[kernel],
    }));
    const streamsFirst = ({ slices }) =>
      ["kernel", "copy"].includes(abouts[slices[0][2]].kind) ? 0 : 1;
    for (const track of [...tracks].sort((a, b) => streamsFirst(a) - streamsFirst(b))) {
      const name =
        this.tagOf(track.process) + track.name + (track.row > 0 ? ` (${track.row + 1})` : "");
      const group = streamsFirst(track) === 0 ? "stream" : "host";
      this.addRow(
        { name, group, process: this.processes.indexOf(track.process) },
        Run.unpacked(track.slices, abouts),
      );
    }
    const filledRows = this.rows.filter(({ slices }) => slices.length > 0);
    this.extent = [
      Math.min(0, ...filledRows.map(({ slices }) => slices[0].begin)),
      Math.max(this.work[1], ...filledRows.map(({ slices }) => slices.at(-1).end)),
    ];
  }

  static unpacked(slices, abouts) {
    let end = 0;
    return slices.map(([before, length, label, count = 1, figure = 0, queued = 0]) => {
      const begin = end + before;
      end = begin + length;
      const [between, ordinal] = count > 1 ? [figure, 0] : [0, figure];
      return { ...abouts[label], begin, end, count, between, ordinal, launched: begin - queued };
    });
  }

  tagOf(process) {
    return this.processes.length > 1 ? `#${this.processes.indexOf(process) + 1} ` : "";
  }

  addRow(row, slices) {
    for (const slice of slices) slice.row = row;
    this.rows.push(Object.assign(row, { slices }));
  }

  addMark({ kind, summary, isCause, isLocated, spans }) {
    const about = {
      kind: isCause ? "cause" : "finding",
      detail: summary,
      isLocated,
      count: 1,
      name: `${isCause ? "cause" : "found"}: ${kind}${isLocated ? "" : " (whole run)"}`,
    };
    this.addRow(
      { name: kind, group: "mark" },
      spans.map(([begin, end]) => ({ ...about, begin, end })),
    );
  }

  addGpu({ process, name, work, gaps }) {
    const slices = Run.unpacked(gaps, [{ kind: "idle", name: "idle" }]);
    let idle = 0;
    for (const gap of slices) {
      gap.idleBefore = idle;
      idle += lengthOf(gap) - gap.between;
    }
    this.addRow(
      {
        name: this.tagOf(process) + name,
        group: "gpu",
        work,
        process: this.processes.indexOf(process),
      },
      slices,
    );
  }

  slicesIn(...groups) {
    return this.rows.filter(({ group }) => groups.includes(group)).flatMap(({ slices }) => slices);
  }

  /** Of those whose middle lies in `span`. The overview keeps five for each span in the menu. */
  longestGaps(span) {
    return this.slicesIn("gpu")
      .filter((gap) => gap.count === 1 && holds(span, Math.trunc((gap.begin + gap.end) / 2)))
      .sort((a, b) => lengthOf(b) - lengthOf(a))
      .slice(0, 5);
  }

  /** Its kernels, or without a GPU timeline their launches, that are not joined with others. */
  get namedSlices() {
    return (this.named ??= this.slicesIn(this.showsGpu ? "stream" : "host")
      .filter(({ ordinal }) => ordinal > 0)
      .sort((a, b) => a.begin - b.begin));
  }

  /** How many kernels are launched in `span`; nothing if joined bars leave that open. */
  kernelsIn(span) {
    const inside = this.slicesIn("stream").filter(({ launched }) => holds(span, launched));
    return inside.some(({ count }) => count > 1)
      ? null
      : inside.filter(({ kernel }) => kernel).length;
  }
}
