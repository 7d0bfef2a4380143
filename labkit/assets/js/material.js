// Mends what Material's own markup leaves unclear to a screen reader or a keyboard.
window.document$?.subscribe(() => {
  const search = document.querySelector(".md-search");
  if (search) search.ariaLabel = search.querySelector("input").ariaLabel;
  for (const bar of document.querySelectorAll(".md-code__nav")) bar.role = "none";
  for (const box of document.querySelectorAll("pre > code, .md-typeset__scrollwrap")) {
    if (box.scrollWidth > box.clientWidth || !box.clientWidth) box.tabIndex = 0;
  }
});
