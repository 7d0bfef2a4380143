// Mends what Material's own markup leaves unclear to a screen reader or a keyboard.
function makeReachable(box) {
  const mayScroll = box.scrollWidth > box.clientWidth || !box.clientWidth;
  if (mayScroll && box.tabIndex < 0) box.tabIndex = 0;
}

// On a touch screen Material takes the tab stop away again, though a keyboard may be attached.
const keeper = new MutationObserver((changes) => changes.forEach((c) => makeReachable(c.target)));

window.document$?.subscribe(() => {
  const search = document.querySelector(".md-search");
  if (search) search.ariaLabel = search.querySelector("input").ariaLabel;
  for (const bar of document.querySelectorAll(".md-code__nav")) bar.role = "none";
  for (const box of document.querySelectorAll("pre > code, .md-typeset__scrollwrap")) {
    makeReachable(box);
    keeper.observe(box, { attributeFilter: ["tabindex"] });
  }
});
