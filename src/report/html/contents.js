/* global html, liveLine */
/* exported addFilter, openTarget */

/**
 * The card that a link of the summary leads to, or into.
 * @param {HTMLAnchorElement} link
 * @returns {HTMLElement | null}
 */
function cardOf(link) {
  const target = document.getElementById((link.getAttribute('href') || '').slice(1));
  return target && target.closest('.claim');
}

/**
 * Unfolds the way to an element, and gives it the focus.
 * @param {string} id
 */
function openTarget(id) {
  const target = document.getElementById(id);
  if (!target) return;
  for (let fold = target.closest('details'); fold; fold = fold.parentElement && fold.parentElement.closest('details')) fold.open = true;
  target.scrollIntoView();
  if (target instanceof HTMLDetailsElement) /** @type {HTMLElement} */ (target.firstElementChild).focus({preventScroll: true});
}

/**
 * Buttons and a search box, which hide the other claims both in the summary and below it.
 * @param {Element} contents
 */
function addFilter(contents) {
  const cards = [.../** @type {NodeListOf<HTMLDetailsElement>} */ (document.querySelectorAll('details.claim'))];
  if (cards.length < 3) return;
  const bar = html(contents, 'div', 'controls filter');
  contents.querySelector('.tally')?.after(bar);
  bar.setAttribute('role', 'search');
  let kind = 'claim';
  const labels = {claim: 'All', unmet: 'Not as expected', refuted: 'Refuted', unknown: 'Unknown', checked: 'Checked', proved: 'Proved', skipped: 'Skipped'};
  const buttons = Object.entries(labels).filter(([name]) => cards.some((card) => card.classList.contains(name))).map(([name, label]) => {
    const button = Object.assign(html(bar, 'button', '', label), {value: name});
    button.addEventListener('click', () => {
      kind = name;
      apply();
    });
    return button;
  });
  const search = Object.assign(html(bar, 'input'), {type: 'search', placeholder: 'Find a claim'});
  search.setAttribute('aria-label', search.placeholder);
  search.addEventListener('input', apply);
  const fold = html(bar, 'button', 'fold', 'Unfold all');
  fold.addEventListener('click', () => {
    const opens = fold.textContent === 'Unfold all';
    for (const card of cards) card.open = opens;
    fold.textContent = opens ? 'Fold all' : 'Unfold all';
  });
  const count = liveLine(contents);
  bar.after(count);

  function apply() {
    const words = search.value.toLowerCase().split(/\s+/);
    for (const button of buttons) button.setAttribute('aria-pressed', String(button.value === kind));
    for (const card of cards) {
      const text = `${card.id} ${card.firstElementChild?.textContent}`.toLowerCase();
      card.hidden = !card.classList.contains(kind) || !words.every((word) => text.includes(word));
    }
    const shown = cards.filter((card) => !card.hidden).length;
    const isFiltered = shown < cards.length;
    for (const item of contents.querySelectorAll('li')) item.hidden = Boolean(cardOf(/** @type {HTMLAnchorElement} */ (item.firstElementChild))?.hidden);
    for (const group of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll('.contents .row, .contents .entry, main > section'))) {
      // A spec's errors are never hidden.
      group.hidden = isFiltered && !group.querySelector('.contents, .contents li:not([hidden]), .claim:not([hidden]), .problem');
    }
    count.textContent = isFiltered ? `${shown || 'None'} of ${cards.length} shown.` : '';
  }
  apply();
}
