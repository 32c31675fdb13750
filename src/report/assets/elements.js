// Making elements. Strings become text nodes, so labels never pass through the HTML parser.

function filledIn(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

function html(tag, attributes = {}, ...children) {
  return filledIn(document.createElement(tag), attributes, children);
}

function svg(tag, attributes = {}, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  return filledIn(node, attributes, children);
}

function button(text, name, action) {
  const node = html("button", { type: "button", "aria-label": name, title: name }, text);
  node.addEventListener("click", action);
  return node;
}

