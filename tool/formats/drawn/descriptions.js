
// What the page says of a slice and of a pane.

const whenText = (slice, { anchor }) =>
  `${timeText(lengthOf(slice))}, from ${timeText(slice.begin - anchor, lengthOf(slice) / 10)}`;

/** The work on either side of a gap. */
function bordersOf(gap, { run }) {
  const work = run.slicesIn("stream").filter(({ row }) => row.process === gap.row.process);
  const borders = [
    ["After", work.find(({ end }) => end === gap.begin)],
    ["Until", work.find(({ begin }) => begin === gap.end)],
  ];
  return borders
    .filter(([, slice]) => slice?.count === 1)
    .map(([word, { name }]) => `${word} ${name}`);
}

/** A title, and further lines. */
function describe(slice, pane) {
  const when = whenText(slice, pane) + (slice.row.group === "mark" ? "" : `, ${slice.row.name}`);
  if (slice.count > 1) {
    const share = Math.round(100 * (1 - slice.between / Math.max(lengthOf(slice), 1)));
    return slice.kind === "idle"
      ? [`${slice.count} gaps, ${share}% idle`, when]
      : [`${slice.count} in a row, ${share}% busy`, `The longest: ${slice.name}`, when];
  }
  if (slice.kind === "idle") return ["The GPU is idle", when, ...bordersOf(slice, pane)];
  return [slice.name, slice.kind === "submit" && slice.kernel?.brief, slice.detail, when].filter(
    Boolean,
  );
}

function twinText({ twin, whyNot }, other) {
  return twin
    ? `${twin.kind === "kernel" ? "In" : "Its launch in"} ${other.run.title}: ${whenText(twin, other)}`
    : `No twin in ${other.run.title}: ${whyNot}.`;
}

/** Empty if the pane lacks no kernels. `other` may be nothing. */
function lackText({ run, focus }, other) {
  if (run.missingKernels === 0) return "";
  const [ours, theirs] =
    focus && other?.focus ? [run.kernelsIn(focus), other.run.kernelsIn(other.focus)] : [];
  const here =
    ours !== null && ours < theirs ? `Only ${ours} of ${theirs} kernels are drawn here. ` : "";
  return (
    `${here}This run's recording lacks ${counted(run.missingKernels, "kernel")}, ` +
    "so an empty stretch need not be idle time."
  );
}

/** Sets `tip` below a box of the window, or above it, and always within the window. */
function placeTip(tip, { left, top, bottom }) {
  const margin = 6;
  const { clientWidth, clientHeight } = document.documentElement;
  const below = bottom + margin;
  const y =
    below + tip.offsetHeight + margin <= clientHeight ? below : top - margin - tip.offsetHeight;
  tip.style.left = `${clamped(left, margin, clientWidth - tip.offsetWidth - margin)}px`;
  tip.style.top = `${clamped(y, margin, clientHeight - tip.offsetHeight - margin)}px`;
}
