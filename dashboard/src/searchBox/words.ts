// Every word that the search page shows, apart from the names of categories.
export const words = {
  placeholder: "Search this site",
  unavailable: "Search is not available just now.",
  more: "Show more",
  found: (count: number) =>
    count ? `${count.toLocaleString()} result${count > 1 ? "s" : ""}` : "No results",
  facet: (name: string) => (name === "lang" ? "language" : name.replace("_", " ")),
};
