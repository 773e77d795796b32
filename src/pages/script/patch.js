// Changes only what differs, so that what stays keeps its focus, its scrolling and its selection.

import { arrange } from "./dom.js";

/**
 * @param {string} markup From the server's templates, which have escaped every text in it.
 */
export function parsed(markup) {
  const template = document.createElement("template");
  template.innerHTML = markup;
  return template.content;
}

/**
 * Nodes of one kind stand for each other, in their order.
 * @param {Node} node
 * @returns {string}
 */
function kindOf(node) {
  // A text goes with what follows it, so that it never makes an element move.
  if (!(node instanceof Element)) return `text before ${node.nextSibling instanceof Element ? kindOf(node.nextSibling) : ""}`;
  const title = node.matches(".card") ? node.firstElementChild?.textContent : "";
  return [node.nodeName, node.id, node.classList[0], title].join(" ");
}

/**
 * Gives `target` the contents of `wanted`, which is used up.
 * @param {Node} target
 * @param {Node} wanted
 */
export function patch(target, wanted) {
  /** @type {Map<string, ChildNode[]>} */
  const spare = new Map();
  for (const node of [...target.childNodes].reverse()) {
    const kind = kindOf(node);
    if (!spare.get(kind)?.push(node)) spare.set(kind, [node]);
  }
  const nodes = [...wanted.childNodes].map((node) => {
    const old = spare.get(kindOf(node))?.pop();
    if (old && !old.isEqualNode(node)) rewrite(old, node);
    return old ?? node;
  });
  arrange(target, nodes);
}

/**
 * @param {Node} old
 * @param {Node} node
 */
function rewrite(old, node) {
  if (!(old instanceof Element && node instanceof Element)) {
    old.nodeValue = node.nodeValue;
    return;
  }
  for (const name of old.getAttributeNames()) {
    // It is the reader who opens a `details`.
    if (name !== "open" && !node.hasAttribute(name)) old.removeAttribute(name);
  }
  for (const { name, value } of node.attributes) {
    if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
  patch(old, node);
}
