/**
 * Patch the children of `target` to match `html`, so that focus stays and transitions run.
 * A custom element is handed its new form through `update(fresh)`, or else replaced.
 */
export function morph(target, html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  patchChildren(target, template.content);
}

export function patchChildren(target, source) {
  const olds = [...target.childNodes];
  for (const fresh of [...source.childNodes]) {
    const old = olds.shift();
    if (old) patch(old, fresh);
    else target.append(fresh);
  }
  for (const old of olds) old.remove();
}

function patch(old, fresh) {
  if (old.nodeName !== fresh.nodeName) return old.replaceWith(fresh);
  if (old.update) return old.update(fresh);
  if (customElements.get(old.localName)) return old.replaceWith(fresh);
  if (old.isEqualNode(fresh)) return;
  if (!old.attributes) return (old.data = fresh.data);
  for (const { name } of [...old.attributes]) {
    if (name !== "open" && !fresh.hasAttribute(name)) old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
  patchChildren(old, fresh);
}
