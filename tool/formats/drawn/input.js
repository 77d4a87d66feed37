
// What the mouse and the keyboard do in a pane.

const HELP =
  "Click a bar for its whole name and its twin. Drag to move; Ctrl and the wheel, or a double " +
  "click, to zoom. Keys: + − zoom, ← → move, 0 reset, ↑ ↓ pick a row, comma and full stop step through it, " +
  "t go to the twin, / search.";
const LEAST_DRAG = 4;

function listenToMouse(figure, side) {
  const on = (type, action) => side.picture.addEventListener(type, action, { passive: false });
  const offsetOf = (event) => {
    const { left, top } = side.picture.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  };
  const shareOf = (event) => (offsetOf(event)[0] - NAMES_WIDTH) / (side.pane.width - NAMES_WIDTH);
  let grip = null;
  on("pointerdown", (event) => {
    if (event.button !== 0) return;
    grip = { share: shareOf(event), x: event.clientX, isDrag: false };
    side.picture.setPointerCapture(event.pointerId);
  });
  on("pointermove", (event) => {
    if (!grip) return figure.point(side, side.pane.find(...offsetOf(event)));
    grip.isDrag ||= Math.abs(event.clientX - grip.x) >= LEAST_DRAG;
    if (!grip.isDrag) return;
    figure.move(grip.share - shareOf(event));
    grip.share = shareOf(event);
  });
  on(
    "pointerup",
    (event) => grip?.isDrag === false && figure.select(side, side.pane.find(...offsetOf(event))),
  );
  on("lostpointercapture", () => {
    grip = null;
  });
  on("pointerleave", () => figure.point(side, null));
  on("dblclick", (event) => figure.zoom(event.shiftKey ? 3 : 1 / 3, shareOf(event)));
  on("wheel", (event) => {
    // The wheel alone scrolls the page, unless the reader has clicked into the pane.
    if (!event.ctrlKey && !event.metaKey && document.activeElement !== side.picture) return;
    event.preventDefault();
    figure.zoom(2 ** clamped(event.deltaY / 50, -0.5, 0.5), shareOf(event));
  });
}

/** The slice `down` rows from `slice` and `along` places on; from nothing, the first in view. */
function neighbourOf(slice, pane, down, along) {
  const rows = pane.lanes.map(({ row }) => row).filter(({ slices }) => slices.length > 0);
  const { slices } =
    rows[slice ? clamped(rows.indexOf(slice.row) + down, 0, rows.length - 1) : 0] ?? {};
  if (!slices) return null;
  const time = slice ? (slice.begin + slice.end) / 2 : pane.anchor;
  const from = clamped(time, pane.timeAt(NAMES_WIDTH), pane.timeAt(pane.width));
  const at =
    slices === slice?.row.slices
      ? slices.indexOf(slice) + along
      : firstEndingFrom(slices, from + 1);
  return slices[clamped(at, 0, slices.length - 1)];
}

function listenToKeys(figure, side) {
  const step = (down, along) => {
    const own = figure.selection?.side === side ? figure.selection.slice : null;
    figure.select(side, neighbourOf(own, side.pane, down, along));
  };
  const keys = {
    "+": () => figure.zoom(0.5),
    "=": () => figure.zoom(0.5),
    "-": () => figure.zoom(2),
    ArrowLeft: () => figure.move(-0.2),
    ArrowRight: () => figure.move(0.2),
    0: () => figure.reset(),
    ArrowUp: () => step(-1, 0),
    ArrowDown: () => step(1, 0),
    ",": () => step(0, -1),
    ".": () => step(0, 1),
    t: () => figure.goToTwin(),
    "/": () => figure.search.input.focus(),
    Escape: () => figure.select(side, null),
  };
  side.picture.addEventListener("keydown", (event) => {
    if (!keys[event.key] || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    keys[event.key]();
  });
}
