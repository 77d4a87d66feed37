
// Finds a kernel of one pane in the other: the launch of that kernel with the same number, counted
// from the beginning of each pane's step or burst, or else from the beginning of the run.

/** The slices of `kind` that are, or launch, the same kernel as `slice` in the same process. */
function seriesIn({ run }, slice, kind) {
  return run
    .slicesIn(kind === "kernel" ? "stream" : "host")
    .filter(
      (each) =>
        each.ordinal > 0 && each.kernel === slice.kernel && each.row.process === slice.row.process,
    )
    .sort((a, b) => a.ordinal - b.ordinal);
}

/** How many of a series come before the pane's focus; nothing if joined bars leave that open. */
function countBefore({ run, focus }, series) {
  const first = series.find(({ launched }) => holds(focus, launched));
  const hidesSome = ({ count, begin }) => count > 1 && holds([focus[0], first.launched], begin);
  return !first || run.slicesIn("stream", "host").some(hidesSome) ? null : first.ordinal - 1;
}

/** Gives `{ twin }` or `{ whyNot }` for a kernel or its launch, and nothing for any other slice. */
function twinOf(slice, pane, other) {
  if (!slice.ordinal) return null;
  // A launch call stands in where the GPU was not recorded, and a kernel where calls have no names.
  const kinds = slice.kind === "kernel" && other.run.showsGpu ? ["kernel"] : ["submit", "kernel"];
  const theirs = kinds
    .map((kind) => seriesIn(other, slice, kind))
    .find((series) => series.length > 0);
  if (!theirs) return { whyNot: "it shows neither this kernel nor its launch" };

  const ours = seriesIn(pane, slice, slice.kind);
  const bothFocus = pane.focus && other.focus;
  const isInFocus = bothFocus && holds(pane.focus, slice.launched);
  const within = ({ focus }, series) =>
    series.filter(({ launched }) => !isInFocus || holds(focus, launched));
  const candidates = within(other, theirs);
  if (
    [pane, other].some(({ run }) => run.missingKernels > 0) &&
    within(pane, ours).length !== candidates.length
  ) {
    return { whyNot: "kernels are missing, so they cannot be counted off" };
  }
  // A GPU that lags behind runs the kernels of earlier steps in this one. They are counted backwards.
  const [skipped, theirsSkipped] =
    isInFocus || (bothFocus && holds(pane.focus, slice.begin))
      ? [countBefore(pane, ours), countBefore(other, theirs)]
      : [0, 0];
  const twin =
    skipped !== null &&
    theirsSkipped !== null &&
    candidates.find(({ ordinal }) => ordinal - theirsSkipped === slice.ordinal - skipped);
  return twin
    ? { twin }
    : { whyNot: "it has fewer of these here, or has this one in a lighter bar" };
}
