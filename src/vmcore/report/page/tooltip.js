// The one tooltip, which follows the mouse. Touch and the keyboard get the same figures in the page.
/** @import {Content} from "./view.js" */
import { element } from "./view.js";

const tooltip = element("div", "tooltip");
tooltip.setAttribute("role", "tooltip");

export function hideTooltip() {
  tooltip.remove();
}

/**
 * @param {PointerEvent} event
 * @param {Content[]} lines The first is the heading.
 */
export function showTooltip({ pointerType, clientX, clientY }, lines) {
  if (pointerType === "touch") return;
  tooltip.replaceChildren(...lines.map((line) => element("div", "", line)));
  document.body.append(tooltip);
  const { width, height } = tooltip.getBoundingClientRect();
  const { clientWidth, clientHeight } = document.documentElement;
  const top = clientY + 18 + height < clientHeight ? clientY + 18 : clientY - 10 - height;
  const left = Math.min(clientX + 12, clientWidth - width - 4);
  tooltip.style.translate = `${Math.max(0, left)}px ${Math.max(0, top)}px`;
}

/**
 * @param {HTMLElement} target
 * @param {() => Content[]} linesOf
 */
export function addTooltip(target, linesOf) {
  target.addEventListener("pointermove", (event) => showTooltip(event, linesOf()));
  target.addEventListener("pointerleave", hideTooltip);
}

addEventListener("scroll", hideTooltip);
