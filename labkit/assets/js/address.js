// An explorer's state in the URL, as ?folds.k=4. A second `folds` on the page is `folds-2`.

const panels = () => [...document.querySelectorAll(".lk-explore")];

function prefix(panel) {
  const { name } = panel.dataset;
  const place = panels().filter((other) => other.dataset.name === name).indexOf(panel);
  return place ? `${name}-${place + 1}.` : `${name}.`;
}

/** A look-up of the panel's settings in `url`, if it has any there. */
export function addressed(panel, url) {
  const [query, start] = [new URLSearchParams(url.search), prefix(panel)];
  return [...query.keys()].some((key) => key.startsWith(start)) && ((n) => query.get(start + n));
}

/** Write [name, value] pairs to the URL, where false removes one. Jupyter's URL is its own. */
export function remember(panel, settings) {
  if (!panel.isConnected || panel.closest(".lk-standalone")) return;
  const url = new URL(location);
  for (const [name, value] of settings) {
    if (value === false) url.searchParams.delete(prefix(panel) + name);
    else url.searchParams.set(prefix(panel) + name, value);
  }
  if (url.href !== location.href) history.replaceState(history.state, "", url);
}

// A link to a state on this page moves the panel, where instant navigation would do nothing.
addEventListener(
  "click",
  (event) => {
    const link = event.target.closest?.("a");
    if (link?.pathname !== location.pathname || link.hash || event.ctrlKey || event.metaKey) return;
    if (!panels().filter((panel) => panel.follow(link, true)).length) return;
    event.preventDefault();
    event.stopPropagation();
  },
  true,
);
