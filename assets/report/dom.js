"use strict";

const getById = (id) => document.getElementById(id);
const setPressed = (button, isPressed) => button.setAttribute("aria-pressed", isPressed);
const formatPercent = (part, whole) => `${(100 * part) / whole}%`;
const clamp = (value, minimum, maximum) => Math.min(Math.max(value, minimum), maximum);

// Strings among the children become text nodes. Nothing in this script parses markup.
function createElement(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

function setBadge(node, tone, text) {
  node.dataset.tone = tone;
  node.textContent = text;
  return node;
}

const createBadge = (tone, text) => setBadge(createElement("span", { className: "badge" }), tone, text);
