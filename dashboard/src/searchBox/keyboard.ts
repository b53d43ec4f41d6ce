const STEPS: Record<string, number> = { ArrowDown: 1, ArrowUp: -1 };

/** The arrow keys go from the box through the hits, and Escape goes back to the box. */
export function moveWithArrows(root: HTMLElement) {
  root.addEventListener("keydown", (event) => {
    const stops = [...root.querySelectorAll<HTMLElement>("input[type=search], .hit a")];
    const place = stops.indexOf(document.activeElement as HTMLElement);
    const step = STEPS[event.key];
    if (place < 0 || !(step || (event.key === "Escape" && place))) return;
    event.preventDefault();
    stops[step ? place + step : 0]?.focus();
  });
}
