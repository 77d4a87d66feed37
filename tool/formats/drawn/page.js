
// Makes the figures, follows links to evidence, and gets the page ready for printing.

// A suite has many figures, so each is made only when its workload is unfolded.
const figures = new Map();

function refresh() {
  for (const element of document.querySelectorAll(".timelines")) {
    if (element.closest("details:not([open])")) continue;
    if (figures.has(element)) figures.get(element).draw();
    else figures.set(element, new Figure(element));
  }
}

/** Unfolds what the address points at, and shows its profiler in the timelines beside it. */
function followLink(hash) {
  const target = document.getElementById(hash.slice(1));
  if (!target) return;
  for (let part = target; part; part = part.parentElement) {
    if (part.matches("details")) part.open = true;
  }
  refresh();
  const timelines = (target.closest(".workload") ?? document).querySelector(".timelines");
  figures.get(timelines)?.showProfiler(target.dataset.profiler);
  target.scrollIntoView();
}

if (document.querySelector(".timelines")) document.body.classList.add("has-timelines");
document.body.append(
  svg(
    "svg",
    { class: "patterns", "aria-hidden": true },
    svg(
      "pattern",
      {
        id: "hatching",
        width: 4,
        height: 4,
        patternUnits: "userSpaceOnUse",
        patternTransform: "rotate(45)",
      },
      svg("path", { d: "M2 0v4" }),
    ),
  ),
);
refresh();
followLink(location.hash);
// A second click on one link changes no address.
addEventListener("click", ({ target }) => followLink(target.closest("a")?.hash ?? ""));
addEventListener("hashchange", () => followLink(location.hash));
addEventListener("resize", refresh);
addEventListener("toggle", refresh, true);
matchMedia("print").addEventListener("change", refresh);
addEventListener("beforeprint", () => {
  for (const folded of document.querySelectorAll(".supporting, .evidence .quiet"))
    folded.open = true;
});
