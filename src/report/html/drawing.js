'use strict';
/* exported html, svg, canvas, svgText, liveLine, rove, SQUARE */

/** The side of a board's square, in pixels. */
const SQUARE = 38;
/** A drawing shrinks to fit the page until its text is this many pixels high, and then scrolls. */
const SMALLEST_TEXT = 10;

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Element} parent
 * @param {Tag} tag
 * @param {string} className
 * @param {string} text
 * @returns {HTMLElementTagNameMap[Tag]}
 */
function html(parent, tag, className = '', text = '') {
  const element = document.createElement(tag);
  element.className = className;
  element.textContent = text;
  return parent.appendChild(element);
}

/**
 * @param {Element} parent
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @returns {SVGElement}
 */
function svg(parent, tag, attributes = {}) {
  const element = document.createElementNS('http://www.w3.org/2000/svg', tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  return parent.appendChild(element);
}

/**
 * A drawing whose origin is `left` and `top` in from its corner.
 * @param {Element} parent
 * @param {string} description
 * @param {{left: number, top: number, width: number, height: number}} box
 * @returns {SVGElement}
 */
function canvas(parent, description, {left, top, width, height}) {
  const viewBox = `${-left} ${-top} ${width} ${height}`;
  return svg(html(parent, 'div', 'scroll'), 'svg', {viewBox, width, height, role: 'img', 'aria-label': description});
}

/**
 * @param {Element} parent in a drawing
 * @param {number} x
 * @param {number} y
 * @param {string} text
 * @param {number} size
 * @param {string} className
 */
function svgText(parent, x, y, text, size, className = '') {
  svg(parent, 'text', {x, y, 'font-size': size, class: className}).textContent = text;
  const drawing = /** @type {SVGSVGElement} */ (parent.closest('svg'));
  const needed = Math.ceil((Number(drawing.getAttribute('width')) * SMALLEST_TEXT) / size);
  if (text && needed > parseFloat(drawing.style.minWidth || '0')) drawing.style.minWidth = `${needed}px`;
}

/**
 * Text whose changes a screen reader announces.
 * @param {Element} parent
 * @param {string} text
 * @returns {HTMLElement}
 */
function liveLine(parent, text = '') {
  const line = html(parent, 'div', 'status', text);
  line.setAttribute('role', 'status');
  return line;
}

/**
 * Makes a grid of items one stop for Tab, within which the arrow keys, Home and End move. Enter and Space click.
 * @param {HTMLElement | SVGElement} container
 * @param {string} description
 * @param {(HTMLElement | SVGElement | null)[]} items row by row; null for a gap
 * @param {() => number} columns
 * @param {number} first the item at which Tab arrives
 */
function rove(container, description, items, columns, first = 0) {
  container.setAttribute('role', 'group');
  container.setAttribute('aria-label', description);
  let current = items[first] ? first : items.findIndex(Boolean);
  items.forEach((item, index) => {
    if (!item) return;
    item.setAttribute('tabindex', index === current ? '0' : '-1');
    item.setAttribute('role', 'button');
  });
  // A listener for focus would make a drawing a stop of its own.
  const outer = container instanceof SVGElement ? /** @type {HTMLElement} */ (container.closest('.scroll')) : container;
  outer.addEventListener('focusin', (event) => {
    const index = items.findIndex((item) => item === event.target);
    if (index < 0) return;
    items[current]?.setAttribute('tabindex', '-1');
    items[(current = index)]?.setAttribute('tabindex', '0');
  });
  outer.addEventListener('keydown', (event) => {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    const across = columns();
    /** @type {Record<string, number[]>} */
    const walks = {
      ArrowLeft: [current, -1], ArrowRight: [current, 1], ArrowUp: [current, -across], ArrowDown: [current, across],
      Home: [-1, 1], End: [items.length, -1],
    };
    if (event.key in walks) {
      const [from, stride] = walks[event.key];
      let next = from + stride;
      while (items[next] === null) next += stride;
      items[next]?.focus();
    } else if (event.key === 'Enter' || event.key === ' ') {
      if (!event.repeat) items[current]?.dispatchEvent(new MouseEvent('click', {bubbles: true}));
    } else {
      return;
    }
    event.preventDefault();
  });
}
